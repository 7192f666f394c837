"""When a rule file loads for one binding, according to the patterns in its front matter."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from atpath.agents.front_matter import ALWAYS_APPLY, ScopeSpec, get_fields, matches_condition
from atpath.base import limits
from atpath.base.globs import GlobSet
from atpath.base.paths import is_within, to_relative_path
from atpath.base.wildcards import is_within_glob_limits
from atpath.db.snapshot import Snapshot
from atpath.semantic.heuristics.scope_intent import is_intended_as_scope
from atpath.semantic.model import AgentFileBinding
from atpath.semantic.search_scopes import find_repository_root
from atpath.syntax.front_matter import YamlField, YamlScalar, parse_front_matter
from atpath.syntax.reference import Span

# One item of a comma-separated list. A comma inside braces does not end it.
_LIST_ITEM = r"(?:\{(?:[^{}]|\{[^{}]*\})*+\}|[^,])+"


class ScopePattern(NamedTuple):
    """One glob in a rule's front matter."""

    text: str
    span: Span  # that of the whole `value`, if YAML escapes make the source differ from `text`
    value: YamlScalar  # the scalar that contains the pattern


class RuleScope(NamedTuple):
    """When an agent loads a rule, and for which files."""

    # At startup, when the agent reads a matching file, when the rule is invoked, or never
    timing: Literal["start", "read", "call", "never"]
    patterns: tuple[ScopePattern, ...] = ()  # empty if the rule is not restricted to any files
    directory: str = ""  # the base directory of `patterns`
    glob_set: GlobSet = GlobSet(())

    def matches(self, path: str) -> bool:
        """Return whether the patterns match the file at the absolute `path`."""
        if not is_within(path, self.directory):
            return False
        return self.glob_set._replace(base_directory="").matches(
            to_relative_path(path, self.directory)
        )


def get_rule_scope(snapshot: Snapshot, binding: AgentFileBinding, text: str) -> RuleScope:
    """Return the scope that the agent of `binding` reads from the front matter of `text`."""
    scope_spec = binding.file_pattern.scope_spec
    if not scope_spec:
        return RuleScope("start")
    if scope_spec.accepts_cr:
        text = re.sub(r"\r(?!\n)", "\n", text)  # offsets stay the same
    fields = get_fields(parse_front_matter(text), scope_spec.recovery)
    if matches_condition(fields, scope_spec.never_conditions):
        return RuleScope("never")
    if matches_condition(fields, scope_spec.always_conditions):
        return RuleScope("start")
    field = next((fields[key] for key in scope_spec.keys if key in fields), None)
    if field is None:
        return RuleScope(scope_spec.default_timing)
    splits_commas = ("list" if field.is_list else "string") in scope_spec.splits_commas_in
    patterns = split_scope_patterns(text, field, splits_commas=splits_commas)
    if not patterns:
        return RuleScope(scope_spec.default_timing)
    matches_all_files = all(pattern.text in scope_spec.match_all_patterns for pattern in patterns)
    return RuleScope(
        timing="start" if matches_all_files else "read",
        patterns=tuple(patterns),
        directory=_get_scope_directory(snapshot, binding, scope_spec),
        glob_set=build_glob_set(snapshot, binding, (pattern.text for pattern in patterns)),
    )


def build_glob_set(
    snapshot: Snapshot, binding: AgentFileBinding, patterns: Iterable[str]
) -> GlobSet:
    """Return a matcher for the scope `patterns`, as the agent of `binding` interprets them.

    Patterns over the glob limits are omitted. The matcher is empty if the file cannot have a scope.
    """
    scope_spec = binding.file_pattern.scope_spec
    if not scope_spec:
        return GlobSet(())
    globs: list[str] = []
    for pattern in patterns:
        if is_within_glob_limits(pattern):
            globs += scope_spec.convert_pattern(pattern)
    directory = _get_scope_directory(snapshot, binding, scope_spec)
    return GlobSet(
        globs=tuple(globs),
        base_directory=f"{to_relative_path(directory, snapshot.project.root)}/".removeprefix("./"),
        uses_gitignore_rules=scope_spec.uses_gitignore_rules,
        ignores_case=scope_spec.ignores_case,
        supports_extglob=scope_spec.supports_extglob,
    )


def split_scope_patterns(
    text: str, field: YamlField, *, splits_commas: bool = True
) -> list[ScopePattern]:
    """Return up to `MAX_PATTERNS_PER_SCOPE` patterns of `field`, with their spans in `text`.

    With `splits_commas`, each value of `field` is itself a comma-separated list.
    """
    patterns: list[ScopePattern] = []
    for value in field.values:
        patterns += _iter_value_patterns(text, value, splits_commas)
    return patterns[: limits.MAX_PATTERNS_PER_SCOPE]


def find_intended_scope_field(text: str) -> YamlField | None:
    """Return the front matter field of `text` that is intended to restrict a rule to some files.

    The field can have any agent's key. Return None if there is none, or if the rule always applies.
    """
    fields = {field.key.text: field for field in parse_front_matter(text).fields}
    if matches_condition(fields, ALWAYS_APPLY):
        return None
    for key, field in fields.items():
        patterns = [pattern.text for pattern in split_scope_patterns(text, field)]
        if is_intended_as_scope(key, patterns):
            return field
    return None


def _iter_value_patterns(
    text: str, value: YamlScalar, splits_commas: bool
) -> Iterator[ScopePattern]:
    """Yield the non-empty patterns in the scalar `value`, with their spans in `text`.

    With `splits_commas`, `value` is a comma-separated list.
    """
    offset, value_end = value.span
    items = re.findall(_LIST_ITEM, value.text) if splits_commas else [value.text]
    for item in items:
        pattern = item.strip()
        if not pattern:
            continue
        start = text.find(pattern, offset, value_end)
        if start < 0:
            yield ScopePattern(pattern, value.span, value)
        else:
            offset = start + len(pattern)
            yield ScopePattern(pattern, (start, offset), value)


def _get_scope_directory(
    snapshot: Snapshot, binding: AgentFileBinding, scope_spec: ScopeSpec
) -> str:
    """Return the directory that the scope patterns in the file of `binding` are relative to."""
    if scope_spec.base == "search directory" and binding.file_pattern.search_scope != "home":
        return binding.search_directory
    return find_repository_root(snapshot, binding.start_directory or binding.search_directory)
