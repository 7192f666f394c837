"""The rows of the editor's Prompt Context and Prompts views.

A row starts with its cost and ends with its directory, which a narrow view truncates first.
"""

import os
import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from atpath.agent_context.builder import AgentContext
from atpath.base.formatting import format_compact_number, format_count, format_tokens
from atpath.base.paths import get_name, get_parent, join_path
from atpath.ide.context import (
    Context,
    DeferredFile,
    SentFile,
    UnreadFile,
    build_context_report,
    count_read_tokens,
)
from atpath.ide.tree import TreeRow

# The extension maps these names to icons.
Icon = Literal["agent", "start", "read", "later", "never", "listed", "file", "folder", "cut"]
_MAX_UNGROUPED_DESCRIPTIONS = 3


class ViewItem(NamedTuple):
    """One row of a tree view. Its fields are sent to the extension as JSON."""

    key: str  # unique among its siblings, and stable when costs change
    label: str
    description: str
    tooltip: str
    icon: Icon
    file: str | None = None  # the absolute path that a click opens
    children: Sequence["ViewItem"] = ()
    tokens: int = 0


def build_agent_item(context: AgentContext, directory: str, active_path: str | None) -> ViewItem:
    """Return the row of an agent that starts in `directory` and has read `active_path`."""
    report, agent = build_context_report(context, directory), context.agent
    read_tokens = count_read_tokens(report)
    start_tokens = report.tokens - read_tokens
    description = start_cost = format_tokens(start_tokens)
    if read_tokens:
        description = (
            f"~{format_compact_number(start_tokens)} + {format_compact_number(read_tokens)} tokens"
        )
    return ViewItem(
        key=agent.name,
        label=agent.title,
        description=description,
        tooltip=f"{agent.title_with_evidence} starts with {start_cost} from this project.",
        icon="agent",
        children=[
            group for group in _build_groups(report, directory, active_path) if group.children
        ],
    )


def build_prompt_item(row: TreeRow, key: str = "") -> ViewItem:
    """Return the item for `row`, with one child for each file that it loads.

    The item's key is `key`, or else the path of `row`.
    """
    item = _build_file_item(row.path, "", row.tokens or None, [row.message or row.status])
    icon: Icon = "folder" if row.path.endswith("/") else "file"
    children = (build_prompt_item(child, str(index)) for index, child in enumerate(row.children))
    return item._replace(
        key=key or row.path,
        description=item.description if row.tokens else row.status,
        icon="cut" if row.dropped else icon,
        file=row.file,
        children=_sort_by_cost(children),
    )


def _build_groups(report: Context, directory: str, active_path: str | None) -> list[ViewItem]:
    """Return the four groups of `report`: for `active_path`, at the start, later, and never.

    The paths in the report are relative to `directory`.
    """
    read_items = [_build_sent_item(file, directory) for file in report.files if file.when == "read"]
    later_items = [_build_deferred_item(file, directory) for file in report.later]
    never_items = [_build_unread_item(file, directory) for file in report.unread]
    never_group = _build_group("never", "Never", never_items)
    return [
        _build_group("read", f"For {os.path.basename(active_path or '')}", read_items),
        _build_group("start", "At the start", _build_startup_items(report, directory)),
        _build_group("later", "Later", later_items),
        never_group._replace(description=format_count(len(never_items), "file")),
    ]


def _build_startup_items(report: Context, directory: str) -> list[ViewItem]:
    """Return the items that `report` starts with. Many skill descriptions share one group.

    The paths in the report are relative to `directory`.
    """
    files = [file for file in report.files if file.when == "start"]
    skill_items = [_build_sent_item(file, directory) for file in files if file.kind == "skill"]
    if len(skill_items) <= _MAX_UNGROUPED_DESCRIPTIONS:
        return [_build_sent_item(file, directory) for file in files]
    group = _build_group("listed", format_count(len(skill_items), "description"), skill_items)
    label = f"{format_compact_number(group.tokens)} · {group.label}"
    return [
        *(_build_sent_item(file, directory) for file in files if file.kind != "skill"),
        group._replace(label=label, description="of skills, commands and subagents"),
    ]


def _build_group(icon: Icon, label: str, items: list[ViewItem]) -> ViewItem:
    """Return a row with `label` that has `items` as its children, and shows their total cost."""
    tokens = sum(item.tokens for item in items)
    return ViewItem(
        key=icon,
        label=label,
        description=format_tokens(tokens),
        tooltip=label,
        icon=icon,
        children=_sort_by_cost(items),
        tokens=tokens,
    )


def _build_sent_item(file: SentFile, directory: str) -> ViewItem:
    """Return the item for the loaded `file`, whose path is relative to `directory`."""
    is_skill = file.kind == "skill"
    notes = [format_tokens(file.tokens) + (", for its description" if is_skill else "")]
    if file.via:
        notes.append(f"Via {file.via}")
    if file.truncated:
        notes.append("The rest is past the agent's limit.")
    item = _build_file_item(file.path, directory, file.tokens, notes)
    return item._replace(
        description="its description" if is_skill else item.description,
        icon="cut" if file.truncated else "file",
    )


def _build_deferred_item(file: DeferredFile, directory: str) -> ViewItem:
    """Return the item for `file`, with a short form of its trigger as the description.

    The paths in the report are relative to `directory`.
    """
    note = f"{format_tokens(file.tokens)}, {file.trigger}"
    item = _build_file_item(file.path, directory, file.tokens, [note])
    return item._replace(description=re.sub("^on a read (of|in) ", "", file.trigger))


def _build_unread_item(file: UnreadFile, directory: str) -> ViewItem:
    """Return the item for `file`, with the reason why it does not load as the description.

    The paths in the report are relative to `directory`.
    """
    return _build_file_item(file.path, directory, None, [file.message])._replace(
        description=file.reason
    )


def _build_file_item(path: str, directory: str, tokens: int | None, notes: list[str]) -> ViewItem:
    """Return an item that opens `path` in `directory`, with `notes` in its tooltip.

    The label starts with `tokens`, unless that is None.
    """
    name, parent = get_name(path), get_parent(path)
    # Many files are called SKILL.md or CLAUDE.md, so their directory identifies them.
    if parent and (name.partition(".")[0].isupper() or name == "skill.md"):
        name = get_name(parent)[:-1] if name == "SKILL.md" else get_name(parent) + name
        parent = get_parent(parent)
    return ViewItem(
        key=path,
        label=name if tokens is None else f"{format_compact_number(tokens)} · {name}",
        description=parent[:-1],
        tooltip="\n".join([path, *notes]),
        icon="file",
        file=join_path(directory, path),
        tokens=tokens or 0,
    )


def _sort_by_cost(items: Iterable[ViewItem]) -> list[ViewItem]:
    """Return `items` with the most tokens first."""
    return sorted(items, key=lambda item: -item.tokens)
