"""Replaces the text of a file atomically, keeping its encoding, mode and hard links."""

import errno
import os
import re
import stat
from typing import BinaryIO

import webencodings

from atpath.base import disk
from atpath.base.paths import to_real_path

_NON_ASCII = rb"[\x80-\xff]+"
_FILE_CHANGED_MESSAGE = "it changed while it was being fixed"


class AtomicFileWriter:
    """A pending change of the file at `path` from `old_text` to `new_text`. `write` applies it.

    `old_text` is the text that `disk.read_file` returned. The constructor raises OSError if the
    file no longer has that text, or if encoding `new_text` would lose bytes of the file.
    """

    def __init__(self, path: str, old_text: str, new_text: str) -> None:
        self._path = to_real_path(path)
        self._signature = disk.read_signature(self._path)
        with open(os.open(self._path, disk.READ_FLAGS), "rb") as file:
            self.old_data = file.read()
        self.new_data = _encode_replacement(self.old_data, old_text, new_text)

    def write(self) -> None:
        """Replace the content of the file with `new_data`. On OSError, the old content remains."""
        import shutil
        import tempfile

        status = os.stat(self._path)
        if not status.st_mode & stat.S_IWUSR:
            raise OSError(errno.EACCES, "it is read-only")
        descriptor, temporary_path = tempfile.mkstemp(
            dir=os.path.dirname(self._path), prefix=".atpath-"
        )
        try:
            with open(descriptor, "wb") as file:
                _write_data(file, self.new_data)
            if disk.read_signature(self._path) != self._signature:
                raise OSError(errno.EBUSY, _FILE_CHANGED_MESSAGE)
            if status.st_nlink > 1:
                self._overwrite_in_place()  # a rename would detach the other hard links
                return
            if hasattr(os, "geteuid") and os.geteuid() == 0:
                os.chown(temporary_path, status.st_uid, status.st_gid)
            shutil.copymode(self._path, temporary_path)
            os.replace(temporary_path, self._path)
        finally:
            if os.path.exists(temporary_path):
                os.unlink(temporary_path)

    def _overwrite_in_place(self) -> None:
        """Write `new_data` into the existing file, and restore `old_data` if that fails."""
        with open(self._path, "r+b") as file:
            try:
                _write_data(file, self.new_data)
            except BaseException:
                _write_data(file, self.old_data)
                raise


def _encode_replacement(old_data: bytes, old_text: str, new_text: str) -> bytes:
    """Return `new_text` in the encoding of `old_data`, with the same byte order mark.

    Raise OSError if `old_data` does not decode to `old_text`, or if it has invalid bytes that the
    result cannot preserve.
    """
    decoded_text, encoding = webencodings.decode(old_data, "utf-8")
    if decoded_text != old_text:
        raise OSError(errno.EBUSY, _FILE_CHANGED_MESSAGE)
    old_body = bytes(webencodings.encode(old_text, encoding))
    new_body = bytes(webencodings.encode(new_text, encoding))
    bom = bytes(webencodings.encode("\ufeff", encoding))
    if not old_data.startswith(bom):
        bom = b""
    if bom + old_body == old_data:
        return bom + new_body
    if encoding.name == "utf-8" and _find_non_ascii_runs(old_body) == _find_non_ascii_runs(
        new_body
    ):
        # Decoding lost bytes, but the edits are all in ASCII text, so copy the other bytes back.
        original_runs = iter(_find_non_ascii_runs(old_data[len(bom) :]))
        return bom + re.sub(_NON_ASCII, lambda _: next(original_runs), new_body)
    raise OSError(errno.EILSEQ, f"it is not valid {encoding.name.upper()}")


def _find_non_ascii_runs(data: bytes) -> list[bytes]:
    """Return each run of non-ASCII bytes in `data`."""
    return re.findall(_NON_ASCII, data)


def _write_data(file: BinaryIO, data: bytes) -> None:
    """Replace the content of the open `file` with `data`, and flush it to the disk."""
    file.seek(0)
    file.write(data)
    file.truncate()
    file.flush()
    os.fsync(file.fileno())
