"""The hover that shows which files a rule's scope pattern matches, for each agent."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from atpath.base.formatting import escape_unprintable, format_count, join_words
from atpath.db.snapshot import Snapshot
from atpath.ide.markdown import escape_markdown, format_code_block
from atpath.semantic.model import AgentFileBinding
from atpath.semantic.prompt_file import PromptFile
from atpath.semantic.scopes import (
    ScopePattern,
    build_glob_set,
    find_intended_scope_field,
    get_rule_scope,
    split_scope_patterns,
)
from atpath.syntax.reference import Span

_MAX_COUNTED_FILES = 500
_MAX_SHOWN_FILES = 8


def render_scope_hover(
    snapshot: Snapshot, file: PromptFile, offset: int
) -> tuple[str, Span] | None:
    """Return the Markdown and the span for the scope pattern at `offset` in `file`.

    Agents that match the same files share a paragraph. Return None if no pattern is there.
    """
    text, (body_start, _) = file.document.text, file.document.body_span
    bindings = [
        node.binding
        for node in file.nodes
        if node.is_root and node.binding.file_pattern.scope_spec and not node.binding.unread_reason
    ]
    if not bindings or offset >= body_start:
        return None
    agent_patterns = [
        _find_pattern_at(get_rule_scope(snapshot, binding, text).patterns, offset)
        for binding in bindings
    ]
    hovered = next(filter(None, agent_patterns), None)
    if not hovered and (field := find_intended_scope_field(text)):
        hovered = _find_pattern_at(split_scope_patterns(text, field), offset)
    if not hovered:
        return None
    titles_by_paths: dict[tuple[str, ...] | None, dict[str, None]] = defaultdict(dict)
    for binding, pattern in zip(bindings, agent_patterns, strict=True):
        paths = _find_matching_paths(snapshot, binding, pattern) if pattern else None
        titles_by_paths[paths][binding.agent.title_with_evidence] = None
    paragraphs = (_render_matches(list(titles), paths) for paths, titles in titles_by_paths.items())
    return "\n\n".join((f"**{escape_markdown(hovered.text)}**", *paragraphs)), hovered.span


def _find_pattern_at(patterns: Sequence[ScopePattern], offset: int) -> ScopePattern | None:
    """Return the first of `patterns` whose span contains `offset`, or None."""
    return next(
        (pattern for pattern in patterns if pattern.span[0] <= offset <= pattern.span[1]), None
    )


def _find_matching_paths(
    snapshot: Snapshot, binding: AgentFileBinding, pattern: ScopePattern
) -> tuple[str, ...]:
    """Return, sorted, the project files that `pattern` matches for `binding`.

    For a `!` pattern that the agent reads as an exception, these are the files that it excludes.
    """
    scope_spec, text = binding.file_pattern.scope_spec, pattern.text
    if scope_spec and scope_spec.uses_gitignore_rules:
        text = text.removeprefix("!")
    glob_set = build_glob_set(snapshot, binding, [text])
    paths = snapshot.get_file_list().filter_matching(glob_set)
    return tuple(sorted(islice(paths, _MAX_COUNTED_FILES)))


def _render_matches(titles: list[str], paths: tuple[str, ...] | None) -> str:
    """Return the paragraph that lists `paths` for the agents in `titles`.

    `paths` is None if those agents ignore the pattern.
    """
    agents = escape_markdown(join_words(titles))
    if paths is None:
        return f"{agents}: **this pattern is ignored**."
    if not paths:
        return f"{agents}: **no file**."
    count = format_count(len(paths), "file") + (
        " or more" if len(paths) == _MAX_COUNTED_FILES else ""
    )
    lines = [escape_unprintable(path) for path in paths[:_MAX_SHOWN_FILES]]
    if len(paths) > _MAX_SHOWN_FILES:
        lines.append("…")
    return f"{agents}: {count}.\n\n" + format_code_block("\n".join(lines), "")
