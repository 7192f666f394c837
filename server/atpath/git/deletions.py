"""Finds the commits that deleted a path, and the renames that git detects in them.

A rename counts as a deletion of its old path. The staged changes count as the latest commit.
"""

import math
from collections.abc import Collection, Iterable
from typing import NamedTuple

from atpath.base.lazy import cached_property
from atpath.git.commit_history import (
    RENAME_OPTIONS,
    STAGED,
    CommitDiff,
    CommitHistory,
    parse_diff,
)
from atpath.git.log import Commit
from atpath.git.repository import SAFE_DIFF_OPTIONS, Repository
from atpath.git.sorted_paths import SortedPaths

MAX_CHAIN_LENGTH = 20  # how many consecutive renames of one path are followed
MAX_SAMPLED_FILES = 5  # files whose content is checked to confirm that their directory moved
_MAX_COMMITS = 10  # of those that deleted files from one directory


class Deletion(NamedTuple):
    """A commit that deleted or renamed the file at `path`."""

    commit: Commit
    path: str


class DeletionFinder:
    """The deletions in `history`, and the `staged_deletions`. Valid until the index changes.

    A parameter `since` is a commit id, and excludes that commit and its ancestors. None searches
    a fixed number of the latest commits.
    """

    def __init__(
        self, repository: Repository, history: CommitHistory, staged_deletions: SortedPaths
    ) -> None:
        self.staged_deletions = staged_deletions  # with the old paths of staged renames
        self._repository = repository
        self._history = history

    def find_commits(self, path: str, since: str | None) -> list[Commit]:
        """Return the commits after `since` that deleted the file `path`, the oldest first."""
        log = self._history.log
        commits = [
            commit
            for commit in reversed(log.get_deletions(path, log.count_later_commits(since)))
            if not since or not log.is_ancestor(commit, since)
        ]
        if self.staged_deletions.contains(path) and not self.staged_deletions.has_directory(path):
            commits.append(STAGED)
        return commits

    def find_commits_below(self, directory: str, since: str | None) -> dict[str, Commit]:
        """Return the last commit after `since` that deleted each file below `directory`."""
        log = self._history.log
        log.count_later_commits(since)  # this reads them
        last_commits = {}
        for deleted_files in (log.deleted_files, self.staged_deletions):
            for path in deleted_files.list_files_below(directory):
                if commits := self.find_commits(path, since):
                    last_commits[path] = commits[-1]
        return last_commits

    def find_rename_chain(self, first: Deletion) -> list[Deletion]:
        """Return `first`, then each later deletion of the same file under its new paths."""
        chain = [first]
        while len(chain) < MAX_CHAIN_LENGTH and (deletion := self._find_next_deletion(chain[-1])):
            chain.append(deletion)
        return chain

    def get_new_path(self, deletion: Deletion) -> str | None:
        """Return the path that `deletion` renames its file to, or None if it is not a rename."""
        rename = self.get_diff(deletion.commit).renames.get(deletion.path)
        return rename.new_path if rename else None

    def get_diff(self, commit: Commit) -> CommitDiff:
        """Return the diff of `commit`, which may be STAGED."""
        return self.get_diffs([commit])[commit]

    def get_diffs(self, commits: Collection[Commit]) -> dict[Commit, CommitDiff]:
        """Return the diff of each of `commits`, which may include STAGED."""
        staged_diffs = {STAGED: self.staged_diff} if STAGED in commits else {}
        return self._history.get_diffs(set(commits) - {STAGED}) | staged_diffs

    @cached_property
    def staged_diff(self) -> CommitDiff:
        """The staged changes, with renames detected."""
        fields = None
        if not self._repository.revision:
            options = "--cached", *SAFE_DIFF_OPTIONS, *RENAME_OPTIONS
            fields = self._repository.run_for_fields("diff-index", *options, "HEAD", "--")
        return parse_diff(fields or [], self._history.head)

    def _find_next_deletion(self, previous: Deletion) -> Deletion | None:
        """Return the first deletion of the path that `previous` renames its file to, if any."""
        new_path = self.get_new_path(previous)
        if not new_path or previous.commit == STAGED:
            return None
        for commit in self.find_commits(new_path, previous.commit.id):
            # On a parallel branch, the same path is another file.
            if commit == STAGED or self._history.log.is_ancestor(previous.commit, commit.id):
                return Deletion(commit, new_path)
        return None


def sample_deletions(deletions: list[Deletion], limit: int) -> list[Deletion]:
    """Return at most `limit` evenly spaced items of `deletions`, which must not be empty."""
    return deletions[:: math.ceil(len(deletions) / limit)]


def select_latest_commits(commits: Iterable[Commit]) -> list[Commit]:
    """Return the latest `_MAX_COMMITS` distinct `commits`, the oldest first and STAGED last."""
    # STAGED has no date, and "now" sorts after every date.
    ordered = sorted(set(commits), key=lambda commit: (commit.date or "now", -commit.log_index))
    return ordered[-_MAX_COMMITS:]
