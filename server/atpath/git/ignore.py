"""Decides which paths are ignored: with git where it works, and from .gitignore files elsewhere."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from atpath.base import disk
from atpath.base.gitignore import GitignoreSpec
from atpath.base.lazy import cached_property
from atpath.base.paths import get_parent, iter_ancestors, iter_parent_directories, join_path
from atpath.git.repository import Repository


class _EnclosingRepository(NamedTuple):
    """The innermost repository that contains a directory."""

    prefix: str  # the directory of a nested repository, or "" for the project's repository
    repository: Repository | None


class _IgnoreFile(NamedTuple):
    """A parsed .gitignore file."""

    directory: str
    patterns: GitignoreSpec


class IgnoreMatcher:
    """The ignore rules and the repositories of the project at `root`.

    Paths are relative to `root`. A directory's path ends with `/`, and the root's is "".
    """

    def __init__(self, root: str) -> None:
        self._root = root
        self._repositories: dict[str, Repository] = {}  # at or below the root, by directory

    def filter_ignored(self, paths: Iterable[str]) -> set[str]:
        """Return the subset of `paths` that an ignore rule matches, and that is not tracked."""
        ignored_paths: set[str] = set()
        for (prefix, repository), matches in self._iter_rule_matches(paths):
            if repository and matches:
                tracked = repository.list_tracked_files()
                matches = {
                    path
                    for path in matches
                    if not tracked.contains(path[len(prefix) :].rstrip("/"))
                }
            ignored_paths |= matches
        return ignored_paths

    def filter_rule_matches(self, paths: Iterable[str]) -> set[str]:
        """Return the subset of `paths`, tracked or not, that an ignore rule matches."""
        return {path for _, matches in self._iter_rule_matches(paths) for path in matches}

    def open_repository(self, prefix: str) -> Repository:
        """Return the one object for the repository whose top level is the directory `prefix`."""
        if prefix not in self._repositories:
            top_level = join_path(self._root, prefix)
            self._repositories.setdefault(prefix, Repository(top_level, top_level))
        return self._repositories[prefix]

    def list_rule_files(self, directory: str) -> list[str]:
        """Return the absolute path of each file that affects what is ignored in `directory`.

        The files need not exist.
        """
        repository = self._find_repository(directory).repository
        ignore_files = [
            join_path(self._root, f"{ancestor}.gitignore")
            for ancestor in iter_parent_directories(directory + ".")
        ]
        return ignore_files + (repository.list_rule_files() if repository else [self.index_file])

    @property
    def index_file(self) -> str:
        """The path of git's index. Without a repository, the path it would have in the root."""
        repository = self.repository
        return repository.index_file if repository else join_path(self._root, ".git/index")

    @property
    def repository(self) -> Repository | None:
        """The repository at or above the root. None if there is none, or it ignores the root."""
        if os.path.lexists(os.path.join(self._root, ".git")):
            return self.open_repository("")
        return self._outer_repository

    @property
    def used_repository(self) -> Repository | None:
        """The project's repository if it has been opened, else None. This never runs git."""
        return self._repositories.get("") or vars(self).get("_outer_repository")

    def _iter_rule_matches(
        self, paths: Iterable[str]
    ) -> Iterator[tuple[_EnclosingRepository, set[str]]]:
        """Yield each repository of `paths` with those that its rules match, running git once."""
        find_repository = cache(self._find_repository)
        groups: dict[_EnclosingRepository, list[str]] = defaultdict(list)
        for path in paths:
            groups[find_repository(get_parent(path))].append(path)
        for enclosing, group in groups.items():
            matches = _filter_with_git(enclosing, group)
            yield enclosing, self._filter_with_ignore_files(group) if matches is None else matches

    @cached_property
    def _outer_repository(self) -> Repository | None:
        """The nearest repository above the root. None if there is none, or it ignores the root."""
        for ancestor in iter_ancestors(self._root):
            if os.path.lexists(os.path.join(ancestor, ".git")):
                repository = Repository(ancestor, self._root)
                is_ignored = (
                    repository.check_ignore(["."]) and not repository.list_tracked_files().files
                )
                return None if is_ignored else repository
        return None

    def _find_repository(self, directory: str) -> _EnclosingRepository:
        """Return the innermost repository that contains `directory`."""
        for prefix in iter_parent_directories(directory + "."):
            if prefix and os.path.lexists(os.path.join(self._root, prefix, ".git")):
                return _EnclosingRepository(prefix, self.open_repository(prefix))
        return _EnclosingRepository("", self.repository)

    def _filter_with_ignore_files(self, paths: Collection[str]) -> set[str]:
        """Return the subset of `paths` that the .gitignore files ignore, without using git."""

        @cache
        def list_ignore_files(directory: str) -> list[_IgnoreFile]:
            """Return the .gitignore files that apply in `directory`, the innermost first."""
            path = join_path(self._root, f"{directory}.gitignore")
            outer_files = list_ignore_files(get_parent(directory)) if directory else []
            if not os.path.lexists(path):
                return outer_files
            return [_IgnoreFile(directory, _read_patterns(path)), *outer_files]

        @cache
        def is_ignored(path: str) -> bool:
            """Return whether `path` or one of its parent directories is ignored."""
            parent = get_parent(path)
            if parent and is_ignored(parent):
                return True
            for ignore_file in list_ignore_files(parent):
                result = ignore_file.patterns.match_path(path[len(ignore_file.directory) :])
                if result is not None:
                    return result
            return False

        return set(filter(is_ignored, paths))


def _filter_with_git(enclosing: _EnclosingRepository, paths: list[str]) -> set[str] | None:
    """Return the subset of `paths` that the `enclosing` repository's rules match.

    Returns None if there is no repository, or git fails.
    """
    repository = enclosing.repository
    if not repository:
        return None
    paths_by_query = {}
    for path in paths:
        query = path[len(enclosing.prefix) :]
        # With its slash, a directory would match `directory/*`, which ignores only its contents.
        if query[-1] == "/" and os.path.isdir(join_path(repository.directory, query)):
            query = query[:-1]
        paths_by_query[query] = path
    matches = repository.check_ignore(paths_by_query)
    return matches and {paths_by_query[query] for query in matches}


def _read_patterns(path: str) -> GitignoreSpec:
    """Return the patterns of the .gitignore file at `path`: none for a symlink or an error."""
    try:
        return _parse_patterns("" if os.path.islink(path) else disk.read_file(path).lf_text)
    except OSError:
        return GitignoreSpec()


@lru_cache(maxsize=1024)
def _parse_patterns(text: str) -> GitignoreSpec:
    """Return the patterns in `text`, the content of a .gitignore file with LF line breaks."""
    return GitignoreSpec(text.split("\n") if text else ())
