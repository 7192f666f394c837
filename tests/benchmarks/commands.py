"""The command line compared with other tools, and how the library scales with its input."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from itertools import count
from pathlib import Path

import atpath
from benchmarks import peers, trees
from benchmarks.report import (
    measure_interleaved,
    measure_wall_time,
    print_row,
    report_slowdown,
    report_speedup,
)

ATPATH = Path(sys.executable).with_name("atpath")
_unique_numbers = count()


def run_benchmarks(collection_root):
    files = trees.generate_sources(200)
    prompt_text = "".join(f"@{name}\n" for name in files)
    root = trees.create_repository({**files, "list.prompt.md": prompt_text}).root
    compare_expand(root, files)

    compare_check(
        "1,000 tiny prompts", trees.create_small_prompts_repository(1000).root, min_speedup=0.5
    )
    if collection_root:
        compare_check("the collection", collection_root, min_speedup=2)

    for function in (atpath.expand, atpath.check):
        call = partial(function, text=trees.generate_typical_prompt("@{}".format), root=root)
        (milliseconds,) = measure_interleaved(50, partial(measure_wall_time, call))
        print_row(f"library {function.__name__} of a typical prompt", f"{milliseconds:.2f} ms")

    for token in ("mentions", "@", "`", "` ``", "[", "[a](", "<!--"):
        texts = [generate_repetitive_text(token, size) for size in (10**6, 10**5)]
        times = measure_interleaved(3, *(partial(measure_check, root, text) for text in texts))
        report_slowdown(f"check 10x as many repetitions of {token}", *times, max_slowdown=12)


def compare_expand(root, files):
    expand_arguments = "expand", "list.prompt.md", "--strict", "--max-total-bytes=99000000"
    atpath_ms, files_to_prompt_ms, repomix_ms = measure_interleaved(
        15,
        create_command_benchmark(root, ATPATH, *expand_arguments),
        create_command_benchmark(root, peers.ensure_pypi_peers() / "files-to-prompt", *files),
        create_command_benchmark(
            root, peers.ensure_npm_peers() / ".bin/repomix", "src", "--stdout"
        ),
    )
    report_speedup("expand 200 files vs files-to-prompt", atpath_ms, files_to_prompt_ms, 1)
    report_speedup("expand 200 files vs repomix", atpath_ms, repomix_ms, 5)


def compare_check(label, root, min_speedup):
    check_ms, agnix_ms, tree_ms = measure_interleaved(
        7,
        create_command_benchmark(root, ATPATH, "check"),
        create_command_benchmark(root, peers.ensure_pypi_peers() / "agnix", "."),
        create_command_benchmark(root, ATPATH, "tree"),
    )
    report_speedup(f"check {label}, empty cache, vs agnix", check_ms, agnix_ms, min_speedup)
    print_row(f"tree of {label}", f"{tree_ms:.0f} ms")


def create_command_benchmark(directory, *command, cache_directory=None, variables=None):
    """Return a function that runs `command` in `directory` and returns the milliseconds taken.

    Without `cache_directory`, each run has an empty cache. `variables` extend the environment.
    """

    def run_command(environment):
        process = subprocess.run(
            command, cwd=directory, env=environment, stdin=subprocess.DEVNULL, capture_output=True
        )
        assert process.returncode in (0, 1) and (process.stdout or "-c" in command), process

    def measure_command():
        with tempfile.TemporaryDirectory() as empty_directory:
            cache_variable = {"ATPATH_CACHE_DIR": str(cache_directory or empty_directory)}
            return measure_wall_time(run_command, os.environ | cache_variable | (variables or {}))

    return measure_command


def generate_repetitive_text(token, size):
    """Return about `size` characters that repeat `token`, or list items for "mentions"."""
    if token == "mentions":
        return "".join(
            f"- `x` {'word ' * 16}@src/part1/module_1.py:{index % 20 + 1}\n"
            for index in range(size // 100)
        )
    if token == "@":
        return "@a " * (size // 25) + "@" * size
    repetition = token * (size // len(token) // 2)
    return f"x {repetition} @no/a.md\n\n{repetition} `x` @no/a.md"


def measure_check(root, text):
    """Return the milliseconds to check `text`, with a unique last line so that no cache hits."""
    unique_text = f"{text}\n{next(_unique_numbers)}"
    return measure_wall_time(
        partial(atpath.check, text=unique_text, root=root, dialect="claude-memory")
    )
