"""The server in a large repository: startup, completion, and latency while the index builds."""

import subprocess
import time

from atpath.fuzzy.fingerprint import compute_fingerprint
from atpath.git.ignore import IgnoreMatcher
from benchmarks import queries, trees
from benchmarks.editing import ATPATH_SERVER, EMPTY_SERVER, measure_first_diagnostic
from benchmarks.engines import Fuzzysort
from benchmarks.report import (
    compute_percentile,
    measure_interleaved,
    measure_wall_time,
    print_row,
    report_slowdown,
    report_speedup,
)
from stdio_client import Client

PROMPT = "scratch.prompt.md"
MAX_MEGABYTES_BY_PATH_COUNT = {100_000: 130, 1_000_000: 600}


def run_benchmarks(paths, seed):
    """Report each measurement, and return the milliseconds that the index takes to build."""
    root = trees.create_repository(dict.fromkeys(paths, "")).root
    round_count = 2 if len(paths) > 200_000 else 5

    rule_files = IgnoreMatcher(str(root)).list_rule_files("")
    git_status = ["git", "-C", root, "status", "--short"]
    times = measure_interleaved(
        round_count,
        lambda: measure_fingerprint(root, rule_files),
        lambda: measure_wall_time(lambda: subprocess.run(git_status, capture_output=True)),
    )
    report_speedup("unchanged fingerprint vs git status", *times, select_target(paths, 1000))

    (query,) = queries.generate_queries(paths, 1, seed)
    times = measure_interleaved(
        round_count,
        lambda: measure_first_completion(root, query.intended_path),
        lambda: measure_first_diagnostic(root, EMPTY_SERVER),
    )
    label = "start to first completion vs an empty pygls server"
    report_slowdown(label, *times, select_target(paths, 2))

    (build_ms,) = measure_interleaved(round_count, lambda: measure_index_build(root))
    print_row("index build", f"{build_ms:.0f} ms")
    with Client(root, ATPATH_SERVER) as client:
        report_latency_during_build(client, paths, build_ms)
        compare_completion_latency(client, paths, seed)
        limit = MAX_MEGABYTES_BY_PATH_COUNT.get(len(paths))
        peak = client.get_memory_megabytes("VmHWM")
        print_row("peak server memory", f"{peak:.0f} MB", "", limit and peak < limit, limit)
    return build_ms


def select_target(paths, target):
    """Return `target` for the one size of `paths` that has targets, and otherwise None."""
    return target if len(paths) == 100_000 else None


def measure_fingerprint(root, rule_files):
    samples = [measure_wall_time(compute_fingerprint, str(root), rule_files) for _ in range(20)]
    return compute_percentile(samples, 0.5)


def measure_first_completion(root, path):
    """Return the milliseconds from starting the server to an item for a prefix of `path`'s name."""
    start = time.perf_counter()
    with Client(root, ATPATH_SERVER) as client:
        while not client.complete_paths(PROMPT, "@" + path.rpartition("/")[2][:4]):
            pass
        return (time.perf_counter() - start) * 1000


def measure_index_build(root):
    """Return the milliseconds that a command takes which waits for the complete index."""
    with Client(root, ATPATH_SERVER) as client:
        return measure_wall_time(
            client.execute_command, "atpath.references", client.get_uri(PROMPT)
        )


def report_latency_during_build(client, paths, build_ms):
    mention = f'@"{paths[0]}"'

    def measure_p95_by_feature(duration_seconds):
        edit_ms, hover_ms, deadline = [], [], time.monotonic() + duration_seconds
        while time.monotonic() < deadline:
            edit_ms.append(
                measure_wall_time(client.check_text, PROMPT, f"{mention} {len(edit_ms)}")
            )
            time.sleep(0.005)
            hover_ms.append(measure_wall_time(client.request_at, "hover", PROMPT, 0, 2))
            time.sleep(0.005)
        return {
            "diagnostics": compute_percentile(edit_ms, 0.95),
            "hover": compute_percentile(hover_ms, 0.95),
        }

    client.check_text(PROMPT, mention)
    client.request_at("hover", PROMPT, 0, 2)
    busy_ms = measure_p95_by_feature(build_ms / 1000)
    client.wait_for_workspace()
    idle_ms = measure_p95_by_feature(2)
    for feature in busy_ms:
        label = f"{feature} p95 while the index builds, vs idle"
        report_slowdown(label, busy_ms[feature], idle_ms[feature], select_target(paths, 3))


def compare_completion_latency(client, paths, seed):
    fuzzysort, atpath_ms, fuzzysort_ms = Fuzzysort(paths), [], []
    for query in queries.generate_latency_queries(paths, seed):
        prefixes = queries.list_prefixes(query.text)
        atpath_ms += [
            measure_wall_time(client.complete_paths, PROMPT, f"@{prefix}") for prefix in prefixes
        ]
        fuzzysort_ms += map(fuzzysort.measure_keystroke, prefixes)
    fuzzysort.close()
    for percentile_name, fraction, min_speedup in (("p50", 0.5, 3), ("p95", 0.95, 8)):
        report_speedup(
            f"edit and completion {percentile_name} vs fuzzysort without LSP",
            compute_percentile(atpath_ms, fraction),
            compute_percentile(fuzzysort_ms, fraction),
            select_target(paths, min_speedup),
        )
