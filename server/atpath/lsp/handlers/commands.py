"""Commands that show what prompts load. docs/editors.md lists their arguments and results."""

import os
from functools import partial
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from atpath.base.disk import FileContent
from atpath.base.errors import PromptError
from atpath.base.paths import to_real_path, to_relative_path
from atpath.base.unicode import count_utf8_bytes
from atpath.db.content_overlay import EditedSnapshot
from atpath.db.snapshot import Snapshot
from atpath.ide.binding_selection import (
    create_fallback_binding,
    select_binding_by_importer,
    select_binding_by_path,
)
from atpath.ide.expansion import Expansion, build_expansion
from atpath.ide.tree import TreeRow, build_tree, summarize_graph
from atpath.lsp.documents import parse_file_uri
from atpath.lsp.errors import RequestFailedError
from atpath.lsp.handlers.navigation import find_reference_locations
from atpath.lsp.requests import analyze, analyze_workspace
from atpath.lsp.session import Session
from atpath.lsp.temporary_documents import show_temporary_document
from atpath.lsp.workspace_view import WorkspaceView
from atpath.semantic.load_graph import build_load_graph
from atpath.semantic.model import LoadGraphNode


class PromptTree(NamedTuple):
    """A prompt with the tree of the files that it loads."""

    graph: LoadGraphNode  # for the prompt's primary binding
    root_row: TreeRow
    label: str  # the prompt's path relative to its workspace folder


class _ExpandArguments(NamedTuple):
    """The arguments of `atpath.expand` and `atpath.openExpansion`."""

    uri: str
    text: str | None  # replaces the document's text; None keeps that text
    unsaved_texts: dict[str, Any]  # by URI; a value that is not a string is ignored


def register_handlers(session: Session) -> None:
    """Register the expansion, reference and tree commands on the server of `session`."""
    server = session.server

    @server.command("atpath.expand")
    async def get_expansion(*arguments: Any) -> dict[str, object]:
        """Return the expansion of the prompt that `arguments` specify, as JSON."""
        expansion = await _expand_with_git_results(session, arguments)
        return expansion.as_json()

    @server.command("atpath.openExpansion")
    async def open_expansion(*arguments: Any) -> None:
        """Show the expansion of the prompt that `arguments` specify, in a temporary file."""
        expansion = await _expand_with_git_results(session, arguments)
        show_temporary_document(session, "expanded-prompt.txt", expansion.prompt)

    @server.command("atpath.references")
    async def find_file_references(uri: str) -> list[types.Location]:
        """Return the locations of the references to `uri`, or to anything in that directory."""
        _, path = session.locate_document(uri)
        real_path = to_real_path(path)
        return await find_reference_locations(session, real_path, include_descendants=True)

    @server.command("atpath.tree")
    async def get_prompt_trees() -> list[dict[str, object]]:
        """Return the tree of each prompt that an agent reads as JSON, the most tokens first."""
        return [
            _serialize_tree_row(session, tree.root_row)
            | {"label": tree.label, "summary": summarize_graph(tree.graph)}
            for tree in await build_prompt_trees(session)
        ]

    @server.command("atpath.openPrompts")
    def list_open_prompts() -> list[str]:
        """Return the URIs of the open documents that have at least one binding."""
        buffers = session.documents.open_buffers.values()
        view = session.create_view()
        return [buffer.uri for buffer in buffers if view.find_bindings(buffer.path)]


async def build_prompt_trees(session: Session) -> list[PromptTree]:
    """Refresh `session`, and return a tree for each prompt on disk that an agent reads.

    The tree with the most tokens is first.
    """
    return await analyze_workspace(session, partial(_build_prompt_trees, session))


def _build_prompt_trees(session: Session, view: WorkspaceView) -> list[PromptTree]:
    """Return the result of `build_prompt_trees` for `view`, in which every prompt is loaded."""
    trees = []
    for real_path in sorted({entry.real_paths[0] for entry in view.index.entries.values()}):
        prompt_file = view.get_prompt_file(real_path)
        if not prompt_file:
            continue
        graph = prompt_file.primary_node
        if graph.binding.unread_reason or not os.path.exists(real_path):
            continue
        project_root = prompt_file.project.root
        root_row = build_tree(graph, to_relative_path(real_path, project_root))
        label = session.workspace_folders.format_display_path(real_path, project_root)
        trees.append(PromptTree(graph, root_row._replace(file=real_path), label))
    return sorted(trees, key=lambda tree: -tree.root_row.tokens)


async def _expand_with_git_results(session: Session, raw_arguments: tuple[Any, ...]) -> Expansion:
    """Return the expansion that `raw_arguments` specify, waiting for git without a timeout.

    Without git's result, the expansion could attach a file that git ignores.
    """
    arguments = _parse_expand_arguments(raw_arguments)
    _, path = session.locate_document(arguments.uri)
    return await analyze(session, partial(_expand_prompt, session, arguments, path), None)


def _parse_expand_arguments(raw_arguments: tuple[Any, ...]) -> _ExpandArguments:
    """Return `raw_arguments` with defaults filled in, or raise `JsonRpcInvalidParams`."""
    match raw_arguments:
        case [str(uri)]:
            return _ExpandArguments(uri, None, {})
        case [str(uri), str() | None as text]:
            return _ExpandArguments(uri, text, {})
        case [str(uri), str() | None as text, dict(unsaved_texts)]:
            return _ExpandArguments(uri, text, unsaved_texts)
    raise JsonRpcInvalidParams(
        "Invalid arguments. Pass a prompt's URI, optionally its text or null, "
        "and optionally an object that maps URIs to unsaved texts."
    )


def _expand_prompt(
    session: Session, arguments: _ExpandArguments, path: str, view: WorkspaceView
) -> Expansion:
    """Return the expansion of the prompt at `path`, with the texts in `arguments` as overlays.

    Raises `RequestFailedError` if the prompt cannot be loaded.
    """
    snapshot = _add_overlays(view.open_snapshot(path), arguments.unsaved_texts)
    real_path = snapshot.resolve_path(path).real_path

    buffer = view.documents.get_buffer(arguments.uri)
    content = buffer.content if buffer else None
    if arguments.text is not None and (content is None or arguments.text != content.text):
        content = FileContent(arguments.text, count_utf8_bytes(arguments.text))
    if content and content != snapshot.get_overlay(real_path):
        snapshot = EditedSnapshot(snapshot, real_path, content)

    binding = select_binding_by_path(snapshot, path, None)
    if not binding:
        binding = select_binding_by_importer(view.get_prompt_file(real_path), None)
    try:
        if not binding:
            binding = create_fallback_binding(snapshot, path, None)
        return build_expansion(build_load_graph(snapshot, binding))
    except PromptError as error:
        display_path = session.workspace_folders.format_display_path(path, snapshot.project.root)
        raise RequestFailedError(f"{display_path}: {error}") from None


def _add_overlays(snapshot: Snapshot, texts_by_uri: dict[str, Any]) -> Snapshot:
    """Return `snapshot` with an overlay for each string in `texts_by_uri` with a `file:` URI."""
    for uri, text in texts_by_uri.items():
        path = parse_file_uri(uri)
        if path and isinstance(text, str):
            content = FileContent(text, count_utf8_bytes(text))
            snapshot = EditedSnapshot(snapshot, to_real_path(path), content)
    return snapshot


def _serialize_tree_row(session: Session, row: TreeRow) -> dict[str, object]:
    """Return `row` and its descendants as JSON, each with a `uri`, a `label` and a `summary`."""
    return row._asdict() | {
        "uri": row.file and session.documents.build_file_uri(row.file),
        "label": row.path,
        "summary": row.status,
        "children": [_serialize_tree_row(session, child) for child in row.children],
    }
