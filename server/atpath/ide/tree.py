"""What a prompt loads, as a tree with the cost of each file."""

import os
from typing import NamedTuple

from atpath.agents import STANDARD_AGENT
from atpath.agents.model import Agent
from atpath.base.disk import FileContent
from atpath.base.formatting import format_count, format_tokens
from atpath.base.paths import join_path
from atpath.base.tokens import estimate_tokens
from atpath.ide.expansion import build_skipped_file, is_omitted_from_expansion, list_all_resolutions
from atpath.semantic.model import LoadGraphNode, Resolution, ResolutionKind


class TreeRow(NamedTuple):
    """A prompt or a mentioned file. The fields are the keys of `atpath tree --format json`."""

    path: str  # as it is displayed
    file: str | None  # the absolute path, if there is a file to open
    lines: int = 0
    tokens: int = 0  # including all children
    reason: str | None = None  # the code of the rule that keeps it out of the expansion
    message: str | None = None
    children: tuple["TreeRow", ...] = ()
    dropped: bool = False  # the agent does not load it either
    outcome: ResolutionKind = "loads"
    agent: str | None = None  # on a prompt's own row: the agent that the tree is for

    @property
    def status(self) -> str:
        """The row's cost, or a few words on why it has none."""
        if self.reason:
            return f"{'not loaded' if self.dropped else 'sent, not shown'}: {self.reason}"
        return "path only" if self.outcome == "pointer" else format_tokens(self.tokens)

    def as_json(self) -> dict[str, object]:
        """Return the row and its children as JSON data."""
        return self._asdict() | {"children": [child.as_json() for child in self.children]}


def build_tree(graph: LoadGraphNode, display_path: str) -> TreeRow:
    """Return the row for the prompt of `graph`, shown as `display_path`, with all that it loads."""
    agent = graph.binding.agent
    return TreeRow(
        path=display_path,
        file=graph.binding.path,
        lines=FileContent(graph.document.text, 0).line_count,
        tokens=graph.token_count,
        children=_build_mention_rows(graph),
        agent=None if agent is STANDARD_AGENT else agent.name,
    )


def summarize_graph(graph: LoadGraphNode) -> str:
    """Return one line on what `graph` loads, such as "5 files · ~8.4k tokens · 1 not loaded"."""
    resolutions = list_all_resolutions(graph)
    if graph.binding.dialect.grammar:
        withheld_count = sum(resolution.is_withheld for resolution in resolutions)
        mentioned = format_count(len(graph.attachments) + withheld_count, "file")
    else:
        mentioned = format_count(
            sum(resolution.kind == "pointer" for resolution in resolutions), "path"
        )
    summary = f"{mentioned} · {format_tokens(graph.token_count)}"
    failure_count = sum(
        resolution.is_failure and is_omitted_from_expansion(resolution)
        for resolution in resolutions
    )
    return f"{summary} · {failure_count:,} not loaded" if failure_count else summary


def _build_mention_rows(node: LoadGraphNode) -> tuple[TreeRow, ...]:
    """Return a row for each mention in `node`, except examples and duplicates that add nothing."""
    return tuple(
        _build_mention_row(resolution, node.binding.agent)
        for resolution in node.mention_resolutions
        if resolution.kind != "inert" and (resolution.imported_node or not resolution.is_duplicate)
    )


def _build_mention_row(resolution: Resolution, agent: Agent) -> TreeRow:
    """Return the row for what `agent` does with the mention of `resolution`."""
    target = resolution.target
    file = target.real_path if target.kind == "file" else None
    if resolution.is_failure or resolution.is_withheld:
        skipped = build_skipped_file(resolution, agent)
        return TreeRow(
            path=skipped.path,
            file=file,
            reason=skipped.reason,
            message=skipped.message,
            dropped=resolution.is_failure,
            outcome=resolution.kind,
        )
    if target.kind == "directory":
        children = _build_directory_rows(resolution)
    else:
        children = _build_mention_rows(resolution.imported_node) if resolution.imported_node else ()
    return TreeRow(
        path=target.display_path if target.exists else resolution.reference.path,
        file=file,
        lines=sum(attachment.attached_count for attachment in resolution.new_attachments),
        tokens=resolution.token_count,
        children=children,
        outcome=resolution.kind,
    )


def _build_directory_rows(resolution: Resolution) -> tuple[TreeRow, ...]:
    """Return a row for each file that `resolution`, a mention of a directory, attaches."""
    directory = resolution.target
    root = directory.real_path.removesuffix(os.path.normpath(directory.display_path))
    return tuple(
        TreeRow(
            path=attachment.display_path,
            file=join_path(root, attachment.display_path),
            lines=attachment.attached_count,
            tokens=estimate_tokens(attachment.size),
        )
        for attachment in resolution.new_attachments
        if attachment.kind == "file"
    )
