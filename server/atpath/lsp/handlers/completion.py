"""Completion, and the preview of the selected item."""

import asyncio
import time
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from lsprotocol import types

from atpath.base.edits import TextEdit
from atpath.base.errors import PromptError
from atpath.base.paths import get_parent, is_vendored, is_within, join_path, to_relative_path
from atpath.db.content_overlay import ShortReadSnapshot
from atpath.db.snapshot import Snapshot, open_snapshot
from atpath.fix.file_variable_insertion import FileVariableInsertionPoint
from atpath.fix.mention_insertion import InsertionPoint
from atpath.fuzzy.live_index import LiveIndex
from atpath.ide.completion import CompletionProvider
from atpath.ide.completion_context import CompletionContext, find_completion_context
from atpath.ide.hover import render_file_preview
from atpath.lsp import convert
from atpath.lsp.buffers import Buffer
from atpath.lsp.completion_items import DELETE_TAIL_COMMAND, CompletionItemBuilder
from atpath.lsp.session import Session
from atpath.lsp.workspace_edits import DocumentEdit, build_workspace_edit
from atpath.semantic.model import AgentFileBinding
from atpath.semantic.prompt_content import parse_prompt_content
from atpath.syntax.document import Document

_TRIGGER_CHARACTERS = ["@", "$", ":", "/", "\\", ".", "-", "_"]
# How long a request waits for the file index, which is likely to be ready sooner
_FIRST_LISTING_TIMEOUT_SECONDS = 0.4
_REFRESH_TIMEOUT_SECONDS = 0.1
_PROVIDER_LIFETIME_SECONDS = 2.0  # how long a provider's cached view of the disk is trusted
_MAX_PREFERRED_PATHS_PER_GROUP = 24
_MAX_SORTED_SIBLINGS = 10 * _MAX_PREFERRED_PATHS_PER_GROUP


def register_handlers(session: Session) -> None:
    """Register completion, item resolution and `atpath.dropTail` on the server of `session`."""
    server = session.server
    provider_cache = _ProviderCache()
    options = types.CompletionOptions(trigger_characters=_TRIGGER_CHARACTERS, resolve_provider=True)

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, options)
    async def get_completions(params: types.CompletionParams) -> types.CompletionList | None:
        """Return the completions at the position in `params`, or None if there can be none."""
        return await _build_completion_list(session, provider_cache, params)

    @server.command(DELETE_TAIL_COMMAND)
    def delete_tail(
        uri: str, start: int, inserted_text: str, tail: str, expected_length: int
    ) -> None:
        """Delete `tail`, the rest of the old mention, after `inserted_text` at the offset `start`.

        Neovim replaces the text only up to the cursor, and the document `uri` then has
        `expected_length`. With any other length or text, nothing is deleted.
        """
        buffer = session.documents.get_buffer(uri)
        text = buffer.content.text if buffer else ""
        if len(text) == expected_length and text.startswith(inserted_text + tail, start):
            tail_start = start + len(inserted_text)
            deletion = TextEdit(tail_start, tail_start + len(tail), "")
            workspace_edit = build_workspace_edit(session, [DocumentEdit(uri, text, [deletion])])
            server.workspace_apply_edit(types.ApplyWorkspaceEditParams(workspace_edit))

    @server.feature(types.COMPLETION_ITEM_RESOLVE)
    def resolve_item(item: types.CompletionItem) -> types.CompletionItem:
        """Return `item` with a preview of its file as the documentation, if one is available."""
        match item.data:
            case {"uri": str(uri), "path": str(relative_path)}:
                if preview := _build_preview(session, uri, relative_path):
                    item.documentation = preview
        return item


class _CachedProvider(NamedTuple):
    """A completion provider, with the conditions under which it can be reused."""

    provider: CompletionProvider
    key: Hashable  # everything that the provider depends on, apart from the disk
    expiry_time: float  # a `time.monotonic()` value


class _ProviderCache:
    """Keeps the latest completion provider, so that consecutive keystrokes reuse its results."""

    def __init__(self) -> None:
        self._entry: _CachedProvider | None = None

    def get_provider(
        self,
        snapshot: Snapshot,
        bindings: Sequence[AgentFileBinding],
        document: Document,
        context: CompletionContext,
    ) -> CompletionProvider:
        """Return a provider for the reference at `context` in `document`.

        The cached one is reused if it has not expired and only the reference's path has changed.
        """
        text_before = document.text[: context.start]
        text_after = document.text[context.end :]
        key = (text_before, text_after, context.suffix, snapshot.project, *bindings)
        now = time.monotonic()
        if not self._entry or self._entry.key != key or self._entry.expiry_time < now:
            provider = _create_provider(snapshot, bindings, document, context)
            self._entry = _CachedProvider(provider, key, now + _PROVIDER_LIFETIME_SECONDS)
        return self._entry.provider


async def _build_completion_list(
    session: Session, provider_cache: _ProviderCache, params: types.CompletionParams
) -> types.CompletionList | None:
    """Return the completions at the position in `params`, and debounce the document's checks.

    Return None if the document is not an open, valid prompt, or no reference is being typed there.
    """
    uri = params.text_document.uri
    buffer = session.documents.get_buffer(uri)
    if buffer is None:
        return None
    bindings = _get_bindings(session, buffer)
    if not bindings:
        return None
    primary_binding = bindings[0]
    try:
        document = parse_prompt_content(buffer.content, primary_binding.format)
    except PromptError:
        return None
    snapshot = open_snapshot(session.create_revision(), buffer.path)
    line_index = session.documents.get_line_index(document.text)
    cursor_offset = convert.to_offset(line_index, params.position)
    context = find_completion_context(snapshot, primary_binding, document, cursor_offset)
    if not context:
        return None

    session.start_debounce(uri)
    file_index = session.file_indexes.get_index(snapshot.project.root)
    await _refresh_file_index(file_index)
    preferred_paths = _list_preferred_paths(session, primary_binding, file_index)

    provider = provider_cache.get_provider(snapshot, bindings, document, context)
    completions = provider.get_completions(snapshot, context, file_index, preferred_paths)
    builder = CompletionItemBuilder(session.server, uri, line_index, context, cursor_offset)
    items = [builder.build_item(rank, completion) for rank, completion in enumerate(completions, 1)]
    # Incomplete, so that the editor asks again instead of filtering and sorting by itself.
    return types.CompletionList(is_incomplete=True, items=items)


def _get_bindings(session: Session, buffer: Buffer) -> list[AgentFileBinding]:
    """Return the bindings of `buffer` from its last check, or else find them now."""
    bindings = session.state.open_file_bindings.get(buffer.real_path)
    if bindings and not buffer.is_deleted:
        return bindings
    return session.create_view().find_bindings(buffer.path)


async def _refresh_file_index(file_index: LiveIndex) -> None:
    """Start a refresh of `file_index` if it is stale, and wait briefly if that should be fast."""
    refresh = file_index.refresh_if_stale()
    if not refresh:
        return
    is_first_listing = refresh is file_index.first_paths_ready
    timeout = _FIRST_LISTING_TIMEOUT_SECONDS if is_first_listing else _REFRESH_TIMEOUT_SECONDS
    await asyncio.wait([asyncio.wrap_future(refresh)], timeout=timeout)


def _create_provider(
    snapshot: Snapshot,
    bindings: Sequence[AgentFileBinding],
    document: Document,
    context: CompletionContext,
) -> CompletionProvider:
    """Return a new provider of completions for the reference at `context` in `document`."""
    # Only a range or a fragment needs the whole content of a candidate file.
    if not context.suffix:
        snapshot = ShortReadSnapshot(snapshot)
    insertion_point: InsertionPoint | FileVariableInsertionPoint
    if context.kind == "file variable":
        insertion_point = FileVariableInsertionPoint(snapshot, bindings, document, context.end)
    else:
        insertion_point = InsertionPoint(snapshot, bindings, document, context.start, context.end)
    return CompletionProvider(insertion_point, bindings, context.suffix)


def _list_preferred_paths(
    session: Session, binding: AgentFileBinding, file_index: LiveIndex
) -> list[str]:
    """Return the paths to rank first in the prompt of `binding`, relative to the project root.

    They are the open files, then the most mentioned files, then the prompt's siblings. Vendored
    paths and paths that are not in `file_index` are omitted.
    """
    root = file_index.root
    newest_first = reversed(session.documents.open_buffers.values())
    open_paths = [buffer.real_path for buffer in newest_first if buffer.has_file_uri]
    real_paths = [
        *open_paths[:_MAX_PREFERRED_PATHS_PER_GROUP],
        *session.state.most_mentioned_files,
    ]
    candidates = [to_relative_path(path, root) for path in real_paths if is_within(path, root)]
    siblings = file_index.walker.list_entries(get_parent(to_relative_path(binding.path, root)))
    candidates += sorted(siblings[:_MAX_SORTED_SIBLINGS])[:_MAX_PREFERRED_PATHS_PER_GROUP]
    return [
        path
        for path in dict.fromkeys(candidates)
        if path in file_index.walker.list_entries(get_parent(path)) and not is_vendored(path)
    ]


def _build_preview(session: Session, uri: str, relative_path: str) -> types.MarkupContent | None:
    """Return a preview of `relative_path`, a path from the project root, for the prompt `uri`.

    Return None if `uri` is not open or has no binding.
    """
    buffer = session.documents.get_buffer(uri)
    if not buffer:
        return None
    snapshot = open_snapshot(session.create_revision(), buffer.path)
    target = snapshot.resolve_path(join_path(snapshot.project.root, relative_path))
    bindings = _get_bindings(session, buffer)
    if not bindings:
        return None
    server = session.server
    markdown = render_file_preview(snapshot, bindings[0], target, scale_images=server.has_extension)
    return convert.to_markup(markdown, server.features.completion_documentation_format)
