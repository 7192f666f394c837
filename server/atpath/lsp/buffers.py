"""The documents that are open in the editor.

Through a symlink, two documents can show the same file with different texts.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from atpath.base.disk import FileContent

FileState = Literal[
    "new",  # no file has been seen at the path: the first save creates it
    "present",
    "deleted",  # or renamed, while the editor keeps the document open
]


class Buffer(NamedTuple):
    """One version of a document that is open in the editor."""

    uri: str  # exactly as the editor sent it
    path: str
    real_path: str
    language: str
    version: int
    content: FileContent
    has_file_uri: bool  # false for an untitled buffer
    was_sent_with_bom: bool = False  # `content` omits the byte order mark
    file_state: FileState = "new"

    @property
    def is_deleted(self) -> bool:
        """Return whether the file was deleted or renamed while this buffer was open."""
        return self.file_state == "deleted"


def read_file_state(buffer: Buffer) -> FileState:
    """Return the current state of the file of `buffer`, from the disk and its previous state."""
    if not buffer.has_file_uri:
        return buffer.file_state
    try:
        os.stat(buffer.path)
    except (FileNotFoundError, NotADirectoryError):
        return "new" if buffer.file_state == "new" else "deleted"
    except (OSError, ValueError):
        return buffer.file_state
    return "present"


class BufferStore:
    """The open buffers, by a key for their URI.

    The store keeps `overlays` up to date: for each real path, the content that was edited last.

    A buffer whose file is deleted stays in `open_buffers`, because the file may be restored. It
    has no overlay and the `find_` methods omit it, because an edit to it would make the editor
    create the file again.
    """

    def __init__(self) -> None:
        # A change replaces these mappings, so a shallow copy of the store never changes.
        self.open_buffers: dict[str, Buffer] = {}  # the most recently updated one is last
        self.overlays: Mapping[str, FileContent] = {}
        self.buffers_with_bom: Sequence[Buffer] = ()  # those sent with a byte order mark
        self._buffers_by_path: Mapping[str, Sequence[Buffer]] = {}  # and by real path

    def put_buffer(self, key: str, buffer: Buffer) -> None:
        """Store `buffer` under `key`, replacing any previous one, and update its overlay."""
        previous = self._replace_buffer(key, buffer)
        is_edit = previous is not None and previous.content is not buffer.content
        if buffer.is_deleted:
            self._reset_overlay(buffer.real_path)
        elif is_edit or buffer.real_path not in self.overlays:
            self.overlays = {**self.overlays, buffer.real_path: buffer.content}

    def close_buffer(self, key: str) -> Buffer | None:
        """Remove the buffer under `key` and its overlay. Return it, or None if it is not open."""
        buffer = self._replace_buffer(key, None)
        if buffer:
            self._reset_overlay(buffer.real_path)
        return buffer

    def list_recent_buffers(self, limit: int) -> list[Buffer]:
        """Return the `limit` buffers that were updated last, the latest first."""
        return list(islice(reversed(self.open_buffers.values()), limit))

    def find_by_real_path(self, real_path: str) -> list[Buffer]:
        """Return the buffers that show the file at `real_path`, except the deleted ones."""
        return [
            buffer
            for buffer in self._get_buffers(real_path)
            if buffer.real_path == real_path and not buffer.is_deleted
        ]

    def find_by_path(self, path: str) -> list[Buffer]:
        """Return the buffers that were opened at exactly `path`, except the deleted ones."""
        return [
            buffer
            for buffer in self._get_buffers(path)
            if buffer.path == path and not buffer.is_deleted
        ]

    def is_deleted(self, path: str) -> bool:
        """Return whether a buffer is open at `path` although its file is deleted."""
        return any(buffer.path == path and buffer.is_deleted for buffer in self._get_buffers(path))

    def _get_buffers(self, path: str) -> Iterable[Buffer]:
        """Return the open buffers whose path or real path is `path`."""
        return self._buffers_by_path.get(path, ())

    def _reset_overlay(self, real_path: str) -> None:
        """Set the overlay for `real_path` from its latest buffer, or remove it if there is none."""
        overlays = dict(self.overlays)
        overlays.pop(real_path, None)
        if buffers := self.find_by_real_path(real_path):
            overlays[real_path] = buffers[-1].content
        self.overlays = overlays

    def _replace_buffer(self, key: str, buffer: Buffer | None) -> Buffer | None:
        """Store `buffer`, if any, under `key`. Return the previous one, whose overlay stays."""
        open_buffers, buffers_by_path = dict(self.open_buffers), dict(self._buffers_by_path)
        buffers_with_bom = list(self.buffers_with_bom)
        if previous := open_buffers.pop(key, None):
            buffers_with_bom = [other for other in buffers_with_bom if other is not previous]
            for path in {previous.path, previous.real_path}:
                if others := [
                    other for other in buffers_by_path.pop(path) if other is not previous
                ]:
                    buffers_by_path[path] = others
        if buffer:
            open_buffers[key] = buffer
            buffers_with_bom += [buffer] if buffer.was_sent_with_bom else []
            for path in {buffer.path, buffer.real_path}:
                buffers_by_path[path] = [*buffers_by_path.get(path, ()), buffer]
        self.open_buffers, self._buffers_by_path = open_buffers, buffers_by_path
        self.buffers_with_bom = buffers_with_bom
        return previous
