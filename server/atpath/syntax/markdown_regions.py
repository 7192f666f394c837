"""Uses markdown-it to find the Markdown context of each sigil (`@` or `$`).

Inline tokens carry no offsets. But no sigil is part of a block's syntax, so a block's content has
the same sigils, in the same order, as its source lines. Counting them maps one to the other.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import lru_cache

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType

from atpath.base.lines import LineIndex
from atpath.syntax.markdown_blocks import compile_rules, parse_blocks
from atpath.syntax.markdown_emphasis import parse_emphasis
from atpath.syntax.reference import Span
from atpath.syntax.regions import MarkdownContext, Region

_SIGIL = re.compile(r"[@$]")
# A character that may start inline markup. An underscore inside a word does not.
_INLINE_MARKUP = re.compile(r"[`<\[\\*]|\b_|_\b")
# The `|---|:--|` line below the header of a table
_TABLE_DELIMITER_ROW = re.compile(r"^(?=.*\|)(?=.*-)[ |:-]+$", re.MULTILINE)
# A fenced code block, which may be unclosed, or a code span on one line
_CODE_IN_HTML = r"(```|~~~)(?s:.*?)(?:\1|\Z)|(``?)[^`\n]+\2"
# A comment delimiter, a sigil, the start of a tag, a run of ordinary text, or any other character
_HTML_LEXEME = r"<!--|-->|[@$]|<[A-Za-z]|[^<>@$-]+|."
# About 4,000 characters at most, ending at the end of the text, a line or a word if possible
_PARAGRAPH_CHUNK = re.compile(r".{1,4000}\Z|.{1,4000}\n|.{1,4000} |.{1,4000}", re.DOTALL)
# A code span, or an unclosed run of backticks
_BACKTICKS = re.compile(r"(?s)(`++)(?:.*?(?<!`)\1(?!`))?")
_MAX_CHUNK_BACKTRACK = 2000  # how much earlier a chunk may end to keep a code span whole
_LONG_TEXT_LENGTH = 4000  # few texts of this length are cached, to limit memory use

_InlineRule = Callable[[StateInline, bool], bool]


def locate_sigils(text: str) -> dict[int, MarkdownContext]:
    """Return the context of each sigil in the Markdown `text`, by offset. The result is cached."""
    if len(text) < _LONG_TEXT_LENGTH:
        return _locate_sigils_in_short_text(text)
    return _locate_sigils_in_long_text(text)


def has_only_closed_blocks(text: str) -> bool:
    """Return whether `text`, which ends with a blank line, leaves no fence or HTML block open."""
    if len(text) < _LONG_TEXT_LENGTH:
        return _can_start_block_after_short_text(text)
    return _can_start_block_after(text)


def find_comment_blocks(text: str) -> list[Span]:
    """Return the spans of the top-level HTML blocks in `text` that start with a comment."""
    line_offsets = _list_line_offsets(text)
    spans = []
    for token in parse_blocks(text, {}):
        is_top_level_html = token.type == "html_block" and token.level == 0
        if is_top_level_html and token.map and token.content.lstrip().startswith("<!--"):
            start_line, end_line = token.map
            spans.append((line_offsets[start_line], line_offsets[end_line]))
    return spans


def split_paragraph(paragraph: str) -> Iterator[str]:
    """Yield `paragraph` in chunks of about 4,000 characters, keeping short code spans whole.

    Some inline rules take quadratic time, so a long paragraph must not be parsed at once.
    """
    start = 0
    while chunk := _PARAGRAPH_CHUNK.match(paragraph, start):
        end = chunk.end()
        if end < len(paragraph):
            end = _find_chunk_end(paragraph, start, end)
        yield paragraph[start:end]
        start = end


def _find_chunk_end(paragraph: str, start: int, end: int) -> int:
    """Return the offset of an unclosed code span late in `paragraph[start:end]`, or else `end`."""
    earliest_end = max(start, end - _MAX_CHUNK_BACKTRACK)
    for match in _BACKTICKS.finditer(paragraph, start, end):
        is_unclosed = match[0] == match[1]
        if is_unclosed and match.start() > earliest_end:
            return match.start()
    return end


def _can_start_block_after(text: str) -> bool:
    """Return whether a thematic break that is appended to `text` parses as a new block."""
    return parse_blocks(f"{text}***", {})[-1].type == "hr"


def _list_line_offsets(text: str) -> list[int]:
    """Return the start offset of each line of `text`, followed by the length of `text`."""
    return [*LineIndex(text).line_starts, len(text)]


def _compute_sigil_contexts(text: str) -> dict[int, MarkdownContext]:
    """Parse the Markdown `text`, and return the context of each sigil in it, by offset."""
    at_sign_offsets = [match.start() for match in _SIGIL.finditer(text)]
    # A sigil that no token covers is in a link definition, which produces none.
    contexts = dict.fromkeys(at_sign_offsets, MarkdownContext("link"))
    line_offsets = _list_line_offsets(text)
    env: EnvType = {}
    ancestor_types: list[str] = []
    for token in parse_blocks(text, env):
        if token.nesting > 0:
            ancestor_types.append(token.type)
        elif token.nesting < 0:
            ancestor_types.pop()
        elif token.map:
            start_line, end_line = token.map
            block_offsets = _select_offsets(
                at_sign_offsets, line_offsets[start_line], line_offsets[end_line]
            )
            if block_offsets:
                block_contexts = _iter_block_contexts(token, ancestor_types, env)
                contexts.update(zip(block_offsets, block_contexts, strict=False))
    return contexts


def _select_offsets(offsets: list[int], start: int, end: int) -> list[int]:
    """Return the subset of the sorted `offsets` from `start` up to, but excluding, `end`."""
    return offsets[bisect_left(offsets, start) : bisect_left(offsets, end)]


def _iter_block_contexts(
    block: Token, ancestor_types: list[str], env: EnvType
) -> Iterator[MarkdownContext]:
    """Return the context of each sigil in the leaf token `block`, in order.

    `ancestor_types` are the types of the tokens that opened the blocks around `block`.
    """
    if block.type == "html_block":
        return _iter_html_contexts(block.content)
    is_in_list = "list_item_open" in ancestor_types
    if block.type == "inline":
        return _iter_paragraph_contexts(block, is_in_list, env)
    is_multiline = block.type == "fence" or block.content.count("\n") > 1
    has_quote_prefixes = is_multiline and "blockquote_open" in ancestor_types
    return _iter_code_block_contexts(block, is_in_list or has_quote_prefixes)


def _iter_paragraph_contexts(
    block: Token, is_in_list: bool, env: EnvType
) -> Iterator[MarkdownContext]:
    """Yield the context of each sigil in `block`, the inline token of a paragraph or heading.

    `is_in_list` says whether `block` is inside a list item.
    """
    content = block.content
    is_item_text = block.meta.get("is_item_text", False)
    is_in_container = is_in_list or _contains_table(content)
    for chunk in split_paragraph(content):
        for offset, context in _compute_inline_contexts(chunk, env).items():
            starts_word = offset == 0 or chunk[offset - 1].isspace()
            yield context._replace(
                is_in_list_item=is_item_text and starts_word, is_in_container=is_in_container
            )


def _contains_table(paragraph: str) -> bool:
    """Return whether `paragraph` has the delimiter row of a table."""
    return "|" in paragraph and _TABLE_DELIMITER_ROW.search(paragraph) is not None


def _iter_code_block_contexts(block: Token, is_in_container: bool) -> Iterator[MarkdownContext]:
    """Yield the context of each sigil in the info string and the content of the code `block`.

    `is_in_container` is copied to each context.
    """
    # `starts_word` distinguishes a sigil on the opening line of a fence.
    for _ in _SIGIL.findall(block.info):
        yield MarkdownContext("code block", starts_word=True, is_in_container=is_in_container)
    for _ in _SIGIL.findall(block.content):
        yield MarkdownContext("code block", is_in_container=is_in_container)


def _iter_html_contexts(html: str) -> Iterator[MarkdownContext]:
    """Yield the context of each sigil in `html`, the content of an HTML block.

    Markdown has no effect in HTML, but authors who put tags around a prompt still write it. So
    code spans and fences are recognized.
    """
    starts_with_comment = html.lstrip().startswith("<!--") and "-->" in html
    code_boundaries = [
        offset for code in re.finditer(_CODE_IN_HTML, html) for offset in code.span()
    ]
    is_in_comment = False
    is_in_tag = False
    previous_character = " "  # the last one outside a comment
    for match in re.finditer(_HTML_LEXEME, html):
        lexeme = match[0]
        if is_in_comment:
            if lexeme in "@$":
                yield MarkdownContext("comment")
            is_in_comment = lexeme != "-->"
            continue
        if lexeme == "<!--":
            is_in_comment = True
            continue
        if lexeme in "@$":
            region: Region = "tag" if is_in_tag else "html"
            if bisect_left(code_boundaries, match.end()) % 2 == 1:
                region = "code span"
            yield MarkdownContext(
                region,
                starts_word=previous_character.isspace(),
                remaining_text_length=len(html) - match.end(),
                is_in_container=True,
                follows_comment=starts_with_comment,
            )
        elif lexeme == ">":
            is_in_tag = False
        elif lexeme[0] == "<" and len(lexeme) == 2:
            is_in_tag = True
        previous_character = lexeme[-1]


def _compute_inline_contexts(content: str, env: EnvType) -> dict[int, MarkdownContext]:
    """Return the context of each sigil in the inline Markdown `content`, by ascending offset."""
    at_sign_offsets = [match.start() for match in _SIGIL.finditer(content)]
    if not at_sign_offsets or not _INLINE_MARKUP.search(content):
        return {offset: _create_text_context(content, offset) for offset in at_sign_offsets}

    # A sigil that no token covers is escaped, or is in a link.
    contexts = dict.fromkeys(at_sign_offsets, MarkdownContext("link"))
    text_run = ""
    indexes_in_run: dict[int, int] = {}  # the index in `text_run` of each sigil, by its offset
    tokens = _INLINE_PARSER.inline.parse(content, _INLINE_PARSER, env, [])
    for token in [*tokens, Token("end", "", 0)]:
        if token.type == "sigil":
            indexes_in_run[token.meta["offset"]] = len(text_run)
        if token.type in ("text", "sigil") or _is_literal_backslash(token):
            text_run += token.content
            continue
        for offset, index in indexes_in_run.items():
            contexts[offset] = _create_text_context(text_run, index)
        text_run = ""
        indexes_in_run = {}
        if "span" in token.meta:
            for offset in _select_offsets(at_sign_offsets, *token.meta["span"]):
                contexts[offset] = MarkdownContext(_get_token_region(token))
    return contexts


def _is_literal_backslash(token: Token) -> bool:
    """Return whether `token` is a backslash before a character that cannot be escaped."""
    return token.type == "text_special" and token.content == token.markup


def _create_text_context(text_run: str, index: int) -> MarkdownContext:
    """Return the context of the sigil at `index` in `text_run`, which has no inline markup."""
    starts_word = index == 0 or text_run[index - 1].isspace()
    remaining_text_length = len(text_run) - index - 1
    return MarkdownContext("text", starts_word, remaining_text_length)


def _get_token_region(token: Token) -> Region:
    """Return the region inside `token`, which is a code span or inline HTML."""
    if token.type == "code_inline":
        return "code span"
    return "comment" if token.content.startswith("<!--") else "tag"


def _parse_sigil(state: StateInline, silent: bool) -> bool:
    """Consume the sigil at `state.pos`, and return whether there is one.

    Unless `silent` is true, this inline rule pushes a token that records the sigil's offset.
    """
    if state.src[state.pos] not in "@$":
        return False
    if not silent:
        token = state.push("sigil", "", 0)
        token.content = state.src[state.pos]
        token.meta["offset"] = state.pos
    state.pos += 1
    return True


def _add_span_tracking(rule: _InlineRule) -> _InlineRule:
    """Return a wrapper of `rule` that records the consumed span in its token's `meta["span"]`."""

    def run_rule(state: StateInline, silent: bool) -> bool:
        start = state.pos
        token_count = len(state.tokens)
        is_match = rule(state, silent)
        if len(state.tokens) > token_count:
            state.tokens[-1].meta["span"] = start, state.pos
        return is_match

    return run_rule


_locate_sigils_in_short_text = lru_cache(maxsize=1024)(_compute_sigil_contexts)
_locate_sigils_in_long_text = lru_cache(maxsize=4)(_compute_sigil_contexts)
_can_start_block_after_short_text = lru_cache(maxsize=1024)(_can_start_block_after)

_INLINE_PARSER = MarkdownIt("commonmark").disable("entity")
_INLINE_PARSER.inline.ruler.after("text", "sigil", _parse_sigil)
_INLINE_PARSER.inline.ruler.at("emphasis", parse_emphasis)
_INLINE_PARSER.inline.ruler.at("backticks", _add_span_tracking(rules_inline.backtick))
_INLINE_PARSER.inline.ruler.at("html_inline", _add_span_tracking(rules_inline.html_inline))
compile_rules(_INLINE_PARSER)
