"""The queries for the state of a repository: its HEAD, its index, and what has changed since.

A repository is identified by `top_level`, the directory that has its `.git`, so that the projects
in one repository share it. Paths are relative to `top_level`. A `commit` that is not None replaces
HEAD and the index. A query that needs git raises GitUnavailableError if the revision may not wait.
"""

import os
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from atpath.base.errors import AtpathError
from atpath.base.paths import iter_ancestors, join_path, to_relative_path
from atpath.db import files
from atpath.db.database import Revision, input_query, persistent_query, query, retained_query
from atpath.db.directory_listing import NameHashes, hash_name, hash_names, list_scanned_names

if TYPE_CHECKING:
    from atpath.git.changes import Change
    from atpath.git.ignore import IgnoreMatcher
    from atpath.git.repository import Repository
    from atpath.git.sorted_paths import SortedPaths


class GitUnavailableError(AtpathError):
    """A result is not cached, and the revision must not wait for git."""


def require_git(revision: Revision) -> None:
    """Raise GitUnavailableError if `revision` may not run git.

    A caller that continues without git then has a memo that no revision with git reuses.
    """
    if not revision.environment.can_run_git:
        _can_run_git(revision)
        raise GitUnavailableError


@retained_query
def get_ignore_matcher(revision: Revision, directory: str) -> "IgnoreMatcher":
    """Return the one ignore matcher for `directory`, which also holds its repository."""
    from atpath.git.ignore import IgnoreMatcher

    return IgnoreMatcher(directory)


def has_git_failed(revision: Revision) -> bool:
    """Return whether a result in `revision` may be incomplete because git has failed."""
    repositories = _list_used_repositories(revision)
    return any(repository.has_failed or repository.error_message for repository in repositories)


def list_notices(revision: Revision) -> list[str]:
    """Return the messages for the user about inputs that `revision` could not use, such as git."""
    git_notices = (
        f"git does not work in {repository.top_level}, so atpath continues without it. "
        f"To use git, fix this error: {repository.error_message}"
        for repository in _list_used_repositories(revision)
        if repository.error_message
    )
    return list(dict.fromkeys((*revision.notices, *git_notices)))


def get_repository(revision: Revision, top_level: str, commit: str | None = None) -> "Repository":
    """Return the repository at `top_level`, to run git in it. Raise GitUnavailableError."""
    require_git(revision)
    if commit:
        return _open_commit(revision, top_level, commit)
    return get_ignore_matcher(revision, top_level).open_repository("")


@persistent_query
def find_top_level(revision: Revision, root: str) -> str | None:
    """Return the top level of the repository at or above `root`.

    Return None if there is none, or if it ignores `root`.
    """
    from atpath.db.ignore_rules import filter_rule_matches

    for ancestor in iter_ancestors(root):
        if files.has_entry(revision, os.path.join(ancestor, ".git")):
            relative_path = f"{to_relative_path(root, ancestor)}/"
            if ancestor == root or is_tracked(revision, ancestor, None, relative_path[:-1]):
                return ancestor
            return None if filter_rule_matches(revision, ancestor, [relative_path]) else ancestor
    return None


@persistent_query
def get_metadata_files(revision: Revision, top_level: str) -> dict[str, str]:
    """Return the absolute paths of git's own files, such as "index", by name."""
    git_path = os.path.join(top_level, ".git")
    if not files.is_directory(revision, git_path):  # a linked worktree or a submodule
        files.get_file_digest(revision, git_path)
        require_git(revision)
    return get_ignore_matcher(revision, top_level).open_repository("").metadata_files


def depend_on_index(revision: Revision, top_level: str) -> None:
    """Make the running query depend on every change to the index of `top_level`."""
    files.get_git_file_signature(revision, get_metadata_files(revision, top_level)["index"])


@persistent_query
def get_head(revision: Revision, top_level: str) -> str | None:
    """Return the id of the commit HEAD, or None if there is no commit or git fails."""
    metadata_files = get_metadata_files(revision, top_level)
    names = "HEAD", "logs/HEAD", "packed-refs", "reftable/tables.list"
    paths = [metadata_files[name] for name in names]
    head = files.read_file(revision, metadata_files["HEAD"])
    if not isinstance(head, str) and head.text.startswith("ref:"):
        common_directory = os.path.dirname(metadata_files["packed-refs"])
        paths.append(join_path(common_directory, head.text.removeprefix("ref:").strip()))
    for path in paths:
        files.get_git_file_signature(revision, path)
    return get_repository(revision, top_level).resolve_commit("HEAD")


@persistent_query
def get_clone_version(revision: Revision, top_level: str) -> tuple[object, ...]:
    """Return a value that changes when a shallow or a partial clone fetches more of its history."""
    metadata_files = get_metadata_files(revision, top_level)
    pack_names = list_scanned_names(revision, metadata_files["objects/pack"])
    promisor_names = (name for name in pack_names if name.endswith(".promisor"))
    return files.get_git_file_signature(revision, metadata_files["shallow"]), *promisor_names


@retained_query
def list_tracked_files(revision: Revision, top_level: str, commit: str | None) -> "SortedPaths":
    """Return the files in the index."""
    depend_on_index(revision, top_level)
    return get_repository(revision, top_level, commit).list_tracked_files()


@persistent_query
def is_tracked(revision: Revision, top_level: str, commit: str | None, path: str) -> bool:
    """Return whether `path` is a tracked file, or a directory that contains one."""
    return list_tracked_files(revision, top_level, commit).contains(path)


@query
def list_staged_changes(revision: Revision, top_level: str) -> list["Change"]:
    """Return the differences between HEAD and the index. Without a commit, every file is new."""
    from atpath.git.changes import Change, read_staged_changes

    if not get_head(revision, top_level):
        tracked_files = list_tracked_files(revision, top_level, None).files
        return [Change("", "A", path) for path in tracked_files]
    depend_on_index(revision, top_level)
    return read_staged_changes(get_repository(revision, top_level))


def depend_on_changes(
    revision: Revision, top_level: str, names: Iterable[str] | None, *, includes_edits: bool
) -> None:
    """Make the running query depend on the commits and staged changes that affect `names`.

    A name is a path, which includes all below it, or one component of a path. None stands for all
    paths. Without `includes_edits`, only added and deleted files count. Rewriting the history
    affects everything.
    """
    head = revision.call_untracked(get_head, revision, top_level)
    name_hashes = None if names is None else hash_names(names)
    _find_changes(revision, top_level, head, name_hashes, includes_edits)


def _list_used_repositories(revision: Revision) -> list["Repository"]:
    """Return the repositories that the queries of `revision` have opened."""
    matchers = revision.list_values(get_ignore_matcher)
    return [repository for matcher in matchers if (repository := matcher.used_repository)]


@input_query
def _can_run_git(revision: Revision) -> bool:
    """Return whether `revision` may wait for git."""
    return revision.environment.can_run_git


@query
def _open_commit(revision: Revision, top_level: str, commit: str) -> "Repository":
    """Return the repository at `top_level`, as if `commit` were HEAD and the index."""
    from atpath.git.repository import Repository

    return Repository(top_level, top_level, commit)


@persistent_query
def _find_changes(
    revision: Revision,
    top_level: str,
    since: str | None,
    name_hashes: NameHashes | None,
    includes_edits: bool,
) -> tuple[object, ...]:
    """Return a value that identifies the changes to `name_hashes` after the commit `since`.

    It is the same until another commit or staged change affects one of those names.
    """
    history_version, changes_by_hash = _index_changes(revision, top_level, since)
    hashes = changes_by_hash.keys() if name_hashes is None else changes_by_hash.keys() & name_hashes
    changes = {
        tuple(change)
        for name_hash in hashes
        for change in changes_by_hash[name_hash]
        if includes_edits or change.status not in "MT"
    }
    return history_version, *sorted(changes)


@query
def _index_changes(
    revision: Revision, top_level: str, since: str | None
) -> tuple[object, dict[int, list["Change"]]]:
    """Return a version of the history up to `since`, and the later changes by each name's hash.

    The version also changes if HEAD is not one of the next few linear commits after `since`.
    """
    head = get_head(revision, top_level)
    history_version: object = get_clone_version(revision, top_level)
    changes = list_staged_changes(revision, top_level).copy()
    if head != since:
        for parent, commit_changes in _list_recent_commits(revision, top_level):
            changes += commit_changes
            if parent == since:
                break
        else:
            history_version, changes = (history_version, head, *map(tuple, changes)), []
    changes_by_hash = defaultdict(list)
    for change in changes:
        components = change.path.split("/")
        prefixes = ("/".join(components[:end]) for end in range(2, len(components) + 1))
        for name in (*components, *prefixes):
            changes_by_hash[hash_name(name)].append(change)
    return history_version, dict(changes_by_hash)


@query
def _list_recent_commits(revision: Revision, top_level: str) -> list[tuple[str, list["Change"]]]:
    """Return the parent and the changes of the latest commits, the latest first, up to a merge."""
    from atpath.git.changes import read_recent_commits

    head = get_head(revision, top_level)
    return read_recent_commits(get_repository(revision, top_level), head) if head else []
