"""What the analysis asks git about one project's working tree and index."""

import os
from collections.abc import Callable, Collection
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar, cast

from atpath.base.paths import collect_parent_directories, iter_parent_directories, to_relative_path
from atpath.base.unicode import to_nfc
from atpath.db import files, git_state, ignore_rules
from atpath.db.database import Revision, persistent_query, query
from atpath.db.git_state import GitUnavailableError

_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")
_Self = TypeVar("_Self")
_Method = Callable[Concatenate[_Self, _Arguments], _Value]


def use_default_without_git(
    default: object,
) -> Callable[[_Method[_Self, _Arguments, _Value]], _Method[_Self, _Arguments, _Value]]:
    """Return a decorator for a method that then returns `default` if git is unavailable."""

    def decorate(method: _Method[_Self, _Arguments, _Value]) -> _Method[_Self, _Arguments, _Value]:
        @wraps(method)
        def call_method(
            self: _Self, /, *arguments: _Arguments.args, **keywords: _Arguments.kwargs
        ) -> _Value:
            try:
                return method(self, *arguments, **keywords)
            except GitUnavailableError:
                return cast(_Value, default)

        return call_method

    return decorate


class ProjectGit:
    """Git's index, for the project at `root`, or `commit` if it is given.

    Paths are relative to `root`. Without a repository, the results are empty.
    """

    def __init__(self, revision: Revision, root: str, commit: str | None = None) -> None:
        self._revision = revision
        self._root = root
        self._commit = commit

    def filter_ignored(self, paths: Collection[str]) -> set[str]:
        """Return the subset of `paths` that is ignored. A directory's path ends with `/`."""
        if not paths:
            return set()
        try:
            base, prefix = locate_repository(self._revision, self._root) or (self._root, "")
            full_paths = [prefix + path for path in paths]
            ignored_paths = ignore_rules.filter_ignored(
                self._revision, base, self._commit, full_paths
            )
        except GitUnavailableError:
            return self._filter_ignored_by_index(paths)
        return {path[len(prefix) :] for path in ignored_paths}

    @use_default_without_git(frozenset())
    def find_tracked_by_name(self, directory: str, name: str) -> frozenset[str]:
        """Return the tracked files below `directory` whose paths end with a slash and `name`.

        An empty `directory` means the root.
        """
        return _find_tracked_by_name(self._revision, self._root, self._commit, directory, name)

    @use_default_without_git(None)
    def get_tracked_unicode_form(self, path: str) -> str | None:
        """Return `path` in the Unicode form that git tracks, or None if it is ASCII or untracked.

        macOS may store another normalization form on disk.
        """
        if path.isascii():
            return None
        return _index_non_ascii_paths(self._revision, self._root, self._commit).get(to_nfc(path))

    @use_default_without_git(False)
    def is_not_checked_out(self, path: str) -> bool:
        """Return whether a sparse checkout skips `path`, or it is in an uninitialized submodule."""
        skipped_paths, submodules = _find_absent_paths(self._revision, self._root)
        if path in skipped_paths:
            return True
        parents = (directory.rstrip("/") for directory in iter_parent_directories(path))
        return bool(submodules) and not submodules.isdisjoint((path, *parents))

    @use_default_without_git(False)
    def is_symlink(self, path: str) -> bool:
        """Return whether git's index has `path` as a symlink."""
        from atpath.git.repository import SYMLINK_MODE

        location = locate_repository(self._revision, self._root)
        return bool(location and _has_mode(self._revision, *location, path, SYMLINK_MODE))

    @use_default_without_git(True)  # so that an unknown result never permits an edit
    def is_submodule(self, superproject: str, directory: str) -> bool:
        """Return whether `directory` is a submodule of `superproject`. Both are absolute."""
        from atpath.git.repository import SUBMODULE_MODE

        path = to_relative_path(directory, superproject)
        return _has_mode(self._revision, superproject, "", path, SUBMODULE_MODE)

    def _filter_ignored_by_index(self, paths: Collection[str]) -> set[str]:
        """Return the `paths` that are, or are below, one that the server's index found ignored."""
        server = self._revision.environment.server
        is_ignored = server and server.get_file_list(self._root).is_ignored
        return set(filter(is_ignored, paths)) if is_ignored else set()


@query
def locate_repository(revision: Revision, root: str) -> tuple[str, str] | None:
    """Return the top level of the repository of `root`, and the prefix of the paths below `root`.

    Return None if the project has no repository.
    """
    top_level = git_state.find_top_level(revision, root)
    if not top_level:
        return None
    return top_level, "" if top_level == root else f"{to_relative_path(root, top_level)}/"


def _list_tracked_below(
    revision: Revision, root: str, commit: str | None, directory: str
) -> list[str]:
    """Return the tracked files below `directory`. All paths are relative to `root`."""
    location = locate_repository(revision, root)
    if not location:
        return []
    top_level, prefix = location
    tracked = git_state.list_tracked_files(revision, top_level, commit)
    full_directory = (prefix + directory).rstrip("/")
    paths = tracked.list_files_below(full_directory) if full_directory else tracked.files
    return [path[len(prefix) :] for path in paths] if prefix else paths


@persistent_query
def _find_tracked_by_name(
    revision: Revision, root: str, commit: str | None, directory: str, name: str
) -> frozenset[str]:
    """Return the tracked files below `directory` in `root` that end with a slash and `name`."""
    suffix = f"/{name}"
    paths = _list_tracked_below(revision, root, commit, directory)
    return frozenset(path for path in paths if path.endswith(suffix))


@persistent_query
def _index_non_ascii_paths(revision: Revision, root: str, commit: str | None) -> dict[str, str]:
    """Return the tracked non-ASCII files below `root` and their directories, by NFC form."""
    paths = [path for path in _list_tracked_below(revision, root, commit, "") if not path.isascii()]
    return {to_nfc(path): path for path in _include_parent_directories(paths)}


@persistent_query
def _find_absent_paths(revision: Revision, root: str) -> tuple[frozenset[str], frozenset[str]]:
    """Return the tracked paths below `root` that are not checked out, relative to it.

    They are the files that a sparse checkout skips, with their parent directories, and the
    submodules that are not initialized.
    """
    location = locate_repository(revision, root)
    if not location:
        return frozenset(), frozenset()
    top_level, prefix = location
    all_skipped_files, all_submodules = _list_skipped_files_and_submodules(revision, top_level)
    skipped_files, submodules = (
        [path[len(prefix) :] for path in paths if path.startswith(prefix)]
        for paths in (all_skipped_files, all_submodules)
    )
    return frozenset(_include_parent_directories(skipped_files)), frozenset(
        path for path in submodules if not files.has_entry(revision, f"{root}/{path}/.git")
    )


@query
def _list_skipped_files_and_submodules(
    revision: Revision, top_level: str
) -> tuple[list[str], list[str]]:
    """Return the files that a sparse checkout of `top_level` skips, and its submodules."""
    sparse_file = git_state.get_metadata_files(revision, top_level)["info/sparse-checkout"]
    marker_files = sparse_file, os.path.join(top_level, ".gitmodules")
    if not any(files.has_entry(revision, path) for path in marker_files):
        return [], []
    git_state.depend_on_index(revision, top_level)
    return git_state.get_repository(revision, top_level).list_skipped_files_and_submodules()


@persistent_query
def _has_mode(revision: Revision, top_level: str, prefix: str, path: str, mode: str) -> bool:
    """Return whether the index of `top_level` has `prefix` + `path` with the octal `mode`."""
    git_state.depend_on_index(revision, top_level)
    return git_state.get_repository(revision, top_level).has_mode(prefix + path, mode)


def _include_parent_directories(paths: list[str]) -> list[str]:
    """Return every directory that contains one of `paths`, without a final `/`, then `paths`."""
    directories = [directory.rstrip("/") for directory in collect_parent_directories(paths)]
    return [*directories, *paths]
