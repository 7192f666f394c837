"""Fixes for invalid or misplaced front matter, and for its scope patterns."""

import json
from collections.abc import Iterator

from atpath.agent_context.reasons import InvalidYaml, LateFrontMatter
from atpath.base.edits import TextEdit
from atpath.base.lines import detect_newline, find_line_span
from atpath.fix.candidates import FileEditCandidate, IssuesRemoved
from atpath.fix.model import Fix
from atpath.fix.verifier import Verifier
from atpath.lint.rules.bad_scope import (
    PatternMisread,
    ScopeInInvalidYaml,
    ScopeTooLate,
    WrongScopeKey,
)
from atpath.lint.violation import Violation
from atpath.semantic.model import FileIssue
from atpath.semantic.scopes import find_intended_scope_field, split_scope_patterns
from atpath.syntax.front_matter import find_late_front_matter_offset, parse_front_matter
from atpath.syntax.reference import Span


def propose_front_matter_fix(verifier: Verifier, violation: Violation) -> Fix | None:
    """Return the best front matter fix for the file issues of `violation`, or None.

    That is the first fix that adds no other issue, which is safe. If each adds one, it is the
    first fix, as an unsafe one.
    """
    text = verifier.edit_context.document.text
    primary_bindings = [binding for binding in violation.bindings if not binding.is_secondary]
    reason_types = frozenset(type(issue.reason) for issue in violation.issues)
    expected = IssuesRemoved(primary_bindings or violation.bindings, reason_types)
    unsafe_fix = None
    for issue in violation.issues:
        for candidate in _propose_candidates(text, issue, expected):
            effects = verifier.verify_file_edit(candidate)
            if effects is None:
                continue
            if not effects.adds_issues:
                return Fix(candidate.title, candidate.edits, "safe")
            if unsafe_fix is None:
                unsafe_fix = Fix(candidate.title, candidate.edits, "unsafe")
    return unsafe_fix


def _propose_candidates(
    text: str, issue: FileIssue, expected: IssuesRemoved
) -> Iterator[FileEditCandidate]:
    """Yield the candidates that may remove `issue` from `text`, the smallest change first.

    Each has `expected` as the postcondition for the verifier to check.
    """
    reason = issue.reason
    if isinstance(reason, ScopeTooLate | LateFrontMatter):
        edit = TextEdit(0, find_late_front_matter_offset(text), "")
        yield FileEditCandidate("Put the front matter on the first line", [edit], expected)
    elif isinstance(reason, ScopeInInvalidYaml | InvalidYaml):
        edits = _build_quoting_edits(text)
        yield FileEditCandidate("Put quotes around the values", edits, expected)
    elif isinstance(reason, WrongScopeKey):
        yield from _propose_scope_key(text, issue.span, reason.expected_key, expected)
    elif isinstance(reason, PatternMisread):
        replacement = ", ".join(reason.corrections)
        for edit in _iter_pattern_edits(text, issue.span, reason.pattern, replacement):
            yield FileEditCandidate(f"Write `{replacement}`", [edit], expected)


def _build_quoting_edits(text: str) -> list[TextEdit]:
    """Return the edits that quote each unquoted value in the invalid fields of `text`."""
    edits = []
    for field in parse_front_matter(text).fields:
        if field.is_valid:
            continue
        for value in field.values:
            start, end = value.span
            if text[start:end] == value.text:
                edits.append(TextEdit(start, end, _quote_yaml(value.text)))
    return edits


def _propose_scope_key(
    text: str, issue_span: Span, key: str, expected: IssuesRemoved
) -> Iterator[FileEditCandidate]:
    """Yield candidates that put the scope patterns of `text` under `key`.

    The first renames the existing key. The others copy the patterns to a new field above
    `issue_span`, as a string and then as a list.
    """
    field = find_intended_scope_field(text)
    if not field:
        return
    key_start, key_end = field.key.span
    yield FileEditCandidate(f"Use `{key}`", [TextEdit(key_start, key_end, key)], expected)
    issue_start, _ = issue_span
    line_start, _ = find_line_span(text, issue_start)
    patterns = [pattern.text for pattern in split_scope_patterns(text, field)]
    for value in (_quote_yaml(", ".join(patterns)), _quote_yaml(patterns)):
        edit = TextEdit(line_start, line_start, f"{key}: {value}{detect_newline(text)}")
        yield FileEditCandidate(f"Add `{key}`", [edit], expected)


def _iter_pattern_edits(
    text: str, pattern_span: Span, pattern: str, replacement: str
) -> Iterator[TextEdit]:
    """Yield alternative edits that replace the `pattern` at `pattern_span` with `replacement`.

    The first changes only the pattern. The others rewrite the whole YAML value that contains it,
    as a quoted string and then as a list.
    `text` is the text of the whole file.
    """
    start, end = pattern_span
    values = (value for field in parse_front_matter(text).fields for value in field.values)
    for value in values:
        value_start, value_end = value.span
        if value_start <= start and end <= value_end:
            if text[start:end] == pattern:
                yield TextEdit(start, end, replacement)
            new_value = value.text.replace(pattern, replacement, 1)
            yield TextEdit(value_start, value_end, _quote_yaml(new_value))
            yield TextEdit(value_start, value_end, _quote_yaml(new_value.split(", ")))
            return


def _quote_yaml(value: str | list[str]) -> str:
    """Return `value` as a double-quoted YAML string, or as a one-line list of such strings."""
    return json.dumps(value, ensure_ascii=False)
