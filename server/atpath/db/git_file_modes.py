"""Detects submodules and symlinks, which may look like ordinary directories and files on disk."""

import os

from atpath.base.paths import is_within, iter_ancestors, join_path, to_relative_path
from atpath.db.files import get_real_path
from atpath.db.roots import read_settings
from atpath.db.snapshot import Snapshot

_MAX_SYMLINK_TARGET_BYTES = 1024


def is_symlink_placeholder(snapshot: Snapshot, real_path: str) -> bool:
    """Return whether `real_path` is a symlink that git checked out as a text file.

    Git does that with `core.symlinks=false`, its default on Windows. The text is the target path.
    """
    root = snapshot.project.root
    target = snapshot.resolve_path(real_path)
    if target.kind != "file" or not 0 < target.size <= _MAX_SYMLINK_TARGET_BYTES:
        return False
    text = snapshot.read_unguarded_text(root, real_path)
    if "\n" in text or text.startswith("@") or not is_within(real_path, root):
        return False  # this avoids the git query for nearly every file
    directory = os.path.dirname(real_path)
    if " " in text and not snapshot.resolve_path(join_path(directory, text)).exists:
        return False  # one line of prose, not a path
    return snapshot.git.is_symlink(to_relative_path(real_path, root))


def is_in_foreign_submodule(snapshot: Snapshot, real_path: str) -> bool:
    """Return whether `real_path` is in a submodule that has no working directory in it.

    The working directories are the current directory, or the workspace folders in an editor.
    """
    directories = iter_ancestors(os.path.dirname(real_path))
    repositories = [path for path in directories if snapshot.has_entry(os.path.join(path, ".git"))]
    if len(repositories) < 2:
        return False
    inner, outer = repositories[:2]
    revision = snapshot.revision
    environment = read_settings(revision)
    paths = [environment.root] if environment.root else environment.workspace_folders
    working_directories = (get_real_path(revision, path) for path in paths)
    if any(is_within(directory, inner) for directory in working_directories):
        return False
    return snapshot.git.is_submodule(outer, inner)
