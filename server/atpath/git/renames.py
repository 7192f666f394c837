"""Follows a file or a directory through git's renames, forward from a given commit."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from atpath.base.lazy import cached_property
from atpath.base.paths import get_name, get_parent
from atpath.git.commit_history import STAGED, CommitDiff, CommitHistory, FileVersion
from atpath.git.deletions import (
    MAX_CHAIN_LENGTH,
    MAX_SAMPLED_FILES,
    Deletion,
    DeletionFinder,
    sample_deletions,
    select_latest_commits,
)
from atpath.git.log import Commit
from atpath.git.rename_evidence import RenameConfidence, RenameEvidenceChecker
from atpath.git.repository import Repository
from atpath.git.sorted_paths import SortedPaths


class PathHistory(NamedTuple):
    """When a path was deleted or renamed, and its current path if it was renamed."""

    date: str  # empty if the change is not committed
    new_path: str | None = None  # None if the path was deleted
    is_directory: bool = False
    similar_path: str | None = None  # for a deleted file: the target of an ambiguous rename


class _DirectoryMove(NamedTuple):
    """The directory that most renamed files of another directory moved to."""

    new_path: str
    deletions: list[Deletion]  # of the files that moved there


class RenameTracker:
    """Traces paths through `history` and the staged changes. Valid until the index changes.

    A parameter `since` is a commit id. None searches a fixed number of the latest commits.
    """

    def __init__(
        self, repository: Repository, history: CommitHistory, staged_deletions: SortedPaths
    ) -> None:
        self.history = history
        self.deletions = DeletionFinder(repository, history, staged_deletions)
        self.evidence_checker = RenameEvidenceChecker(history)
        self._repository = repository
        self._path_histories: dict[tuple[str, str | None], PathHistory] = {}  # by path and `since`

    def trace_path(self, path: str, since: str | None) -> PathHistory:
        """Return how the file or directory `path` was renamed or deleted after `since`."""
        if (path, since) not in self._path_histories:
            self._path_histories[path, since] = self._compute_path_history(path, since)
        return self._path_histories[path, since]

    def prefetch(self, versions: Collection[FileVersion]) -> None:
        """Load in one batch the first renames that `trace_path` needs for each of `versions`."""
        file_deletions = [
            Deletion(commit, version.path)
            for version in versions
            for commit in self.deletions.find_commits(version.path, version.revision)
        ]
        commits = {deletion.commit for deletion in file_deletions}
        for version in versions:
            commits_by_file = self.deletions.find_commits_below(version.path, version.revision)
            commits.update(select_latest_commits(commits_by_file.values()))
        diffs = self.deletions.get_diffs(commits)
        renames = []
        for deletion in file_deletions:
            diff = diffs[deletion.commit]
            if rename := diff.renames.get(deletion.path):
                renames.append((diff, rename))
        self.evidence_checker.get_evidence(renames)

    def find_old_paths(self, path: str, *, is_committed: bool) -> list[str]:
        """Return the earlier paths of the file at `path`, the latest first.

        `is_committed` says whether HEAD has `path`.
        """
        has_deletions = self.deletions.staged_deletions.files
        staged_renames = self.deletions.staged_diff.renames.values() if has_deletions else ()
        paths_at_head = [
            rename.old_path for rename in staged_renames if rename.new_path == path
        ] or ([path] if is_committed else [])
        return [
            period.path
            for committed_path in paths_at_head
            for period in self.history.iter_path_periods(committed_path)
            if period.path != path
        ]

    def summarize_chain(self, chain: list[Deletion]) -> PathHistory:
        """Return the history of the file that `chain`, a result of `find_rename_chain`, follows.

        The file counts as deleted if its last path is untracked, or a rename lacks evidence.
        """
        new_path = self.deletions.get_new_path(chain[-1])
        if not new_path or not self.tracked_files.contains(new_path):
            return PathHistory(chain[-1].commit.date)
        for deletion in chain:
            confidence = self._get_confidence(deletion)
            if confidence in ("ambiguous", "empty") and not self._is_directory_rename(deletion):
                similar_path = None if confidence == "empty" else new_path
                return PathHistory(deletion.commit.date, similar_path=similar_path)
        return PathHistory(chain[0].commit.date, new_path)

    @cached_property
    def tracked_files(self) -> SortedPaths:
        """The files that git tracks."""
        return self._repository.list_tracked_files()

    def _compute_path_history(self, path: str, since: str | None) -> PathHistory:
        """Return the same as `trace_path(path, since)`, without using the cache."""
        if commits := self.deletions.find_commits(path, since):
            return self._trace_file(path, commits if since else commits[::-1])
        if self.tracked_files.contains(path):  # only the working tree lacks it
            return PathHistory("", is_directory=self.tracked_files.has_directory(path))
        return self._trace_directory(path, since)

    def _trace_file(self, path: str, commits: list[Commit]) -> PathHistory:
        """Return the history of the file `path`, given the one or more `commits` that deleted it.

        The first of `commits` that leads to a new path wins, because a file may be deleted,
        restored and then renamed.
        """
        for commit in commits:
            chain = self.deletions.find_rename_chain(Deletion(commit, path))
            path_history = self.summarize_chain(chain)
            if path_history.new_path:
                return path_history
        return PathHistory("") if self.tracked_files.contains(path) else path_history

    def _is_directory_rename(self, deletion: Deletion) -> bool:
        """Return whether the rename in `deletion` is part of a move of the file's directory.

        That requires a proven rename between the same two directories in the same commit.
        """
        renames = self.deletions.get_diff(deletion.commit).renames
        old_directory = get_parent(deletion.path)
        new_directory = get_parent(renames[deletion.path].new_path)
        siblings = [
            Deletion(deletion.commit, path)
            for path, rename in renames.items()
            if path.startswith(old_directory)
            and rename.new_path == new_directory + path[len(old_directory) :]
        ]
        return deletion in siblings and self._has_confidence(siblings, "proven")

    def _trace_directory(self, path: str, since: str | None, depth: int = 0) -> PathHistory:
        """Return the history of the directory `path` after `since`, `depth` renames into a chain.

        A directory moved if at least half of its last files did, each keeping its relative path.
        """
        commits_by_file = self.deletions.find_commits_below(path, since)
        if not commits_by_file:
            return PathHistory("")
        latest_commits = select_latest_commits(commits_by_file.values())
        diffs = self.deletions.get_diffs(latest_commits)
        date = latest_commits[-1].date
        deleted = PathHistory(date, is_directory=True)

        move = _find_directory_move(path, commits_by_file, diffs)
        if not move:
            return deleted
        move_commits = select_latest_commits(deletion.commit for deletion in move.deletions)
        if self._is_directory_merge(path, move.new_path, diffs[move_commits[0]].parent):
            return deleted
        last_file_count = sum(commit.date == date for commit in commits_by_file.values())
        if 2 * len(move.deletions) < last_file_count:
            return deleted
        if not self._has_confidence(move.deletions, "proven", "likely"):
            return deleted

        last_commit = move_commits[-1]
        if not self._is_directory_deleted(move.new_path, last_commit):
            return PathHistory(date, move.new_path, is_directory=True)
        if depth == MAX_CHAIN_LENGTH or last_commit == STAGED:
            return deleted
        later = self._trace_directory(move.new_path, last_commit.id, depth + 1)
        return later._replace(date=date if later.new_path else later.date, is_directory=True)

    def _is_directory_merge(self, old_path: str, new_path: str, parent: str) -> bool:
        """Return whether `new_path` has a different name than `old_path`, and exists in `parent`.

        `parent` is the revision before the move. Such a move merges two directories.
        """
        if get_name(new_path) == get_name(old_path):
            return False
        return bool(self.history.get_object_id(FileVersion(parent, new_path)))

    def _is_directory_deleted(self, directory: str, since: Commit) -> bool:
        """Return whether `directory` ceased to exist after `since`, even if its path is reused."""
        commits = {} if since == STAGED else self.deletions.find_commits_below(directory, since.id)
        if not self.tracked_files.contains(directory):
            return True
        versions = [
            FileVersion(commit.id, directory)
            for commit in select_latest_commits(commits.values())
            if commit != STAGED
        ]
        return "" in self.history.get_object_ids(versions).values()

    def _has_confidence(self, deletions: list[Deletion], *confidences: RenameConfidence) -> bool:
        """Return whether any rename in a sample of `deletions` has one of `confidences`."""
        sample = sample_deletions(deletions, MAX_SAMPLED_FILES)
        return any(self._get_confidence(deletion) in confidences for deletion in sample)

    def _get_confidence(self, deletion: Deletion) -> RenameConfidence:
        """Return how well the file's content supports `deletion`, which must be a rename."""
        diff = self.deletions.get_diff(deletion.commit)
        rename = diff.renames[deletion.path]
        return self.evidence_checker.get_evidence([(diff, rename)])[0].confidence


def _find_directory_move(
    directory: str, commits_by_file: Mapping[str, Commit], diffs: Mapping[Commit, CommitDiff]
) -> _DirectoryMove | None:
    """Return the most common destination of the files that `diffs` rename out of `directory`.

    `commits_by_file` has the commit that deleted each file. Only a rename that keeps the path
    relative to `directory` counts. Returns None if there is no such rename.
    """
    destinations: dict[Deletion, str] = {}
    for path, commit in commits_by_file.items():
        rename = diffs[commit].renames.get(path) if commit in diffs else None
        suffix = path[len(directory) :]
        if rename and rename.new_path.endswith(suffix):
            destinations[Deletion(commit, path)] = rename.new_path.removesuffix(suffix)
    if not destinations:
        return None
    new_path, _count = Counter(destinations.values()).most_common(1)[0]
    deletions = [deletion for deletion, path in destinations.items() if path == new_path]
    return _DirectoryMove(new_path, deletions)
