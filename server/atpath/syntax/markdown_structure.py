"""Summarizes the structure of rendered Markdown, to check that an edit preserves it."""

from collections.abc import Iterator
from functools import lru_cache

from markdown_it import MarkdownIt

from atpath.syntax.markdown_blocks import compile_rules
from atpath.syntax.markdown_regions import split_paragraph

_BLOCK_PARSER = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])
_INLINE_PARSER = MarkdownIt("commonmark").enable("strikethrough")
compile_rules(_BLOCK_PARSER)
compile_rules(_INLINE_PARSER)
_IGNORED_TOKEN_TYPES = ("em_open", "em_close", "strong_open", "strong_close", "text_special")


@lru_cache(maxsize=16)
def get_markdown_structure(text: str) -> tuple[str, ...]:
    """Return the token types, code span contents and unpaired delimiters of `text`, in order.

    Emphasis is left out, so an edit may move or remove a whole emphasis. An edit that breaks one
    leaves an unpaired delimiter, which changes the result.
    """
    elements = []
    for block in _BLOCK_PARSER.parse(text):
        elements.append(block.type)
        if block.type == "inline":
            for chunk in split_paragraph(block.content):
                elements.extend(_iter_inline_elements(chunk))
    return tuple(elements)


def _iter_inline_elements(content: str) -> Iterator[str]:
    """Yield the token types, code span contents and unpaired delimiters of inline `content`."""
    for token in _INLINE_PARSER.inline.parse(content, _INLINE_PARSER, {}, []):
        if token.type == "text":
            yield from (character for character in token.content if character in "*_~`")
        elif token.type == "code_inline":
            yield token.content
        elif token.type not in _IGNORED_TOKEN_TYPES and not token.content.startswith("<!--"):
            yield token.type
