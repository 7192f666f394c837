"""Code actions: quick fixes, Fix All and Expand Prompt."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial

from lsprotocol import types

from atpath.base.edits import compute_minimal_edits
from atpath.base.yielding import skip_yield
from atpath.fix.apply import fix_text
from atpath.fix.config_fixes import propose_generated_path_fix
from atpath.fix.edit_context import create_edit_context
from atpath.fix.fixer import Fixer
from atpath.fix.model import Fix
from atpath.lint.rules.ignored_file import IgnoredByGit
from atpath.lint.severity import FAILING_SEVERITIES
from atpath.lint.violation import Violation
from atpath.lsp.diagnostics import build_diagnostic
from atpath.lsp.document_view import DocumentView
from atpath.lsp.errors import RequestFailedError
from atpath.lsp.requests import analyze
from atpath.lsp.session import Session
from atpath.lsp.transport import Server
from atpath.lsp.workspace_edits import DocumentEdit, build_workspace_edit, explain_unsafe_edit
from atpath.lsp.workspace_view import WorkspaceView
from atpath.semantic.reasons import Missing

_QUICK_FIX_KIND = types.CodeActionKind.QuickFix
_FIX_ALL_KIND = f"{types.CodeActionKind.SourceFixAll.value}.atpath"
_SOURCE_KIND = types.CodeActionKind.Source
_APPLY_FIX_COMMAND = "atpath.applyFix"
_GENERATED_FILE_REASONS = {Missing, IgnoredByGit}  # a mention of a generated file has one of these
_MAX_VIOLATIONS_PER_REQUEST = 10
# After this timeout, the fixes are offered without the one that needs git to find a rename.
_GIT_TIMEOUT_SECONDS = 1.0


def register_handlers(session: Session) -> None:
    """Register `textDocument/codeAction` and `atpath.applyFix` on the server of `session`."""
    server = session.server

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION)
    async def get_code_actions(
        params: types.CodeActionParams,
    ) -> Sequence[types.CodeAction | types.Command] | None:
        """Return the actions for the range in `params`, as commands if the client needs those."""
        uri = params.text_document.uri
        if _is_automatic_request(params):
            await session.wait_for_debounce(uri)
        # A fix must work for every binding of the file, and any prompt may import the file.
        for index in session.workspace_indexes:
            await asyncio.shield(asyncio.wrap_future(index.listing_complete))
        actions = await analyze(
            session, partial(_build_code_actions, session, params), _GIT_TIMEOUT_SECONDS
        )
        if not actions or server.features.code_action_literals:
            return actions
        return list(_convert_to_commands(session, uri, actions))

    @server.command(_APPLY_FIX_COMMAND)
    def apply_fix(title: str, edit: types.WorkspaceEdit, uri: str, version: int) -> None:
        """Ask the client to apply `edit`, which was computed for `version` of `uri`.

        Raises `RequestFailedError` if the client cannot apply edits or the version is outdated.
        """
        if not server.features.apply_edit:
            raise RequestFailedError(
                "This editor does not support workspace/applyEdit. "
                "Make the change manually, or run `atpath check --fix` to apply the safe fixes."
            )
        buffer = session.documents.get_buffer(uri)
        if not buffer or buffer.version != version:
            raise RequestFailedError(
                "The document changed after this fix was computed. Request the fix again."
            )
        server.workspace_apply_edit(types.ApplyWorkspaceEditParams(edit, title))


def declare_action_kinds(server: Server) -> None:
    """Add the code action kinds to the capabilities of `server`, if the client has literals.

    The protocol forbids the list for a client without `codeActionLiteralSupport`.
    """
    if server.features.code_action_literals:
        kinds = [_QUICK_FIX_KIND, _FIX_ALL_KIND, _SOURCE_KIND]
        options = types.CodeActionOptions(code_action_kinds=kinds)
        server.protocol.fm.feature_options[types.TEXT_DOCUMENT_CODE_ACTION] = options


def _build_code_actions(
    session: Session, params: types.CodeActionParams, workspace: WorkspaceView
) -> list[types.CodeAction] | None:
    """Return the actions for the range and kinds in `params`, or None outside an open prompt."""
    uri = params.text_document.uri
    if session.checker.has_unseen_changes:
        workspace.reload_workspace(session.workspace_folders, skip_yield)
    view = workspace.load_document(uri)
    if not view:
        return None
    violations = workspace.get_violations(view.prompt_file.real_path, view.buffer.content)
    actions = []
    if _is_kind_requested(params, _QUICK_FIX_KIND):
        actions += _build_quick_fixes(session, view, violations, params.range)

    # Editors omit source actions from the quick-fix menu, so Fix All is also a quick fix.
    failure_count = sum(violation.severity in FAILING_SEVERITIES for violation in violations)
    if actions and failure_count > 1:
        actions += _iter_fix_all_action(session, view, violations, _QUICK_FIX_KIND)
    elif violations and params.context.only and _is_kind_requested(params, _FIX_ALL_KIND):
        actions += _iter_fix_all_action(session, view, violations, _FIX_ALL_KIND)

    if (
        _is_kind_requested(params, _SOURCE_KIND)
        and not _is_automatic_request(params)
        and not session.server.has_extension
    ):
        command = types.Command("Expand prompt", "atpath.openExpansion", arguments=[uri])
        actions.append(types.CodeAction(command.title, _SOURCE_KIND, command=command))
    return actions


def _build_quick_fixes(
    session: Session, view: DocumentView, violations: list[Violation], selection: types.Range
) -> list[types.CodeAction]:
    """Return the quick fixes for the first few `violations` that overlap or touch `selection`."""
    start = view.get_offset(selection.start)
    end = view.get_offset(selection.end)
    selected_violations = [
        violation for violation in violations if violation.start <= end and start <= violation.end
    ]
    if not selected_violations:
        return []
    fixer = Fixer(create_edit_context(view.prompts, view.prompt_file))
    actions: list[types.CodeAction] = []
    for violation in selected_violations[:_MAX_VIOLATIONS_PER_REQUEST]:
        actions += _iter_violation_actions(session, view, fixer, violation)
    return actions


def _iter_violation_actions(
    session: Session, view: DocumentView, fixer: Fixer, violation: Violation
) -> Iterator[types.CodeAction]:
    """Yield a quick fix for each fix of `violation` that the client can apply, suppression last."""
    features = session.server.features
    diagnostic = build_diagnostic(session.documents, violation, features)
    fixes = [
        *fixer.find_all_fixes(violation),
        _propose_generated_file_fix(view, violation),
        fixer.find_suppression(violation),
    ]
    for fix in filter(None, fixes):
        edit = _build_fix_edit(session, view, fix)
        if not edit:
            continue
        is_safe = fix.applicability == "safe"
        yield types.CodeAction(
            fix.title,
            _QUICK_FIX_KIND,
            [diagnostic],
            is_preferred=is_safe if features.code_action_is_preferred else None,
            edit=edit,
        )


def _propose_generated_file_fix(view: DocumentView, violation: Violation) -> Fix | None:
    """Return the fix that declares the target of `violation` as generated in the config.

    Return None unless the target is missing or ignored by git, and there is such a fix.
    """
    if not violation.reason_types & _GENERATED_FILE_REASONS:
        return None
    resolved = view.prompt_file.find_reference_at(violation.start)
    if not resolved:
        return None
    return propose_generated_path_fix(view.snapshot, resolved.target.display_path)


def _iter_fix_all_action(
    session: Session, view: DocumentView, violations: list[Violation], kind: str
) -> Iterator[types.CodeAction]:
    """Yield one action of `kind` that applies all safe fixes for `violations`, if there are any."""
    content = view.buffer.content
    result = fix_text(view.prompts, view.prompt_file.real_path, content, violations, ["safe"])
    fix = Fix("Fix all mentions", compute_minimal_edits(content.text, result.text), "safe")
    if fix.edits and (edit := _build_fix_edit(session, view, fix)):
        yield types.CodeAction(fix.title, kind, edit=edit)


def _build_fix_edit(session: Session, view: DocumentView, fix: Fix) -> types.WorkspaceEdit | None:
    """Return the workspace edit for `fix`, which was proposed for the document of `view`.

    Return None if the client cannot create or rename a file as needed, or could misapply the edits.
    """
    server = session.server
    documents = session.documents
    if fix.move:
        if not server.supports_resource_operation(types.ResourceOperationKind.Rename):
            return None
        old_uri = documents.build_file_uri(fix.move.old_path)
        new_uri = documents.build_file_uri(fix.move.new_path)
        return build_workspace_edit(session, [], rename=types.RenameFile(old_uri, new_uri))

    if fix.target_file:
        path = fix.target_file.path
        text = fix.target_file.text
        uri = documents.get_document_uri(path, text)
    else:
        path = view.prompt_file.real_path
        text = view.buffer.content.text
        uri = view.buffer.uri
    document_edit = DocumentEdit(uri, text or "", fix.edits)
    if explain_unsafe_edit(path, document_edit):
        return None
    create = types.CreateFile(uri) if text is None else None
    if create and not server.supports_resource_operation(types.ResourceOperationKind.Create):
        return None
    return build_workspace_edit(session, [document_edit], create=create)


def _convert_to_commands(
    session: Session, uri: str, actions: Sequence[types.CodeAction]
) -> Iterator[types.Command]:
    """Yield a command for each of `actions`, which are for the document `uri`.

    An action with an edit is omitted if the client cannot apply edits.
    """
    buffer = session.documents.get_buffer(uri)
    for action in actions:
        if action.command:
            yield action.command
        elif buffer and session.server.features.apply_edit:
            arguments = [action.title, action.edit, uri, buffer.version]
            yield types.Command(action.title, _APPLY_FIX_COMMAND, arguments=arguments)


def _is_automatic_request(params: types.CodeActionParams) -> bool:
    """Return whether the editor sent `params` by itself, as after a cursor move."""
    return params.context.trigger_kind == types.CodeActionTriggerKind.Automatic


def _is_kind_requested(params: types.CodeActionParams, kind: types.CodeActionKind | str) -> bool:
    """Return whether `params` has no filter on kinds, or lists `kind` or a parent kind of it."""
    if not params.context.only:
        return True
    dotted_kind = f"{_get_kind_name(kind)}."
    return any(
        dotted_kind.startswith(f"{_get_kind_name(requested_kind)}.")
        for requested_kind in params.context.only
    )


def _get_kind_name(kind: types.CodeActionKind | str) -> str:
    """Return the protocol's string for `kind`, such as "quickfix"."""
    return kind.value if isinstance(kind, types.CodeActionKind) else kind
