"""Stores a database's memos between commands, in the user's cache directory.

A cache file holds paths, hashes and diagnostics, but no content: see `memo_table`.
A file that is missing, damaged or from another version of atpath is ignored.
"""

import marshal
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from zlib import crc32

_MAX_TOTAL_BYTES = 256 * 1024 * 1024
_MAX_FILE_BYTES = _MAX_TOTAL_BYTES // 4
_MAX_FILE_COUNT = 500
_FILE_SUFFIX = ".memos"
_CHECKSUM_BYTES = 4
# These select git's config and the home directory.
_RELEVANT_VARIABLES = "HOME", "USERPROFILE", "XDG_CONFIG_HOME", "GIT_CONFIG"


class DiskCache:
    """The cache file for `identity`, a text with atpath's version and the command's options."""

    def __init__(self, identity: str) -> None:
        variables = sorted(
            item for item in os.environ.items() if item[0].startswith(_RELEVANT_VARIABLES)
        )
        settings = ascii((identity, variables)).encode()
        self._directory = get_cache_directory()
        self._path = os.path.join(self._directory, f"{crc32(settings):08x}{_FILE_SUFFIX}")
        # The variables may hold credentials, so only their hash is stored.
        self._header = ascii((identity, crc32(settings), _compute_code_version())).encode() + b"\n"

    def load_segments(self) -> list[bytes]:
        """Return the stored segments of a `MemoTable`, or none if they cannot be used."""
        with suppress(OSError), open(self._path, "rb") as file:
            is_own_file = os.name == "nt" or os.fstat(file.fileno()).st_uid == os.getuid()
            if is_own_file and file.read(len(self._header)) == self._header:
                checksum, data = file.read(_CHECKSUM_BYTES), file.read(_MAX_FILE_BYTES)
                if data and checksum == _compute_checksum(data):
                    return list(marshal.loads(data))
        return []

    def save_segments(self, segments: list[bytes]) -> None:
        """Replace the cache file with `segments`. Do nothing if that is impossible."""
        data = marshal.dumps(segments)
        if len(data) > _MAX_FILE_BYTES:
            data = marshal.dumps([])  # the next run starts without outdated rows
        # Each writer has a file of its own, so a reader sees one complete version.
        temporary_path = f"{self._path}.{os.urandom(8).hex()}{_FILE_SUFFIX}"
        try:
            os.makedirs(self._directory, 0o700, exist_ok=True)
            with open(temporary_path, "xb", opener=_open_private) as file:
                file.writelines((self._header, _compute_checksum(data), data))
            os.replace(temporary_path, self._path)
            self._remove_oldest_files()
        except OSError:
            with suppress(OSError):
                os.remove(temporary_path)

    def _remove_oldest_files(self) -> None:
        """Delete the files that were written first, until the cache is within its limits."""
        with os.scandir(self._directory) as entries:
            files = [
                (entry.stat(), entry.path) for entry in entries if entry.name.endswith(_FILE_SUFFIX)
            ]
        files.sort(key=lambda file: -file[0].st_mtime_ns)
        total_bytes = 0
        for file_count, (status, path) in enumerate(files, 1):
            total_bytes += status.st_size
            if total_bytes > _MAX_TOTAL_BYTES or file_count > _MAX_FILE_COUNT:
                os.remove(path)


def get_cache_directory() -> str:
    """Return the directory in ATPATH_CACHE_DIR, or else atpath's in the user's cache directory."""
    if directory := os.environ.get("ATPATH_CACHE_DIR"):
        return os.path.abspath(directory)
    import platformdirs

    return platformdirs.user_cache_dir("atpath", appauthor=False)


def _compute_code_version() -> tuple[object, ...]:
    """Return a value that differs for another installation of atpath, or after its code changes."""
    directory = os.path.dirname(os.path.dirname(__file__))
    files = [sys.executable] if getattr(sys, "frozen", False) else _iter_source_files(directory)
    statuses = [(status.st_mtime_ns, status.st_size) for status in map(os.stat, sorted(files))]
    return sys.version, crc32(repr(statuses).encode())


def _iter_source_files(directory: str) -> Iterator[str]:
    """Yield the paths of the Python files in and below `directory`."""
    with os.scandir(directory) as entries:
        for entry in entries:
            if entry.name.endswith(".py"):
                yield entry.path
            elif entry.name != "__pycache__" and entry.is_dir():
                yield from _iter_source_files(entry.path)


def _compute_checksum(data: bytes) -> bytes:
    """Return the checksum of `data`. `marshal` must not be given damaged input."""
    return crc32(data).to_bytes(_CHECKSUM_BYTES)


def _open_private(path: str, flags: int) -> int:
    """Open `path` with `flags`, and create it so that only the user can read it."""
    return os.open(path, flags, 0o600)
