"""Detection of Markdown regions."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from atpath.syntax.document import Document
from atpath.syntax.markdown_regions import locate_sigils
from atpath.syntax.regions import QUOTING_REGIONS

MARKDOWN_FRAGMENTS = [
    *("\n", "\n", "\n\n", "\r\n", "```", "````", "~~~", "  ", "   ", "    ", "- ", "> ", "1. "),
    *("# ", "@a ", "x", "`", "<div>", "<pre>", "</pre>", "<!--", "-->", "[@a]", "[@a]: u", "*"),
    *("---", "\t"),
]


@pytest.mark.parametrize("start", [3970, 3985, 3995, 7980])
def test_code_span_is_recognized_deep_in_long_paragraph(project, start):
    text = (
        f"{'word ' * (start // 5)}`run it with the flag and @no/a.md now` then @no/b.md {'x ' * 99}"
    )
    assert project.check(text) == [("missing-file", "warning", "@no/b.md")]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(MARKDOWN_FRAGMENTS), max_size=30).map("".join))
def test_parsing_by_section_equals_parsing_whole_document(text):
    document = Document(f"\n{text}")  # the newline prevents front matter
    for offset, markdown_context in locate_sigils(document.text).items():
        assert document.get_markdown_context(offset) == markdown_context
        assert document.get_quoting_region(offset) == (
            markdown_context.region if markdown_context.region in QUOTING_REGIONS else None
        )
