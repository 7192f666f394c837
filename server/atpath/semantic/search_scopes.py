"""The directories that an agent searches, given the directory in which it is started."""

import os

from atpath.agents.model import SearchScope
from atpath.base.paths import iter_ancestors
from atpath.db.files import has_entry
from atpath.db.project_queries import project_query
from atpath.db.snapshot import Snapshot


def list_search_directories(
    snapshot: Snapshot, search_scope: SearchScope, start_directory: str
) -> list[str]:
    """Return the directories of `search_scope` for `start_directory`, the outermost first.

    Some may be above the project, where the snapshot's guards prevent reads.
    """
    if search_scope == "start":
        return [start_directory]
    if search_scope == "home":
        return [snapshot.home_directory] if snapshot.project.options.allow_outside else []
    return _compute_directories_by_scope(snapshot, start_directory)[search_scope]


def find_repository_root(snapshot: Snapshot, start_directory: str) -> str:
    """Return the root of the repository around `start_directory`, or that directory if none is."""
    return list_search_directories(snapshot, "root", start_directory)[0]


@project_query
def _compute_directories_by_scope(
    snapshot: Snapshot, start_directory: str
) -> dict[SearchScope, list[str]]:
    """Return the directories, outermost first, of each scope above `start_directory`."""
    all_directories = list(iter_ancestors(start_directory))[::-1]
    root_index = _find_repository_index(snapshot, all_directories)
    if root_index is None:
        from_root = [start_directory]
        from_root_parent = all_directories
    else:
        from_root = all_directories[root_index:]
        from_root_parent = all_directories[max(root_index - 1, 0) :]
    root = from_root[0]
    return {
        "down": from_root,
        "up": all_directories if root_index is None else from_root,
        "above repository": from_root_parent,
        "all": all_directories,
        "ends": list(dict.fromkeys((root, start_directory))),
        "between": from_root[1:-1],
        "root": [root],
        "repository": [] if root_index is None else [root],
    }


def _find_repository_index(snapshot: Snapshot, directories: list[str]) -> int | None:
    """Return the index of the last of `directories` that is a repository root, or None."""
    for index in reversed(range(len(directories))):
        if has_entry(snapshot.revision, os.path.join(directories[index], ".git")):
            return index
    return None
