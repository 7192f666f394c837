"""Finds the git program."""

import os
from functools import cache


def find_git_executable() -> str | None:
    """Return the first git executable in PATH, or None if there is none.

    Relative entries are skipped, so that a program in the working directory is never run.
    """
    return _search_directories(os.environ.get("PATH", ""))


@cache
def _search_directories(search_path: str) -> str | None:
    """Return the first git executable in the absolute directories of the PATH `search_path`."""
    name = "git.exe" if os.name == "nt" else "git"
    for directory in filter(os.path.isabs, search_path.split(os.pathsep)):
        path = os.path.join(directory, name)
        if os.path.isfile(path) and os.access(path, os.X_OK):
            return path
    return None
