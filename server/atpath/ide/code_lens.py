"""The line above an instruction file that says which agents load it, and when."""

from collections import defaultdict

from atpath.agent_context.entries import LoadCondition, apply_scope
from atpath.base.formatting import escape_unprintable
from atpath.base.paths import is_within, to_relative_path
from atpath.db.snapshot import Snapshot
from atpath.ide.context import AT_START_PHRASE, describe_condition
from atpath.semantic.model import LoadGraphNode
from atpath.semantic.prompt_file import PromptFile
from atpath.semantic.scopes import get_rule_scope

_NEVER_PHRASE = "never"


def describe_load_timing(snapshot: Snapshot, file: PromptFile) -> str:
    """Return when each agent first loads `file`, or "" if it is no instruction file or rule.

    For example: "Claude Code, Codex: at the start · Gemini CLI: on a read in web/".
    """
    timings_by_title: dict[str, list[str]] = defaultdict(list)
    for node in file.nodes:
        if node.binding.file_pattern.role in ("instructions", "rule"):
            timings_by_title[node.binding.agent.title].append(_describe_node_timing(snapshot, node))
    titles_by_timing: dict[str, list[str]] = defaultdict(list)
    for title, timings in timings_by_title.items():
        earliest = min(
            timings, key=lambda timing: (timing == _NEVER_PHRASE, timing != AT_START_PHRASE)
        )
        titles_by_timing[earliest].append(title)
    clauses = (f"{', '.join(titles)}: {timing}" for timing, titles in titles_by_timing.items())
    return escape_unprintable(" · ".join(clauses))


def _describe_node_timing(snapshot: Snapshot, node: LoadGraphNode) -> str:
    """Return a phrase for when the agent of `node` loads it, if it starts in the project root."""
    binding, root = node.binding, snapshot.project.root
    scope = get_rule_scope(snapshot, binding, node.document.text)
    if binding.unread_reason or scope.timing == "never":
        return _NEVER_PHRASE
    directory = binding.search_directory
    is_nested = directory != root and is_within(directory, root)
    if is_nested and not binding.file_pattern.loads_on_read:
        return f"when started in {to_relative_path(directory, root)}/"
    condition = LoadCondition(directory if is_nested else None)
    return describe_condition(apply_scope(condition, scope), root)
