"""What one file that an agent finds adds to its context, and on what condition."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from atpath.agent_context.reasons import OptedOut, PastSizeLimit
from atpath.agent_context.size_limit import Truncation, find_truncation
from atpath.agent_context.skill_listing import ListingItem, build_listing_item
from atpath.base.errors import PromptError
from atpath.base.paths import is_within
from atpath.base.unicode import count_utf8_bytes
from atpath.db.snapshot import Snapshot
from atpath.semantic.load_graph import build_load_graph
from atpath.semantic.model import AgentFileBinding, LoadGraphNode, Resolution
from atpath.semantic.reasons import Reason, SentAgain
from atpath.semantic.scopes import RuleScope, get_rule_scope

ContextEntryKind = Literal["instructions", "rule", "import", "skill"]


class LoadCondition(NamedTuple):
    """What must happen before an entry is sent. With no field set, it is sent at the start."""

    directory: str | None = None  # the agent must read a file below this directory
    scope: RuleScope | None = None  # the agent must read a file that matches this scope
    requires_call: bool = False  # the user or the model must invoke it

    def is_met_by_reading(self, path: str) -> bool:
        """Return whether reading the file at the absolute `path` meets this condition."""
        if self.requires_call or (self.directory and not is_within(path, self.directory)):
            return False
        return self.scope is None or self.scope.matches(path)


AT_START = LoadCondition()


class ContextEntry(NamedTuple):
    """One file, or one skill's description, in an agent's context."""

    root_binding: AgentFileBinding  # of the prompt that the agent found; it may import this file
    real_path: str
    kind: ContextEntryKind
    text: str | None  # None if atpath does not show it
    size: int  # in bytes
    condition: LoadCondition
    via_path: str | None = None  # the file that imports it, or the symlink to it
    truncated_bytes: int = 0  # the bytes that a limit removes
    listing_item: ListingItem | None = None  # for a skill, a command or a subagent
    send_count: int = 1

    def with_text(self, text: str) -> "ContextEntry":
        """Return this entry with `text`, and with the size of that text."""
        return self._replace(text=text, size=count_utf8_bytes(text))


class OmittedFile(NamedTuple):
    """A file that the author would expect in the context, with the `reason` why it is not."""

    real_path: str
    reason: Reason
    written_path: str | None = None  # as it is written in a mention


def build_context_entries(
    snapshot: Snapshot, binding: AgentFileBinding, condition: LoadCondition
) -> Iterator[ContextEntry | OmittedFile]:
    """Yield what the prompt of `binding` and its imports add, or fail to add, on `condition`."""
    if binding.unread_reason:
        yield OmittedFile(binding.real_path, binding.unread_reason)
        return
    is_listed = binding.file_pattern.listing_spec is not None
    entry = ContextEntry(
        root_binding=binding,
        real_path=binding.real_path,
        kind="instructions" if binding.file_pattern.role == "instructions" else "rule",
        text=None,
        size=snapshot.resolve_path(binding.path).size,
        condition=condition,
        via_path=binding.path if binding.path != binding.real_path else None,
    )
    try:
        graph = build_load_graph(snapshot, binding)
    except PromptError:
        if not is_listed:  # the agent sends it, although atpath cannot read it
            yield entry
        return
    if is_listed:
        yield from _build_listed_entries(snapshot, graph, entry)
    elif truncation := find_truncation(snapshot, binding, graph.document):
        yield _truncate_entry(entry, graph.document.text, truncation)
    else:
        yield from _build_sent_entries(snapshot, graph, entry)


def apply_scope(condition: LoadCondition, scope: RuleScope) -> LoadCondition:
    """Return `condition`, narrowed by the `scope` in a file's front matter."""
    if scope.timing == "read":
        return condition._replace(scope=scope)
    return LoadCondition(requires_call=True) if scope.timing == "call" else condition


def _truncate_entry(
    entry: ContextEntry, text: str, truncation: Truncation
) -> ContextEntry | OmittedFile:
    """Return `entry` with the part of `text` before `truncation`, or as omitted if none is left."""
    if not (kept_text := text[: truncation.offset]):
        return OmittedFile(entry.real_path, PastSizeLimit(limit_bytes=truncation.limit_bytes))
    kept = entry.with_text(kept_text)
    return kept._replace(truncated_bytes=count_utf8_bytes(text) - kept.size)


def _build_sent_entries(
    snapshot: Snapshot, node: LoadGraphNode, entry: ContextEntry
) -> Iterator[ContextEntry | OmittedFile]:
    """Yield `entry` with the text of `node`, and then an entry for each file that it imports.

    A rule's scope does not apply to its imports.
    """
    binding, document = node.binding, node.document
    text = document.text_without_metadata if binding.file_pattern.strips_metadata else document.text
    scope = get_rule_scope(snapshot, binding, document.text)
    if scope.timing == "never":
        yield OmittedFile(entry.real_path, OptedOut())
    elif text.strip():
        yield entry.with_text(text)._replace(condition=apply_scope(entry.condition, scope))
    for resolution in node.mention_resolutions:
        target = resolution.target
        imported = entry._replace(
            real_path=target.real_path, kind="import", via_path=binding.real_path
        )
        if resolution.is_failure and binding.dialect.grammar:
            yield OmittedFile(target.real_path, resolution.reasons[0], resolution.reference.path)
        elif resolution.imported_node:
            yield from _build_sent_entries(snapshot, resolution.imported_node, imported)
        elif _is_sent(resolution):  # it is withheld, too large to scan, or sent a second time
            text = "".join(attachment.text for attachment in resolution.attachments)
            yield (
                imported.with_text(text) if text else imported._replace(text=None, size=target.size)
            )


def _build_listed_entries(
    snapshot: Snapshot, graph: LoadGraphNode, entry: ContextEntry
) -> Iterator[ContextEntry | OmittedFile]:
    """Yield `entry` with the description in `graph` and, for a skill, one more for its body."""
    binding, document = graph.binding, graph.document
    is_skill = binding.file_pattern.role == "skill"
    item = build_listing_item(snapshot, binding, document)
    if not isinstance(item, ListingItem):
        if item and is_skill:
            yield OmittedFile(binding.real_path, item)
        return
    entry = entry._replace(kind="skill", listing_item=item)
    if item.is_model_invocable:
        condition = apply_scope(entry.condition, get_rule_scope(snapshot, binding, document.text))
        yield entry.with_text(item.text)._replace(condition=condition)
    if is_skill:
        body_start, _ = document.body_span
        attached_bytes = sum(attachment.size for attachment in graph.attachments)
        size = count_utf8_bytes(document.text[body_start:]) + attached_bytes
        yield entry._replace(size=size, condition=LoadCondition(requires_call=True))


def _is_sent(resolution: Resolution) -> bool:
    """Return whether the agent sends the target of `resolution` for this mention."""
    if resolution.is_duplicate:
        return bool(resolution.attachments) and SentAgain() in resolution.reasons
    return resolution.kind == "loads" and resolution.target.exists
