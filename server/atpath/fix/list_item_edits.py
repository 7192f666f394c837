"""Candidates that put a mention in a list item, where an agent ignores Markdown in its path."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from atpath.base.edits import TextEdit
from atpath.base.lines import detect_newline
from atpath.fix.candidates import EditCandidate, ExpectedResolutions
from atpath.fix.mention_edits import propose_mention_edits
from atpath.fix.structure_checks import LIST_MARKERS, get_context_span
from atpath.syntax.document import Document
from atpath.syntax.reference import Reference

_LINE_CONTENT = r"(?m)^[ \t>]*+([^\r\n]*)"
_LONE_MENTION = r"@(?:\\ |\S)+[ \t]*"
_PARAGRAPH_BOUNDARY = r"$|#{1,6}\s|```|~~~|<|[-*+]\s|\d+[.)]\s|[-=*_]{3}"


class _Line(NamedTuple):
    """The content of a line, after its indentation and blockquote markers."""

    start: int
    text: str


def propose_list_items(
    document: Document, reference: Reference, spelling: str, expected: ExpectedResolutions
) -> Iterator[EditCandidate]:
    """Yield candidates that write the mention `reference` as `spelling` in a list item."""
    candidates = list(propose_mention_edits(document, reference, spelling, expected))
    if document.get_markdown_context(reference.start).is_in_list_item:
        yield from candidates
        return
    if spelling == document.text[reference.start : reference.end]:
        candidates.insert(0, EditCandidate("", reference, (), expected))
    for candidate in candidates:
        title = f"{candidate.title} in a list item" if candidate.title else "Put it in a list item"
        # A marker that differs from an adjacent list's starts a separate list.
        for marker in LIST_MARKERS:
            if item_edits := _build_item_edits(document, reference, marker):
                yield candidate._replace(title=title, edits=(*item_edits, *candidate.edits))


def is_alone_on_line(document: Document, reference: Reference) -> bool:
    """Return whether the line of `reference` has only white space and `>` markers besides it."""
    line_start = document.text.rfind("\n", 0, reference.start) + 1
    if document.text[line_start : reference.start].strip(" \t>"):
        return False
    return re.compile(r"[ \t]*(?:[\r\n]|\Z)").match(document.text, reference.end) is not None


def _build_item_edits(document: Document, reference: Reference, marker: str) -> list[TextEdit]:
    """Return the edits that turn the paragraph of `reference` into a list item with `marker`.

    If `reference` is alone on its line, it and each adjacent such mention become items instead.
    Return no edits if `reference` is not in a paragraph.
    """
    lines = _list_context_lines(document, reference.start)
    line_index = _find_line_index(lines, reference.start)
    if line_index is None or not _is_paragraph_line(lines[line_index]):
        return []
    is_alone = is_alone_on_line(document, reference)
    belongs_in_list = _is_lone_mention if is_alone else _is_paragraph_line
    first_index = last_index = line_index
    while first_index > 0 and belongs_in_list(lines[first_index - 1]):
        first_index -= 1
    while last_index + 1 < len(lines) and belongs_in_list(lines[last_index + 1]):
        last_index += 1
    edits = []
    for index in range(first_index, last_index + 1):
        prefix = marker if is_alone or index == first_index else " " * len(marker)
        edits.append(TextEdit(lines[index].start, lines[index].start, prefix))
    if last_index + 1 < len(lines) and _is_paragraph_line(lines[last_index + 1]):
        # Without a blank line, the next line would continue the last item.
        edits.append(_build_blank_line_edit(document.text, lines[last_index + 1]))
    return edits


def _list_context_lines(document: Document, offset: int) -> list[_Line]:
    """Return the lines of `document` in the context span around `offset`."""
    start, end = get_context_span(document, offset)
    matches = re.compile(_LINE_CONTENT).finditer(document.text, start, end)
    return [_Line(match.start(1), match[1]) for match in matches]


def _find_line_index(lines: list[_Line], offset: int) -> int | None:
    """Return the index of the one of `lines` that contains `offset`, or None if none does."""
    for index, line in enumerate(lines):
        if line.start <= offset < line.start + len(line.text):
            return index
    return None


def _is_paragraph_line(line: _Line) -> bool:
    """Return whether `line` is paragraph text: not blank, and not the start of another block."""
    return not re.match(_PARAGRAPH_BOUNDARY, line.text)


def _is_lone_mention(line: _Line) -> bool:
    """Return whether `line` consists of one mention."""
    return re.fullmatch(_LONE_MENTION, line.text) is not None


def _build_blank_line_edit(text: str, line: _Line) -> TextEdit:
    """Return the edit that inserts a blank line above `line`, with the same blockquote markers.

    `text` is the text of the whole file.
    """
    line_start = text.rfind("\n", 0, line.start) + 1
    blank_line = text[line_start : line.start].rstrip() + detect_newline(text)
    return TextEdit(line_start, line_start, blank_line)
