"""The invariants in `scanning.py`, checked on generated text."""

from hypothesis import given, settings

from samples import PROMPT_TEXTS, get_seed_count
from scanning import scan_in_all_dialects


@settings(max_examples=get_seed_count(150, thorough=500))
@given(PROMPT_TEXTS)
def test_scanning_never_raises_and_spans_match_text(scanning_project, text):
    scan_in_all_dialects(scanning_project.root, text)
