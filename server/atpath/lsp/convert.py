"""Converts between atpath's offsets, edits and Markdown, and the protocol's types."""

from collections.abc import Iterable

from lsprotocol import types

from atpath.base.edits import TextEdit
from atpath.base.lines import LineIndex
from atpath.ide.markdown import strip_markdown


def to_range(line_index: LineIndex, start: int, end: int) -> types.Range:
    """Return the LSP range between the offsets `start` and `end` in the text of `line_index`."""
    return types.Range(to_position(line_index, start), to_position(line_index, end))


def to_position(line_index: LineIndex, offset: int) -> types.Position:
    """Return the LSP position of `offset` in the text of `line_index`."""
    line, column = line_index.get_position(offset)
    return types.Position(line, column)


def to_offset(line_index: LineIndex, position: types.Position) -> int:
    """Return the offset of the LSP `position` in the text of `line_index`."""
    return line_index.get_offset(position.line, position.character)


def to_text_edits(line_index: LineIndex, edits: Iterable[TextEdit]) -> list[types.TextEdit]:
    """Return `edits`, whose offsets refer to the text of `line_index`, as LSP text edits."""
    return [types.TextEdit(to_range(line_index, edit.start, edit.end), edit.text) for edit in edits]


def to_markup(markdown: str, kind: types.MarkupKind) -> types.MarkupContent:
    """Return `markdown` as LSP content of `kind`, with its markup removed for plain text."""
    is_markdown = kind == types.MarkupKind.Markdown
    return types.MarkupContent(kind, markdown if is_markdown else strip_markdown(markdown))
