"""Finds the root directory of the project that a prompt belongs to."""

import os
from itertools import chain

from atpath.base.paths import get_home_directory, is_within, iter_ancestors, to_real_path

CONFIG_FILE_NAME = "atpath.toml"
_ROOT_MARKERS = ".git", CONFIG_FILE_NAME


def find_root(
    directory: str, workspace_folder: str | None, agent_directory_parent: str | None
) -> str:
    """Return the real path of the project root for the prompts in `directory`.

    The candidates are, in order: each ancestor with a root marker, `workspace_folder` if it
    contains `directory`, and `agent_directory_parent`, the parent of an enclosing directory such as
    `.claude`. The first that fails `is_home_directory` wins, and `directory` is the fallback.
    """
    real_directory = to_real_path(directory)
    if workspace_folder and not is_within(real_directory, to_real_path(workspace_folder)):
        workspace_folder = None
    marked_ancestors = (
        ancestor
        for start in dict.fromkeys((directory, real_directory))
        for ancestor in iter_ancestors(start)
        if has_root_marker(ancestor)
    )
    candidates = chain(marked_ancestors, (workspace_folder, agent_directory_parent))
    for candidate in filter(None, candidates):
        real_path = to_real_path(candidate)
        if not is_home_directory(real_path):
            return real_path
    return real_directory


def is_home_directory(real_path: str) -> bool:
    """Return whether `real_path` is the home directory or an ancestor, and has no atpath.toml.

    Such a directory holds all of a user's files, so only a config file makes it a project.
    """
    if not is_within(get_home_directory(), real_path):
        return False
    return not os.path.lexists(os.path.join(real_path, CONFIG_FILE_NAME))


def has_root_marker(directory: str) -> bool:
    """Return whether `directory` contains `.git` or atpath.toml."""
    return any(os.access(f"{directory}{os.sep}{name}", os.F_OK) for name in _ROOT_MARKERS)
