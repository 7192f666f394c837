"""Finds the `<!-- atpath: ignore[code] -->` comments of a document."""

import re
from bisect import bisect_right
from typing import NamedTuple

from atpath.base.lines import LineIndex
from atpath.syntax.document import Document

_COMMENT = r"<!--[ \t]*(a)tpath:[ \t]*ignore(?:\[([\w, -]*)\])?[ \t]*-->"
_ALL_RULES = ""
_FENCED_BLOCK = r"(?ms)^[ \t]*(`{3,}+|~{3,}+).*?(?:^[ \t]*\1[`~]*[ \t]*$|\Z)"
_MAX_MARGIN = 80  # a longer line is not sliced, so that many comments on it take linear time


class Suppressions(NamedTuple):
    """The lines on which each rule code is suppressed."""

    line_index: LineIndex
    lines_by_code: dict[str, set[int]]

    def is_suppressed(self, offset: int, code: str) -> bool:
        """Return whether a comment suppresses the rule `code` on the line of `offset`."""
        line = self.line_index.get_line_number(offset)
        return any(line in self.lines_by_code.get(key, ()) for key in (code, _ALL_RULES))

    def has_code(self, code: str) -> bool:
        """Return whether any comment in the document names the rule `code`."""
        return code in self.lines_by_code


def parse_suppressions(document: Document) -> Suppressions:
    """Return what the ignore comments in `document` suppress. Those in code are only text.

    A comment applies to its own line. If it is alone there, it applies to the next line instead,
    or to the whole code block that starts on that line.
    """
    text = document.text
    if "atpath:" not in text:
        return Suppressions(LineIndex(""), {})
    # The Markdown parser locates only sigils, so each comment gets one in place of a letter.
    with_sigils = Document(re.sub(r"a(?=tpath:)", "@", text), document.format)
    line_index = LineIndex(text)
    code_blocks = _find_code_blocks(document)
    block_starts = list(code_blocks)
    lines_by_code: dict[str, set[int]] = {}
    for comment in re.finditer(_COMMENT, text):
        preceding_count = bisect_right(block_starts, comment.start())
        if preceding_count and comment.start() < code_blocks[block_starts[preceding_count - 1]]:
            continue
        if with_sigils.get_markdown_context(comment.start(1)).region == "code span":
            continue
        lines = _get_covered_lines(comment, line_index, code_blocks)
        for code in (comment[2] or _ALL_RULES).split(","):
            lines_by_code.setdefault(code.strip(), set()).update(lines)
    return Suppressions(line_index, lines_by_code)


def format_ignore_comment(code: str) -> str:
    """Return the comment that suppresses the rule `code`."""
    return f"<!-- atpath: ignore[{code}] -->"


def _get_covered_lines(
    comment: re.Match[str], line_index: LineIndex, code_blocks: dict[int, int]
) -> range:
    """Return the 0-based numbers of the lines that `comment` applies to."""
    line = line_index.get_line_number(comment.start())
    start, end = line_index.get_line_span(line)
    is_short = end - start < 2 * len(comment[0]) + _MAX_MARGIN
    is_alone = is_short and line_index.text[start:end].lstrip(" \t>").rstrip() == comment[0]
    if not is_alone:
        return range(line, line + 1)
    next_line = last_line = line + 1
    has_next_line = next_line < len(line_index.line_starts)
    if has_next_line and (block_end := code_blocks.get(line_index.line_starts[next_line])):
        last_line = line_index.get_line_number(block_end - 1)
    return range(next_line, last_line + 1)


def _find_code_blocks(document: Document) -> dict[int, int]:
    """Return the end offset of each code block by the offset of its first line, in order.

    This includes a fence inside an HTML block such as `<example>`, which has no token of its own.
    """
    if document.format == "source":
        return {}
    from atpath.syntax.markdown_blocks import parse_blocks

    body_start, body_end = document.body_span
    body = document.scanned_text[body_start:body_end]
    line_ranges: list[tuple[int, int]] = []
    for token in parse_blocks(body, {}):
        if token.map and token.type in ("fence", "code_block"):
            line_ranges.append((token.map[0], token.map[1]))
        elif token.map and token.type == "html_block":
            html_index = LineIndex(token.content)
            for fence in re.finditer(_FENCED_BLOCK, token.content):
                first, last = map(html_index.get_line_number, (fence.start(), fence.end() - 1))
                line_ranges.append((token.map[0] + first, token.map[0] + last + 1))
    line_starts = [*LineIndex(body).line_starts, len(body)]
    return {
        body_start + line_starts[first]: body_start + line_starts[end] for first, end in line_ranges
    }
