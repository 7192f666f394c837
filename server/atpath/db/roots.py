"""The queries that find a directory's project root. They need no config, so they import little."""

import os

from atpath.base.paths import (
    find_parent_of_component,
    is_within,
    iter_ancestors,
    join_path,
    to_real_path,
    to_relative_path,
)
from atpath.db import files
from atpath.db.database import Revision, input_query, query
from atpath.db.environment import Environment
from atpath.project import root as root_search

_MAX_RECURSION_DEPTH = 50


def read_settings(revision: Revision) -> Environment:
    """Return the environment, as a dependency on its options, workspace folders and root."""
    _describe_settings(revision)
    return revision.environment


def find_project_root(revision: Revision, directory: str) -> tuple[str, str]:
    """Return the project root of the absolute `directory`, and its path in that project."""
    if directory.count(os.sep) > _MAX_RECURSION_DEPTH:
        return _search_root(revision, directory)
    return _find_root_from_parent(revision, directory)


@query
def _find_root_from_parent(revision: Revision, directory: str) -> tuple[str, str]:
    """Return the same as `find_project_root`, with a search only where a project may start."""
    parent, name = os.path.split(directory)
    is_workspace_folder = directory in read_settings(revision).workspace_folders
    is_subdirectory = name and not is_workspace_folder and is_in_workspace(revision, directory)
    if is_subdirectory and not _can_start_project(revision, directory):
        root, parent_path = _find_root_from_parent(revision, parent)
        if not is_home_root(revision, root):
            return root, os.path.join(parent_path, name)
    return _search_root(revision, directory)


def is_in_workspace(revision: Revision, directory: str) -> bool:
    """Return whether `directory` is, or is below, a workspace folder."""
    workspace_folders = read_settings(revision).workspace_folders
    return any(is_within(directory, workspace) for workspace in workspace_folders)


@input_query
def is_home_root(revision: Revision, root: str) -> bool:
    """Return whether `root` is only a fallback root that contains the home directory."""
    return root != revision.environment.root and root_search.is_home_directory(root)


@input_query
def get_draft_directory(revision: Revision, path: str) -> str:
    """Return the directory that the draft prompt at `path` was written for."""
    environment = revision.environment
    return environment.draft_directories.get(path, environment.workspace_folders[0])


@input_query
def has_root_marker(revision: Revision, directory: str) -> bool:
    """Return whether `directory` contains `.git` or atpath.toml."""
    return root_search.has_root_marker(directory)


def _can_start_project(revision: Revision, directory: str) -> bool:
    """Return whether `directory` may be in another project than its parent."""
    is_symlink = files.get_status(revision, directory)[0] == "symlink"
    return is_symlink or has_root_marker(revision, directory)


@input_query
def _describe_settings(revision: Revision) -> str:
    """Return a text that changes when the options, the workspace folders or the root do."""
    environment = revision.environment
    return repr((environment.options, environment.workspace_folders, environment.root))


def _search_root(revision: Revision, directory: str) -> tuple[str, str]:
    """Return the same as `find_project_root`, by a search through the ancestors of `directory`."""
    from atpath.agents.pattern_matching import AGENT_DIRECTORIES

    return _read_root(revision, directory, find_parent_of_component(directory, AGENT_DIRECTORIES))


@input_query
def _read_root(
    revision: Revision, directory: str, agent_directory_parent: str | None
) -> tuple[str, str]:
    """Return the root of `directory` and its path below that. See `find_root` for the rules."""
    environment = revision.environment
    real_path = to_real_path(directory)
    enclosing_workspaces = (
        workspace
        for workspace in sorted(environment.workspace_folders, key=len, reverse=True)
        if is_within(real_path, to_real_path(workspace))
    )
    if environment.root:
        root = environment.root
    elif root_search.has_root_marker(directory) and not root_search.is_home_directory(real_path):
        root = real_path  # the usual case, which must not cost a lookup for each workspace folder
    else:
        innermost_workspace = next(enclosing_workspaces, None)
        root = root_search.find_root(directory, innermost_workspace, agent_directory_parent)
    return root, _replace_root_prefix(directory, root)


def _replace_root_prefix(directory: str, root: str) -> str:
    """Return `directory` with the ancestor whose real path is `root` replaced by `root`.

    Symlinks below that ancestor are kept. If there is no such ancestor, return the real path.
    """
    if is_within(directory, root):
        return root + directory[len(root) :]  # editors change the case of a drive letter
    for ancestor in iter_ancestors(directory):
        if to_real_path(ancestor) == root:
            return join_path(root, to_relative_path(directory, ancestor))
    return to_real_path(directory)
