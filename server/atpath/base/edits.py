"""Applies, merges and computes text edits, whose positions are character offsets."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import NamedTuple


class TextEdit(NamedTuple):
    """A replacement of the characters from `start` up to, but excluding, `end` with `text`."""

    start: int
    end: int
    text: str


def apply_edits(text: str, edits: Iterable[TextEdit]) -> str:
    """Return `text` with `edits` applied. They may be in any order, but must not overlap."""
    pieces: list[str] = []
    previous_end = 0
    for edit in sorted(edits):
        pieces += text[previous_end : edit.start], edit.text
        previous_end = edit.end
    return "".join(pieces) + text[previous_end:]


def create_offset_mapper(edits: Iterable[TextEdit]) -> Callable[[int], int]:
    """Return a function that maps an offset before `edits` to the corresponding one after them.

    Text that is inserted at an offset ends up before the mapped offset.
    """
    sorted_edits = sorted(edits)
    ends = [edit.end for edit in sorted_edits]
    cumulative_shifts = [
        0,
        *accumulate(len(edit.text) - (edit.end - edit.start) for edit in sorted_edits),
    ]
    return lambda offset: offset + cumulative_shifts[bisect_right(ends, offset)]


def merge_adjacent_edits(edits: Iterable[TextEdit]) -> list[TextEdit]:
    """Return `edits` sorted, with each run of adjacent edits merged into one edit.

    Editors differ in the order in which they apply adjacent edits.
    """
    merged_edits: list[TextEdit] = []
    for edit in sorted(edits):
        if merged_edits and merged_edits[-1].end == edit.start:
            previous_edit = merged_edits.pop()
            edit = TextEdit(previous_edit.start, edit.end, previous_edit.text + edit.text)
        merged_edits.append(edit)
    return merged_edits


def compute_minimal_edits(old_text: str, new_text: str) -> list[TextEdit]:
    """Return the shortest edit that turns `old_text` into `new_text`, or none if they are equal.

    A short edit leaves the cursors elsewhere in an editor unmoved. The edit never splits a CRLF.
    """
    if old_text == new_text:
        return []
    start = _count_common_prefix(old_text, new_text)
    suffix_length = _count_common_prefix(old_text[start:][::-1], new_text[start:][::-1])
    if old_text[start - 1 : start + 1] == "\r\n":
        start -= 1
    if suffix_length and old_text[len(old_text) - suffix_length - 1 :].startswith("\r\n"):
        suffix_length -= 1
    replacement = new_text[start : len(new_text) - suffix_length]
    return [TextEdit(start, len(old_text) - suffix_length, replacement)]


def _count_common_prefix(left: str, right: str) -> int:
    """Return the number of leading characters that `left` and `right` have in common."""

    def has_different_prefix(index: int) -> bool:
        return not right.startswith(left[: index + 1])

    # A binary search compares in C, which is faster than a loop over the characters.
    return bisect_left(range(len(left)), True, key=has_different_prefix)
