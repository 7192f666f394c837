"""Conversion between offsets and positions, and text differences."""

from hypothesis import given
from hypothesis import strategies as st

from atpath.base.edits import apply_edits, compute_minimal_edits
from atpath.base.lines import LineIndex
from samples import PROMPT_TEXTS


@given(PROMPT_TEXTS, PROMPT_TEXTS, st.sampled_from(["utf-8", "utf-16", "utf-32"]))
def test_positions_and_differences_round_trip(old, new, encoding):
    index = LineIndex(old, encoding)
    offsets = [
        offset
        for offset in range(len(old) + 1)
        if old[max(offset - 1, 0) : offset + 1] != "\r\n" or not offset
    ]
    assert [index.get_offset(*index.get_position(offset)) for offset in offsets] == offsets
    assert apply_edits(old, compute_minimal_edits(old, new)) == new
