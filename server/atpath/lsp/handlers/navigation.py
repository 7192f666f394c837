"""Hover, document links, Go to Definition and Find References."""

from lsprotocol import types

from atpath.base.paths import is_within
from atpath.ide.hover import render_hover
from atpath.ide.scope_hover import render_scope_hover
from atpath.lsp import convert
from atpath.lsp.document_view import DocumentView
from atpath.lsp.requests import analyze_document, analyze_workspace
from atpath.lsp.session import Session
from atpath.lsp.transport import Server
from atpath.lsp.workspace_view import WorkspaceView
from atpath.semantic.prompt_file import ResolvedReference
from atpath.syntax.reference import LineRange, Reference


def register_handlers(session: Session) -> None:
    """Register hover, document links, definition and references on the server of `session`."""
    server = session.server

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def get_hover(params: types.HoverParams) -> types.Hover | None:
        """Return the hover at the position in `params`, or None. Waits briefly for git results."""
        return await analyze_document(
            session,
            params.text_document.uri,
            lambda view: _build_hover(server, view, params.position),
        )

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    def get_document_links(params: types.DocumentLinkParams) -> list[types.DocumentLink] | None:
        """Return a link for each mention of a file, or None if `params` names no open prompt."""
        view = session.create_view().load_document(params.text_document.uri)
        if not view:
            return None
        links = []
        for mention in view.prompt_file.mentions:
            if mention.target.kind == "file":
                file_uri = session.documents.get_document_uri(mention.target.real_path)
                target_uri = file_uri + _format_line_fragment(mention.reference)
                links.append(types.DocumentLink(view.get_range(mention.reference), target_uri))
        return links

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    def get_definition(params: types.DefinitionParams) -> types.Location | None:
        """Return the file and lines that the reference at `params` names, or None if no file."""
        resolved = _find_reference_at(session, params.text_document.uri, params.position)
        if not resolved or resolved.target.kind != "file":
            return None
        uri = session.documents.get_document_uri(resolved.target.real_path)
        return types.Location(uri, _build_target_range(resolved.reference))

    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    async def find_references(params: types.ReferenceParams) -> list[types.Location] | None:
        """Return all references to the target of the one at `params`, or None if none is there."""
        resolved = _find_reference_at(session, params.text_document.uri, params.position)
        if not resolved:
            return None
        return await find_reference_locations(session, resolved.target.real_path)


async def find_reference_locations(
    session: Session, real_path: str, *, include_descendants: bool = False
) -> list[types.Location]:
    """Refresh `session`, and return the locations of all references to `real_path`.

    With `include_descendants`, references to anything inside that directory count too. Examples
    and references whose target does not exist are omitted.
    """

    def is_searched_path(path: str) -> bool:
        return is_within(path, real_path) if include_descendants else path == real_path

    def find_locations(view: WorkspaceView) -> list[types.Location]:
        return [
            view.documents.build_location(
                file.real_path, file.document.text, reference.start, reference.end
            )
            for file in view.iter_files_inspecting(is_searched_path)
            for reference, target, _ in (item for item in file.references if not item.is_example)
            if is_searched_path(target.real_path) and target.exists
        ]

    return await analyze_workspace(session, find_locations)


def _build_hover(
    server: Server, view: DocumentView, position: types.Position
) -> types.Hover | None:
    """Return the hover for the scope or the reference at `position`, or None for neither."""
    offset = view.get_offset(position)
    if scope_hover := render_scope_hover(view.snapshot, view.prompt_file, offset):
        markdown, (start, end) = scope_hover
        hover_range = convert.to_range(view.line_index, start, end)
    elif resolved := view.prompt_file.find_reference_at(offset):
        markdown = render_hover(view.snapshot, resolved, scale_images=server.has_extension)
        hover_range = view.get_range(resolved.reference)
    else:
        return None
    return types.Hover(convert.to_markup(markdown, server.features.hover_format), hover_range)


def _find_reference_at(
    session: Session, uri: str, position: types.Position
) -> ResolvedReference | None:
    """Return the reference at `position` in the open prompt `uri`, or None if there is none."""
    view = session.create_view().load_document(uri)
    return view.find_reference_at(position) if view else None


def _build_target_range(reference: Reference) -> types.Range:
    """Return the LSP range of the first line range of `reference`, or else the start of the file.

    A line range without an end selects only its first line.
    """
    line_range = _get_first_line_range(reference)
    if not line_range:
        return types.Range(types.Position(0, 0), types.Position(0, 0))
    last_line = line_range.last or line_range.first
    return types.Range(types.Position(line_range.first - 1, 0), types.Position(last_line, 0))


def _format_line_fragment(reference: Reference) -> str:
    """Return a URI fragment like "#L12" for the first line that `reference` selects, or else ""."""
    line_range = _get_first_line_range(reference)
    return f"#L{line_range.first}" if line_range else ""


def _get_first_line_range(reference: Reference) -> LineRange | None:
    """Return the first line range of `reference`, or None if it has none or that one is invalid."""
    if not reference.line_ranges:
        return None
    line_range = reference.line_ranges[0]
    is_valid = 0 < line_range.first <= (line_range.last or line_range.first)
    return line_range if is_valid else None
