"""What the analysis asks git about one project's history.

The objects in `git/` cache what they read from an immutable history, and are replaced when HEAD or
the index changes. A caller does not depend on them, which would invalidate it with every commit.
Each method instead declares which later changes can alter its result.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import NamedTuple

from atpath.base.disk import FileContent
from atpath.db import git_state
from atpath.db.database import Revision, persistent_query, query, retained_query
from atpath.db.project_git import locate_repository, use_default_without_git
from atpath.git.blame import UNCOMMITTED_BLAME, FileBlame
from atpath.git.blame_cache import BlameCache
from atpath.git.changes import Change
from atpath.git.commit_history import CommitHistory, FileVersion
from atpath.git.known_paths import DeletedFiles, KnownPaths
from atpath.git.rename_certainty import is_rename_certain
from atpath.git.renames import PathHistory, RenameTracker
from atpath.git.sorted_paths import SortedPaths

_MAX_LATER_VERSIONS = 5
_NO_HISTORY = PathHistory("")


class PathAtCommit(NamedTuple):
    """A path that a line references, and the commit that wrote the line."""

    commit: str | None  # None if the line is not committed, in which case HEAD is used
    path: str
    has_range: bool  # if True, the file's content at `commit` is requested instead of its history


_PathResults = dict[PathAtCommit, PathHistory | FileContent]


class _HistoryState(NamedTuple):
    """The caches for one state of HEAD and the index."""

    history: CommitHistory
    blame_cache: BlameCache
    rename_tracker: RenameTracker


class _ByIdentity:
    """A query argument for `log_indexes`, which is too large to be hashed or compared."""

    def __init__(self, log_indexes: dict[str, int]) -> None:
        self.log_indexes = log_indexes

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByIdentity) and self.log_indexes is other.log_indexes

    def __hash__(self) -> int:
        return id(self.log_indexes)


class ProjectHistory:
    """The history of the project at `root`, up to `commit` if it is given.

    Paths are relative to `root`. Without a repository or a commit, the results are empty.
    """

    def __init__(self, revision: Revision, root: str, commit: str | None = None) -> None:
        self._revision = revision
        self._root = root
        self._commit = commit
        self._top_level = ""  # `_locate_repository` sets this and `_prefix`
        self._prefix = ""

    @use_default_without_git(None)
    def get_known_paths(
        self, prompt_path: str, names: Iterable[str], *, include_recent: bool
    ) -> KnownPaths | None:
        """Return the paths that git tracks, or has deleted in the lifetime of `prompt_path`.

        The caller may look up only paths whose last component is in `names`. If the prompt is not
        committed, deletions in the latest commits count only with `include_recent`.
        """
        revision = self._revision
        if not self._locate_repository():
            return None
        path = self._prefix + prompt_path
        self._depend_on([path, *names], includes_edits=False)
        arguments = revision, self._top_level, self._commit
        log_indexes, commit_count, is_complete, is_committed = revision.call_untracked(
            _read_deletions, *arguments, path, include_recent
        )
        if include_recent and not is_committed:
            git_state.get_head(revision, self._top_level)  # a deletion may get too old
        deleted_files = revision.call_untracked(
            _sort_deleted_files, revision, _ByIdentity(log_indexes)
        )
        current_paths = revision.call_untracked(_list_current_paths, *arguments)
        return KnownPaths(self._prefix, current_paths, deleted_files, commit_count, is_complete)

    @use_default_without_git(UNCOMMITTED_BLAME)
    def get_blame(self, path: str) -> FileBlame | None:
        """Return the blame of the file at `path`, or None if the clone lacks a version of it."""
        state = self._load_state()
        path = self._prefix + path
        self._depend_on([path])
        if not state or not self._filter_committed([path]):
            return UNCOMMITTED_BLAME
        return state.blame_cache.get_blames([path])[path]

    @use_default_without_git({})
    def get_path_histories(self, paths: Collection[PathAtCommit]) -> _PathResults | None:
        """Return the later history of each of `paths`, or its old content if it has a range.

        Paths that did not exist at their commit are omitted. Returns None if git fails.
        """
        state = self._load_state()
        self._depend_on(self._prefix + key.path for key in paths)
        if not state or not paths:
            return {}
        versions = self._prefetch_versions(state, paths)
        if versions is None:
            return None
        history = state.history
        results: _PathResults = {}
        for key, version in versions.items():
            if not key.has_range:
                path_history = state.rename_tracker.trace_path(version.path, version.revision)
                results[key] = self._localize(path_history)
                continue
            for content in history.get_blob_contents(
                [history.get_object_id(version) or ""]
            ).values():
                results[key] = content
        return results

    @use_default_without_git(_NO_HISTORY)
    def trace_path(self, path: str) -> PathHistory:
        """Return how the latest commits renamed or deleted `path`, if no start is known."""
        state = self._load_state()
        self._depend_on([self._prefix + path], includes_edits=False)
        history = state.rename_tracker.trace_path(self._prefix + path, None) if state else None
        if not history or history == _NO_HISTORY:
            return _NO_HISTORY
        git_state.get_head(self._revision, self._top_level)  # the deletion may get too old
        return self._localize(history)

    @use_default_without_git(False)
    def is_rename_certain(self, old_path: PathAtCommit) -> bool:
        """Return whether `get_path_histories` certainly traces `old_path` to the same file."""
        state = self._load_state()
        self._depend_on(None)
        if not state:
            return False
        since = old_path.commit or state.history.head
        return is_rename_certain(state.rename_tracker, self._prefix + old_path.path, since)

    @use_default_without_git([])
    def find_old_paths(self, path: str) -> list[str]:
        """Return the earlier paths of the file at `path` in the project, the latest first."""
        state = self._load_state()
        path = self._prefix + path
        is_committed = bool(state and self._filter_committed([path]))
        self._depend_on([path] if is_committed else None, includes_edits=False)
        old_paths = (
            state.rename_tracker.find_old_paths(path, is_committed=is_committed) if state else []
        )
        return list(filter(None, map(self._remove_prefix, old_paths)))

    @use_default_without_git([])
    def get_later_contents(self, path: str, commit: str) -> list[FileContent]:
        """Return the distinct contents of `path` in its first few modifications after `commit`."""
        state = self._load_state()
        path = self._prefix + path
        self._depend_on([path])
        if not state:
            return []
        history = state.history
        edits = history.log.get_later_edits(path, commit)[:_MAX_LATER_VERSIONS]
        object_ids = history.get_object_ids([FileVersion(edit.id, path) for edit in edits])
        blob_ids = [object_id for object_id in object_ids.values() if object_id]
        return list(history.get_blob_contents(blob_ids).values())

    @use_default_without_git(set())
    def filter_existing(self, paths: Collection[str], commit: str | None) -> set[str]:
        """Return the subset of `paths` that `commit` has. None stands for HEAD."""
        state = self._load_state()
        full_paths = [self._prefix + path for path in paths]
        self._depend_on(full_paths, includes_edits=False)
        if not state:
            return set()
        versions = [FileVersion(commit or state.history.head, path) for path in full_paths]
        object_ids = state.history.get_object_ids(versions)
        return {
            version.path[len(self._prefix) :]
            for version, object_id in object_ids.items()
            if object_id
        }

    @use_default_without_git(None)
    def prefetch_known_paths(self, prompt_paths: Collection[str]) -> None:
        """Read the log once for all `prompt_paths`, for later calls of `get_known_paths`."""
        if not self._locate_repository():
            return
        is_cached = partial(
            self._revision.is_cached, _read_deletions, self._top_level, self._commit
        )
        full_paths = (self._prefix + path for path in prompt_paths)
        paths = [path for path in full_paths if not is_cached(path, False)]
        if paths and (state := self._load_state()):
            state.history.log.read_relevant_commits(self._filter_committed(paths))

    @use_default_without_git(None)
    def prefetch_blames(self, paths: Collection[str]) -> None:
        """Load the blames of `paths` in one batch, for later calls of `get_blame`."""
        if paths and (state := self._load_state()):
            state.blame_cache.get_blames(
                self._filter_committed(self._prefix + path for path in paths)
            )

    @use_default_without_git(None)
    def prefetch_path_histories(self, paths: Collection[PathAtCommit]) -> None:
        """Run git in batches, for later calls of `get_path_histories` with some of `paths`."""
        if paths and (state := self._load_state()):
            self._prefetch_versions(state, paths)

    @contextmanager
    def prefetch_log(self) -> Iterator[None]:
        """Run `git log` in the background during the `with` block, while prompts are loaded."""
        caches = None
        if self._locate_repository():
            caches = _create_commit_caches(self._revision, self._top_level, self._commit)
        with caches[0].log.prefetch() if caches else nullcontext():
            yield

    def _load_state(self) -> _HistoryState | None:
        """Return the current caches, or None if there is no commit. Raise GitUnavailableError."""
        revision = self._revision
        if not self._locate_repository():
            return None
        git_state.require_git(revision)
        return revision.call_untracked(_load_shared_state, revision, self._top_level, self._commit)

    def _prefetch_versions(
        self, state: _HistoryState, paths: Collection[PathAtCommit]
    ) -> dict[PathAtCommit, FileVersion] | None:
        """Load what `paths` need into `state`. Return those that existed, or None if git fails."""
        history = state.history
        versions = {
            key: FileVersion(key.commit or history.head, self._prefix + key.path) for key in paths
        }
        object_ids = history.get_object_ids(versions.values())
        if not object_ids:
            return None
        existing = {key: version for key, version in versions.items() if object_ids[version]}
        history.prefetch_blobs({object_ids[existing[key]] for key in existing if key.has_range})
        state.rename_tracker.prefetch([existing[key] for key in existing if not key.has_range])
        return existing

    def _filter_committed(self, full_paths: Iterable[str]) -> list[str]:
        """Return the `full_paths`, which are relative to the top level, that HEAD has."""
        is_committed = partial(_is_committed, self._revision, self._top_level, self._commit)
        return list(filter(is_committed, full_paths))

    def _locate_repository(self) -> bool:
        """Set `_top_level` and `_prefix`, and return whether the project has a repository."""
        self._top_level, self._prefix = locate_repository(self._revision, self._root) or ("", "")
        return bool(self._top_level)

    def _depend_on(self, names: Iterable[str] | None, *, includes_edits: bool = True) -> None:
        """Call `depend_on_changes` with `names` and `includes_edits`, if there is a repository."""
        if self._top_level:
            git_state.depend_on_changes(
                self._revision, self._top_level, names, includes_edits=includes_edits
            )

    def _localize(self, history: PathHistory) -> PathHistory:
        """Return `history` with paths relative to the root. A file that left it counts as deleted.

        Any later rename may continue the chain, so this depends on all added and deleted files.
        """
        self._depend_on(None, includes_edits=False)
        return history._replace(
            new_path=self._remove_prefix(history.new_path),
            similar_path=self._remove_prefix(history.similar_path),
        )

    def _remove_prefix(self, path: str | None) -> str | None:
        """Return the repository's `path` relative to the root, or None if it is not below that."""
        return path[len(self._prefix) :] if path and path.startswith(self._prefix) else None


@persistent_query
def _read_deletions(
    revision: Revision, top_level: str, commit: str | None, path: str, include_recent: bool
) -> tuple[dict[str, int], int, bool, bool]:
    """Return the deletions that matter to the prompt at `path`, so that an edit needs no log.

    The result has three fields of `KnownPaths`, and then whether the prompt is committed. If it is
    not, the latest commits count only with `include_recent`.
    """
    git_state.depend_on_changes(revision, top_level, None, includes_edits=False)
    git_state.require_git(revision)
    state = revision.call_untracked(_load_shared_state, revision, top_level, commit)
    if not state:
        return {}, 0, True, False
    history = state.history
    is_committed = _is_committed(revision, top_level, commit, path)
    commit_count = 0
    if is_committed:
        commit_count = history.log.count_relevant_commits(path)
    elif include_recent:
        git_state.get_head(revision, top_level)
        commit_count = history.log.count_relevant_commits(None)
    is_complete = not history.is_shallow and not history.log.has_failed
    return history.log.get_deletion_indexes(), commit_count, is_complete, is_committed


def _is_committed(revision: Revision, top_level: str, commit: str | None, path: str) -> bool:
    """Return whether HEAD or `commit` has the file at `path`, without recording a dependency.

    Searching the log for the addition of any other path would read the whole log.
    """
    if "\n" in path:
        return False  # git reads one path per line, so it cannot be asked about this one
    tracked_files, _ = revision.call_untracked(_list_current_paths, revision, top_level, commit)
    changes = {} if commit else revision.call_untracked(_index_staged_changes, revision, top_level)
    return not changes[path].is_new_in_index if path in changes else tracked_files.contains(path)


@query
def _index_staged_changes(revision: Revision, top_level: str) -> dict[str, Change]:
    """Return the staged changes of `top_level` by path."""
    return {change.path: change for change in git_state.list_staged_changes(revision, top_level)}


@query
def _sort_deleted_files(revision: Revision, argument: _ByIdentity) -> DeletedFiles:
    """Return the deletions in `argument` with sorted paths. Most prompts share one result."""
    return DeletedFiles(SortedPaths(argument.log_indexes), argument.log_indexes)


@query
def _list_current_paths(
    revision: Revision, top_level: str, commit: str | None
) -> tuple[SortedPaths, SortedPaths]:
    """Return the tracked files of `top_level`, and those that the staged changes delete."""
    staged_changes = [] if commit else git_state.list_staged_changes(revision, top_level)
    staged_deletions = SortedPaths(change.path for change in staged_changes if change.status == "D")
    return git_state.list_tracked_files(revision, top_level, commit), staged_deletions


def _load_shared_state(
    revision: Revision, top_level: str, commit: str | None
) -> _HistoryState | None:
    """Return `_create_state`, with a lock, so that two threads do not each read the history."""
    with git_state.get_repository(revision, top_level).history_lock:
        return _create_state(revision, top_level, commit)


@retained_query
def _create_state(revision: Revision, top_level: str, commit: str | None) -> _HistoryState | None:
    """Return the caches of `top_level`, or None if it has no commit. They last until `git add`."""
    caches = _create_commit_caches(revision, top_level, commit)
    if not caches:
        return None
    history, blame_cache = caches
    git_state.depend_on_index(revision, top_level)
    _, staged_deletions = _list_current_paths(revision, top_level, commit)
    repository = git_state.get_repository(revision, top_level, commit)
    tracker = RenameTracker(repository, history, staged_deletions)
    return _HistoryState(history, blame_cache, tracker)


@retained_query
def _create_commit_caches(
    revision: Revision, top_level: str, commit: str | None
) -> tuple[CommitHistory, BlameCache] | None:
    """Return the caches of `top_level` that last until HEAD changes, or None without a commit."""
    head = commit or git_state.get_head(revision, top_level)
    if not head:
        return None
    git_state.get_clone_version(revision, top_level)
    history = CommitHistory(git_state.get_repository(revision, top_level, commit), head)
    return history, BlameCache(history)
