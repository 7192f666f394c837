"""Finds a scope at the top of a rule file that is not written as valid YAML front matter."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from atpath.base import limits
from atpath.syntax.front_matter import YamlScalar

_SCOPE_KEYS = {"paths", "path", "globs", "glob", "applyto", "appliesto"}
# Blank lines, headings and comments
_PREAMBLE = r"(?:\s|#[^\r\n]*|<!--(?s:.*?)-->)*+"
# The text of a line (group 1) and its line ending (group 2)
_LINE = r"([^\r\n]*)(\r\n?|\n|\Z)"
# `---`, and what authors write in its place: other numbers of hyphens, `+++`, `...` or dashes
_DELIMITER = r"-{2,}|\+{3}|\.{3}|[\u2013\u2014]+"
# A key, a separator (`:`, `=` or a full-width colon), the blanks after it, and a value
_ENTRY = r"([\w-]+)[ \t]*([:=\uff1a])([ \t]*)(.*)"
# The start of a line that continues an entry: indentation, a comment, `]` or a bullet
_CONTINUATION = r"[ \t#\]]|[-*+\u2022][ \t]"
# What authors write in place of `-` (group 1): another bullet, or an indented `key:`
_BAD_LIST_MARKER = r"[ \t]*([*+\u2022]|(?<=[ \t])[\w-]+:)(?:[ \t]+|$)"

FrontMatterError = Literal[
    "below text",  # a heading or a comment precedes the front matter
    "no opening delimiter",
    "no closing delimiter",
    "CR line endings",
    "bad separator",  # `paths = a` or `paths:a`
    "bad list marker",  # `* a` in place of `- a`
]


class MalformedScope(NamedTuple):
    """A scope key, and the first syntax error that hides it from agents."""

    key: YamlScalar
    error: FrontMatterError
    invalid_text: str  # the wrong separator or list marker, if that is the error
    corrected_front_matter: str  # with valid delimiters, separators and list markers


class _Line(NamedTuple):
    """One line of a file."""

    offset: int
    text: str  # without trailing whitespace
    ending: str


class _IntendedFrontMatter(NamedTuple):
    """The lines that an author evidently intended as front matter."""

    lines: list[_Line]  # between the delimiters
    opening_delimiter: str  # as written, or "" if there is none
    closing_delimiter: str
    is_below_text: bool


class _SyntaxProblem(NamedTuple):
    """One syntax error in intended front matter."""

    error: FrontMatterError
    invalid_text: str = ""  # the wrong separator or list marker


def find_malformed_scope(text: str) -> MalformedScope | None:
    """Return the first scope key at the top of `text` if a syntax error hides it, or else None."""
    front_matter = _find_intended_front_matter(text[: limits.MAX_FRONT_MATTER_CHARACTERS])
    has_delimiter = bool(front_matter.opening_delimiter or front_matter.closing_delimiter)
    problems = [_SyntaxProblem(error) for error in _iter_structure_errors(front_matter)]
    scope_key: YamlScalar | None = None
    corrected_lines: list[str] = []
    is_in_scope_entry = False
    for line in front_matter.lines:
        corrected_line = line.text
        if entry := re.match(_ENTRY, line.text):
            key, separator, blanks, value = entry.groups()
            corrected_line = f"{key}: {value}"
            # Without a delimiter, `Path: src/a.ts` is probably prose.
            is_metadata = has_delimiter or "*" in value or not value
            is_in_scope_entry = scope_key is None and is_metadata and is_scope_key(key)
            if is_in_scope_entry:
                scope_key = YamlScalar(key, (line.offset, line.offset + len(key)))
                if separator != ":":
                    problems.append(_SyntaxProblem("bad separator", separator))
                elif value and not blanks:
                    problems.append(_SyntaxProblem("bad separator", separator + value[0]))
        elif is_in_scope_entry and (marker := re.match(_BAD_LIST_MARKER, line.text)):
            item = line.text[marker.end() :]
            corrected_line = f"  - {item}" if item else ""
            problems.append(_SyntaxProblem("bad list marker", marker[1]))
        corrected_lines.append(corrected_line)
    if scope_key is None or not problems:
        return None
    return MalformedScope(
        key=scope_key,
        error=problems[0].error,
        invalid_text=problems[0].invalid_text,
        corrected_front_matter="\n".join(["---", *corrected_lines, "---", ""]),
    )


def is_scope_key(key: str) -> bool:
    """Return whether `key` is any agent's front matter key for a scope, or a misspelling of one."""
    return re.sub("[_-]", "", key.lower()) in _SCOPE_KEYS


def _find_intended_front_matter(text: str) -> _IntendedFrontMatter:
    """Return the lines at the top of `text` that look like front matter, which may be none."""
    preamble = re.match(_PREAMBLE, text)
    start = preamble.end() if preamble else 0
    is_below_text = bool(text[:start].strip())
    lines = [
        _Line(match.start(), match[1].rstrip(), match[2])
        for match in re.compile(_LINE).finditer(text, start)
    ]
    opening_delimiter = lines.pop(0).text if re.fullmatch(_DELIMITER, lines[0].text) else ""
    is_indented = text[start - 1 : start] in (" ", "\t")
    if is_below_text and (is_indented or not opening_delimiter or not lines[0].text):
        # This is the body, or a thematic break in it.
        return _IntendedFrontMatter([], "", "", is_below_text)
    line_count, closing_delimiter = _find_front_matter_end(lines, bool(opening_delimiter))
    return _IntendedFrontMatter(
        lines[:line_count], opening_delimiter, closing_delimiter, is_below_text
    )


def _find_front_matter_end(lines: list[_Line], has_opening_delimiter: bool) -> tuple[int, str]:
    """Return how many of `lines` are front matter, and the delimiter that closes them.

    The delimiter is "" if prose, a code fence or the end of `lines` comes first.
    `has_opening_delimiter` says whether a delimiter line precedes `lines`.
    """
    follows_blank_line = False
    for index, line in enumerate(lines):
        if re.fullmatch(_DELIMITER, line.text):
            return index, line.text
        is_yaml = not line.text or re.match(f"{_ENTRY}|{_CONTINUATION}", line.text)
        is_prose = not is_yaml and (follows_blank_line or not has_opening_delimiter)
        if is_prose or line.text.startswith(("```", "~~~")):
            return index, ""
        follows_blank_line |= not line.text
    return len(lines), ""


def _iter_structure_errors(front_matter: _IntendedFrontMatter) -> Iterator[FrontMatterError]:
    """Yield each error in the position, the delimiters or the line endings of `front_matter`."""
    if front_matter.is_below_text:
        yield "below text"
    if front_matter.opening_delimiter != "---":
        yield "no opening delimiter"
    if front_matter.closing_delimiter != "---":
        yield "no closing delimiter"
    if any(line.ending == "\r" for line in front_matter.lines):
        yield "CR line endings"
