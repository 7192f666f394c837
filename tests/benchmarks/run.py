"""`make bench`. docs/performance.md describes the method. It needs Linux, Node and micromamba."""

import argparse
import sysconfig
from itertools import pairwise
from pathlib import Path

from benchmarks import (
    cache,
    commands,
    contexts,
    editing,
    growth,
    history,
    matching,
    monorepo,
    state_growth,
    trees,
)
from benchmarks.report import report_slowdown

SUITES = [
    *("cache", "commands", "contexts", "editing", "growth", "history"),
    *("matching", "monorepo", "ranking"),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_argument = parser.add_argument
    stdlib = Path(sysconfig.get_path("stdlib"))
    add_argument(
        "--paths", type=Path, nargs="+", default=[stdlib], help="directories or lists of paths"
    )
    add_argument("--collection", type=Path, help="a repository of prompts to check")
    add_argument("--repositories", type=Path, nargs="+", default=[], help="typical clones")
    add_argument("--histories", type=Path, nargs="+", default=[], help="clones with many commits")
    add_argument("--baseline", help="a commit of atpath to compare an empty cache with")
    add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    add_argument("--seed", type=int, default=0, help="the seed for the queries")
    add_argument("--only", nargs="+", choices=SUITES, default=SUITES)
    arguments = parser.parse_args()

    if "cache" in arguments.only:
        cache.run_benchmarks(arguments.collection, arguments.repositories, arguments.baseline)
    if "commands" in arguments.only:
        commands.run_benchmarks(arguments.collection)
    if "contexts" in arguments.only:
        contexts.run_benchmarks(trees.read_paths(arguments.paths[0]))
    if "editing" in arguments.only:
        editing.run_benchmarks()
    if "growth" in arguments.only:
        growth.run_benchmarks()
        state_growth.run_benchmarks()
    if "history" in arguments.only:
        history.run_benchmarks(arguments.histories)
        history.compare_with_ctxlint(arguments.repositories)
    for repository in arguments.repositories if "ranking" in arguments.only else ():
        files = trees.read_paths(repository)
        print(f"\n{len(files):,} files of {repository.name}")
        matching.report_ranking(files, arguments.seed)
    for source in arguments.paths if {"matching", "monorepo"} & {*arguments.only} else ():
        run_completion_benchmarks(source, arguments)


def run_completion_benchmarks(source, arguments):
    build_ms_by_size = {}
    for size in arguments.sizes:
        paths = trees.resize_paths(trees.read_paths(source), size)
        print(f"\n{size:,} paths of {source.name}")
        if "matching" in arguments.only:
            matching.run_benchmarks(paths, arguments.seed)
        if "monorepo" in arguments.only:
            build_ms_by_size[size] = monorepo.run_benchmarks(paths, arguments.seed)
    for small, large in pairwise(build_ms_by_size):
        report_slowdown(
            f"index build, {large:,} paths vs {small:,}",
            build_ms_by_size[large],
            build_ms_by_size[small],
            1.2 * large / small,
        )


if __name__ == "__main__":
    main()
