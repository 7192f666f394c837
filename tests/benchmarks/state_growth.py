"""How time and peak memory scale with the shapes of project that stress the stored state."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks import trees
from benchmarks.commands import ATPATH
from benchmarks.editing import ATPATH_SERVER
from benchmarks.growth import MAX_GROWTH
from benchmarks.report import print_row, report_slowdown
from projects import move_with_git
from stdio_client import Client

IDLE_SECONDS = 12
# A child inherits its parent's peak memory, so a small process must start the measured one.
PEAK_MEMORY_SCRIPT = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Cost(NamedTuple):
    milliseconds: float
    peak_megabytes: float


def run_benchmarks():
    for label, measure, size in (
        ("sibling directories with a CLAUDE.md", measure_sibling_prompts, 400),
        ("nested projects", measure_nested_projects, 20),
        ("rules with unmatched patterns, and files", measure_unmatched_patterns, 50),
        ("one-line ranges of 8 MB files", measure_large_ranges, 4),
        ("prompts with a stale path, server start", measure_stale_prompts, 60),
        ("prompts, a file is created, server CPU", measure_unrelated_file, 60),
        ("files named index.ts, quick fix", measure_same_name_fix, 61),
        ("workspace folders, idle CPU", measure_idle_folders, 10),
    ):
        large, small = measure(10 * size), measure(size)
        report_slowdown(f"10x the {label}", large.milliseconds, small.milliseconds, MAX_GROWTH)
        growth = large.peak_megabytes / small.peak_megabytes
        values = f"{large.peak_megabytes:.0f} vs {small.peak_megabytes:.0f} MB"
        print_row("  peak memory", values, f"{growth:.2f}x", growth <= MAX_GROWTH, MAX_GROWTH)


def measure_sibling_prompts(count):
    files = {f"p{number}/CLAUDE.md": "See `src/a.py` and `main.py:1`" for number in range(count)}
    return measure_check(trees.create_repository(files | {"src/a.py": ""}))


def measure_nested_projects(count):
    files = {}
    for number in range(count):
        files[f"p{number}/atpath.toml"] = files[f"p{number}/src/a.py"] = ""
        files[f"p{number}/CLAUDE.md"] = "See @src/a.py and `src/gone.py`"
    return measure_check(trees.create_repository(files))


def measure_unmatched_patterns(count):
    files = {f"src/d{number % 100}/f{number}.ts": "" for number in range(40 * count)}
    for number in range(count):
        files[f".claude/rules/r{number}.md"] = f'---\npaths: ["**/*.x{number}"]\n---\nText\n'
    return measure_check(trees.create_repository(files))


def measure_large_ranges(count):
    text = "a line of ordinary text\n" * 330_000
    files = {f"b{number}.txt": f"{number}\n{text}" for number in range(count)}
    prompt_text = "".join(f"@{name}:1\n" for name in files)
    return measure_check(trees.create_repository(files | {"a.prompt.md": prompt_text}))


def measure_stale_prompts(count):
    files = {f".claude/commands/c{number}.md": f"See `old/f{number}.py`" for number in range(count)}
    files |= {f"old/f{number}.py": f"the text of file {number}\n" * 9 for number in range(count)}
    repository = trees.create_repository(files)
    if (repository / "old").exists():
        move_with_git(repository, "old", "new")
    start = time.perf_counter()
    with Client(repository.root, ATPATH_SERVER) as client:
        assert len(client.get_workspace_codes()) == count
        return Cost((time.perf_counter() - start) * 1000, client.get_memory_megabytes("VmHWM"))


def measure_unrelated_file(count):
    repository = trees.create_small_prompts_repository(count)
    with Client(repository.root, ATPATH_SERVER) as client:
        client.wait_for_diagnostics()
        start = read_cpu_milliseconds(client)
        for number in range(10):
            repository.write({f"unrelated{number}.txt": ""})
            client.wait_for_workspace()
        cost = Cost(
            (read_cpu_milliseconds(client) - start) / 10, client.get_memory_megabytes("VmHWM")
        )
    repository.run_git("clean", "-qf")
    return cost


def measure_same_name_fix(count):
    repository = trees.create_repository({f"d{number}/index.ts": "" for number in range(count)})
    position = {"line": 0, "character": 1}
    with Client(repository.root, ATPATH_SERVER) as client:
        client.wait_for_workspace()
        client.check_text("a.prompt.md", "@old/d7/index.ts")
        start = time.perf_counter()
        assert client.request(
            "textDocument/codeAction",
            textDocument={"uri": client.get_uri("a.prompt.md")},
            range={"start": position, "end": position},
            context={"diagnostics": []},
        )
        return Cost((time.perf_counter() - start) * 1000, client.get_memory_megabytes("VmHWM"))


def measure_idle_folders(count):
    """Return the CPU time of each idle second, and the memory, with `count` workspace folders."""
    names = [f"f{number}" for number in range(count)]
    files = {f"{name}/{file}": "" for name in names for file in ("atpath.toml", "a.md")}
    repository = trees.create_repository(files | {f"{name}/CLAUDE.md": "@a.md" for name in names})
    with Client(repository / names[0], ATPATH_SERVER) as client:
        added = [{"uri": (repository / name).as_uri(), "name": name} for name in names[1:]]
        client.notify("workspace/didChangeWorkspaceFolders", event={"added": added, "removed": []})
        client.wait_for_diagnostics()
        time.sleep(2)
        start = read_cpu_milliseconds(client)
        time.sleep(IDLE_SECONDS)
        milliseconds = (read_cpu_milliseconds(client) - start) / IDLE_SECONDS
        return Cost(milliseconds, client.get_memory_megabytes("VmHWM"))


def measure_check(repository):
    """Return the cost of `atpath check` in `repository`, with an empty cache."""
    with tempfile.TemporaryDirectory() as cache_directory:
        start = time.perf_counter()
        kilobytes = subprocess.check_output(
            [sys.executable, "-c", PEAK_MEMORY_SCRIPT, ATPATH, "check"],
            cwd=repository.root,
            env=os.environ | {"ATPATH_CACHE_DIR": cache_directory},
        )
        return Cost((time.perf_counter() - start) * 1000, int(kilobytes) * 1024 / 1e6)


def read_cpu_milliseconds(client):
    """Return the CPU time that the server of `client` has used so far. Only Linux reports it."""
    fields = Path(f"/proc/{client.process.pid}/stat").read_text().rpartition(")")[2].split()
    user_ticks, system_ticks = map(int, fields[11:13])
    return (user_ticks + system_ticks) * 1000 / os.sysconf("SC_CLK_TCK")
