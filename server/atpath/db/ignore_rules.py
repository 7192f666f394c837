"""The queries for whether a path is ignored.

`base` is a repository's top level or, without a repository, the project root. Paths are relative
to it, and a directory's path ends with `/`.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable

from atpath.base.paths import get_parent, join_path
from atpath.db import files, git_state
from atpath.db.database import Revision, persistent_query, query

# The directory of the innermost repository, or None; whether an ancestor is a symlink; and the
# digests of the rule files
_RuleVersion = tuple[str | None, bool, tuple[object, ...]]


class _MatchCache(dict[tuple[str, bool], bool]):
    """Whether the rules match each path of one directory, by path and whether it is a directory."""

    def __eq__(self, other: object) -> bool:
        return self is other  # an empty cache for new rules must replace one for old rules


def filter_ignored(
    revision: Revision, base: str, commit: str | None, paths: Collection[str]
) -> set[str]:
    """Return the `paths` that a rule matches and that are not tracked, in the index or `commit`."""
    ignored_paths = set()
    for path in filter_rule_matches(revision, base, paths):
        prefix = _get_rule_version(revision, base, get_parent(path))[0]
        if prefix is None or not git_state.is_tracked(
            revision,
            join_path(base, prefix),
            None if prefix else commit,
            path[len(prefix) :].rstrip("/"),
        ):
            ignored_paths.add(path)
    return ignored_paths


def filter_rule_matches(revision: Revision, base: str, paths: Collection[str]) -> list[str]:
    """Return the `paths` that an ignore rule matches. Git runs once for all that are not cached."""
    slots = {}
    # Git rejects a whole batch if a path in it is behind a symlink, so such paths are separate.
    uncached_batches: dict[bool, list[str]] = defaultdict(list)
    for path in paths:
        directory = get_parent(path)
        _, is_behind_symlink, _ = _get_rule_version(revision, base, directory)
        cache = revision.call_untracked(_get_match_cache, revision, base, directory)
        key = path, path[-1] == "/" and files.is_directory(revision, join_path(base, path))
        slots[path] = cache, key
        if key not in cache:
            uncached_batches[is_behind_symlink].append(path)
    for batch in uncached_batches.values():
        if files.has_entry(revision, os.path.join(base, ".git")):
            git_state.require_git(revision)
        matches = git_state.get_ignore_matcher(revision, base).filter_rule_matches(batch)
        for path in batch:
            cache, key = slots[path]
            cache[key] = path in matches
    return [path for path, (cache, key) in slots.items() if cache[key]]


def depend_on_rule_files(revision: Revision, top_level: str | None, paths: Iterable[str]) -> None:
    """Make the running query depend on the rule files at `paths`, except the index of `top_level`.

    `paths` are results of `IgnoreMatcher.list_rule_files`.
    """
    own_index = top_level and git_state.get_metadata_files(revision, top_level)["index"]
    for path in paths:
        if os.path.basename(path) != "index":
            files.get_file_digest(revision, path)
        elif path != own_index:
            files.get_git_file_signature(revision, path)


@persistent_query
def _get_rule_version(revision: Revision, base: str, directory: str) -> _RuleVersion:
    """Return the repository that `directory` is in, and a version of the rules that apply there."""
    repository_prefix = None
    digests: list[object] = []
    prefix = ""
    for component in ("", *directory.split("/")[:-1]):
        prefix += component and f"{component}/"
        path = join_path(base, prefix)
        kind = files.get_status(revision, path)[0]
        if kind in ("missing", "symlink", "file"):
            return repository_prefix, kind == "symlink", tuple(digests)
        if files.has_entry(revision, os.path.join(path, ".git")):
            repository_prefix = prefix
            digests.append(_get_exclude_digests(revision, path))
        rule_file = os.path.join(path, ".gitignore")
        if files.get_status(revision, rule_file)[0] == "file":
            digests += prefix, files.get_file_digest(revision, rule_file)
    return repository_prefix, False, tuple(digests)


@persistent_query
def _get_exclude_digests(revision: Revision, top_level: str) -> tuple[object, ...]:
    """Return the digests of git's config and exclude files for the repository at `top_level`."""
    repository = git_state.get_repository(revision, top_level)
    paths = [path for path in repository.list_rule_files() if path != repository.index_file]
    return tuple(files.get_file_digest(revision, path) for path in paths)


@query
def _get_match_cache(revision: Revision, base: str, directory: str) -> _MatchCache:
    """Return the cache for the paths in `directory`, which is replaced when its rules change."""
    _get_rule_version(revision, base, directory)
    return _MatchCache()
