"""Recognizes an instruction file that only refers to other files."""

import re
from collections.abc import Iterable

from atpath.base.edits import TextEdit, apply_edits
from atpath.syntax.document import Document
from atpath.syntax.reference import Reference

_MAX_STUB_CHARACTERS = 1000
_MAX_SCANNED_CHARACTERS = 2000
_COMMENT_OR_HEADING = r"<!--(?s:.*?)-->|(?<![^\r\n]) {0,3}#[^\r\n]*"
_LETTER = r"[^\W\d_]"


def is_stub_for(document: Document, file_name: str) -> bool:
    """Return whether `document` is short and names `file_name`, so that it only refers to it."""
    text = document.text_without_metadata
    is_short = len(text) < _MAX_STUB_CHARACTERS
    return is_short and re.search(rf"\b{re.escape(file_name)}\b", text) is not None


def has_only_mentions(document: Document, mentions: Iterable[Reference]) -> bool:
    """Return whether the body of `document` has no words but `mentions`, headings and comments.

    Only the first `_MAX_SCANNED_CHARACTERS` that remain without `mentions` are examined.
    """
    body_start, _ = document.body_span
    deletions = (
        TextEdit(mention.start, mention.end, "")
        for mention in mentions
        if mention.start >= body_start
    )
    remaining_body = apply_edits(document.text, deletions)[body_start:]
    matches = re.finditer(
        f"{_COMMENT_OR_HEADING}|({_LETTER})", remaining_body[:_MAX_SCANNED_CHARACTERS]
    )
    return not any(match[1] for match in matches)
