"""The client's open documents, and the conversion between its URIs and paths."""

import os
from functools import lru_cache
from urllib.parse import quote, unquote, urlsplit

from lsprotocol import types
from pygls.uris import to_fs_path

from atpath.base.lines import LineIndex
from atpath.base.paths import to_posix_path
from atpath.lsp import convert
from atpath.lsp.buffers import Buffer, BufferStore
from atpath.lsp.workspace_folders import WorkspaceFolders


class OpenDocuments(BufferStore):
    """The open buffers by URI. It also produces URIs and positions in the client's form."""

    def __init__(self, workspace_folders: WorkspaceFolders) -> None:
        super().__init__()
        self.position_encoding = "utf-16"  # the unit of columns; `initialize` may change it
        self._workspace_folders = workspace_folders
        self._get_cached_line_index = lru_cache(maxsize=8)(LineIndex)

    def get_buffer(self, uri: str) -> Buffer | None:
        """Return the buffer of the document `uri`, or None if the document is not open."""
        return self.open_buffers.get(get_document_key(uri))

    def get_line_index(self, text: str) -> LineIndex:
        """Return a cached line index of `text` that counts columns as the client does.

        It counts a byte order mark if the client sent an open document's `text` with one.
        """
        has_bom = any(buffer.content.text == text for buffer in self.buffers_with_bom)
        return self._get_cached_line_index(text, self.position_encoding, has_bom=has_bom)

    def get_document_uri(self, real_path: str, preferred_text: str | None = None) -> str:
        """Return the URI of a buffer of the file at `real_path`, or else a URI built from the path.

        With symlinks, a file can have several buffers. One with `preferred_text` has priority,
        and then one that was opened at `real_path` itself.
        """
        buffers = self.find_by_real_path(real_path)
        if not buffers:
            return self.build_file_uri(real_path)
        best_buffer = min(
            buffers,
            key=lambda buffer: (buffer.content.text != preferred_text, buffer.path != real_path),
        )
        return best_buffer.uri

    def build_file_uri(self, path: str) -> str:
        """Return the `file:` URI of `path`, with its workspace folder as the client opened it.

        The client may have opened the workspace folder through a symlink.
        """
        if real_directory := self._workspace_folders.find_containing(path):
            client_directory = self._workspace_folders.client_paths[real_directory]
            path = client_directory + path[len(real_directory) :]
        quoted_path = quote(to_posix_path(path), safe="/:", errors="surrogateescape")
        if quoted_path.startswith("//"):  # a UNC path, which starts with its host
            return f"file:{quoted_path}"
        return f"file:///{quoted_path.lstrip('/')}"

    def build_location(self, real_path: str, text: str, start: int, end: int) -> types.Location:
        """Return the LSP location of `text[start:end]`, in the file at `real_path`."""
        lsp_range = convert.to_range(self.get_line_index(text), start, end)
        return types.Location(self.get_document_uri(real_path, text), lsp_range)


@lru_cache(maxsize=256)
def get_document_key(uri: str) -> str:
    """Return a key that is equal for all spellings of `uri`.

    Clients differ in the characters that they escape, and in the case of a drive letter.
    """
    return _to_normalized_path(uri) or unquote(uri)


def parse_file_uri(uri: str) -> str | None:
    """Return the normalized path of `uri`, or None if it is not a `file:` URI.

    A drive letter keeps its case, so that URIs in responses match the client's.
    """
    path = _to_normalized_path(uri)
    if path and path[1:2] == ":":
        drive_letter = unquote(urlsplit(uri).path)[1]
        return drive_letter + path[1:]
    return path


def _to_normalized_path(uri: str) -> str | None:
    """Return the path of `uri` with a lowercase drive letter, or None if it is no `file:` URI."""
    path = to_fs_path(uri) if urlsplit(uri).scheme == "file" else None
    return os.path.normpath(path) if path else None
