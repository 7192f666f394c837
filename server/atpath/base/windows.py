"""Rejects the paths that only Windows resolves, because a project is shared across platforms."""

import os
import re
import stat

from atpath.base.paths import is_within, to_relative_path

# A name with a trailing dot or space, a short 8.3 name, an alternate data stream, or a device
_POSSIBLE_ALIAS = r"(?i)[. ]\Z|~\d|:|\A(?:nul|con|prn|aux|com\d|lpt\d|conin\$|conout\$) *(?:\.|\Z)"
_BACKSLASH_SUBSTITUTE = "\uf05c"  # a private-use character, so that the path matches no file
_JUNCTION_TAG = getattr(stat, "IO_REPARSE_TAG_MOUNT_POINT", None)  # None except on Windows


def is_windows_alias(path: str, root: str) -> bool:
    """Return whether a component of `path` below `root` is an alias of a real name.

    Windows resolves `a.md.` to `a.md`, for example. Raise OSError if a directory cannot be listed.
    """
    if not is_within(path, root) or path == root:
        return False
    directory = root
    for component in to_relative_path(path, root).split("/"):
        if re.search(_POSSIBLE_ALIAS, component) and component not in os.listdir(directory):
            return True
        directory = os.path.join(directory, component)
    return False


def escape_backslashes(path: str) -> str:
    """Return `path` with its backslashes replaced, so that Windows does not see separators.

    On other platforms a backslash is part of a name. A `path` with a drive is returned unchanged.
    """
    has_drive = re.match(r"[A-Za-z]:[/\\]", path)
    return path if has_drive else path.replace("\\", _BACKSLASH_SUBSTITUTE)


def is_regular_directory(entry: os.DirEntry[str]) -> bool:
    """Return whether `entry` is a directory, and is neither a symlink nor a Windows junction."""
    if not entry.is_dir(follow_symlinks=False):
        return False
    if not _JUNCTION_TAG:
        return True
    # `is_dir` is true for a junction.
    reparse_tag = getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0)
    return bool(reparse_tag != _JUNCTION_TAG)
