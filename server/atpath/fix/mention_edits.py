"""Ways to write one spelling of a mention into a text, separating it more and more from it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from atpath.base.edits import TextEdit
from atpath.base.lines import detect_newline, get_last_line
from atpath.fix.candidates import EditCandidate, ExpectedResolutions
from atpath.syntax.document import Document
from atpath.syntax.reference import Reference

# Between these, a space on only one side would look wrong.
_DELIMITER_PAIRS = ("()", "[]", "{}", "||", '""', "''")
_CONTEXT_LENGTH = 400  # characters that are examined on each side of a mention


class _Separation(NamedTuple):
    """Edits to the text around a mention, so that an agent finds where it starts and ends."""

    description: str  # a lowercase phrase for the title of the fix; may be empty
    edits: tuple[TextEdit, ...]
    affected_end: int = 0  # as in `EditCandidate`


def propose_mention_edits(
    document: Document,
    reference: Reference,
    spelling: str,
    expected: ExpectedResolutions,
    *,
    separates_closing_tag: bool = True,
) -> Iterator[EditCandidate]:
    """Yield candidates that write the mention `reference` as `spelling`, the smallest first.

    With `separates_closing_tag`, a candidate that ends an HTML block also puts a blank line before
    a closing tag on the next line, which is only cosmetic.
    """
    is_reformatted = spelling != document.scanned_text[reference.start : reference.end]
    spelling_edits = (TextEdit(reference.start, reference.end, spelling),) if is_reformatted else ()
    spelling_phrase = f"change to {spelling}" if is_reformatted else ""

    def build_candidate(separation: _Separation) -> EditCandidate:
        title = " and ".join(filter(None, (spelling_phrase, separation.description)))
        return EditCandidate(
            title=title[0].upper() + title[1:],
            reference=reference,
            edits=(*spelling_edits, *separation.edits),
            expected=expected,
            affected_end=separation.affected_end,
        )

    if is_reformatted:
        yield build_candidate(_Separation("", ()))
        if quote_edits := _build_triple_quote_edits(document):
            yield build_candidate(_Separation("", quote_edits))
    for separation in _iter_separations(document, reference, separates_closing_tag):
        yield build_candidate(separation)


def _build_triple_quote_edits(document: Document) -> tuple[TextEdit, ...]:
    """Return the edits that triple the quotes of a TOML prompt string, so it can contain quotes.

    Return no edits if `document` is not TOML, or has triple quotes already.
    """
    if len(document.toml_quotes) != 1:
        return ()
    extra_quotes = document.toml_quotes * 2
    return tuple(TextEdit(offset, offset, extra_quotes) for offset in document.body_span)


def _iter_separations(
    document: Document, reference: Reference, separates_closing_tag: bool
) -> Iterator[_Separation]:
    """Yield the ways to separate `reference` from adjacent emphasis, text and HTML, in order.

    With `separates_closing_tag`, a closing tag after the mention is separated from it too.
    """
    text = document.scanned_text
    start, end = reference.start, reference.end
    space_before = TextEdit(start, start, " ")
    space_after = TextEdit(end, end, " ")
    if emphasis := _separate_from_emphasis(text, start, end):
        yield emphasis
        yield _Separation(f"{emphasis.description} and add a space", (*emphasis.edits, space_after))
    adjacent_characters = text[max(0, start - 1) : start] + text[end : end + 1]
    if adjacent_characters not in _DELIMITER_PAIRS:
        yield _Separation("add a space after the mention", (space_after,))
        yield _Separation("add a space before the mention", (space_before,))
    yield _Separation("add spaces around the mention", (space_before, space_after))
    if document.get_region(start) == "html":
        # Blank lines may fix the rest of the block as well, so that waits for a later batch.
        block_end = re.compile(r"\n[ \t\r>]*\n|\Z").search(text, end)
        affected_end = block_end.start() if block_end else 0
        for edits in _iter_html_block_splits(text, start, end, separates_closing_tag):
            yield _Separation("add blank lines around the mention", edits, affected_end)


def _separate_from_emphasis(text: str, start: int, end: int) -> _Separation | None:
    """Return the edits that move emphasis markers off the mention at `text[start:end]`.

    Other words keep their emphasis, and emphasis on the mention alone is removed. Return None if
    the mention touches no marker that can be moved.
    """
    text_before = text[max(0, start - _CONTEXT_LENGTH) : start]
    text_after = text[end : end + _CONTEXT_LENGTH]
    opening_marker = text_before[len(text_before.rstrip("*_")) :]
    remove_opening = TextEdit(start - len(opening_marker), start, "")
    if closing := re.match(r"[.,;:!?]*([*_]+)", text_after):
        closing_marker = closing[1]
        remove_closing = TextEdit(end + closing.start(1), end + closing.end(1), "")
        if opening_marker == closing_marker[::-1]:
            return _Separation("remove the emphasis", (remove_opening, remove_closing))
        space_count = len(text_before) - len(text_before.rstrip(" "))
        previous_word_end = start - space_count
        insert_closing = TextEdit(previous_word_end, previous_word_end, closing_marker)
        return _Separation("end the emphasis before the mention", (insert_closing, remove_closing))
    if opening_marker and (gap := re.match(r"[.,;:!?]* +", text_after)):
        next_word_start = end + gap.end()
        insert_opening = TextEdit(next_word_start, next_word_start, opening_marker)
        return _Separation("start the emphasis after the mention", (remove_opening, insert_opening))
    return None


def _iter_html_block_splits(
    text: str, start: int, end: int, separates_closing_tag: bool
) -> Iterator[tuple[TextEdit, ...]]:
    """Yield alternative edits that end the HTML block before the mention at `text[start:end]`.

    Each adds a blank line. The mention's line keeps its blockquote markers, first with its
    indentation and then without.
    With `separates_closing_tag`, a closing tag after the mention is separated from it too.
    """
    newline = detect_newline(text)
    line_prefix = get_last_line(text[max(0, start - _CONTEXT_LENGTH) : start])
    has_whole_prefix = len(line_prefix) < _CONTEXT_LENGTH
    prefix_content = line_prefix.lstrip(" \t>")
    margin = line_prefix[: len(line_prefix) - len(prefix_content)] if has_whole_prefix else ""
    blank_line = margin.rstrip()
    line_start = start - len(line_prefix)
    line_before_closing_tag = re.match(
        r"[^\r\n@]*(?=(?:\r\n?|\n)[ \t>]*</)", text[end : end + _CONTEXT_LENGTH]
    )
    rest_of_line = trailing_blank_line = ""
    if line_before_closing_tag and separates_closing_tag:
        rest_of_line = line_before_closing_tag[0]
        trailing_blank_line = newline + blank_line
    for indent in dict.fromkeys((margin, blank_line)):
        line_break = f"{blank_line}{newline}{indent}"
        if has_whole_prefix and not prefix_content.startswith("<"):
            leading_edit = TextEdit(line_start, line_start + len(margin), line_break)
        else:
            leading_edit = TextEdit(start, start, newline + line_break)
        for space in ("", " "):
            trailing_text = space + rest_of_line + trailing_blank_line
            yield leading_edit, TextEdit(end, end + len(rest_of_line), trailing_text)
