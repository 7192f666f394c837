"""`atpath check` on real clones, compared with ctxlint and with the same files without history."""

import random
import shutil
import tempfile
from pathlib import Path

from benchmarks import peers
from benchmarks.commands import ATPATH, create_command_benchmark
from benchmarks.report import measure_interleaved, report_slowdown, report_speedup
from projects import Directory


def run_benchmarks(roots):
    with tempfile.TemporaryDirectory() as generated_parent:
        generated_repository = generate_repository(Path(generated_parent, "generated"))
        for repository in (generated_repository, *map(Directory, roots)):
            compare_with_single_commit(repository)


def compare_with_single_commit(repository):
    with tempfile.TemporaryDirectory() as directory:
        copy = copy_without_history(repository, Path(directory, "copy"))
        times = measure_interleaved(
            15,
            create_command_benchmark(repository.root, ATPATH, "check"),
            create_command_benchmark(copy.root, ATPATH, "check"),
        )
    commit_count = int(repository.run_git("rev-list", "--count", "HEAD"))
    report_slowdown(f"check {repository.root.name}, {commit_count:,} commits vs one", *times, 2)


def compare_with_ctxlint(roots):
    ctxlint = peers.ensure_npm_peers() / ".bin/ctxlint"
    total_atpath_ms = total_ctxlint_ms = 0
    for root in roots:
        atpath_ms, ctxlint_ms = measure_interleaved(
            1,
            create_command_benchmark(root, ATPATH, "check"),
            create_command_benchmark(root, ctxlint, "--checks=paths"),
        )
        report_speedup(f"check {root.name} vs ctxlint", atpath_ms, ctxlint_ms)
        total_atpath_ms += atpath_ms
        total_ctxlint_ms += ctxlint_ms
    if roots:
        report_speedup("check all repositories vs ctxlint", total_atpath_ms, total_ctxlint_ms, 10)


def generate_repository(root, commit_count=10_000):
    """Create a repository whose prompt is in the first commit, so `check` must read all others."""
    paths = [f"pkg{n % 12}/src/m{n % 20}/f{n}.py" for n in range(2000)]
    referenced_paths, other_paths = paths[:20], paths[20:]
    rng = random.Random(0)

    def format_file_change(path, text):
        return f"M 644 inline {path}\ndata {len(text)}\n{text}\n"

    prompt_text = "".join(f"See `{path}`\n" for path in referenced_paths)
    initial_files = {"CLAUDE.md": prompt_text} | {path: path for path in paths}
    commits = ["".join(format_file_change(path, text) for path, text in initial_files.items())]
    commits += (
        "".join(format_file_change(path, f"{path} {number}") for path in rng.sample(other_paths, 2))
        for number in range(1, commit_count)
    )
    commits[commit_count // 2] = f"R {referenced_paths[0]} moved/{referenced_paths[0]}\n"
    header = "commit refs/heads/main\ncommitter Test <test@example.test> {} +0000\ndata 0\n"
    import_stream = "".join(
        header.format(1_700_000_000 + 60 * number) + changes
        for number, changes in enumerate(commits)
    )
    root.mkdir()
    repository = Directory(root)
    repository.run_git("init", "-q", "-b", "main")
    repository.run_git("fast-import", "--quiet", stdin=import_stream)
    repository.run_git("repack", "-adfq")  # a clone is packed too
    repository.run_git("reset", "-q", "--hard")
    return repository


def copy_without_history(repository, destination):
    """Return a repository at `destination` that has the files of `repository` in one commit."""
    shutil.copytree(
        repository.root, destination, symlinks=True, ignore=shutil.ignore_patterns(".git")
    )
    copy = Directory(destination)
    copy.run_git("init", "-q")
    copy.run_git("config", "gc.auto", "0")
    return copy.commit()
