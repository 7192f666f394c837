"""Builds workspace edits that a client applies to exactly the text they were computed for."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from lsprotocol import types

from atpath.base import disk
from atpath.base.edits import TextEdit
from atpath.lsp import convert
from atpath.lsp.session import Session

_LONE_CR = re.compile(r"\r(?!\n)")


class DocumentEdit(NamedTuple):
    """The edits to one document, with offsets instead of LSP positions."""

    uri: str
    text: str  # the text that the offsets of `edits` refer to
    edits: Sequence[TextEdit]


def build_workspace_edit(
    session: Session,
    document_edits: Sequence[DocumentEdit],
    *,
    create: types.CreateFile | None = None,
    rename: types.RenameFile | None = None,
) -> types.WorkspaceEdit:
    """Return the edit that runs `create`, then applies `document_edits`, then runs `rename`.

    If the client supports it, each open document has its version, so that a stale edit is rejected.
    """
    edits_by_uri = {}
    for document_edit in document_edits:
        line_index = session.documents.get_line_index(document_edit.text)
        edits_by_uri[document_edit.uri] = convert.to_text_edits(line_index, document_edit.edits)
    if not (create or rename or session.server.features.document_changes):
        return types.WorkspaceEdit(changes=edits_by_uri)
    versioned_edits = [
        types.TextDocumentEdit(_build_versioned_identifier(session, uri), edits)
        for uri, edits in edits_by_uri.items()
    ]
    operations = (create, *versioned_edits, rename)
    return types.WorkspaceEdit(document_changes=list(filter(None, operations)))


def explain_unsafe_edit(real_path: str, document_edit: DocumentEdit) -> str | None:
    """Return why a client could corrupt the file at `real_path` by applying `document_edit`.

    The result is a clause that can follow "because". None means that the edit is safe.
    """
    if "\ufffd" in document_edit.text and _has_decode_errors(real_path):
        # The client decodes the file in another way, or would lose the invalid bytes on saving.
        return "it is not valid UTF-8"
    last_edited_offset = max((edit.end for edit in document_edit.edits), default=0)
    lone_cr = _LONE_CR.search(document_edit.text)
    if lone_cr and lone_cr.start() < last_edited_offset:
        return "it has CR line ends, which editors count differently"
    return None


def _has_decode_errors(real_path: str) -> bool:
    """Return whether the file at `real_path` has invalid UTF-8, or False if it is unreadable."""
    with suppress(OSError):
        return disk.read_file(real_path).has_decode_errors
    return False


def _build_versioned_identifier(
    session: Session, uri: str
) -> types.OptionalVersionedTextDocumentIdentifier:
    """Return the identifier of `uri` with its buffer's version, or with none if it is not open."""
    buffer = session.documents.get_buffer(uri)
    return types.OptionalVersionedTextDocumentIdentifier(uri, buffer.version if buffer else None)
