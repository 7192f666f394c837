"""Commands that show what each agent has in its context. docs/editors.md lists them."""

import os
from typing import Any, NamedTuple

from pygls.exceptions import JsonRpcInvalidParams

from atpath.agent_context.builder import build_contexts
from atpath.agents import AGENTS
from atpath.agents.model import get_string_list
from atpath.base.paths import to_real_path
from atpath.db.projects import locate_directory, locate_file
from atpath.db.snapshot import Snapshot
from atpath.ide.context import Context, build_context_report, format_context_texts
from atpath.ide.context_view import ViewItem, build_agent_item, build_prompt_item
from atpath.lsp.documents import parse_file_uri
from atpath.lsp.errors import RequestFailedError
from atpath.lsp.handlers.commands import build_prompt_trees
from atpath.lsp.requests import analyze_workspace
from atpath.lsp.session import Session
from atpath.lsp.temporary_documents import show_temporary_document
from atpath.lsp.workspace_view import WorkspaceView

_OPTION_NAMES = {"reads", "agent", "expand"}


class _ContextArguments(NamedTuple):
    """The arguments of the context commands."""

    uri: str | None  # the start directory; for `atpath.contextView`, the active file
    options: dict[str, Any]  # its keys are in `_OPTION_NAMES`


def register_handlers(session: Session) -> None:
    """Register the context commands and the commands of the extension's Prompt Context view."""
    server = session.server

    @server.command("atpath.context")
    async def get_contexts(*arguments: Any) -> list[dict[str, object]]:
        """Return each agent's context in the directory that `arguments` specify, as JSON."""
        reports = await _refresh_and_build_reports(session, arguments, force_expand=False)
        return [report.as_json() for report in reports]

    @server.command("atpath.openContext")
    async def open_contexts(*arguments: Any) -> None:
        """Show the full text of the contexts that `arguments` specify, in a temporary file."""
        reports = await _refresh_and_build_reports(session, arguments, force_expand=True)
        show_temporary_document(session, "context.txt", format_context_texts(reports))

    @server.command("atpath.contextView")
    def get_agent_rows(*arguments: Any) -> list[dict[str, object]]:
        """Return the view's row for each agent, given the active file's URI in `arguments`.

        This waits for neither the index nor git, since the client asks again after a change.
        """
        return _build_agent_rows(session, _parse_context_arguments(arguments).uri)

    @server.command("atpath.promptsView")
    async def get_prompt_rows() -> list[dict[str, object]]:
        """Return the view's row for each prompt that is neither an instructions file nor a rule."""
        rows = []
        for tree in await build_prompt_trees(session):
            if tree.graph.binding.file_pattern.role not in ("instructions", "rule"):
                item = build_prompt_item(tree.root_row._replace(path=tree.label))
                rows.append(_serialize_view_item(session, item))
        return rows


def _build_agent_rows(session: Session, active_uri: str | None) -> list[dict[str, object]]:
    """Return a JSON row with the context of each agent after it has read the file `active_uri`.

    The agents start in that file's workspace folder, or else in the active directory. None means
    that no file is active.
    """
    active_path = active_uri and parse_file_uri(active_uri)
    directory = None
    read_paths = []
    if active_path:
        real_parent = to_real_path(os.path.dirname(active_path))
        directory = session.workspace_folders.find_containing(real_parent)
        read_paths.append(os.path.join(real_parent, os.path.basename(active_path)))
    revision = session.create_revision()
    real_directory = to_real_path(directory or session.get_active_directory())
    project, start_directory = locate_directory(revision, real_directory)
    prompt_paths = tuple(session.state.workspace_prompts)
    contexts = build_contexts(
        Snapshot(revision, project), start_directory, prompt_paths, read_paths
    )
    start_uri = session.documents.build_file_uri(start_directory)
    items = (build_agent_item(context, start_directory, active_path) for context in contexts)
    return [_serialize_view_item(session, item) | {"folder": start_uri} for item in items]


def _parse_context_arguments(raw_arguments: tuple[Any, ...]) -> _ContextArguments:
    """Return `raw_arguments` with defaults filled in, or raise `JsonRpcInvalidParams`."""
    match raw_arguments:
        case []:
            return _ContextArguments(None, {})
        case [str() | None as uri]:
            return _ContextArguments(uri, {})
        case [str() | None as uri, dict(options)] if options.keys() <= _OPTION_NAMES:
            return _ContextArguments(uri, options)
    raise JsonRpcInvalidParams(
        "Invalid arguments. Optionally pass a URI or null, "
        'and then an object with any of the keys "reads", "agent" and "expand".'
    )


async def _refresh_and_build_reports(
    session: Session, raw_arguments: tuple[Any, ...], *, force_expand: bool
) -> list[Context]:
    """Rescan the workspace, and return the context reports that `raw_arguments` specify.

    This waits for git without a timeout. `force_expand` turns the "expand" option on.
    """
    arguments = _parse_context_arguments(raw_arguments)
    expand = force_expand or arguments.options.get("expand") is True
    return await analyze_workspace(
        session, lambda view: _build_context_reports(session, view, arguments, expand=expand)
    )


def _build_context_reports(
    session: Session, view: WorkspaceView, arguments: _ContextArguments, *, expand: bool
) -> list[Context]:
    """Return a context report for each agent, started in `arguments.uri` or the active directory.

    Paths in a report are relative to the workspace folder. With `expand`, it includes the texts.
    Raises `RequestFailedError` if the URI is not a directory or an agent's name is unknown.
    """
    directory = parse_file_uri(arguments.uri) if arguments.uri else session.get_active_directory()
    if not directory or not os.path.isdir(directory):
        raise RequestFailedError(
            f"{arguments.uri or directory} is not a directory. Choose an existing directory."
        )
    project, start_directory = locate_directory(view.revision, to_real_path(directory))
    agent_names = _parse_agent_names(arguments.options)
    read_paths = []
    for uri in get_string_list(arguments.options, "reads"):
        if path := parse_file_uri(uri):
            read_paths.append(locate_file(view.revision, path).path)
    snapshot, prompt_paths = Snapshot(view.revision, project), tuple(view.workspace_prompts)
    contexts = build_contexts(snapshot, start_directory, prompt_paths, read_paths, agent_names)
    base_directory = session.workspace_folders.find_containing(start_directory) or start_directory
    return [
        build_context_report(agent_context, base_directory, expand=expand)
        for agent_context in contexts
    ]


def _parse_agent_names(options: dict[str, Any]) -> tuple[str, ...]:
    """Return the names in the "agent" entry of `options`, or none to select the agents in use.

    Raises `RequestFailedError` if a name is unknown.
    """
    agent_names = get_string_list(options, "agent")
    if unknown_names := set(agent_names) - AGENTS.keys():
        raise RequestFailedError(
            f"There is no agent '{min(unknown_names)}'. Use one of: {', '.join(AGENTS)}."
        )
    return tuple(agent_names)


def _serialize_view_item(session: Session, item: ViewItem) -> dict[str, object]:
    """Return `item` and its descendants as JSON, each with the `uri` of its file."""
    return item._asdict() | {
        "uri": item.file and session.documents.build_file_uri(item.file),
        "children": [_serialize_view_item(session, child) for child in item.children],
    }
