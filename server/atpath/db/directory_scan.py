"""Reads the entries of one directory from the disk."""

import os

from atpath.base.windows import is_regular_directory

SYMLINK_SUFFIX = "/>"  # no name contains a slash, so this is unambiguous


def scan_directory(directory: str) -> list[str]:
    """Return the entry names of `directory`, or none if it is unreadable.

    A directory's name ends with `/`, and a symlink's or a junction's with `SYMLINK_SUFFIX`.
    """
    try:
        with os.scandir(directory) as entries:
            return [
                entry.name if entry.is_file(follow_symlinks=False) else _format_name(entry)
                for entry in entries
            ]
    except OSError:
        return []


def _format_name(entry: os.DirEntry[str]) -> str:
    """Return the name of `entry`, which is not a regular file, with the suffix for its type."""
    if is_regular_directory(entry):
        return f"{entry.name}/"
    return entry.name + SYMLINK_SUFFIX if entry.is_symlink() or entry.is_dir() else entry.name
