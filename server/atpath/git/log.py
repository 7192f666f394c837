"""Finds the commits that added, modified and deleted each file, reading `git log` lazily."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from atpath.base.paths import get_extension
from atpath.git.repository import SAFE_DIFF_OPTIONS, Repository
from atpath.git.sorted_paths import SortedPaths

BEFORE_FIRST_INDEX = -1  # as an `after_index`, this excludes no commit
# How many commits are read after the one that added a prompt. The prompt's branch may have forked
# before a file was deleted.
_EXTRA_COMMIT_COUNT = 500
_UNDATED_COMMIT_COUNT = 1000  # searched for a path that no commit is known to have had
_COMMIT_MARKER = "\1"  # the `%x01` of the format below
LOG_OPTIONS = (
    *SAFE_DIFF_OPTIONS,
    "--root",
    "--no-renames",
    "--name-status",
    "--no-show-signature",
    "--no-mailmap",
    "--encoding=UTF-8",
    "--format=%x01%H %cs %ct %P",
)


class Commit(NamedTuple):
    """The metadata of one commit."""

    id: str
    date: str  # the committer date, as YYYY-MM-DD
    log_index: int = 0  # 0 for the head commit, and higher for older commits
    timestamp: int = 0  # the committer date, in seconds since the epoch
    parents: tuple[str, ...] = ()  # commit ids


LogEntry = tuple[Commit, dict[str, str]]  # with git's status letter for each path that it changed


class CommitLog:
    """The log of the commit `head`, read only as far back as queries require. Thread-safe.

    Each query covers a number of commits that follows from its arguments, however many more have
    been read for other queries.
    """

    def __init__(self, repository: Repository, head: str) -> None:
        self.has_failed = False  # git failed before the end of the log
        self._repository = repository
        self._head = head
        # By status letter (Added, Deleted, Modified, Type changed), then by path. The latest first.
        self._commits_by_status: dict[str, dict[str, list[Commit]]] = defaultdict(
            lambda: defaultdict(list)
        )
        # By the deleting commit and the file extension.
        self._deleted_paths: dict[tuple[Commit, str], list[str]] = defaultdict(list)
        self._commits_by_id: dict[str, Commit] = {}
        self._ancestry_cache: dict[tuple[str, str], bool] = {}  # by ancestor id and descendant id
        self._sorted_deleted_files = SortedPaths()
        self._deletion_indexes: dict[str, int] = {}
        self._oldest_indexes: dict[tuple[Commit, str], int] = {}  # keyed as `_deleted_paths` is
        self._commit_count = 0  # read so far
        self._is_exhausted = False
        self._entries: Iterator[LogEntry] | None = None  # the output of the running process
        self._process_scope: ExitStack | None = None
        self._lock = threading.RLock()

    @contextmanager
    def prefetch(self) -> Iterator[None]:
        """Run `git log` in the background during the `with` block. Other threads' queries block."""
        with self._open_process_scope():
            with suppress(OSError):  # the first read gets the same error, and records it
                self._open_entries()
            yield

    @property
    def deleted_files(self) -> SortedPaths:
        """The files that the commits read so far have deleted."""
        with self._lock:
            deletions = self._commits_by_status["D"]
            if len(self._sorted_deleted_files.files) < len(deletions):
                self._sorted_deleted_files = SortedPaths(deletions)
            return self._sorted_deleted_files

    def read_relevant_commits(self, paths: Collection[str]) -> None:
        """Read the commits that `count_relevant_commits` needs for all `paths`, in one run."""
        with self._open_process_scope():
            for path in paths:
                self.count_relevant_commits(path)

    def count_relevant_commits(self, path: str | None) -> int:
        """Read and count the commits whose deletions can matter to the prompt at `path`.

        They reach back to its creation, and `_EXTRA_COMMIT_COUNT` further. None is a new prompt.
        """
        with self._open_process_scope():
            addition_index = self._find_oldest_addition_index(path) if path else 0
            return self._read_commits(addition_index + _EXTRA_COMMIT_COUNT)

    def count_later_commits(self, since: str | None) -> int:
        """Read and count the commits that may have been made after the commit `since`.

        Those on a parallel branch can be older. For None, it is `_UNDATED_COMMIT_COUNT`.
        """
        if since == self._head:
            return 0
        with self._open_process_scope():
            if since is None:
                return self._read_commits(_UNDATED_COMMIT_COUNT)
            while since not in self._commits_by_id and self._read_next_commit():
                pass
            commit = self._commits_by_id.get(since)
            return self._read_commits(commit.log_index + _EXTRA_COMMIT_COUNT if commit else 0)

    def get_deletion_indexes(self) -> dict[str, int]:
        """Return the `log_index` of the latest deletion of each of `deleted_files`."""
        with self._lock:
            deletions = self._commits_by_status["D"]
            if len(self._deletion_indexes) < len(deletions):
                self._deletion_indexes = {
                    path: commits[0].log_index for path, commits in deletions.items()
                }
            return self._deletion_indexes

    def get_deletions(self, path: str, commit_count: int) -> list[Commit]:
        """Return those of the latest `commit_count` commits that deleted `path`, latest first."""
        with self._lock:
            deletions = self._commits_by_status["D"].get(path, ())
            return [commit for commit in deletions if commit.log_index < commit_count]

    def get_later_edits(self, path: str, commit_id: str) -> list[Commit]:
        """Return the commits that modified `path` after `commit_id`, the oldest first.

        A commit counts as later unless it is `commit_id` or one of its ancestors.
        """
        with self._lock:
            commit_count = self.count_later_commits(commit_id)
            return [
                commit
                for commit in reversed(self._commits_by_status["M"].get(path, []))
                if commit.log_index < commit_count and not self.is_ancestor(commit, commit_id)
            ]

    def is_ancestor(self, commit: Commit, descendant_id: str) -> bool:
        """Return whether `commit` is `descendant_id` or one of its ancestors.

        Like git without a commit graph, this assumes that no commit is older than its parent.
        """
        with self._lock:
            key = commit.id, descendant_id
            if key not in self._ancestry_cache:
                self._ancestry_cache[key] = self._search_ancestors(commit, descendant_id)
            return self._ancestry_cache[key]

    def find_addition(self, path: str, after_index: int = BEFORE_FIRST_INDEX) -> Commit | None:
        """Return the latest commit that added `path` and has a `log_index` above `after_index`.

        Returns None if there is no such commit, which takes reading the whole log.
        """
        with self._open_process_scope():
            additions = self._commits_by_status["A"][path]  # grows as commits are read
            while not additions or additions[-1].log_index <= after_index:
                if not self._read_next_commit():
                    return None
            return next(commit for commit in additions if commit.log_index > after_index)

    def find_modifications(self, path: str, after_index: int = BEFORE_FIRST_INDEX) -> list[Commit]:
        """Return the commits that changed the content or type of `path`, the latest first.

        Only commits between `after_index` and `find_addition(path, after_index)` are included.
        """
        with self._lock:
            addition = self.find_addition(path, after_index)
            end_index = addition.log_index if addition else self._commit_count
            commits = [
                commit
                for status in "MT"
                for commit in self._commits_by_status[status].get(path, ())
                if after_index < commit.log_index < end_index
            ]
            return sorted(commits, key=lambda commit: commit.log_index)

    def can_be_rename_target(self, path: str, commit: Commit) -> bool:
        """Return whether `commit` deleted a file with the same extension as `path`."""
        return (commit, get_extension(path)) in self._deleted_paths

    def _find_oldest_addition_index(self, path: str) -> int:
        """Return the `log_index` at which `path` was added, or 0 if it never was.

        If it may have been renamed from other files, return the highest index of any of those.
        """
        addition = self.find_addition(path)
        if not addition:
            return 0
        first_key = addition, get_extension(path)
        if first_key not in self._oldest_indexes:
            keys = [first_key]
            visited_keys = {first_key}
            for commit, extension in keys:  # grows during the loop
                for old_path in self._deleted_paths.get((commit, extension), ()):
                    earlier = self.find_addition(old_path, commit.log_index)
                    if earlier and (earlier, extension) not in visited_keys:
                        visited_keys.add((earlier, extension))
                        keys.append((earlier, extension))
            self._oldest_indexes[first_key] = max(commit.log_index for commit, _ in keys)
        return self._oldest_indexes[first_key]

    def _read_commits(self, commit_count: int) -> int:
        """Read the latest `commit_count` commits, or all if there are fewer. Return that count."""
        while self._commit_count < commit_count and self._read_next_commit():
            pass
        return commit_count

    def _search_ancestors(self, commit: Commit, descendant_id: str) -> bool:
        """Return whether `commit` is reachable from `descendant_id` among the commits read."""
        visited_ids: set[str] = set()
        stack = [descendant_id]
        while stack and commit.id not in visited_ids:
            current = self._commits_by_id.get(stack.pop())
            if current and current.id not in visited_ids and current.timestamp >= commit.timestamp:
                visited_ids.add(current.id)
                stack += current.parents
        return commit.id in visited_ids

    @contextmanager
    def _open_process_scope(self) -> Iterator[None]:
        """Hold the lock, and let `git log` run until the outermost such `with` block ends."""
        with self._lock:
            if self._process_scope:
                yield
                return
            try:
                with ExitStack() as self._process_scope:
                    yield
            finally:
                self._process_scope = None
                self._entries = None

    def _open_entries(self) -> Iterator[LogEntry]:
        """Return the iterator over the unread entries, starting git if needed. Raises OSError."""
        if self._entries is None and self._process_scope and not self._is_exhausted:
            arguments = "log", *LOG_OPTIONS, f"--skip={self._commit_count}", self._head, "--"
            fields = self._process_scope.enter_context(self._repository.stream_fields(*arguments))
            self._entries = parse_log_entries(fields, self._commit_count)
        return self._entries or iter(())

    def _read_next_commit(self) -> bool:
        """Read and index one more commit. Return False if the log has ended or git has failed."""
        try:
            commit, statuses = next(self._entries or self._open_entries())
        except (StopIteration, OSError) as error:
            self._is_exhausted = True
            self.has_failed |= isinstance(error, OSError)
            self._repository.has_failed |= self.has_failed
            return False
        self._commit_count += 1
        self._commits_by_id[commit.id] = commit
        for path, status in statuses.items():
            self._commits_by_status[status][path].append(commit)
            if status == "D":
                self._deleted_paths[commit, get_extension(path)].append(path)
        return True


def parse_log_entries(fields: Iterator[str], log_index: int) -> Iterator[LogEntry]:
    """Yield an entry for each commit in the `fields` of `git log`, numbered from `log_index`.

    A commit's header field is followed by a status field and a path field for each of its files.
    """
    commit = None
    statuses: dict[str, str] = {}
    for field in fields:
        if field[0] != _COMMIT_MARKER:
            statuses[next(fields, "")] = field[-1]  # a newline precedes a commit's first status
            continue
        if commit:
            yield commit, statuses
        commit_id, date, timestamp, *parents = field[1:].split()
        commit, statuses = Commit(commit_id, date, log_index, int(timestamp), tuple(parents)), {}
        log_index += 1
    if commit:
        yield commit, statuses
