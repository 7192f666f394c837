"""Collects the edits and warnings for a set of file moves, from all loaded prompts."""

import os
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from atpath.base.edits import apply_edits, create_offset_mapper
from atpath.base.globs import GlobSet
from atpath.base.paths import is_within, join_path, to_posix_path, to_relative_path
from atpath.db.move_overlay import Move, apply_moves
from atpath.db.projects import Project, locate_file
from atpath.db.snapshot import Snapshot
from atpath.fix.edit_context import create_edit_context
from atpath.fix.move_edits import MovePlanner
from atpath.fix.move_warnings import MoveWarning, format_file_not_edited
from atpath.lsp.documents import parse_file_uri
from atpath.lsp.notices import NoticeLocation
from atpath.lsp.session import Session
from atpath.lsp.workspace_edits import DocumentEdit, explain_unsafe_edit
from atpath.lsp.workspace_view import WorkspaceView
from atpath.semantic.prompt_file import PromptFile
from atpath.syntax.reference import Reference

_ANY_DIRECTORY_PATTERN = "**/"  # in the `linkUpdates` setting


class SelectedReference(NamedTuple):
    """The reference on which the user invoked Rename."""

    uri: str  # of the document that contains `reference`
    reference: Reference


class MovePlan(NamedTuple):
    """The edits that keep references valid after `moves`, and the references that still break."""

    moves: list[Move]
    document_edits: list[DocumentEdit]
    warning_locations: list[NoticeLocation]
    # Why the selected reference cannot be updated. If this is set, the lists are incomplete.
    blocking_warning: MoveWarning | None = None


class _PromptDocument(NamedTuple):
    """An open or closed document, with the analysis of its own text."""

    uri: str
    prompt_file: PromptFile


class _DocumentPlan(NamedTuple):
    """The edits and warnings for one document."""

    document_edit: DocumentEdit
    warnings: list[MoveWarning]


def plan_moves(
    session: Session,
    view: WorkspaceView,
    moves: list[Move],
    selected: SelectedReference | None = None,
) -> MovePlan:
    """Return the edits and warnings that `moves` cause in the prompts of `view`.

    `selected` is the reference that the user is renaming, or None for a move in the explorer.
    Planning stops with a `blocking_warning` if that reference cannot be updated.
    """
    moves_updated_by_client = [move for move in moves if _is_updated_by_client(session, move)]

    @cache
    def get_planner(project: Project) -> MovePlanner:
        return MovePlanner(Snapshot(view.revision, project), moves, moves_updated_by_client)

    plan = MovePlan(moves, document_edits=[], warning_locations=[])
    for document in _iter_affected_documents(view, moves):
        reference = selected.reference if selected and selected.uri == document.uri else None
        project = document.prompt_file.project
        document_plan = _plan_document(view, get_planner(project), document, reference)
        if document_plan.document_edit.edits:
            plan.document_edits.append(document_plan.document_edit)
        if reference and (warning := _find_blocking_warning(reference, document_plan)):
            return plan._replace(blocking_warning=warning)
        plan.warning_locations.extend(_locate_warnings(session, moves, project.root, document_plan))
    plan.warning_locations.extend(_locate_unloadable_prompts(session, view, moves))
    return plan


def _is_updated_by_client(session: Session, move: Move) -> bool:
    """Return whether the client itself updates Markdown links after `move`.

    If the server updated them too, the second update would break the links in a moved file.
    """
    patterns = session.link_update_patterns
    if os.path.isdir(move.old_path) and _ANY_DIRECTORY_PATTERN in patterns:
        return True
    return GlobSet(patterns).matches(to_posix_path(move.new_path))


def _iter_affected_documents(view: WorkspaceView, moves: list[Move]) -> Iterator[_PromptDocument]:
    """Yield the documents with references in the prompts that depend on a path in `moves`.

    An open file is yielded once for each of its buffers, since each is edited by its own text.
    """

    def is_moved_path(path: str) -> bool:
        return any(
            is_within(path, move.old_path) or is_within(path, move.new_path) for move in moves
        )

    for prompt_file in view.iter_files_inspecting(is_moved_path):
        real_path = prompt_file.real_path
        buffers = view.documents.find_by_real_path(real_path)
        if not buffers:
            yield _PromptDocument(view.documents.get_document_uri(real_path), prompt_file)
        for buffer in buffers:
            if buffer_prompt_file := view.get_prompt_file(real_path, buffer.content):
                yield _PromptDocument(buffer.uri, buffer_prompt_file)


def _plan_document(
    view: WorkspaceView, planner: MovePlanner, document: _PromptDocument, selected: Reference | None
) -> _DocumentPlan:
    """Return the edits and warnings of `planner` for `document`.

    `selected` is the reference in it that the user is renaming, if any. If the client could
    corrupt the file by applying the edits, the result has no edits and one warning that says why.
    """
    prompt_file = document.prompt_file
    edit_context = create_edit_context(view, prompt_file)
    move_edits = planner.compute_edits(edit_context, selected.start if selected else None)
    document_edit = DocumentEdit(document.uri, prompt_file.document.text, move_edits.edits)
    if move_edits.edits and (problem := explain_unsafe_edit(prompt_file.real_path, document_edit)):
        display_path = to_relative_path(prompt_file.real_path, prompt_file.project.root)
        subject = selected or move_edits.edits[0]
        span = (subject.start, subject.end)
        warning = MoveWarning(display_path, format_file_not_edited(problem), span)
        return _DocumentPlan(document_edit._replace(edits=[]), [warning])
    return _DocumentPlan(document_edit, move_edits.warnings)


def _find_blocking_warning(reference: Reference, plan: _DocumentPlan) -> MoveWarning | None:
    """Return the warning that says why `plan` does not edit `reference`.

    Return None if an edit overlaps `reference`, or if no warning starts at it.
    """
    edits = plan.document_edit.edits
    if any(reference.start < edit.end and edit.start < reference.end for edit in edits):
        return None
    for warning in plan.warnings:
        if warning.span:
            start, _ = warning.span
            if start == reference.start:
                return warning
    return None


def _locate_warnings(
    session: Session, moves: list[Move], project_root: str, plan: _DocumentPlan
) -> Iterator[NoticeLocation]:
    """Yield the location that each warning in `plan` has after `moves` and the edits in `plan`.

    `project_root` is the root directory of the project.
    """
    if not plan.warnings:
        return
    document_edit = plan.document_edit
    new_text = apply_edits(document_edit.text, document_edit.edits)
    map_offset = create_offset_mapper(document_edit.edits)
    line_index = session.documents.get_line_index(new_text)
    for warning in plan.warnings:
        path = join_path(project_root, warning.display_path)
        location = _build_file_location(session, moves, path, warning.explanation)
        if parse_file_uri(document_edit.uri) is None:  # an untitled document
            title = unquote(urlsplit(document_edit.uri).path)
            location = location._replace(display_path=title, uris=[document_edit.uri])
        if warning.span:
            start, end = map(map_offset, warning.span)
            line, column = line_index.get_position(start)
            location = location._replace(
                line=line, column=column, reference_text=new_text[start:end]
            )
        yield location


def _locate_unloadable_prompts(
    session: Session, view: WorkspaceView, moves: list[Move]
) -> Iterator[NoticeLocation]:
    """Yield a warning for each prompt that exists but failed to load, at its path after `moves`."""
    paths = (path for path, entry in view.index.entries.items() if entry.has_error)
    for prompt in map(view.get_analysis, paths):
        if prompt and prompt.error and prompt.error.code != "missing-file":
            explanation = f"The file's references cannot be checked: {prompt.error}"
            yield _build_file_location(session, moves, prompt.real_path, explanation)


def _build_file_location(
    session: Session, moves: list[Move], path: str, explanation: str
) -> NoticeLocation:
    """Return a whole-file location with `explanation`, for the file at `path` after `moves`.

    The URI of `path` itself is included as a fallback, in case the move is cancelled.
    """
    new_path = apply_moves(path, moves)
    project_root = locate_file(session.create_revision(), path).project.root
    distinct_paths = dict.fromkeys((new_path, path))
    uris = list(map(session.documents.build_file_uri, distinct_paths))
    display_path = session.workspace_folders.format_display_path(new_path, project_root)
    return NoticeLocation(display_path, uris, explanation)
