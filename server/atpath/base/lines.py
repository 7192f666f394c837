"""Converts character offsets, which the rest of atpath uses, to and from lines and columns."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate

from atpath.base.lazy import cached_property
from atpath.base.unicode import count_utf8_bytes

LINE_BREAK = re.compile(r"\r\n|\r|\n")
_LINE_FEED = re.compile("\n")  # faster to search for than `LINE_BREAK`
_NON_ASCII_CHARACTER = r"[^\0-\x7f]"
_SURROGATE_PAIR_CHARACTER = "[\U00010000-\U0010ffff]"  # takes two code units in UTF-16


class LineIndex:
    """Converts between offsets in `text` and 0-based lines and columns.

    Columns count the code units of `encoding`, which is "utf-8", "utf-16" or "utf-32". Only CR, LF
    and CRLF end a line.
    """

    def __init__(self, text: str, encoding: str = "utf-32", *, has_bom: bool = False) -> None:
        self.text = text
        self.encoding = encoding
        # An editor may count a byte order mark that `text` leaves out.
        self._bom_length = 0
        if has_bom:
            self._bom_length = 3 if encoding == "utf-8" else 1
        breaks = LINE_BREAK.finditer(text) if "\r" in text else _LINE_FEED.finditer(text)
        self.line_starts = [0, *map(re.Match.end, breaks)]  # offsets

    def get_line_number(self, offset: int) -> int:
        """Return the 0-based number of the line that contains `offset`."""
        return bisect_right(self.line_starts, offset) - 1

    def get_line_span(self, line: int) -> tuple[int, int]:
        """Return the start and end offsets of the 0-based `line`, without its line break."""
        start = self.line_starts[line]
        if line + 1 == len(self.line_starts):
            return start, len(self.text)
        next_start = self.line_starts[line + 1]
        break_length = 2 if self.text.endswith("\r\n", start, next_start) else 1
        return start, next_start - break_length

    def get_position(self, offset: int) -> tuple[int, int]:
        """Return the 0-based line and column of `offset`."""
        line = self.get_line_number(offset)
        return line, self._count_units_before(offset) - self._count_units_before_line(line)

    def get_offset(self, line: int, column: int) -> int:
        """Return the offset of the 0-based `line` and `column`.

        A `column` past the end of its line gives the end of the line, and a `line` past the last
        one gives the end of the text.
        """
        if line >= len(self.line_starts):
            return len(self.text)
        start, end = self.get_line_span(line)
        unit_count = self._count_units_before_line(line) + column
        return start + bisect_left(range(start, end), unit_count, key=self._count_units_before)

    def _count_units_before_line(self, line: int) -> int:
        """Return the number of code units before `line`.

        For line 0 the result is negative if there is a byte order mark, which shifts its columns.
        """
        return self._count_units_before(self.line_starts[line]) if line else -self._bom_length

    def _count_units_before(self, offset: int) -> int:
        """Return the number of code units that encode the text before `offset`."""
        wide_offsets, extra_unit_totals = self._wide_characters
        return offset + extra_unit_totals[bisect_left(wide_offsets, offset)]

    @cached_property
    def _wide_characters(self) -> tuple[list[int], list[int]]:
        """The offsets of the characters that take several code units, and their running totals.

        The total at index `n` is the number of extra code units in the first `n` such characters.
        """
        if self.encoding == "utf-32" or self.text.isascii():
            return [], [0]
        if self.encoding == "utf-8":
            matches = list(re.finditer(_NON_ASCII_CHARACTER, self.text))
            extra_units = [count_utf8_bytes(match[0]) - 1 for match in matches]
        else:
            matches = list(re.finditer(_SURROGATE_PAIR_CHARACTER, self.text))
            extra_units = [1] * len(matches)
        return [match.start() for match in matches], [0, *accumulate(extra_units)]


def get_last_line(text: str) -> str:
    """Return the part of `text` after its last line break, or all of `text` if it has none."""
    return text[max(text.rfind("\n"), text.rfind("\r")) + 1 :]


def find_line_span(text: str, offset: int) -> tuple[int, int]:
    """Return the span of the line that contains `offset` in `text`, without its line break."""
    previous_lf = text.rfind("\n", 0, offset)
    previous_cr = text.rfind("\r", max(previous_lf, 0), offset)
    start = max(previous_lf, previous_cr) + 1
    next_break = LINE_BREAK.search(text, offset)
    return start, next_break.start() if next_break else len(text)


def detect_newline(text: str) -> str:
    """Return the first line break in `text`, or LF if there is none."""
    match = LINE_BREAK.search(text)
    return match[0] if match else "\n"
