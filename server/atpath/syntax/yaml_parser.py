"""PyYAML's Python parser, corrected where it rejects front matter that YAML allows.

libyaml is never used: the .vsix cannot bundle it, and it accepts different input.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import yaml
from yaml.parser import Parser
from yaml.reader import Reader
from yaml.scanner import Scanner

_BREAKS = "\r\n\x85\u2028\u2029"
_SEPARATORS = f"\0 \t{_BREAKS}"


def _compile_plain_line(delimiters: str) -> re.Pattern[str]:
    """Return the pattern for one line of a plain scalar, which ends at any of `delimiters`."""
    # A colon is part of a word unless a separator follows. A `#` after blanks starts a comment.
    word = f"(?:[^:{_SEPARATORS}{delimiters}]++|:(?![{_SEPARATORS}{delimiters}]))++"
    return re.compile(f"{word}(?:[ \t]++(?!#){word})*+")


_BLOCK_PLAIN_LINE = _compile_plain_line("")
_FLOW_PLAIN_LINE = _compile_plain_line(r",\[\]{}")
_BLANKS = re.compile(r"[ \t]*")
# The whitespace between two lines of a plain scalar
_FOLDED_WHITESPACE = re.compile(f"[ \t{_BREAKS}]*")
_LINE_BREAK = re.compile(f"\r\n|[{_BREAKS}]")
# `---` or `...`, which start and end a YAML document
_DOCUMENT_MARKER = re.compile(rf"(?:---|\.\.\.)[{_SEPARATORS}]")


def parse_events(source: str) -> Iterator[yaml.Event]:
    """Yield the events of `source`. Raise `yaml.YAMLError` where it is invalid."""
    parser: Any = _Parser(source)
    try:
        while parser.check_event():
            yield parser.get_event()
    except (ValueError, OverflowError) as error:  # an escape above U+10FFFF
        raise yaml.YAMLError from error


class _Parser(Reader, Scanner, Parser):
    """A parser that also accepts tabs as separators, and `?` in a flow collection's scalars."""

    buffer: str

    def __init__(self, source: str) -> None:
        Reader.__init__(self, source)
        Scanner.__init__(self)
        Parser.__init__(self)
        self._is_tab_a_space = False

    def peek(self, index: int = 0) -> str:
        """Return the character that is `index` positions after the current one."""
        character = self.buffer[self.pointer + index]
        return " " if character == "\t" and self._is_tab_a_space else character

    def scan_to_next_token(self) -> None:
        """Skip comments and white space, including the tabs that are not indentation."""
        super().scan_to_next_token()
        while self.peek() == "\t":
            length = self._get_match_length(_BLANKS)
            is_line_blank = self.peek(length) in f"#\0{_BREAKS}"
            if self.allow_simple_key and not (self.flow_level or is_line_blank):
                return
            self.forward(length)
            super().scan_to_next_token()

    def scan_block_scalar_indicators(self, start_mark: yaml.Mark) -> Any:
        """Return a block scalar's chomping and indentation indicators. A tab may follow them."""
        with self._treat_tabs_as_spaces():
            return super().scan_block_scalar_indicators(start_mark)

    def scan_block_scalar_ignored_line(self, start_mark: yaml.Mark) -> None:
        """Skip the rest of a block scalar's header line, which may contain tabs."""
        with self._treat_tabs_as_spaces():
            super().scan_block_scalar_ignored_line(start_mark)

    def scan_tag(self) -> Any:
        """Return the token of the tag at the current position. A tab may follow it."""
        with self._treat_tabs_as_spaces():
            return super().scan_tag()

    def scan_plain(self) -> yaml.ScalarToken:
        """Return the token of the unquoted scalar at the current position."""
        pattern = _FLOW_PLAIN_LINE if self.flow_level else _BLOCK_PLAIN_LINE
        start_mark = end_mark = self.get_mark()
        chunks: list[str] = []
        separator = ""
        while length := self._get_match_length(pattern):
            chunks += separator, self.prefix(length)
            self.allow_simple_key = False
            self._advance_in_line(length)
            end_mark = self.get_mark()
            if not (separator := self._scan_line_folding()):
                break
        return yaml.ScalarToken("".join(chunks), True, start_mark, end_mark)

    def _scan_line_folding(self) -> str:
        """Move to a plain scalar's next line, and return what joins the two, or "" at its end."""
        length = self._get_match_length(_FOLDED_WHITESPACE)
        *previous_lines, line_prefix = _LINE_BREAK.split(self.prefix(length))
        indentation = len(line_prefix) - len(line_prefix.lstrip(" "))
        if (
            not previous_lines
            or self.peek(length) == "#"
            or (not self.flow_level and indentation <= self.indent)
            or (not line_prefix and _DOCUMENT_MARKER.match(self.buffer, self.pointer + length))
        ):
            return ""
        self.forward(length)
        return "\n" * (len(previous_lines) - 1) or " "

    @contextmanager
    def _treat_tabs_as_spaces(self) -> Iterator[None]:
        """Make `peek` return a space for each tab, inside the `with` block."""
        self._is_tab_a_space = True
        try:
            yield
        finally:
            self._is_tab_a_space = False

    def _get_match_length(self, pattern: re.Pattern[str]) -> int:
        """Return the length of the match of `pattern` at the current position, or 0."""
        match = pattern.match(self.buffer, self.pointer)
        return len(match[0]) if match else 0

    def _advance_in_line(self, length: int) -> None:
        """Skip `length` characters of one line at once. `forward` tests each for a line break."""
        self.pointer += length
        self.index += length
        self.column += length
