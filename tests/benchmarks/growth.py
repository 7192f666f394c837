"""How time and memory scale on project shapes that risk superlinear growth, and with a slow git."""

import os
import time
from functools import partial
from typing import NamedTuple

from benchmarks import trees
from benchmarks.commands import ATPATH, create_command_benchmark
from benchmarks.editing import ATPATH_SERVER
from benchmarks.report import (
    compute_percentile,
    measure_interleaved,
    measure_wall_time,
    print_row,
    report_slowdown,
)
from projects import Directory
from stdio_client import Client

PROMPT = "scratch.prompt.md"
MAX_GROWTH = 12  # for an input that is 10 times as large


class OpenPromptsCost(NamedTuple):
    milliseconds: float
    peak_megabytes: float


class TypingLatency(NamedTuple):
    hover_p95_ms: float
    completion_p95_ms: float


def run_benchmarks():
    for label, create_benchmark, size in (
        ("file arguments, all imported by one prompt", create_imports_benchmark, 100),
        ("missing files in one large directory", create_missing_files_benchmark, 20),
        ("directories below a Gemini @{d/}, check", create_directory_check_benchmark, 200),
        ("directories below a Gemini @{d/}, hover after git add", create_hover_benchmark, 200),
    ):
        times = measure_interleaved(3, create_benchmark(10 * size), create_benchmark(size))
        report_slowdown(f"10x the {label}", *times, MAX_GROWTH)

    for location, is_in_project in (("in the project", True), ("in no project", False)):
        large, small = (measure_open_prompts(count, is_in_project) for count in (2000, 200))
        label = f"10x the open prompts, one per directory {location}"
        report_slowdown(label, large.milliseconds, small.milliseconds, MAX_GROWTH)
        growth = large.peak_megabytes / small.peak_megabytes
        values = f"{large.peak_megabytes:.0f} vs {small.peak_megabytes:.0f} MB"
        print_row("  peak memory", values, f"{growth:.2f}x", growth <= MAX_GROWTH, MAX_GROWTH)

    slow, normal = measure_typing(git_delay_seconds=2), measure_typing(git_delay_seconds=0)
    condition = "with git delayed by 2 seconds"
    report_slowdown(f"hover p95 {condition}", slow.hover_p95_ms, normal.hover_p95_ms, 3)
    report_slowdown(
        f"completion p95 {condition}", slow.completion_p95_ms, normal.completion_p95_ms, 3
    )


def create_imports_benchmark(file_count):
    files = {f"d/{number}.md": "Read @../a.md" for number in range(file_count)}
    prompt_text = "".join(f"@{name}\n" for name in files)
    root = trees.create_repository({**files, "a.md": "", "CLAUDE.md": prompt_text}).root
    return create_command_benchmark(root, ATPATH, "check", *files)


def create_missing_files_benchmark(mention_count):
    files = {f"d/module_{number}.md": "" for number in range(10 * mention_count)}
    prompt_text = "".join(f"@d/modul_{number}.md\n" for number in range(mention_count))
    root = trees.create_repository({**files, "CLAUDE.md": prompt_text}).root
    return create_command_benchmark(root, ATPATH, "check")


def create_directory_check_benchmark(directory_count):
    return create_command_benchmark(create_gemini_repository(directory_count).root, ATPATH, "check")


def create_hover_benchmark(directory_count):
    """Return a function that measures the slowest hover in the second after a `git add`."""
    project = create_gemini_repository(directory_count)

    def measure_slowest_hover():
        with Client(project.root, ATPATH_SERVER) as client:
            client.check_text(PROMPT, "@a.md")
            client.wait_for_workspace()
            project.write({"new.md": str(time.time())}).run_git("add", "new.md")
            client.notify("textDocument/didSave", textDocument={"uri": client.get_uri(PROMPT)})
            measure_hover = partial(measure_wall_time, client.request_at, "hover", PROMPT, 0, 2)
            return max(call_periodically(measure_hover, duration_seconds=1))

    return measure_slowest_hover


def create_gemini_repository(directory_count):
    """Return a repository whose command attaches a directory of `directory_count` directories."""
    files = {f"d/{number}/a.md": "Text\n" for number in range(directory_count)}
    files |= {".gemini/commands/a.toml": 'prompt = "@{d/}"', "a.md": ""}
    return trees.create_repository(files)


def measure_open_prompts(prompt_count, is_in_project):
    """Return the cost of opening `prompt_count` prompts, until all have their diagnostics."""
    files = {f"p/{number}/CLAUDE.md": "" for number in range(prompt_count)}
    root = trees.create_repository(files if is_in_project else {"a.md": ""}).root
    outside_directory = Directory(trees.CACHE_DIRECTORY / "loose").write(files).root
    prompt_directory = root if is_in_project else outside_directory
    with Client(root, ATPATH_SERVER) as client:
        client.wait_for_workspace()
        uris = [(prompt_directory / name).as_uri() for name in files]
        start = time.perf_counter()
        for uri in uris:
            client.set_text(uri, "Read @a.md and @notes.xyz")
        client.wait_until(lambda: len(client.diagnostics) == prompt_count, timeout_seconds=300)
        milliseconds = (time.perf_counter() - start) * 1000
        return OpenPromptsCost(milliseconds, client.get_memory_megabytes("VmHWM"))


def measure_typing(git_delay_seconds):
    """Return the latencies while new paths are typed and git's index keeps changing."""
    project = trees.create_repository(trees.generate_sources(200))
    environment = project.wrap_git(f"sleep {git_delay_seconds}")
    hover_ms, completion_ms = [], []
    with Client(project.root, ATPATH_SERVER, env=environment) as client:
        client.wait_for_workspace()

        def measure_keystroke():
            keystroke_count = len(hover_ms)
            if keystroke_count % 50 == 0:
                os.utime(project / ".git/index")
            text = f"@src/part1/module_1.py @src/gone{keystroke_count}.py @modu"
            completion_ms.append(measure_wall_time(client.complete_paths, PROMPT, text))
            hover_ms.append(measure_wall_time(client.request_at, "hover", PROMPT, 0, 2))

        call_periodically(measure_keystroke, duration_seconds=5)
    return TypingLatency(
        compute_percentile(hover_ms, 0.95), compute_percentile(completion_ms, 0.95)
    )


def call_periodically(function, duration_seconds):
    """Call `function` with 20 ms between calls for `duration_seconds`, and return its results."""
    results, deadline = [], time.monotonic() + duration_seconds
    while time.monotonic() < deadline:
        results.append(function())
        time.sleep(0.02)
    return results
