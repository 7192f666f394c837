"""A reference to a file in a text, and the line ranges that may follow its path."""

import re
from typing import Literal, NamedTuple

Span = tuple[int, int]  # a start offset and an exclusive end offset
ReferenceKind = Literal[
    "mention",  # @docs/a.md
    "skill",  # $review
    "link",  # [a](docs/a.md)
    "file variable",  # #file:docs/a.md
    "plain path",  # docs/a.md, with or without backticks
    "scope pattern",  # a glob in the front matter of a rule
]
MentionForm = Literal[
    "bare",  # @docs/a.md
    "escaped",  # @my\ notes.md
    "quoted",  # @"my notes.md"
    "braced",  # @{docs/a.md}
    "unclosed",  # @{docs/a.md
    "fancy",  # @'my notes.md', or typographic quotes
    "spaced",  # @my notes.md
    "percent",  # @my%20notes.md
    "backslash",  # @docs\a.md
]

# One range after a colon: `3`, `3-5` (also with an en dash), or the open-ended `3-`
_COLON_RANGE = r"\d{1,9}(?:[-–]\d{1,9}|-(?![\w-]))?"
# One range after `#L`: `3`, `3-5`, `3-L5` or `3-`
_HASH_RANGE = r"\d{1,9}(?:-L?\d{1,9}|-(?![\w-]))?"
# A suffix that selects lines: `:3:15` (line and column), `:3-5,9`, `#L3-L5,L9` or `#3-5`
RANGE_PATTERN = (
    rf"(?::\d{{1,9}}:\d+|:{_COLON_RANGE}(?:,{_COLON_RANGE})*"
    rf"|#L{_HASH_RANGE}(?:,L?{_HASH_RANGE})*|#\d{{1,9}}-\d{{1,9}})"
)
# One range of a valid suffix. The groups are the first line, the dash and the last line.
_RANGE_PARTS = r"(\d+)([-–]?)L?(\d*)"
# ` (line 3)` or ` (lines 3-5,9)`, optionally after the end of a code span or a link
_PROSE_RANGE = rf"[`)]? \(lines? ({_COLON_RANGE}(?:,{_COLON_RANGE})*)(?::\d+)?\)"


class LineRange(NamedTuple):
    """A range of 1-based line numbers that includes both ends."""

    first: int
    last: int | None  # None means the end of the file

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last or ''}"


LineRanges = tuple[LineRange, ...]  # empty for the whole file


class Reference(NamedTuple):
    """A part of a text that names a file. All offsets count from the start of the text."""

    kind: ReferenceKind
    start: int  # includes the sigil or a prefix such as `#file:`
    end: int  # exclusive
    path: str  # without quotes, and with escapes decoded
    path_span: Span  # of the path as written
    form: MentionForm = "bare"
    suffix: str = ""  # the line range or `#fragment` after the path, as written
    suffix_start: int = 0

    @property
    def is_mention(self) -> bool:
        """Whether this is an `@path` or a skill reference, either of which an agent may attach."""
        return self.kind in ("mention", "skill")

    @property
    def suffix_span(self) -> Span:
        """The start and end offsets of `suffix`."""
        return self.suffix_start, self.suffix_start + len(self.suffix)

    @property
    def line_ranges(self) -> LineRanges:
        """The lines that `suffix` selects. Empty if it is missing or is not a line range."""
        if not self.suffix or not re.fullmatch(RANGE_PATTERN, self.suffix):
            return ()
        without_column = self.suffix[1:].partition(":")[0]
        line_ranges = []
        for first, dash, last in re.findall(_RANGE_PARTS, without_column):
            if last:
                line_ranges.append(LineRange(int(first), int(last)))
            elif dash:
                line_ranges.append(LineRange(int(first), None))
            else:
                line_ranges.append(LineRange(int(first), int(first)))
        return tuple(line_ranges)

    @property
    def column_suffix(self) -> str:
        """The column in `suffix` with its colon, such as `:15` for `a.py:2:15`, or else ""."""
        has_column = self.suffix.startswith(":") and self.suffix.count(":") == 2
        return self.suffix[self.suffix.rindex(":") :] if has_column else ""


def attach_prose_range(reference: Reference, text: str) -> Reference:
    """Return `reference` with the suffix `:3-5` if `(lines 3-5)` follows it in `text`.

    No agent parses such a range, but a model reads it. A reference that already has a suffix, or
    that no such range follows, is returned unchanged.
    """
    if reference.suffix or " (line" not in text[reference.end : reference.end + 7]:
        return reference
    match = re.compile(_PROSE_RANGE).match(text, reference.end)
    if not match:
        return reference
    return reference._replace(suffix=f":{match[1]}", suffix_start=match.start(1) - 1)


def format_line_ranges(line_ranges: LineRanges) -> str:
    """Return `line_ranges` separated by commas, such as `5-6,20`."""
    return ",".join(map(str, line_ranges))
