"""markdown-it's block parser, configured to end lists and paragraphs where the marked lexer does.

The agents that parse Markdown use marked, which departs from CommonMark around list items: it
extracts an item's lines first, and inside them any block may follow a line of text.

The `_parse_*` functions are markdown-it block rules. Each returns whether it matched at
`start_line`. With `silent`, the parser only asks whether the rule would match.
"""

import re

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from markdown_it.utils import EnvType

# A bullet or a number that starts a list item
_LIST_MARKER = re.compile(r" {0,3}(?:[*+-]|\d{1,9}[.)])(?=[ \t]|$)")
# A marker that can start a list directly below a paragraph: a bullet, or the number 1
_FIRST_LIST_MARKER = re.compile(r" {0,3}(?:[*+-]|1[.)]) ")
_SINGLE_TAG = re.compile(r" {0,3}<[^>]+>")
_THEMATIC_BREAK = r"(?:- *){3,}$|(?:_ *){3,}$|(?:\* *){3,}$"
# The start of a fence, a heading or a thematic break. No unindented line continues these.
_NON_PARAGRAPH_START = re.compile(rf"```|~~~|#|{_THEMATIC_BREAK}")
# Any of those, another list item, or HTML: the blocks that end a list item unless indented
_BLOCK_START = re.compile(
    rf"{_NON_PARAGRAPH_START.pattern}|{_LIST_MARKER.pattern}|<(?:[A-Za-z].*>|!--)"
)
_MAX_LIST_DEPTH = 20


def parse_blocks(text: str, env: EnvType) -> list[Token]:
    """Return the block tokens of the Markdown `text`, and record its link definitions in `env`.

    An inline token has a true `meta["is_item_text"]` if it is the direct text of a list item.
    """
    return _PARSER.parse(text, env)


def compile_rules(parser: MarkdownIt) -> None:
    """Make `parser` safe for threads. It would otherwise compile its rules on first use."""
    for ruler in (parser.core.ruler, parser.block.ruler, parser.inline.ruler, parser.inline.ruler2):
        ruler.getRules()


def _parse_list_item(state: StateBlock, start_line: int, end_line: int, silent: bool) -> bool:
    """Push the tokens of the list item at `start_line`, and return whether there is one.

    `end_line` is the exclusive end of the lines to parse. `silent` is markdown-it's flag for
    validating without pushing tokens.
    """
    first_line = _get_line(state, start_line)
    marker = _LIST_MARKER.match(first_line)
    depth = state.env.get("list_depth", 0)
    if not marker or depth == _MAX_LIST_DEPTH:
        return False
    after_marker = first_line[marker.end() :].expandtabs(3)
    padding = _count_indentation(after_marker)
    if not after_marker.strip() or padding > 4:
        padding = 1
    lines = _collect_item_lines(
        state, start_line, end_line, after_marker[padding:], marker.end() + padding
    )

    state.push("list_item_open", "li", 1)
    item_tokens: list[Token] = []
    state.env.update(list_depth=depth + 1, is_in_item=True)
    state.md.block.parse("\n".join(lines), state.md, state.env, item_tokens)
    # After a nested list, marked reads the rest of the outer item as ordinary paragraphs.
    state.env.update(list_depth=depth, is_in_item=False)
    for token in item_tokens:
        if token.map:
            token.map = [line_number + start_line for line_number in token.map]
    state.tokens += item_tokens
    state.push("list_item_close", "li", -1)
    state.line = start_line + len(lines)
    return True


def _collect_item_lines(
    state: StateBlock, start_line: int, end_line: int, first_text: str, item_indentation: int
) -> list[str]:
    """Return the lines of the list item at `start_line`, with `item_indentation` removed.

    `first_text` is the text after the item's marker, and becomes the first line.
    `end_line` is the exclusive end of the lines to parse.
    """
    lines = [first_text]
    previous_line = first_text
    starts_blank = not first_text.strip()
    has_blank_line = starts_blank
    for line_number in range(start_line + 1, end_line):
        line = _get_line(state, line_number).replace("\t", "    ")
        indentation = _count_indentation(line)
        is_blank = not line.strip()
        if is_blank and starts_blank and line_number == start_line + 1:
            break
        if indentation >= item_indentation or is_blank:
            lines.append(line[item_indentation:])
        else:
            starts_block = indentation <= 3 and _BLOCK_START.match(line, indentation)
            if has_blank_line or starts_block:
                break
            if not _allows_lazy_continuation(previous_line, item_indentation):
                break
            lines.append(line)
        previous_line = line[item_indentation:]
        has_blank_line = has_blank_line or is_blank
    return lines


def _allows_lazy_continuation(line: str, item_indentation: int) -> bool:
    """Return whether an unindented line below `line` of a list item still belongs to the item.

    `item_indentation` is the column at which the content of the item starts.
    """
    indentation = _count_indentation(line) if line.strip() else 0
    if indentation >= 4:
        return False
    return indentation >= item_indentation or not _NON_PARAGRAPH_START.match(line, indentation)


def _parse_paragraph(state: StateBlock, start_line: int, end_line: int, silent: bool) -> bool:
    """Push the paragraph at `start_line`, marked with whether it is a list item's direct text.

    `end_line` is the exclusive end of the lines to parse. `silent` is markdown-it's flag for
    validating without pushing tokens.
    """
    is_item_text = _is_directly_in_item(state)
    rules_block.paragraph(state, start_line, end_line, silent)
    inline_token = state.tokens[-2]
    inline_token.meta["is_item_text"] = is_item_text
    return True


def _parse_setext_heading(state: StateBlock, start_line: int, end_line: int, silent: bool) -> bool:
    """Push the heading at `start_line` that `===` or `---` underlines, if there is one.

    Fewer blocks interrupt such a heading than a paragraph, so `_is_interruption` gets a flag.
    `end_line` is the exclusive end of the lines to parse. `silent` is markdown-it's flag for
    validating without pushing tokens.
    """
    state.env["is_in_setext_heading"] = True
    is_heading = rules_block.lheading(state, start_line, end_line, silent)
    state.env["is_in_setext_heading"] = False
    return is_heading


def _is_interruption(state: StateBlock, line_number: int, end_line: int, silent: bool) -> bool:
    """Return whether a list item or HTML at `line_number` ends the text or block quote above it.

    This block rule only answers `silent` calls, and never pushes a token.
    `end_line` is the exclusive end of the lines to parse.
    """
    if not silent or state.is_code_block(line_number):
        return False
    line = _get_line(state, line_number)
    if state.env.get("is_in_setext_heading"):
        return bool(_LIST_MARKER.match(line) or _SINGLE_TAG.fullmatch(line))
    if _is_directly_in_item(state) and state.parentType == "paragraph":
        return bool(_LIST_MARKER.match(line)) or _starts_html_block(state.md, line)
    marker_pattern = _LIST_MARKER if state.parentType == "blockquote" else _FIRST_LIST_MARKER
    is_html = line.startswith("<") and rules_block.html_block(state, line_number, end_line, True)
    return is_html or bool(marker_pattern.match(line))


def _starts_html_block(parser: MarkdownIt, line: str) -> bool:
    """Return whether `line` starts an HTML block when parsed alone, where any tag name counts."""
    if not line.lstrip().startswith("<"):
        return False
    return rules_block.html_block(StateBlock(line, parser, {}, []), 0, 1, False)


def _is_directly_in_item(state: StateBlock) -> bool:
    """Return whether `state` is at the top level of a list item, before any nested list."""
    return state.level == 0 and state.env.get("is_in_item", False)


def _get_line(state: StateBlock, line_number: int) -> str:
    """Return the 0-based line `line_number` of the source in `state`, without its line break."""
    return state.src[state.bMarks[line_number] : state.eMarks[line_number]]


def _count_indentation(line: str) -> int:
    """Return the number of spaces at the start of `line`."""
    return len(line) - len(line.lstrip(" "))


_PARSER = MarkdownIt("commonmark").disable(["inline", "text_join"])
# Replacing these two rules also stops them from interrupting blocks. `_is_interruption` does that.
_PARSER.block.ruler.at("list", _parse_list_item)
_PARSER.block.ruler.at("html_block", rules_block.html_block)
_PARSER.block.ruler.at("lheading", _parse_setext_heading)
_PARSER.block.ruler.at("paragraph", _parse_paragraph)
_PARSER.block.ruler.push(
    "interrupts", _is_interruption, {"alt": ["paragraph", "reference", "blockquote"]}
)
compile_rules(_PARSER)
