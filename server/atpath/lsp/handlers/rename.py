"""Requests that move files: a move in the editor's explorer, and Rename on a reference."""

import time

from lsprotocol import types

from atpath.base.errors import AtpathError
from atpath.db.move_overlay import Move
from atpath.db.projects import locate_file
from atpath.fix.rename_target import resolve_rename_target
from atpath.lsp.document_view import DocumentView
from atpath.lsp.documents import parse_file_uri
from atpath.lsp.errors import RequestFailedError
from atpath.lsp.move_notices import show_move_warnings
from atpath.lsp.move_plan import MovePlan, SelectedReference, plan_moves
from atpath.lsp.requests import analyze_workspace
from atpath.lsp.session import Session
from atpath.lsp.workspace_edits import build_workspace_edit
from atpath.lsp.workspace_view import WorkspaceView
from atpath.semantic.prompt_file import ResolvedReference

_DUPLICATE_MOVE_WINDOW_SECONDS = 10
_ALL_FILES_FILTER = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**/*"), scheme="file")]
)


def register_handlers(session: Session) -> None:
    """Register `willRenameFiles`, `prepareRename` and `rename` on the server of `session`."""
    server = session.server
    # VS Code sends `willRenameFiles` for the move that a rename requested, and its edits must not
    # be applied twice. This maps the latest such move to the time until which it is skipped.
    skip_deadlines: dict[Move, float] = {}

    @server.feature(types.WORKSPACE_WILL_RENAME_FILES, _ALL_FILES_FILTER)
    async def get_move_edits(params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
        """Return the edit that updates references for the moves in `params`, or None if empty.

        The user is warned about the references that cannot be updated.
        """
        moves = []
        for move in _parse_moves(session, params):
            if skip_deadlines.pop(move, 0) < time.monotonic():
                moves.append(move)
        if not moves:
            return None
        plan = await analyze_workspace(session, lambda view: plan_moves(session, view, moves))
        show_move_warnings(server, plan.warning_locations)
        return build_workspace_edit(session, plan.document_edits) if plan.document_edits else None

    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare_rename(params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
        """Return the range and path of the reference at `params`, or None if not renamable."""
        view = session.create_view().load_document(params.text_document.uri)
        if not view:
            return None
        resolved = _find_renamable_reference(view, params.position)
        if not resolved:
            return None
        reference = resolved.reference
        return types.PrepareRenamePlaceholder(view.get_range(reference), reference.path)

    @server.feature(types.TEXT_DOCUMENT_RENAME, types.RenameOptions(prepare_provider=True))
    async def rename_target(params: types.RenameParams) -> types.WorkspaceEdit | None:
        """Return the edit that moves the target of the reference at `params` to the new name.

        The edit also updates all references. Return None if no renamable reference is there.
        Raises `RequestFailedError` if the client cannot rename files or the rename is rejected.
        """
        if not server.supports_resource_operation(types.ResourceOperationKind.Rename):
            raise RequestFailedError(
                "This editor cannot rename files. Move the file manually, "
                "and then run `atpath check` to find the references that must be updated."
            )
        plan = await analyze_workspace(session, lambda view: _plan_rename(session, view, params))
        if not plan:
            return None
        show_move_warnings(server, plan.warning_locations)
        (move,) = plan.moves
        skip_deadlines.clear()
        skip_deadlines[move] = time.monotonic() + _DUPLICATE_MOVE_WINDOW_SECONDS
        old_uri = session.documents.build_file_uri(move.old_path)
        new_uri = session.documents.build_file_uri(move.new_path)
        rename = types.RenameFile(old_uri, new_uri)
        return build_workspace_edit(session, plan.document_edits, rename=rename)


def _parse_moves(session: Session, params: types.RenameFilesParams) -> list[Move]:
    """Return the moves in `params` between `file:` URIs, with paths under real project roots."""
    moves = []
    revision = session.create_revision()
    for file_rename in params.files:
        old_path = parse_file_uri(file_rename.old_uri)
        new_path = parse_file_uri(file_rename.new_uri)
        if old_path and new_path:
            old_path = locate_file(revision, old_path).path
            new_path = locate_file(revision, new_path).path
            moves.append(Move(old_path, new_path))
    return moves


def _plan_rename(
    session: Session, workspace: WorkspaceView, params: types.RenameParams
) -> MovePlan | None:
    """Return the plan for the rename in `params`, or None if no renamable reference is there.

    Raises `RequestFailedError` if the rename is rejected.
    """
    view = workspace.load_document(params.text_document.uri)
    if not view:
        return None
    resolved = _find_renamable_reference(view, params.position)
    if not resolved:
        return None
    try:
        new_path = resolve_rename_target(
            view.snapshot, view.prompt_file.document, resolved, params.new_name
        )
    except AtpathError as error:
        raise RequestFailedError(str(error)) from None
    move = Move(resolved.target.path, new_path)
    plan = plan_moves(
        session, workspace, [move], SelectedReference(view.buffer.uri, resolved.reference)
    )
    if plan.blocking_warning:
        raise RequestFailedError(f"Cannot rename. {plan.blocking_warning.message}")
    return plan


def _find_renamable_reference(
    view: DocumentView, position: types.Position
) -> ResolvedReference | None:
    """Return the reference at `position` in `view`, if its target can be moved.

    Return None for no reference, a skill, an example, or a target that does not exist.
    """
    resolved = view.find_reference_at(position)
    if not resolved or resolved.reference.kind == "skill" or resolved.is_example:
        return None
    return resolved if resolved.target.exists else None
