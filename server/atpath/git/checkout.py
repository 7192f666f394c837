"""Predicts how git would check out a blob in this working tree, without running git's filters."""

import hashlib
import os
from collections.abc import Callable, Mapping
from typing import NamedTuple

from atpath.base import disk
from atpath.base.lazy import cached_property
from atpath.base.paths import join_path, to_real_path
from atpath.git.repository import Repository

_SHA1_LENGTH = 40


class Blob(NamedTuple):
    """A file or symlink in a commit."""

    path: str  # relative to `Repository.directory`
    object_id: str
    size: int


class Checkout:
    """The checked-out form of one commit's blobs, inferred from the files on disk.

    `read_blob` returns the committed bytes of a path. `new_paths` maps each file that was renamed
    since the commit to its path on disk.
    """

    def __init__(
        self,
        repository: Repository,
        read_blob: Callable[[str], bytes],
        new_paths: Mapping[str, str],
    ) -> None:
        self._repository = repository
        self._read_blob = read_blob
        self._new_paths = new_paths

    def read_bytes(self, blob: Blob) -> bytes:
        """Return `blob`, with CRLF line endings if the file on disk has them. Raises OSError."""
        if crlf_text := self._read_crlf_text(blob):
            return self._convert_to_crlf(blob, crlf_text)
        return self._read_blob(blob.path)

    def get_size(self, blob: Blob) -> int:
        """Return the length of `read_bytes(blob)`, reading nothing if the size is unchanged."""
        try:
            has_other_size = os.lstat(self._get_disk_path(blob)).st_size != blob.size
            crlf_text = self._read_crlf_text(blob) if has_other_size else None
            return len(self._convert_to_crlf(blob, crlf_text)) if crlf_text else blob.size
        except OSError:
            return blob.size

    def is_symlink_placeholder(self, symlink: Blob) -> bool:
        """Return whether `symlink` is checked out as a text file that contains its target."""
        if os.path.islink(self._get_disk_path(symlink)):
            return False
        if not self._supports_symlinks:
            return True
        text = self._read_disk_text(symlink)
        return text is not None and _has_content(symlink, text.encode(errors="replace"))

    @cached_property
    def _supports_symlinks(self) -> bool:
        """Whether git creates real symlinks here, which it does unless `core.symlinks` is false."""
        setting = self._repository.run_for_bytes("config", "--type=bool", "core.symlinks") or b""
        return setting.strip() != b"false"

    def _get_disk_path(self, blob: Blob) -> str:
        """Return the absolute path of `blob` in the working tree, following a rename."""
        return join_path(self._repository.directory, self._new_paths.get(blob.path, blob.path))

    def _read_disk_text(self, blob: Blob) -> str | None:
        """Return the text of the working-tree file for `blob`.

        Returns None if that file is unreadable or binary, or its path contains a symlink.
        """
        path = self._get_disk_path(blob)
        try:
            content = disk.read_file(path) if to_real_path(path) == path else None
        except OSError:
            return None
        return None if content is None or content.is_binary else content.text

    def _read_crlf_text(self, blob: Blob) -> str | None:
        """Return the text of the working-tree file for `blob` if it contains CRLF, else None."""
        text = self._read_disk_text(blob)
        return text if text and "\r\n" in text else None

    def _convert_to_crlf(self, blob: Blob, disk_text: str) -> bytes:
        """Return the bytes of `blob` with CRLF line endings. `disk_text` is its working-tree text.

        Like git, this leaves a blob unchanged if it is binary or already has a CR. Raises OSError.
        """
        data = disk_text.replace("\r\n", "\n").encode(errors="replace")
        if not _has_content(blob, data):  # an unchanged file needs no git process
            data = self._read_blob(blob.path)
        return data if b"\r" in data or b"\0" in data else data.replace(b"\n", b"\r\n")


def _has_content(blob: Blob, data: bytes) -> bool:
    """Return whether `data` hashes to the object id of `blob`."""
    algorithm = "sha1" if len(blob.object_id) == _SHA1_LENGTH else "sha256"
    git_object = b"blob %d\0%b" % (len(data), data)
    return hashlib.new(algorithm, git_object, usedforsecurity=False).hexdigest() == blob.object_id
