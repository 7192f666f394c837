"""Checks that an edit leaves the rest of a document parsing as it did."""

import re
from collections.abc import Sequence
from itertools import pairwise

from atpath.base.edits import TextEdit, apply_edits
from atpath.fix.candidates import ConfigValuePrepended
from atpath.syntax.document import Document
from atpath.syntax.front_matter import find_late_front_matter_offset, parse_front_matter
from atpath.syntax.reference import Reference, Span

# An edit that inserts one of these is intended to start a list.
LIST_MARKERS = ("- ", "* ", "+ ")
_CONTEXT_LENGTH = 1000  # characters before an offset; twice as many are taken after it
_CODE_BLOCK_ELEMENTS = ("fence", "code_block")
_PARAGRAPH_ELEMENTS = ("paragraph_open", "inline", "paragraph_close", "softbreak")
_CODE_PLACEHOLDER = "\ue000"  # replaces a mention that the edit turns into a code span


def is_markdown_preserved(
    document: Document, reference: Reference, edits: Sequence[TextEdit]
) -> bool:
    """Return whether `edits` to the mention `reference` keep the Markdown structure around it.

    Three changes are allowed: the mention becomes a code span, its paragraph becomes a list, or it
    leaves an HTML block.
    """
    start, end = get_context_span(document, reference.start)
    # This edit changes nothing, but makes `_apply_masked_edits` mask the mention.
    mention_text = document.scanned_text[reference.start : reference.end]
    identity_edit = TextEdit(reference.start, reference.end, mention_text)
    context_edits = [edit for edit in edits if start <= edit.start and edit.end <= end]
    if not any(_replaces_mention(edit, reference) for edit in edits):
        context_edits.append(identity_edit)
    old_text = _apply_masked_edits(document, (start, end), reference, [identity_edit])
    new_text = _apply_masked_edits(document, (start, end), reference, context_edits)
    if old_text == new_text:
        return True
    from atpath.syntax.markdown_structure import get_markdown_structure

    old_structure = get_markdown_structure(old_text)
    new_structure = get_markdown_structure(new_text)
    if document.get_region(reference.start) == "html":
        # Ending an HTML block turns the rest of it into Markdown, which must not become code.
        return _count_code_blocks(new_structure) == _count_code_blocks(old_structure)
    if any(edit.start == edit.end and edit.text in LIST_MARKERS for edit in edits):
        return _only_adds_list(old_structure, new_structure)
    new_elements = (element for element in new_structure if element != _CODE_PLACEHOLDER)
    return old_structure == tuple(new_elements)


def is_toml_preserved(old_text: str, new_text: str) -> bool:
    """Return whether `old_text` and `new_text` are valid TOML that differs only in `prompt`."""
    import tomllib

    try:
        return tomllib.loads(old_text) | {"prompt": ""} == tomllib.loads(new_text) | {"prompt": ""}
    except tomllib.TOMLDecodeError:
        return False


def is_only_config_change(old_text: str, new_text: str, change: ConfigValuePrepended) -> bool:
    """Return whether `old_text` and `new_text` are valid TOML that differs exactly by `change`."""
    import tomllib

    try:
        expected_settings = tomllib.loads(old_text)
        table = expected_settings
        for key in change.table_keys:
            table = table[key]
        table[change.key] = [change.value, *table.get(change.key, ())]
        return tomllib.loads(new_text) == expected_settings
    except (tomllib.TOMLDecodeError, KeyError, TypeError):
        return False


def is_front_matter_preserved(old_text: str, new_text: str) -> bool:
    """Return whether `new_text` changes at most one front matter field of `old_text`.

    It must also have no duplicate key, and be valid YAML if `old_text` was.
    """
    old = parse_front_matter(old_text[find_late_front_matter_offset(old_text) :])
    new = parse_front_matter(new_text)
    new_fields = {(field.key.text, field.text) for field in new.fields}
    changed_count = sum((field.key.text, field.text) not in new_fields for field in old.fields)
    has_duplicate_key = len({field.key.text for field in new.fields}) < len(new.fields)
    return changed_count <= 1 and not has_duplicate_key and (new.is_valid or not old.is_valid)


def get_context_span(document: Document, offset: int) -> Span:
    """Return the span of the section of `document` around `offset`, shortened if it is long.

    A shortened span starts at the start of a line, if there is one nearby.
    """
    start, end = document.get_section_span(offset)
    earliest_start = offset - _CONTEXT_LENGTH
    if start < earliest_start:
        line_break = document.scanned_text.find("\n", earliest_start, offset)
        start = line_break + 1 if line_break >= 0 else earliest_start
    return start, min(end, offset + 2 * _CONTEXT_LENGTH)


def _replaces_mention(edit: TextEdit, reference: Reference) -> bool:
    """Return whether `edit` replaces text from the start of `reference`, rather than inserting."""
    return edit.start == reference.start < edit.end


def _apply_masked_edits(
    document: Document, span: Span, reference: Reference, edits: Sequence[TextEdit]
) -> str:
    """Return the text of `document` in `span` after `edits`, with the path of `reference` masked.

    Underscores in a path are not emphasis that the author intended, so they must not count.
    """
    start, end = span
    masked_edits = []
    for edit in edits:
        if not _replaces_mention(edit, reference):
            text = edit.text
        elif edit.text.startswith("`"):
            text = f"`{_CODE_PLACEHOLDER}`"
        else:
            text = re.sub(r"[\w./-]+", "x", edit.text)
        masked_edits.append(TextEdit(edit.start - start, edit.end - start, text))
    return apply_edits(document.scanned_text[start:end], masked_edits)


def _count_code_blocks(structure: Sequence[str]) -> int:
    """Return the number of fenced and indented code blocks in the Markdown `structure`."""
    return sum(element in _CODE_BLOCK_ELEMENTS for element in structure)


def _only_adds_list(old_structure: Sequence[str], new_structure: Sequence[str]) -> bool:
    """Return whether `new_structure` is `old_structure` with paragraph text turned into a list."""
    old_elements = _remove_paragraph_elements(old_structure)
    for start, element in enumerate(new_structure):
        if element != "bullet_list_open":
            continue
        end = new_structure.index("bullet_list_close", start)
        list_elements = new_structure[start + 1 : end]
        has_only_paragraphs = all(
            (first == "list_item_open") == (second == "paragraph_open")
            and (first == "paragraph_close") == (second == "list_item_close")
            for first, second in pairwise(list_elements)
        )
        item_contents = [name for name in list_elements if not name.startswith("list_item_")]
        without_list = [*new_structure[:start], *item_contents, *new_structure[end + 1 :]]
        if has_only_paragraphs and _remove_paragraph_elements(without_list) == old_elements:
            return True
    return False


def _remove_paragraph_elements(structure: Sequence[str]) -> list[str]:
    """Return the Markdown `structure` without its paragraph boundaries and soft line breaks."""
    return [element for element in structure if element not in _PARAGRAPH_ELEMENTS]
