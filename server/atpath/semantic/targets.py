"""Resolves a path, as it is written in a prompt, against the prompt's base directories."""

import os

from atpath.base.paths import join_path
from atpath.base.windows import escape_backslashes
from atpath.db.snapshot import ResolvedPath, Snapshot
from atpath.semantic.heuristics.base_directories import is_intended_inside_project
from atpath.semantic.model import BaseDirectories


def resolve_written_path(
    snapshot: Snapshot, base_directories: BaseDirectories, written_path: str
) -> ResolvedPath:
    """Return the first existing target of `written_path` from the primary `base_directories`.

    If none exists, return the missing or outside target that the author most likely intended.
    """
    path = expand_variables(base_directories, written_path)
    default_target = snapshot.resolve_path(join_path(base_directories.primary[0], path))
    if default_target.exists:
        return default_target
    for base in base_directories.primary[1:]:
        target = snapshot.resolve_path(join_path(base, path))
        if target.exists:
            return target
        if default_target.kind == "outside" and is_intended_inside_project(snapshot, path, target):
            default_target = target
    return default_target


def expand_variables(base_directories: BaseDirectories, written_path: str) -> str:
    """Return `written_path` with a leading `~` or the variables of `base_directories` expanded."""
    path = escape_backslashes(written_path) if os.name == "nt" else written_path
    if path.startswith("~/"):
        return os.path.expanduser("~") + path[1:]
    for variable, directory in base_directories.variables:
        path = path.replace(variable, directory)
    return path


def is_file_or_secret(target: ResolvedPath) -> bool:
    """Return whether `target` is a file or a likely secret, which an agent reads like any file."""
    return target.kind in ("file", "secret")
