"""Reads the contents and signatures of files. Only regular files are read, up to a limit."""

import errno
import os
import stat
from typing import BinaryIO

import webencodings

from atpath.base import limits
from atpath.base.lazy import cached_property
from atpath.base.unicode import count_utf8_bytes

# A path's mtime, ctime, size and inode, or None if they cannot be read
FileSignature = tuple[int, ...] | None

READ_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
_BUFFER_SIZE = 4096  # with an explicit size, `open` skips its check for a terminal
_SNIFF_CHARACTERS = 1024  # a NUL among this many leading characters marks a file as binary
_MAX_UNCACHED_LINES = 2000
_LARGE_FILE_BYTES = limits.MIB // 16


class FileContent:
    """A file's decoded text, with its size and the problems that reading it revealed."""

    def __init__(
        self,
        text: str,
        size: int,
        *,
        has_bom: bool = False,
        has_decode_errors: bool = False,
        is_truncated: bool = False,
    ) -> None:
        self.text = text
        self.size = size  # of the whole file, in bytes
        self.has_bom = has_bom  # the file starts with a UTF-8 byte order mark
        self.has_decode_errors = has_decode_errors  # some bytes were not valid text
        self.is_truncated = is_truncated  # the file is larger than the read limit
        self.is_binary = "\0" in text[:_SNIFF_CHARACTERS]

    def with_text(self, text: str) -> "FileContent":
        """Return untruncated content with `text`, keeping `has_bom` and `has_decode_errors`."""
        return FileContent(
            text,
            count_utf8_bytes(text),
            has_bom=self.has_bom,
            has_decode_errors=self.has_decode_errors,
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FileContent) and self._get_fields() == other._get_fields()

    def __hash__(self) -> int:
        return hash(self.text)

    @cached_property
    def digest(self) -> bytes:
        """A hash of the text, the size and the problems."""
        from hashlib import sha1

        *properties, text = self._get_fields()
        digest = sha1(repr(properties).encode(), usedforsecurity=False)
        digest.update(text.encode("utf-8", "surrogatepass"))
        return digest.digest()

    @cached_property
    def lf_text(self) -> str:
        """The text with each CRLF or CR replaced by LF."""
        if "\r" not in self.text:
            return self.text
        return self.text.replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def line_count(self) -> int:
        """The number of lines. A final line break does not start another line."""
        has_unterminated_line = self.lf_text[-1:] not in ("", "\n")
        return self.lf_text.count("\n") + has_unterminated_line

    @cached_property
    def lines(self) -> list[str]:
        """The lines of the text, without their line breaks."""
        return self.lf_text.split("\n")[: self.line_count]

    def get_lines(self, start: int, end: int | None) -> list[str]:
        """Return `lines[start:end]`. For the start of a large text, the rest is not split."""
        if end is None or end > _MAX_UNCACHED_LINES or len(self.text) < _LARGE_FILE_BYTES:
            return self.lines[start:end]
        head_end = 0
        for _ in range(min(end, self.line_count)):
            head_end = self.lf_text.find("\n", head_end) + 1 or len(self.lf_text)
        return self.lf_text[:head_end].split("\n")[start : min(end, self.line_count)]

    def _get_fields(self) -> tuple[int, bool, bool, bool, str]:
        """Return everything that distinguishes this content, with the text last."""
        return self.size, self.has_bom, self.has_decode_errors, self.is_truncated, self.text


def read_file(path: str, max_bytes: int = limits.MAX_BYTES_PER_FILE) -> FileContent:
    """Return the content of the file at `path`, truncated if it exceeds `max_bytes`.

    Only the start of a large binary file is read. Raise OSError if `path` is unreadable or is not a
    regular file. Opening does not block, so a pipe cannot hang the caller.
    """
    with open(os.open(path, READ_FLAGS), "rb", buffering=_BUFFER_SIZE) as file:
        status = os.fstat(file.fileno())
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "it is not a regular file")
        max_bytes = min(max_bytes, status.st_size)
        if max_bytes > _LARGE_FILE_BYTES:
            sample = read_stream(file, status.st_size, 4 * _SNIFF_CHARACTERS)
            if sample.is_binary:
                return sample
            file.seek(0)
        return read_stream(file, status.st_size, max_bytes)


def read_stream(
    stream: BinaryIO, size: int = 0, max_bytes: int = limits.MAX_BYTES_PER_FILE
) -> FileContent:
    """Return the content of `stream`, truncated if it exceeds `max_bytes`.

    The encoding is UTF-8 unless a byte order mark gives another. `size` is the total size in bytes,
    or 0 to use the number of bytes that were read.
    """
    data = stream.read(max_bytes + 1)
    is_truncated = len(data) > max_bytes
    text, encoding = webencodings.decode(data, "utf-8")
    has_decode_errors = False
    if "\ufffd" in text:
        # A U+FFFD that is not in `data` replaces an error. Truncation may split the last character.
        complete_text = text[:-1] if is_truncated else text
        literal_count = data.count(webencodings.encode("\ufffd", encoding))
        has_decode_errors = complete_text.count("\ufffd") > literal_count
    return FileContent(
        text,
        size or len(data),
        has_bom=data.startswith("\ufeff".encode()),
        has_decode_errors=has_decode_errors,
        is_truncated=is_truncated,
    )


def has_bom(path: str) -> bool:
    """Return whether the file at `path` is readable and starts with a UTF-8 byte order mark.

    An editor's buffer omits the mark, so only the saved file shows it.
    """
    try:
        return read_file(path, 3).has_bom
    except OSError:
        return False


def read_signature(path: str) -> FileSignature:
    """Return a value that changes when the file, directory or symlink at `path` changes.

    Return None if `path` does not exist or cannot be accessed.
    """
    try:
        return get_signature(os.lstat(path))
    except (OSError, ValueError):
        return None


def get_signature(status: os.stat_result) -> FileSignature:
    """Return the mtime, ctime, size and inode in `status`."""
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
