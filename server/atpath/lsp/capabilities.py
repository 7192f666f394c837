"""The optional protocol features that the client announced in `initialize`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from lsprotocol import types

# The protocol's default for a client that announces no `completionItemKind`
_BASIC_ITEM_KINDS = frozenset(
    kind for kind in types.CompletionItemKind if kind <= types.CompletionItemKind.Reference
)
_REFRESH_METHODS = {
    "inlay_hint": types.WORKSPACE_INLAY_HINT_REFRESH,
    "code_lens": types.WORKSPACE_CODE_LENS_REFRESH,
    "semantic_tokens": types.WORKSPACE_SEMANTIC_TOKENS_REFRESH,
}


class ClientFeatures(NamedTuple):
    """What the server may send. The sets can hold enum values of a newer protocol version."""

    hover_format: types.MarkupKind

    completion_documentation_format: types.MarkupKind
    completion_label_details: bool  # secondary text beside an item's label
    completion_snippets: bool
    completion_item_tags: frozenset[int]
    completion_item_kinds: frozenset[int]

    code_action_literals: bool  # if false, a code action must be a plain command
    code_action_is_preferred: bool

    diagnostic_tags: frozenset[int]
    diagnostic_related_information: bool
    diagnostic_code_description: bool  # a link from the rule code to its documentation
    diagnostic_data: bool
    diagnostic_version: bool

    apply_edit: bool
    document_changes: bool  # workspace edits with document versions
    resource_operations: frozenset[str]  # "create", "rename" and "delete" in workspace edits

    show_document: bool
    work_done_progress: bool
    file_watcher_registration: bool
    refresh_methods: tuple[str, ...]  # the `workspace/*/refresh` requests that the client accepts


def get_client_features(capabilities: types.ClientCapabilities) -> ClientFeatures:
    """Return the features in `capabilities`, with the protocol's default for each absent one."""
    workspace = capabilities.workspace
    window = capabilities.window
    hover = _get_nested_attribute(capabilities.text_document, "hover")
    completion = _get_nested_attribute(capabilities.text_document, "completion")
    item = _get_nested_attribute(completion, "completion_item")
    action = _get_nested_attribute(capabilities.text_document, "code_action")
    diagnostics = _get_nested_attribute(capabilities.text_document, "publish_diagnostics")
    operations = frozenset(
        _get_nested_attribute(workspace, "workspace_edit", "resource_operations") or ()
    )
    return ClientFeatures(
        hover_format=_choose_markup_kind(_get_nested_attribute(hover, "content_format")),
        completion_documentation_format=_choose_markup_kind(
            _get_nested_attribute(item, "documentation_format")
        ),
        completion_label_details=_is_enabled(item, "label_details_support"),
        completion_snippets=_is_enabled(item, "snippet_support"),
        completion_item_tags=_get_value_set(item, "tag_support"),
        completion_item_kinds=(
            _get_value_set(completion, "completion_item_kind") or _BASIC_ITEM_KINDS
        ),
        code_action_literals=_is_enabled(action, "code_action_literal_support"),
        code_action_is_preferred=_is_enabled(action, "is_preferred_support"),
        diagnostic_tags=_get_value_set(diagnostics, "tag_support"),
        diagnostic_related_information=_is_enabled(diagnostics, "related_information"),
        diagnostic_code_description=_is_enabled(diagnostics, "code_description_support"),
        diagnostic_data=_is_enabled(diagnostics, "data_support"),
        diagnostic_version=_is_enabled(diagnostics, "version_support"),
        apply_edit=_is_enabled(workspace, "apply_edit"),
        # Resource operations can only be sent as document changes.
        document_changes=(
            _is_enabled(workspace, "workspace_edit", "document_changes") or bool(operations)
        ),
        resource_operations=operations,
        show_document=_is_enabled(window, "show_document", "support"),
        work_done_progress=_is_enabled(window, "work_done_progress"),
        file_watcher_registration=_is_enabled(
            workspace, "did_change_watched_files", "dynamic_registration"
        ),
        refresh_methods=tuple(
            method
            for feature, method in _REFRESH_METHODS.items()
            if _is_enabled(workspace, feature, "refresh_support")
        ),
    )


def _choose_markup_kind(formats: Sequence[str] | None) -> types.MarkupKind:
    """Return the first known markup kind in `formats`, or plain text if there is none.

    `formats` is in the client's order of preference.
    """
    for name in formats or ():
        for kind in types.MarkupKind:
            if kind == name:
                return kind
    return types.MarkupKind.PlainText


def _get_value_set(section: object, name: str) -> frozenset[int]:
    """Return the `value_set` of the capability `name` in `section`, or an empty set if absent."""
    return frozenset(_get_nested_attribute(section, name, "value_set") or ())


def _is_enabled(section: object, *names: str) -> bool:
    """Return whether the capability at the attribute path `names` in `section` is truthy."""
    return bool(_get_nested_attribute(section, *names))


def _get_nested_attribute(section: object, *names: str) -> Any:
    """Return the attribute of `section` at the path `names`, or None if any step is None."""
    for name in names:
        section = None if section is None else getattr(section, name)
    return section
