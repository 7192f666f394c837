"""The inputs and queries that read files. They apply no guards: use them through `Snapshot`."""

import errno
import os
import stat
import sys
import time
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Literal
from weakref import WeakValueDictionary

from atpath.base import limits
from atpath.base.paths import get_home_directory, to_real_path
from atpath.db.database import (
    Memo,
    Revision,
    create_dependency_filter,
    get_query_name,
    input_query,
    persistent_query,
    query,
)

if TYPE_CHECKING:
    from atpath.base.disk import FileContent

StatusKind = Literal["file", "directory", "symlink", "missing", "unreadable"]
# The kind; a file's size in bytes; its device and inode number, if it has several hard links; and
# why the kind is "unreadable". It omits timestamps, so most changes to a directory leave it equal.
PathStatus = tuple[StatusKind, int, tuple[int, int] | None, str]

MISSING_STATUS: PathStatus = "missing", 0, None, ""
DIRECTORY_STATUS: PathStatus = "directory", 0, None, ""
SYMLINK_STATUS: PathStatus = "symlink", 0, None, ""
EMPTY_FILE_STATUS: PathStatus = "file", 0, None, ""
SYMLINK_LOOP_PROBLEM = "its symlinks form a loop"
# While a timestamp is this recent, its file can change again without getting a new one.
TIMESTAMP_GRANULARITY_NS = 2_000_000_000

_MISSING_ERRNOS = (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EINVAL)
_SIZE_INDEX = 2  # in a signature
MAX_MEMOIZED_BYTES = limits.MIB  # a larger content is in memory only while something uses it
# The large contents that are in use, by path and digest. Many prompts may attach the same file.
_large_contents: "WeakValueDictionary[tuple[str, bytes], FileContent]" = WeakValueDictionary()


@input_query
def get_status(revision: Revision, path: str) -> PathStatus:
    """Return the status of `path`, without following a final symlink.

    A path that has an overlay but is missing on disk is an empty file: a buffer that is not saved.
    """
    return _read_status(revision, path, follow_symlinks=False)


@input_query
def get_target_status(revision: Revision, path: str) -> PathStatus:
    """Return the status of what `path` leads to, which never has the kind "symlink"."""
    return _read_status(revision, path, follow_symlinks=True)


def has_entry(revision: Revision, path: str) -> bool:
    """Return whether anything is at `path`, even a broken symlink."""
    return get_status(revision, path)[0] != "missing"


def is_directory(revision: Revision, path: str) -> bool:
    """Return whether `path` is, or leads to, a readable directory."""
    return get_target_status(revision, path)[0] == "directory"


@input_query
def is_alias(revision: Revision, path: str, root: str) -> bool:
    """Return whether only Windows finds `path`, which may be below `root`, by this name."""
    from atpath.base.windows import is_windows_alias

    try:
        return is_windows_alias(path, root)
    except (OSError, ValueError):
        return False


@input_query
def get_real_path(revision: Revision, path: str) -> str:
    """Return `path` with all symlinks resolved."""
    return to_real_path(path)


@input_query
def get_real_home_directory(revision: Revision) -> str:
    """Return the real path of the user's home directory."""
    return get_home_directory()


@input_query
def get_overlay(revision: Revision, real_path: str) -> "FileContent | None":
    """Return the unsaved content of the file at `real_path`, or None if it has none."""
    return revision.environment.overlays.get(real_path)


@input_query
def get_signature(revision: Revision, path: str) -> tuple[int, ...] | None:
    """Return a value that changes whenever the content at `path` does, or None if it is missing.

    A signature with a recent timestamp includes the time, so it equals no other. On Windows, which
    has no ctime to reveal an edit that keeps the size and mtime, so does every one in a command.
    """
    signature = _read_signature(path)
    if signature is None:
        return None
    now_ns = time.time_ns()
    is_recent = max(signature[0], signature[1]) > now_ns - TIMESTAMP_GRANULARITY_NS
    lacks_ctime = os.name == "nt" and not revision.environment.server
    return (*signature, now_ns, id(revision)) if is_recent or lacks_ctime else signature


@input_query
def get_git_file_signature(revision: Revision, path: str) -> tuple[int, ...] | None:
    """Return the signature of one of git's own files, or None if `path` is missing.

    Git replaces those files or appends to them, so even a recent signature is reliable.
    """
    return _read_signature(path)


@persistent_query
def get_file_digest(revision: Revision, path: str) -> bytes | str:
    """Return a hash of the content of the file at `path` on disk, or why it cannot be read."""
    content = _load_content(revision, path)
    return content if isinstance(content, str) else content.digest


def read_file(revision: Revision, path: str) -> "FileContent | str":
    """Return the content of the file at `path` on disk, or a clause that says why it is unreadable.

    The caller depends on the digest, so saving the same content again invalidates nothing.
    """
    get_file_digest(revision, path)
    return revision.call_untracked(_load_content, revision, path)


def create_status_filter(predicate: Callable[[str], bool]) -> Callable[[Memo], bool]:
    """Return a function that says whether a memo read the status of a path with `predicate`."""
    names = get_query_name(get_status), get_query_name(get_target_status)
    return create_dependency_filter(lambda key: key[0] in names and predicate(key[1]))


def describe_os_error(error: OSError) -> str:
    """Return a lowercase clause that describes `error`."""
    if error.errno == errno.ELOOP:
        return SYMLINK_LOOP_PROBLEM
    return str(error.strerror).lower()


def _read_status(revision: Revision, path: str, *, follow_symlinks: bool) -> PathStatus:
    """Return the status of `path` on disk. With `follow_symlinks`, return that of its target."""
    try:
        status = os.stat(path, follow_symlinks=follow_symlinks)
    except UnicodeEncodeError:
        encoding = sys.getfilesystemencoding()
        return (
            "unreadable",
            0,
            None,
            f"its name is not valid in the file system encoding, {encoding}",
        )
    except ValueError:
        return MISSING_STATUS
    except OSError as error:
        if error.errno not in _MISSING_ERRNOS:
            return "unreadable", 0, None, describe_os_error(error)
        return EMPTY_FILE_STATUS if path in revision.environment.overlays else MISSING_STATUS
    mode = status.st_mode
    is_junction = (
        os.name == "nt" and not follow_symlinks and getattr(status, "st_reparse_tag", False)
    )
    if is_junction or stat.S_ISLNK(mode):
        return SYMLINK_STATUS
    if stat.S_ISREG(mode):
        inode = (status.st_dev, status.st_ino) if status.st_nlink > 1 else None
        return "file", status.st_size, inode, ""
    if not stat.S_ISDIR(mode):
        return "unreadable", 0, None, "it is not a regular file"
    if not os.access(path, os.R_OK):
        return "unreadable", 0, None, "permission denied"
    return DIRECTORY_STATUS


def _read_signature(path: str) -> tuple[int, ...] | None:
    """Return the mtime, ctime, size and inode of what `path` leads to, or None on an error."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def _load_content(revision: Revision, path: str) -> "FileContent | str":
    """Return the content of the file at `path`, or why it is unreadable."""
    signature = get_signature(revision, path)
    if signature and signature[_SIZE_INDEX] > MAX_MEMOIZED_BYTES:
        return _read_large_file(path, signature)
    return _read_small_file(revision, path)


@query
def _read_small_file(revision: Revision, path: str) -> "FileContent | str":
    """Return the content of the file at `path`, or why it is unreadable."""
    get_signature(revision, path)
    return try_read_file(path)


@lru_cache(maxsize=2)
def _read_large_file(path: str, _signature: tuple[int, ...]) -> "FileContent | str":
    """Return the shared content of `path`, or why it is unreadable. `_signature` is in the key."""
    content = try_read_file(path)
    if isinstance(content, str):
        return content
    return _large_contents.setdefault((path, content.digest), content)


def try_read_file(path: str, max_bytes: int = limits.MAX_BYTES_PER_FILE) -> "FileContent | str":
    """Read up to `max_bytes` of `path`, with no dependency. On an error, return a description."""
    from atpath.base import disk

    try:
        return disk.read_file(path, max_bytes)
    except OSError as error:
        return describe_os_error(error)
