"""Computes the blame of many files at once, and caches it.

`git blame` would walk the history again for each file. This module reads only the versions that
the log lists, for all files together.
"""

import threading
from collections.abc import Collection, Iterator
from itertools import zip_longest
from typing import NamedTuple

from atpath.git.blame import UNCOMMITTED_BLAME, FileBlame, LineCounts, count_lines, diff_lines
from atpath.git.commit_history import CommitHistory, FileVersion

_BATCH_SIZE = 200  # the number of changes whose texts are in memory at once


class _FileChange(NamedTuple):
    """The versions of a file after and before one commit."""

    current_path: str
    after: FileVersion
    before: FileVersion | None  # None stands for an empty file


class _LoadedChange(NamedTuple):
    """A change with the lines of both versions, which are None if git cannot read them."""

    change: _FileChange
    lines_after: LineCounts | None
    lines_before: LineCounts | None


class BlameCache:
    """The blame of each file at the head commit of `history`. Thread-safe."""

    def __init__(self, history: CommitHistory) -> None:
        self._history = history
        self._blames: dict[str, FileBlame | None] = {}
        self._lock = threading.Lock()

    def get_blames(self, paths: Collection[str]) -> dict[str, FileBlame | None]:
        """Return the blame of each of the committed `paths`, or None if a version is missing."""
        with self._lock:
            if uncached_paths := {path for path in paths if path not in self._blames}:
                self._blames |= self._compute_blames(uncached_paths)
            return {path: self._blames[path] for path in paths}

    def _compute_blames(self, paths: set[str]) -> dict[str, FileBlame | None]:
        """Return the same as `get_blames(paths)`, without using the cache."""
        self._prefetch_renames(paths)
        changes = [change for path in paths for change in self._iter_changes(path)]
        blames: dict[str, FileBlame | None] = dict.fromkeys(paths, UNCOMMITTED_BLAME)
        for loaded in self._load_changes(changes):
            path = loaded.change.current_path
            blame = blames[path]
            if loaded.lines_after is None or loaded.lines_before is None:
                blames[path] = None
            elif blame is UNCOMMITTED_BLAME:  # a file's first change holds its version at HEAD
                blames[path] = FileBlame(loaded.lines_after)
            elif blame is not None:
                commit_id = loaded.change.after.revision
                blame.changes.append(diff_lines(commit_id, loaded.lines_before, loaded.lines_after))
        return blames

    def _prefetch_renames(self, paths: set[str]) -> None:
        """Load the log for `paths`, and the diffs that may have renamed them, in one batch each."""
        log = self._history.log
        log.read_relevant_commits(paths)
        commits = []
        for path in paths:
            addition = log.find_addition(path)
            if addition and log.can_be_rename_target(path, addition):
                commits.append(addition)
        self._history.get_diffs(commits)

    def _iter_changes(self, path: str) -> Iterator[_FileChange]:
        """Yield the version of `path` at HEAD, then each change to the file, the latest first."""
        log = self._history.log
        periods = list(self._history.iter_path_periods(path))
        yield _FileChange(path, FileVersion(self._history.head, path), None)
        for period, earlier_period in zip_longest(periods, periods[1:]):
            for commit in log.find_modifications(period.path, period.after_index):
                after = FileVersion(commit.id, period.path)
                yield _FileChange(path, after, FileVersion(f"{commit.id}^", period.path))
            if addition := log.find_addition(period.path, period.after_index):
                parent = f"{addition.id}^"
                before = FileVersion(parent, earlier_period.path) if earlier_period else None
                yield _FileChange(path, FileVersion(addition.id, period.path), before)

    def _load_changes(self, changes: list[_FileChange]) -> Iterator[_LoadedChange]:
        """Yield each of `changes` with the lines of its versions, reading blobs in batches."""
        blob_ids = self._history.get_object_ids(_list_versions(changes))
        for start in range(0, len(changes), _BATCH_SIZE):
            batch = changes[start : start + _BATCH_SIZE]
            batch_ids = {blob_ids.get(version, "") for version in _list_versions(batch)} - {""}
            lines_by_id = {
                blob_id: count_lines(content)
                for blob_id, content in self._history.read_blobs(batch_ids)
            }
            for change in batch:
                lines_after = lines_by_id.get(blob_ids.get(change.after, ""))
                if change.before:
                    lines_before = lines_by_id.get(blob_ids.get(change.before, ""))
                else:
                    lines_before = LineCounts()
                yield _LoadedChange(change, lines_after, lines_before)


def _list_versions(changes: list[_FileChange]) -> list[FileVersion]:
    """Return the versions after and before each of `changes`."""
    return [version for change in changes for version in (change.after, change.before) if version]
