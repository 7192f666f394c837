"""Shares the prompts that are not cached among several processes.

Each process checks a partition, and returns the persistent memos with its diagnostics. The parent
adds those to its revision, and then runs the usual serial code, which finds them there. A file that
prompts in several partitions contain has another key in that run, so it is checked again.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial

from atpath.base.paths import to_relative_path
from atpath.cli.terminal import iter_with_progress
from atpath.db.git_state import has_git_failed
from atpath.db.memo_table import StoredRevision
from atpath.db.snapshot import Snapshot
from atpath.lint.check_runner import CheckRunner
from atpath.lint.prompt_set import PromptSet

_MIN_PROMPTS_PER_PROCESS = 100  # with fewer, a process costs more time than it saves
_MAX_PROCESSES = 8

# The serialized rows that a worker has added to its `MemoTable`, unless git failed; its notices
_WorkerResult = tuple[bytes | None, list[str]]

# A forked worker inherits this, because the runner cannot be pickled.
_check_in_worker: Callable[[Sequence[str]], _WorkerResult]


def schedule_prompts(
    runner: CheckRunner,
    check_partition: Callable[[PromptSet], None],
    stop_threads: Callable[[], None],
    paths: Sequence[str],
) -> Iterable[str]:
    """Return `paths` for `runner` to load. If many are not cached, first check those in parallel.

    `check_partition` runs the queries for some loaded prompts. `stop_threads` runs before a fork.
    """
    process_count = min(_count_cpus(), _MAX_PROCESSES)
    has_dialect = runner.revision.environment.options.dialect
    if process_count > 1 and hasattr(os, "fork") and not has_dialect:
        uncached_paths = [path for path in paths if not runner.is_summarized(path)]
        process_count = min(process_count, len(uncached_paths) // _MIN_PROMPTS_PER_PROCESS)
        if process_count > 1:
            call_untracked = runner.revision.call_untracked
            call_untracked(_read_shared_history, runner, uncached_paths)
            stop_threads()
            partitions = [uncached_paths[start::process_count] for start in range(process_count)]
            call_untracked(_check_partitions, runner, check_partition, partitions)
            return paths
    return iter_with_progress(paths)


def _read_shared_history(runner: CheckRunner, paths: list[str]) -> None:
    """Read git's log for the prompts at `paths`, so that every worker inherits it."""
    project = runner.open_snapshot(paths[0]).project
    relative_paths = [to_relative_path(path, project.root) for path in paths]
    history = Snapshot(runner.revision, project).history
    history.prefetch_known_paths([path for path in relative_paths if not path.startswith("../")])


def _check_partitions(
    runner: CheckRunner, check_partition: Callable[[PromptSet], None], partitions: list[list[str]]
) -> None:
    """Check the first of `partitions` here and the others in workers, and adopt their memos.

    If a worker fails, its prompts stay uncached, so the serial run checks them.
    """
    from concurrent.futures import Future, ProcessPoolExecutor
    from multiprocessing import get_context

    revision = runner.revision
    assert isinstance(revision, StoredRevision)
    revision.table.add_memos(revision)  # or else each worker would return those that it uses
    shared_row_count = len(revision.table)
    global _check_in_worker
    _check_in_worker = partial(_export_partition, revision, check_partition)
    futures: list[Future[_WorkerResult]] = []
    with suppress(OSError, NotImplementedError):  # some sandboxes have no semaphores
        executor = ProcessPoolExecutor(len(partitions) - 1, get_context("fork"), _exit_with_parent)
        futures = [executor.submit(_run_worker, partition) for partition in partitions[1:]]
        executor.shutdown(wait=False)
    check_partition(_load_partition(revision, iter_with_progress(partitions[0])))
    revision.table.add_memos(revision)  # while the workers do the same
    for future in futures:
        if not future.exception():
            rows, notices = future.result()
            if rows:
                revision.table.adopt_rows(revision, rows, shared_row_count)
                revision.notices.update(dict.fromkeys(notices))


def _exit_with_parent() -> None:
    """Make this worker process exit silently when its parent does, or when it is interrupted."""
    import signal
    from multiprocessing import parent_process
    from threading import Thread

    def wait_and_exit() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=wait_and_exit, daemon=True).start()


def _run_worker(paths: Sequence[str]) -> _WorkerResult:
    """Return `_export_partition` for `paths`, in a worker process."""
    return _check_in_worker(paths)


def _export_partition(
    revision: StoredRevision, check_partition: Callable[[PromptSet], None], paths: Sequence[str]
) -> _WorkerResult:
    """Run `check_partition` on the prompts at `paths`, and return what `revision` has gained."""
    shared_row_count = len(revision.table)
    check_partition(_load_partition(revision, paths))
    if has_git_failed(revision):
        return None, []
    revision.table.add_memos(revision)
    return revision.table.serialize_rows(shared_row_count), list(revision.notices)


def _load_partition(revision: StoredRevision, paths: Iterable[str]) -> PromptSet:
    """Return a set of the prompts at `paths` in `revision`."""
    prompts = PromptSet(revision)
    for path in paths:
        prompts.index.set_entry(path, prompts.create_entry(path))
    return prompts


def _count_cpus() -> int:
    """Return the number of CPUs that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
