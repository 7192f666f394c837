"""`atpath check` with its disk cache: when nothing has changed, and after an edit or a commit."""

import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks import peers, trees
from benchmarks.commands import ATPATH, create_command_benchmark
from benchmarks.report import measure_interleaved, report_slowdown, report_speedup
from projects import REPOSITORY, Directory

SETTLING_SECONDS = 2.1  # atpath does not trust a timestamp that is more recent

_unique_numbers = count()


def run_benchmarks(collection_root, repository_roots, baseline_commit):
    with tempfile.TemporaryDirectory() as directory:
        cache_directory = Path(directory, "cache")
        collection_root = collection_root or trees.create_small_prompts_repository(1000).root
        compare_after_changes(clone_repository(collection_root, directory), cache_directory)
        for root in repository_roots:
            compare_unchanged_with_interpreter(root, cache_directory)
        if baseline_commit and repository_roots:
            baseline = clone_repository(REPOSITORY, directory)
            baseline.run_git("checkout", "-q", baseline_commit)
            compare_empty_cache_with_baseline(repository_roots, baseline / "server")


def compare_after_changes(repository, cache_directory):
    root = repository.root
    measure_check = create_command_benchmark(root, ATPATH, "check", cache_directory=cache_directory)
    measure_agnix = create_command_benchmark(root, peers.ensure_pypi_peers() / "agnix", ".")
    prompt_names = repository.run_git("ls-files", "*.claude/commands/*.md").splitlines()

    def measure_after_edit(*, commits):
        number = next(_unique_numbers)
        with open(repository / prompt_names[number % len(prompt_names)], "a") as file:
            file.write(f"\nSee `docs/part{number}.md` too.\n")
        if commits:
            measure_check()
            repository.run_git("commit", "-qam", "Edit")
        return measure_check()

    time.sleep(SETTLING_SECONDS)
    for label, benchmark in (
        ("unchanged", measure_check),
        ("after one edit", partial(measure_after_edit, commits=False)),
        ("after one commit", partial(measure_after_edit, commits=True)),
    ):
        times = measure_interleaved(7, benchmark, measure_agnix)
        report_speedup(f"check {root.name}, {label}, vs agnix", *times, 5)


def compare_unchanged_with_interpreter(root, cache_directory):
    times = measure_interleaved(
        15,
        create_command_benchmark(root, ATPATH, "check", cache_directory=cache_directory),
        create_command_benchmark(root, sys.executable, "-c", "pass"),
    )
    report_slowdown(f"check {root.name}, unchanged, vs a bare interpreter", *times, 5)


def compare_empty_cache_with_baseline(roots, baseline_source):
    subprocess.run([sys.executable, "-m", "compileall", "-q", baseline_source], check=True)
    command = sys.executable, "-m", "atpath", "check"
    baseline_variables = {"PYTHONPATH": str(baseline_source)}
    times_by_repository = [
        measure_interleaved(
            3,
            create_command_benchmark(root, *command),
            create_command_benchmark(root, *command, variables=baseline_variables),
        )
        for root in roots
    ]
    totals = map(sum, zip(*times_by_repository, strict=True))
    report_speedup(f"check {len(roots)} repositories, empty cache, vs the baseline", *totals, 2)


def clone_repository(root, parent_directory):
    """Return a clone of the repository at `root`, which a benchmark may change."""
    destination = Path(parent_directory, root.resolve().name)
    subprocess.run(["git", "clone", "-q", root, destination], check=True)
    return Directory(destination)
