"""`atpath context` compared with `check`, and the latency of the context view."""

import random

from benchmarks import peers, trees
from benchmarks.commands import ATPATH, create_command_benchmark
from benchmarks.editing import ATPATH_SERVER
from benchmarks.report import (
    compute_percentile,
    measure_interleaved,
    measure_wall_time,
    print_row,
    report_slowdown,
)
from stdio_client import Client


def run_benchmarks(source_paths):
    for file_count, round_count in ((100, 15), (100_000, 7)):
        paths = trees.resize_paths(source_paths, file_count)
        files = dict.fromkeys(paths, "") | trees.generate_instructions(paths)
        root = trees.create_repository(files).root
        times = measure_interleaved(
            round_count,
            create_command_benchmark(root, ATPATH, "context"),
            create_command_benchmark(root, ATPATH, "check"),
        )
        report_slowdown(f"context of eight agents vs check, {file_count:,} files", *times, 1)
        times = measure_interleaved(
            15,
            create_command_benchmark(root, ATPATH, "context", "--agent=codex"),
            create_command_benchmark(root, peers.ensure_pypi_peers() / "agents-doctor", "explain"),
        )
        report_slowdown("context of Codex vs agents-doctor", *times, 1)
        report_view_latency(root, paths)


def report_view_latency(root, paths):
    with Client(root, ATPATH_SERVER) as client:
        client.wait_for_workspace()
        active_uris = map(client.get_uri, random.Random(0).choices(paths, k=100))
        first_ms, *later_ms = (
            measure_wall_time(client.execute_command, "atpath.contextView", uri)
            for uri in active_uris
        )
    p50, p95 = compute_percentile(later_ms, 0.5), compute_percentile(later_ms, 0.95)
    print_row(
        "context view: first request, then p50 / p95", f"{first_ms:.0f}, {p50:.1f} / {p95:.1f} ms"
    )
