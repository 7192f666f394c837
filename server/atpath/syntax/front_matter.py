"""Parses the YAML front matter of a file, and records the span of each key and value.

Much front matter is invalid, as in `globs: **/*.ts`, and agents differ in how they recover. So if
the whole does not parse, each entry is parsed alone, and an entry that fails is kept as written.

Throughout this module, `head` is the start of a file through the end of its front matter, so an
offset in `head` is also an offset in the file.
"""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from atpath.base import limits
from atpath.syntax.document import find_body_span
from atpath.syntax.reference import Span

# An unindented line, with the indented lines, list items, comments and blank lines below it
_ENTRY = r"(?m)^[^\s#].*(?:\n(?:[ \t#-].*|\r?$))*"
# A key (group 1), a colon, and the rest of the line without surrounding whitespace (group 2)
_KEY_LINE = r"([\w-]+)[ \t]*:[ \t]*(.*?)[ \t\r]*(?:\n|\Z)"
# A line that is a list item, and its text (group 1)
_LIST_ITEM = r"(?m)^[ \t]*-[ \t]+(\S.*?)[ \t\r]*$"
# An entry on one line whose value needs no parser: plain, or quoted with only JSON's common escapes
_SIMPLE_ENTRY = (
    r"(?P<key>\w[\w-]{0,99}): +(?P<value>"
    r"""(?P<plain>[^-?:,\[\]{}#&*!|>'"%@`\s](?:[^:\s]++|:(?=\S)| ++(?=[^#\s]))*+)"""
    r"""|"(?:[^"\\\r\n]++|\\["\\nt])*+"|'[^'\r\n]*+'"""
    r") *\r?\n(?=\w[\w-]*:\s|\Z)"
)
_NULL_VALUES = ("", "~", "null")
_MAX_NESTING_DEPTH = 20


class YamlScalar(NamedTuple):
    """A key or a value, and its position in the file."""

    text: str
    span: Span  # includes any quotes


class YamlField(NamedTuple):
    """One top-level entry of front matter."""

    key: YamlScalar
    values: tuple[YamlScalar, ...]  # the scalar or the list items; empty for null or a mapping
    raw_value: YamlScalar  # the rest of the key's line, as written
    is_list: bool = False
    is_valid: bool = True  # the entry parses as YAML when it is taken alone

    @property
    def text(self) -> str:
        """The text of all `values`, joined with spaces."""
        return " ".join(value.text for value in self.values).strip()

    @property
    def as_raw_string(self) -> "YamlField":
        """A copy whose only value is `raw_value` without quotes, as in a line-based parser."""
        return self._replace(values=(strip_quotes(self.raw_value),), is_list=False)


class FrontMatter(NamedTuple):
    """The parsed front matter of a file."""

    fields: tuple[YamlField, ...] = ()
    is_valid: bool = True  # the whole is a YAML mapping without duplicate keys
    has_stray_line: bool = False  # an unindented line is not of the form `key: value`


def parse_front_matter(text: str) -> FrontMatter:
    """Return the front matter at the start of `text`. It has no fields if there is none."""
    body_start, _ = find_body_span(text)
    head_end = min(body_start, limits.MAX_FRONT_MATTER_CHARACTERS)
    return _parse_front_matter_block(text[:head_end]) if head_end else FrontMatter()


def find_late_front_matter_offset(text: str) -> int:
    """Return the offset of front matter that leading whitespace in `text` invalidates, or 0."""
    if not text[:1].isspace():
        return 0
    offset = len(text) - len(text.lstrip())
    return offset if parse_front_matter(text[offset:]).fields else 0


def strip_quotes(scalar: YamlScalar) -> YamlScalar:
    """Return `scalar` without a pair of matching quotes around its text. The span is unchanged."""
    is_quoted = len(scalar.text) > 1 and scalar.text[0] == scalar.text[-1] in "\"'"
    return scalar._replace(text=scalar.text[1:-1]) if is_quoted else scalar


@lru_cache(maxsize=4096)
def _parse_front_matter_block(head: str) -> FrontMatter:
    """Return the front matter between the first and last lines of `head`, its delimiters."""
    start = head.find("\n") + 1
    end = head.rfind("\n", 0, -1) + 1
    fields = _parse_mapping(head, start, end)
    if fields is not None:
        has_unique_keys = len({field.key.text for field in fields}) == len(fields)
        return FrontMatter(fields, is_valid=has_unique_keys)

    recovered_fields: list[YamlField] = []
    has_stray_line = False
    for entry in re.compile(_ENTRY).finditer(head, start, end):
        if entry_fields := _parse_mapping(head, entry.start(), entry.end(), is_single_entry=True):
            recovered_fields += entry_fields
        elif invalid_field := _parse_invalid_entry(head, entry.start(), entry.end()):
            recovered_fields.append(invalid_field)
        else:
            has_stray_line = True
    return FrontMatter(tuple(recovered_fields), is_valid=False, has_stray_line=has_stray_line)


def _parse_mapping(
    head: str, start: int, end: int, *, is_single_entry: bool = False
) -> tuple[YamlField, ...] | None:
    """Return the fields in `head[start:end]`, or None if it is neither a YAML mapping nor empty.

    `head` is the start of the file. `is_single_entry` is for recovering one entry of invalid front
    matter: tabs then count as spaces, and a YAML tag makes the result None.
    """
    source = head[start:end]
    if is_single_entry:
        source = source.replace("\t", " ")
    simple_fields, simple_length = _parse_simple_entries(head, source, start)
    if simple_length == len(source):
        return simple_fields
    import yaml

    other_fields = _iter_yaml_fields(
        head, source[simple_length:], start + simple_length, allows_tags=not is_single_entry
    )
    try:
        return (*simple_fields, *other_fields)
    except yaml.YAMLError:
        return None


def _parse_simple_entries(
    head: str, source: str, source_offset: int
) -> tuple[tuple[YamlField, ...], int]:
    """Return the fields of the one-line entries that `source` starts with, and their total length.

    `source` starts at `source_offset` in `head`. Most front matter has only such entries, and the
    YAML parser is several times slower.
    """
    pattern = re.compile(_SIMPLE_ENTRY)
    fields = []
    length = 0
    while (match := pattern.match(source, length)) and match["value"].isprintable():
        key_start = source_offset + match.start()
        key = YamlScalar(match["key"], (key_start, source_offset + match.end("key")))
        literal = match["value"]
        text = json.loads(literal) if literal[0] == '"' else (match["plain"] or literal[1:-1])
        span = source_offset + match.start("value"), source_offset + match.end("value")
        values = () if match["plain"] in _NULL_VALUES else (YamlScalar(text, span),)
        fields.append(YamlField(key, values, _parse_raw_value(head, key_start)))
        length = match.end()
    return tuple(fields), length


def _iter_yaml_fields(
    head: str, source: str, source_offset: int, *, allows_tags: bool
) -> Iterator[YamlField]:
    """Yield the fields of the YAML mapping `source`, which starts at `source_offset` in `head`.

    Raise `yaml.YAMLError` if `source` is invalid, is no mapping, has an alias or nests too deeply.
    Unless `allows_tags` is true, a YAML tag is also an error.

    Events need no recursion and expand no alias, so no input can exhaust the stack or the memory.
    """
    import yaml

    from atpath.syntax.yaml_parser import parse_events

    depth = 0  # 1 in the top-level mapping, and 2 in a collection that is one of its values
    key: YamlScalar | None = None
    values: list[YamlScalar] = []
    is_list = False
    for event in parse_events(source):
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
            if depth <= 2:
                is_list = isinstance(event, yaml.SequenceStartEvent)
            if depth > _MAX_NESTING_DEPTH or (depth == 1 and is_list):
                raise yaml.YAMLError
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        elif isinstance(event, yaml.ScalarEvent) and depth and event.start_mark and event.end_mark:
            if event.tag and not allows_tags:  # the glob `!*.py` parses as a tag
                raise yaml.YAMLError
            span = source_offset + event.start_mark.index, source_offset + event.end_mark.index
            if key is None:
                key = YamlScalar(event.value, span)
                is_list = False
                continue
            value_depth = 2 if is_list else 1
            is_null = not event.style and event.value in _NULL_VALUES
            if depth == value_depth and not is_null:
                values.append(YamlScalar(event.value, span))
        elif isinstance(event, yaml.NodeEvent):
            # A scalar outside any mapping, or an alias. The glob `*.ts` parses as an alias.
            raise yaml.YAMLError
        if depth == 1 and key:
            raw_value = _parse_raw_value(head, key.span[0])
            yield YamlField(key, tuple(values), raw_value, is_list=is_list)
            key = None
            values = []


def _parse_invalid_entry(head: str, start: int, end: int) -> YamlField | None:
    """Return the field for `head[start:end]`, which is invalid YAML, or None if it has no key.

    The value is the rest of the key's line. If that is empty, the list items below are the values.
    """
    match = re.compile(_KEY_LINE).match(head, start, end)
    if not match:
        return None
    raw_value = YamlScalar(match[2], match.span(2))
    items = []
    if not raw_value.text:
        for item in re.compile(_LIST_ITEM).finditer(head, match.end(), end):
            items.append(YamlScalar(item[1], item.span(1)))
    has_more_lines = bool(head[match.end() : end].strip())
    return YamlField(
        key=YamlScalar(match[1], match.span(1)),
        values=tuple(map(strip_quotes, items or [raw_value])),
        raw_value=raw_value,
        is_list=has_more_lines,
        is_valid=False,
    )


def _parse_raw_value(head: str, key_start: int) -> YamlScalar:
    """Return the rest of the line after the `key:` at `key_start` in `head`, or an empty scalar."""
    match = re.compile(_KEY_LINE).match(head, key_start)
    if not match:
        return YamlScalar("", (key_start, key_start))
    return YamlScalar(match[2], match.span(2))
