"""`bad-scope`: an agent ignores or misreads a rule's scope, or the scope matches no file."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from atpath.agents.front_matter import ScopeSpec
from atpath.base.paths import is_within, join_path, to_relative_path
from atpath.base.wildcards import get_literal_prefix, is_within_glob_limits
from atpath.db.snapshot import Snapshot
from atpath.git.renames import PathHistory
from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule
from atpath.lint.rules.stale_path import format_removal
from atpath.semantic.file_search import walk_following_symlinks
from atpath.semantic.heuristics.glob_corrections import CURLY_QUOTES, iter_corrected_globs
from atpath.semantic.model import AgentFileBinding, FileIssue, LoadGraphNode
from atpath.semantic.reasons import Reason
from atpath.semantic.scopes import (
    RuleScope,
    ScopePattern,
    build_glob_set,
    find_intended_scope_field,
    get_rule_scope,
)
from atpath.syntax.front_matter import find_late_front_matter_offset
from atpath.syntax.malformed_front_matter import FrontMatterError, find_malformed_scope

RULE = Rule(
    "bad-scope",
    summary="An agent ignores or misreads a rule's scope, or the scope matches no file.",
    help="Correct the front matter or the pattern.",
)

_MAX_NEARBY_FILES = 30
_LOADS_ALWAYS = "this rule loads in every conversation"


class MalformedFrontMatter(Reason):
    """The syntax `error` hides the scope `key`. `written` is the wrong separator or list marker."""

    key: str
    error: FrontMatterError
    invalid_text: str


class ScopeTooLate(Reason):
    """Blank lines precede the front matter that has the scope `key`."""

    key: str


class ScopeInInvalidYaml(Reason):
    """The front matter is not valid YAML, and the agent does not recover the scope `key`."""

    key: str


class WrongScopeKey(Reason):
    """The scope is under `key`, but the agent reads `expected_key`."""

    key: str
    expected_key: str
    loads_always: bool  # otherwise the agent never loads a rule that has no scope by itself


class PatternMisread(Reason):
    """`pattern` matches no file as the agent reads it, but the `corrections` do."""

    pattern: str
    corrections: tuple[str, ...]


class NegationUnsupported(Reason):
    """`pattern` starts with `!`, which the agent does not read as an exception."""

    pattern: str


class PatternsUnmatched(Reason):
    """The `patterns` match no file in the project."""

    patterns: tuple[str, ...]


class PatternTargetRemoved(Reason):
    """The directory that a pattern starts with has moved. `history` says where to."""

    history: PathHistory


@RULE.add_prompt_check
def check_scope(snapshot: Snapshot, graph: LoadGraphNode) -> Iterator[FileIssue]:
    """Yield the differences between the intended scope of `graph` and the one its agent reads."""
    binding, text = graph.binding, graph.document.text
    scope_spec = binding.file_pattern.scope_spec
    if not scope_spec or binding.unread_reason:
        return
    scope = get_rule_scope(snapshot, binding, text)
    is_rule = binding.file_pattern.role == "rule"
    is_unscoped = not scope.patterns and scope.timing == scope_spec.default_timing
    malformed = find_malformed_scope(text) if is_rule else None
    if malformed and find_intended_scope_field(malformed.corrected_front_matter):
        # YAML folds items with some bullets into one string, which the agent takes as a pattern.
        is_folded = any(
            pattern.text.startswith(f"{malformed.invalid_text} ") for pattern in scope.patterns
        )
        if is_unscoped or is_folded:
            reason = MalformedFrontMatter(
                key=malformed.key.text, error=malformed.error, invalid_text=malformed.invalid_text
            )
            yield FileIssue(malformed.key.span, reason)
            return
    if scope.timing == "read" and is_within(scope.directory, snapshot.project.root):
        yield from _check_patterns(snapshot, binding, scope_spec, scope)
    elif is_unscoped and is_rule:
        yield from _check_ignored_scope(scope_spec, text)


def _check_ignored_scope(scope_spec: ScopeSpec, text: str) -> Iterator[FileIssue]:
    """Yield an issue if `text`, in which `scope_spec` finds no scope, was intended to have one."""
    offset = find_late_front_matter_offset(text)
    if not (field := find_intended_scope_field(text[offset:])):
        return
    key = field.key.text
    reason: Reason
    if offset:
        reason = ScopeTooLate(key=key)
    elif key in scope_spec.keys:
        reason = ScopeInInvalidYaml(key=key)
    else:
        loads_always = scope_spec.default_timing != "call"
        reason = WrongScopeKey(key=key, expected_key=scope_spec.keys[0], loads_always=loads_always)
    start, end = field.key.span
    yield FileIssue((offset + start, offset + end), reason)


def _check_patterns(
    snapshot: Snapshot, binding: AgentFileBinding, scope_spec: ScopeSpec, scope: RuleScope
) -> Iterator[FileIssue]:
    """Yield the issues of the patterns in `scope` that are negated or match no file."""
    positive_patterns = []
    for pattern in scope.patterns:
        if not pattern.text.startswith("!"):
            positive_patterns.append(pattern)
        elif not scope_spec.uses_gitignore_rules:
            yield FileIssue(pattern.span, NegationUnsupported(pattern=pattern.text))
    unmatched_patterns = [
        pattern
        for pattern in positive_patterns
        if is_within_glob_limits(pattern.text)
        and not _has_match(snapshot, binding, scope, [pattern.text])
    ]
    has_any_match = len(unmatched_patterns) < len(positive_patterns)
    reported = []
    for pattern in unmatched_patterns:
        if scope_spec.is_verified and (
            corrections := _find_corrections(snapshot, binding, scope, pattern.text)
        ):
            yield FileIssue(
                pattern.span, PatternMisread(pattern=pattern.text, corrections=corrections)
            )
        elif _should_match(snapshot, scope, pattern, has_any_match=has_any_match):
            reported.append(pattern)
    is_whole_scope = reported and len(reported) == len(positive_patterns)
    for group in [reported] if is_whole_scope else ([pattern] for pattern in reported):
        texts = tuple(pattern.text for pattern in group)
        yield FileIssue(group[0].span, PatternsUnmatched(patterns=texts))


def _find_corrections(
    snapshot: Snapshot, binding: AgentFileBinding, scope: RuleScope, pattern: str
) -> tuple[str, ...]:
    """Return the patterns that the author probably intended with the unmatched `pattern`."""
    package = to_relative_path(binding.search_directory, snapshot.project.root)
    for corrections in iter_corrected_globs(pattern, package):
        if _has_match(snapshot, binding, scope, corrections):
            return tuple(corrections)
    # Curly quotes would also fail to match a file that is added later.
    unquoted = pattern.strip(CURLY_QUOTES)
    return (unquoted,) if unquoted not in ("", pattern) else ()


def _has_match(
    snapshot: Snapshot, binding: AgentFileBinding, scope: RuleScope, patterns: Sequence[str]
) -> bool:
    """Return whether `patterns`, read as `binding` reads them, match a file in the project."""
    glob_set, project = build_glob_set(snapshot, binding, patterns), snapshot.project
    # A match in the pattern's own directory usually avoids a pass over the whole project.
    directory = _get_literal_directory(scope, patterns[0])
    nearby = walk_following_symlinks(snapshot, directory) if directory != scope.directory else ()
    paths = (to_relative_path(path, project.root) for path in islice(nearby, _MAX_NEARBY_FILES))
    return any(map(glob_set.matches, paths)) or snapshot.has_glob_match(glob_set)


def _should_match(
    snapshot: Snapshot, scope: RuleScope, pattern: ScopePattern, *, has_any_match: bool
) -> bool:
    """Return whether the author probably expects the unmatched `pattern` to match a file now.

    That is false for generated or ignored files. If the scope `has_any_match`, it is also false
    for a file type that may be added to an existing directory later.
    """
    project = snapshot.project
    sample_path = join_path(scope.directory, re.sub(r"[*?]+", "x", pattern.text).lstrip("/"))
    relative_path = to_relative_path(sample_path, project.root)
    if not is_within(sample_path, project.root) or relative_path == ".":
        return True
    if has_any_match and snapshot.resolve_path(_get_literal_directory(scope, pattern.text)).exists:
        return False
    is_generated = relative_path in project.config.generated
    return not is_generated and not snapshot.filter_ignored([relative_path])


def _get_literal_directory(scope: RuleScope, pattern: str) -> str:
    """Return the absolute path of the part of `pattern` before its first wildcard."""
    directory = join_path(scope.directory, get_literal_prefix(pattern.lstrip("!/")))
    return directory if is_within(directory, scope.directory) else scope.directory


@RULE.report(MalformedFrontMatter)
def _describe_malformed_front_matter(
    reason: MalformedFrontMatter, context: MessageContext
) -> Message:
    # No agent is named, because these forms are recorded for only some agents.
    messages: dict[FrontMatterError, Message] = {
        "below text": Message(
            "The front matter is below a heading or a comment", help="Move it to the first line."
        ),
        "no opening delimiter": Message(
            "The front matter has no opening `---` line",
            help="Write it as YAML between two `---` lines.",
        ),
        "no closing delimiter": Message(
            "The front matter has no closing `---` line", help="Add one after its last entry."
        ),
        "CR line endings": Message(
            "The front matter has CR line endings",
            help="Save the file with LF or CRLF line endings.",
        ),
        "bad separator": Message(
            f"The key is followed by `{reason.invalid_text}` instead of YAML's `: `",
            help="Write an ASCII colon and a space after the key.",
        ),
        "bad list marker": Message(
            f"The patterns start with `{reason.invalid_text}` and are not a YAML list",
            help="Start each with `- `, and put it in quotes.",
        ),
    }
    return messages[reason.error]._replace(effect=f"`{reason.key}` does not scope this rule")


@RULE.report(ScopeTooLate)
def _describe_scope_too_late(reason: ScopeTooLate, context: MessageContext) -> Message:
    return Message(
        "The front matter is not on the first line",
        f"{context.format_agents('ignore', with_evidence=True)} `{reason.key}`",
        "Remove the blank lines above it.",
    )


@RULE.report(ScopeInInvalidYaml)
def _describe_scope_in_invalid_yaml(reason: ScopeInInvalidYaml, context: MessageContext) -> Message:
    agents_ignore = context.format_agents("ignore", with_evidence=True)
    return Message(
        f"The front matter is not valid YAML. {agents_ignore} `{reason.key}`",
        _LOADS_ALWAYS,
        "Put quotes around the values.",
    )


@RULE.report(WrongScopeKey)
def _describe_wrong_scope_key(reason: WrongScopeKey, context: MessageContext) -> Message:
    return Message(
        f"{context.format_agents('ignore', with_evidence=True)} `{reason.key}`",
        _LOADS_ALWAYS if reason.loads_always else "this rule never loads automatically",
        f"Use `{reason.expected_key}`.",
    )


@RULE.report(PatternMisread)
def _describe_pattern_misread(reason: PatternMisread, context: MessageContext) -> Message:
    agents_read = context.format_agents("read", with_evidence=True)
    return Message(
        f"`{reason.pattern}` matches no file as {agents_read} it",
        help=f"Write `{', '.join(reason.corrections)}`.",
    )


@RULE.report(NegationUnsupported)
def _describe_negation_unsupported(reason: NegationUnsupported, context: MessageContext) -> Message:
    agents_do = context.format_agents("do", with_evidence=True)
    return Message(
        f"{agents_do} not read `{reason.pattern}` as an exception",
        "the rule loads for other files too",
        "List only the files that the rule is for.",
    )


@RULE.report(PatternsUnmatched)
def _describe_patterns_unmatched(reason: PatternsUnmatched, context: MessageContext) -> Message:
    return Message(
        f"`{', '.join(reason.patterns)}` matches no file in the project",
        help="Correct the pattern, unless such files will be added later.",
        severity="information",
    )


@RULE.report(PatternTargetRemoved)
def _describe_pattern_target_removed(
    reason: PatternTargetRemoved, context: MessageContext
) -> Message:
    return Message(
        f"{context.path} was {format_removal(reason.history)}",
        "this pattern matches no file",
        "Update the pattern.",
    )
