"""Describes how an agent reads front matter: a rule's scope, and a skill's description."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from atpath.syntax.front_matter import FrontMatter, YamlField, strip_quotes


class FieldCondition(NamedTuple):
    """A condition that is true if the front matter field `key` has `value`, in any case."""

    key: str
    value: str  # in lowercase; "" matches any value


# Returns the fields that an agent recovers from front matter that is invalid YAML. Of two fields
# with the same key, the last counts.
YamlRecovery = Callable[[FrontMatter], Iterable[YamlField]]
FieldConditions = tuple[FieldCondition, ...]  # true if any of them is true

MANUAL_INVOCATION: FieldConditions = (FieldCondition("disable-model-invocation", "true"),)
ALWAYS_APPLY: FieldConditions = (FieldCondition("alwaysApply", "true"),)

# The directory that the patterns of a scope are relative to
ScopeBase = Literal[
    "search directory",  # the directory in which the agent found the rule
    "root",  # the project root
]
# When an agent loads a rule that has no patterns
DefaultTiming = Literal[
    "start",  # at startup
    "call",  # only when the user or the model asks for the rule
]
# What an agent uses in place of a missing `description`
BodyFallback = Literal[
    "line",  # the first line of the body, even if the front matter is invalid
    "all",  # the whole body
]
# Where the name of a skill, a command or a subagent comes from
NameSource = Literal[
    "path",  # the name of the skill's directory, or the file's path without `.md`
    "field",  # the `name` field, or the path if there is no such field
]
# How deep below the skills directory an agent finds a skill
SkillNesting = Literal[
    "none",  # only directly in it
    "outermost",  # at any depth, except inside another skill
    "any",  # at any depth
]


class ScopeSpec(NamedTuple):
    """How an agent reads a rule's scope: the patterns for the files that the rule applies to."""

    # The front matter keys that hold the patterns. The first one that is present counts.
    keys: tuple[str, ...]
    recovery: YamlRecovery
    # Translates one pattern, as the agent interprets it, to globs for a `GlobSet`.
    convert_pattern: Callable[[str], Sequence[str]]
    base: ScopeBase = "root"
    # Whether commas separate patterns in a value that is a string, and in the items of a list
    splits_commas_in: tuple[Literal["string", "list"], ...] = ("string", "list")
    # Patterns may have groups such as `@(ts|js)`.
    supports_extglob: bool = False
    # A match of a directory includes everything below it, and `!` makes an exception.
    uses_gitignore_rules: bool = False
    # Patterns match without regard to case.
    ignores_case: bool = False
    # A rule that has only these patterns is loaded at startup.
    match_all_patterns: tuple[str, ...] = ()
    # These make the agent load a rule at startup, whatever its patterns are.
    always_conditions: FieldConditions = ()
    # These make the agent never load a rule.
    never_conditions: FieldConditions = ()
    default_timing: DefaultTiming = "start"
    # A lone CR ends a line of the front matter.
    accepts_cr: bool = False
    # If false, patterns are interpreted leniently, and none is reported as wrong.
    is_verified: bool = True


class SkillListingSpec(NamedTuple):
    """How an agent lists a skill, a command or a subagent, so that its model can invoke it."""

    recovery: YamlRecovery
    # A file is not listed unless each of these front matter keys has a value.
    required_keys: tuple[str, ...] = ("description",)
    # A file without front matter is not listed.
    requires_front_matter: bool = False
    # The keys whose values are sent to the model with the name
    sent_keys: tuple[str, ...] = ("description",)
    # None means that nothing replaces a missing description.
    body_fallback: BodyFallback | None = None
    name_source: NameSource = "field"
    # A regular expression that the whole name must match. The default matches any name.
    name_pattern: str = r"(?s).*"
    # Of several files with the same name, only one is listed.
    deduplicates_names: bool = True
    nesting: SkillNesting = "any"
    # Skills are also found in directories whose names start with a dot.
    allows_hidden_directories: bool = True
    # Front matter is also recognized after a byte order mark.
    allows_bom: bool = True
    # A file whose description has more characters is not listed.
    max_description_length: int | None = None
    # A description with more characters is truncated.
    truncate_description_at: int | None = None
    # These hide the file from the model, so that only the user can invoke it.
    hidden_conditions: FieldConditions = MANUAL_INVOCATION


def get_fields(front_matter: FrontMatter, recovery: YamlRecovery) -> dict[str, YamlField]:
    """Return the fields of `front_matter` by key. If it is invalid, `recovery` supplies them."""
    fields = front_matter.fields if front_matter.is_valid else recovery(front_matter)
    return {field.key.text: field for field in fields}


def matches_condition(fields: Mapping[str, YamlField], conditions: FieldConditions) -> bool:
    """Return whether `fields` satisfy any of `conditions`. Any item of a list may match."""
    for condition in conditions:
        field = fields.get(condition.key)
        if field and any(condition.value in ("", value.text.lower()) for value in field.values):
            return True
    return False


def discard_fields(front_matter: FrontMatter) -> Iterable[YamlField]:
    """Return no fields, for an agent that ignores all of an invalid `front_matter`."""
    return ()


def recover_by_quoting_values(front_matter: FrontMatter) -> Iterable[YamlField]:
    """Return all fields of `front_matter` if quoting its values makes it valid, or else none.

    Quoting does not repair a stray line, a value of several lines, or one that has quotes already.
    """
    if front_matter.has_stray_line:
        return ()
    for field in front_matter.fields:
        if field.is_valid:
            continue
        is_quoted = strip_quotes(field.raw_value) != field.raw_value
        if field.is_list or is_quoted:
            return ()
    return front_matter.fields


def recover_by_quoting_colons(front_matter: FrontMatter) -> Iterable[YamlField]:
    """Return all fields of `front_matter` if quoting values with a colon repairs it, or none."""
    for field in front_matter.fields:
        if not field.is_valid and ":" not in field.raw_value.text:
            return ()
    return recover_by_quoting_values(front_matter)


def recover_line_by_line(front_matter: FrontMatter) -> Iterable[YamlField]:
    """Return the fields of `front_matter` as a line-based parser reads them.

    A value is the rest of its key's line, or else the list below the key. So `[a, b]` is a string.
    """
    return [
        field.as_raw_string if field.raw_value.text.startswith("[") else field
        for field in front_matter.fields
    ]


def recover_all_fields(front_matter: FrontMatter) -> Iterable[YamlField]:
    """Return all fields of `front_matter`, for an agent that tolerates invalid entries."""
    return front_matter.fields


def convert_gitignore_pattern(pattern: str) -> list[str]:
    """Return the one glob for the .gitignore-style `pattern`, with any leading `!` kept.

    A pattern with no slash before its last character matches at any depth.
    """
    negation = "!" if pattern.startswith("!") else ""
    path = pattern.removeprefix("!")
    is_anchored = "/" in path[:-1]
    glob = path.removeprefix("/") if is_anchored else f"**/{path}"
    return [negation + glob]


def strip_single_choice_braces(pattern: str) -> str:
    """Return `pattern` with each `{ts}`, a pair of braces without a comma, replaced by `ts`.

    Some agents expand such braces, but a shell glob matches them literally.
    """
    return re.sub(r"\{([^{},]*)\}", r"\1", pattern)
