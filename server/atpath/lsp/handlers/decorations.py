"""Semantic tokens that color mentions, inlay hints with token counts, and a prompt's code lens."""

from collections.abc import Callable
from typing import TypeVar

from lsprotocol import types

from atpath.base import limits
from atpath.base.formatting import format_tokens
from atpath.ide.code_lens import describe_load_timing
from atpath.ide.tree import summarize_graph
from atpath.lsp import convert
from atpath.lsp.document_view import DocumentView
from atpath.lsp.requests import analyze_document
from atpath.lsp.session import Session
from atpath.semantic.model import Resolution
from atpath.semantic.prompt_file import ResolvedReference

_LEGEND = types.SemanticTokensLegend(["mention", "droppedMention"], [])
# Indexes of the token types in `_LEGEND`
_MENTION_TOKEN_TYPE = 0
_DROPPED_MENTION_TOKEN_TYPE = 1
_NO_TOKEN_MODIFIERS = 0

_Value = TypeVar("_Value")


def register_handlers(session: Session) -> None:
    """Register semantic tokens, inlay hints and code lenses on the server of `session`."""
    server = session.server

    @server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, _LEGEND)
    async def get_semantic_tokens(
        params: types.SemanticTokensParams,
    ) -> types.SemanticTokens | None:
        """Return the tokens of the document in `params`, or None if it is not an open prompt."""
        data = await _analyze_after_debounce(
            session, params.text_document.uri, _encode_semantic_tokens
        )
        return None if data is None else types.SemanticTokens(data)

    @server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    async def get_inlay_hints(params: types.InlayHintParams) -> list[types.InlayHint] | None:
        """Return the hints in the range of `params`, or None if it is not in an open prompt."""
        return await _analyze_after_debounce(
            session, params.text_document.uri, lambda view: _build_inlay_hints(view, params.range)
        )

    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    async def get_code_lenses(params: types.CodeLensParams) -> list[types.CodeLens] | None:
        """Return the one lens that opens the document's expansion, or None if it has no title."""
        uri = params.text_document.uri
        title = await _analyze_after_debounce(session, uri, _format_code_lens_title)
        if title is None:
            return None
        command_name = "atpath.showExpansion" if server.has_extension else "atpath.openExpansion"
        command = types.Command(title, command_name, arguments=[uri])
        start = types.Position(0, 0)
        return [types.CodeLens(types.Range(start, start), command)]


async def _analyze_after_debounce(
    session: Session, uri: str, compute: Callable[[DocumentView], _Value]
) -> _Value | None:
    """Return `compute` of the document `uri`, but not while a path is being typed in it."""
    await session.wait_for_debounce(uri)
    return await analyze_document(session, uri, compute)


def _encode_semantic_tokens(view: DocumentView) -> list[int]:
    """Return a token for each mention in `view` that is not inert, in LSP's relative encoding.

    A mention that overlaps the previous token is skipped.
    """
    data: list[int] = []
    previous_start = types.Position(0, 0)
    previous_end_offset = 0
    for mention in view.prompt_file.mentions:
        resolutions = _list_primary_resolutions(mention)
        is_inert = all(resolution.kind == "inert" for resolution in resolutions)
        if is_inert or mention.reference.start < previous_end_offset:
            continue
        token_range = view.get_range(mention.reference)
        start = token_range.start
        line_delta = start.line - previous_start.line
        column_delta = start.character if line_delta else start.character - previous_start.character
        length = token_range.end.character - start.character
        has_failure = any(resolution.is_failure for resolution in resolutions)
        token_type = _DROPPED_MENTION_TOKEN_TYPE if has_failure else _MENTION_TOKEN_TYPE
        data += (line_delta, column_delta, length, token_type, _NO_TOKEN_MODIFIERS)
        previous_start = start
        previous_end_offset = mention.reference.end
    return data


def _list_primary_resolutions(mention: ResolvedReference) -> list[Resolution]:
    """Return the resolutions of `mention` for primary agents, or else only its first resolution."""
    primary_entries = [
        entry for entry in mention.agent_resolutions if not entry.binding.is_secondary
    ]
    return [entry.resolution for entry in primary_entries or mention.agent_resolutions[:1]]


def _build_inlay_hints(view: DocumentView, visible_range: types.Range) -> list[types.InlayHint]:
    """Return a token count for each mention that ends in `visible_range` and attaches new files.

    There are at most `MAX_DIAGNOSTICS_PER_FILE` hints.
    """
    start = view.get_offset(visible_range.start)
    end = view.get_offset(visible_range.end)
    resolutions = []
    for mention in view.prompt_file.mentions:
        if start <= mention.reference.end <= end:
            resolution = _find_attaching_resolution(mention)
            if resolution:
                resolutions.append(resolution)
    return [
        types.InlayHint(
            convert.to_position(view.line_index, resolution.reference.end),
            format_tokens(resolution.token_count),
            padding_left=True,
        )
        for resolution in resolutions[: limits.MAX_DIAGNOSTICS_PER_FILE]
    ]


def _find_attaching_resolution(mention: ResolvedReference) -> Resolution | None:
    """Return the first resolution of `mention` that has new attachments, or None if none has."""
    for entry in mention.agent_resolutions:
        if entry.resolution.new_attachments:
            return entry.resolution
    return None


def _format_code_lens_title(view: DocumentView) -> str | None:
    """Return the size of the prompt in `view`, followed by when the agents load it.

    Return None if there is no load timing, and the prompt has no mentions except inert ones.
    """
    graph = view.prompt_file.primary_node
    load_timing = describe_load_timing(view.snapshot, view.prompt_file)
    has_mentions = any(resolution.kind != "inert" for resolution in graph.mention_resolutions)
    if not has_mentions and not load_timing:
        return None
    size = summarize_graph(graph) if has_mentions else format_tokens(graph.token_count)
    return " · ".join(filter(None, (size, load_timing)))
