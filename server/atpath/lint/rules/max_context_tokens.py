"""`max-context-tokens`: an agent starts with more tokens than the max-context-tokens setting."""

from collections import Counter
from collections.abc import Iterator

from atpath.agent_context.builder import ContextBuilder, count_entry_tokens, get_context_patterns
from atpath.agent_context.entries import ContextEntry
from atpath.agents.model import Agent
from atpath.base.formatting import format_tokens
from atpath.base.lines import find_line_span
from atpath.base.paths import is_within, to_relative_path
from atpath.base.tokens import BYTES_PER_TOKEN
from atpath.db.git_file_modes import is_symlink_placeholder
from atpath.db.project_queries import project_query
from atpath.db.snapshot import Snapshot
from atpath.lint.excess import LimitExcess, OverLimit
from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic.discovery import find_bindings
from atpath.semantic.file_search import find_matching_files
from atpath.semantic.model import FileIssue, LoadGraphNode
from atpath.semantic.scopes import get_rule_scope

RULE = Rule(
    "max-context-tokens",
    summary="An agent starts with more tokens than the max-context-tokens setting.",
    help="Run `atpath context` to find the largest files, and shorten them.",
)


class ContextTooLarge(OverLimit):
    """The agent starts with `token_count` tokens in `directory`, a path from the project root."""

    directory: str
    token_count: int
    max_tokens: int


@RULE.add_prompt_check
def check_context_size(snapshot: Snapshot, graph: LoadGraphNode) -> Iterator[FileIssue]:
    """Yield an issue if `graph` is the largest prompt of a directory that is over the limit."""
    binding, root = graph.binding, snapshot.project.root
    agent, directory = binding.agent, binding.search_directory
    max_tokens = snapshot.project.config.max_context_tokens
    if not max_tokens or binding.unread_reason or not _can_be_reported(snapshot, graph):
        return
    entries = _get_startup_entries(snapshot, agent, directory)
    token_count = count_entry_tokens(entries)
    inherited_tokens = count_entry_tokens(
        entry for entry in entries if entry.root_binding.search_directory != directory
    )
    if token_count <= max_tokens or (inherited_tokens > max_tokens and directory != root):
        return
    if _select_reported_path(snapshot, agent, directory) == binding.path:
        reason = ContextTooLarge(
            directory=to_relative_path(directory, root),
            token_count=token_count,
            max_tokens=max_tokens,
            excess=LimitExcess(
                agent, measure_context_excess(snapshot, agent, directory), directory
            ),
        )
        yield FileIssue(find_line_span(graph.document.text, 0), reason)


def measure_context_excess(snapshot: Snapshot, agent: Agent, directory: str) -> int:
    """Return the bytes that `agent` starts with in `directory`, minus the limit in bytes.

    Files that git ignores are not counted, nor are their imports, because no commit has them.
    """
    entries = _get_startup_entries(snapshot, agent, directory)
    paths = {path for entry in entries for path in (entry.real_path, entry.root_binding.path)}
    ignored_paths = _filter_ignored(snapshot, paths)
    shared_bytes = sum(
        entry.size * entry.send_count
        for entry in entries
        if ignored_paths.isdisjoint((entry.real_path, entry.root_binding.path))
    )
    return shared_bytes - (snapshot.project.config.max_context_tokens or 0) * BYTES_PER_TOKEN


def _can_be_reported(snapshot: Snapshot, graph: LoadGraphNode) -> bool:
    """Return whether `graph` could carry the issue, without building the whole context."""
    binding = graph.binding
    if is_symlink_placeholder(snapshot, binding.real_path):
        return False
    if binding.file_pattern.role not in ("instructions", "rule"):
        if not binding.file_pattern.listing_spec:
            return False
        first_path = _find_first_listed_path(snapshot, binding.agent, binding.search_directory)
        return first_path == binding.path
    # The imports of a scoped rule load at the start.
    has_imports = any(resolution.kind == "loads" for resolution in graph.mention_resolutions)
    return has_imports or get_rule_scope(snapshot, binding, graph.document.text).timing == "start"


@project_query
def _get_startup_entries(snapshot: Snapshot, agent: Agent, directory: str) -> list[ContextEntry]:
    """Return what `agent` starts with in `directory`."""
    return ContextBuilder(snapshot, agent, directory).build_context().loaded


def _select_reported_path(snapshot: Snapshot, agent: Agent, directory: str) -> str | None:
    """Return the largest prompt of `directory`, with its imports, preferring one that is checked.

    The first skill or command represents all descriptions, if no other prompt is checked.
    """
    sizes: Counter[str] = Counter()
    unreadable_paths = set()
    for entry in _get_startup_entries(snapshot, agent, directory):
        if entry.root_binding.search_directory == directory and not entry.listing_item:
            sizes[entry.root_binding.path] += entry.size * entry.send_count
            if entry.text is None and entry.kind != "import":
                unreadable_paths.add(entry.root_binding.path)
    paths = [
        path
        for path, _ in sizes.most_common()
        if path not in unreadable_paths and _is_read_from(snapshot, agent, directory, path)
    ]
    ignored_paths = _filter_ignored(snapshot, set(paths))
    checked_paths = (
        path
        for path in paths
        if path not in ignored_paths and not snapshot.project.is_excluded(path)
    )
    return (
        next(checked_paths, None)
        or _find_first_listed_path(snapshot, agent, directory)
        or next(iter(paths), None)
    )


def _find_first_listed_path(snapshot: Snapshot, agent: Agent, directory: str) -> str | None:
    """Return the first checked skill, command or subagent that `agent` finds from `directory`."""
    for file_pattern in get_context_patterns(snapshot, agent, directory):
        if file_pattern.listing_spec and file_pattern not in agent.context_only_patterns:
            for path in find_matching_files(snapshot, file_pattern, directory):
                is_unchecked = snapshot.project.is_excluded(path) or _filter_ignored(
                    snapshot, {path}
                )
                if not is_unchecked and _is_read_from(snapshot, agent, directory, path):
                    return path
    return None


def _is_read_from(snapshot: Snapshot, agent: Agent, directory: str, path: str) -> bool:
    """Return whether `agent` finds the file at `path` by searching `directory`, and reads it."""
    return any(
        binding.agent is agent
        and binding.search_directory == directory
        and not binding.unread_reason
        for binding in find_bindings(snapshot, path)
    )


def _filter_ignored(snapshot: Snapshot, paths: set[str]) -> set[str]:
    """Return the subset of the absolute `paths` that git ignores."""
    root = snapshot.project.root
    absolute_paths = {to_relative_path(path, root): path for path in paths if is_within(path, root)}
    return {absolute_paths[path] for path in snapshot.filter_ignored(absolute_paths)}


@RULE.report(ContextTooLarge, includes_secondary_agents=True)
def _describe_context_too_large(reason: ContextTooLarge, context: MessageContext) -> Message:
    directory = "the project root" if reason.directory == "." else f"{reason.directory}/"
    agents_start = context.format_agents("start", with_evidence=True)
    return Message(
        f"{agents_start} with {format_tokens(reason.token_count)} "
        f"in {directory}, which is over max-context-tokens ({reason.max_tokens:,})",
        help=RULE.help,
    )
