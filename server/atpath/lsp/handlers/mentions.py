"""Commands that write the mention of a file: for the clipboard, and for a paste or a drop."""

import os
from typing import Any

from pygls.exceptions import JsonRpcInvalidParams

from atpath.agents import STANDARD_AGENT
from atpath.base.paths import is_within, join_path, to_relative_path
from atpath.db.snapshot import Snapshot
from atpath.fix.mention_insertion import InsertionPoint
from atpath.ide.completion_notices import describe_load_failure
from atpath.lsp import convert
from atpath.lsp.document_view import DocumentView
from atpath.lsp.errors import RequestFailedError
from atpath.lsp.session import Session
from atpath.semantic.discovery import create_dialect_binding
from atpath.semantic.mention_formatting import format_best_effort_mention, format_range_suffix
from atpath.syntax.reference import LineRange, LineRanges


def register_handlers(session: Session) -> None:
    """Register `atpath.mention` and `atpath.insert` on the server of `session`."""
    server = session.server

    @server.command("atpath.mention")
    def get_mention(*arguments: Any) -> str | None:
        """Return `_format_file_mention` for `arguments`: a file, a prompt and optional lines."""
        match arguments:
            case [str(file_uri), str() | None as prompt_uri, *optional_arguments]:
                line_ranges = _parse_line_ranges(optional_arguments)
                return _format_file_mention(session, file_uri, prompt_uri, line_ranges)
        raise JsonRpcInvalidParams(
            "Invalid arguments. Pass a file's URI, a prompt's URI or null, "
            "and optionally the line numbers [first, last]."
        )

    @server.command("atpath.insert")
    def get_insertion(*arguments: Any) -> dict[str, object] | None:
        """Return `_build_insertion` for `arguments`: a prompt, a range, files and optional lines.

        Return None if the first argument is not an open prompt.
        """
        match arguments:
            case [
                str(prompt_uri),
                {"start": start, "end": end},
                [_, *_] as file_uris,
                *optional_arguments,
            ] if all(isinstance(uri, str) for uri in file_uris):
                line_ranges = _parse_line_ranges(optional_arguments)
                view = session.create_view().load_document(prompt_uri)
                if not view:
                    return None
                start_offset = _parse_position(view, start)
                end_offset = _parse_position(view, end)
                paths = [_get_mention_path(session, uri) for uri in file_uris]
                return _build_insertion(view, start_offset, end_offset, paths, line_ranges)
        raise JsonRpcInvalidParams(
            "Invalid arguments. Pass a prompt's URI, a range in it, a non-empty list of file URIs, "
            "and optionally the line numbers [first, last]."
        )


def _format_file_mention(
    session: Session, file_uri: str, prompt_uri: str | None, line_ranges: LineRanges
) -> str | None:
    """Return the mention of `line_ranges` of `file_uri`, to be written in the prompt `prompt_uri`.

    If `prompt_uri` is None, the mention is in the standard dialect. Return None if `prompt_uri` is
    not a prompt, or if the file is outside its project. Raises `RequestFailedError` if the agent's
    syntax cannot express the path.
    """
    project, path = session.locate_document(file_uri)
    if prompt_uri is None:
        snapshot = Snapshot(session.create_revision(), project)
        prompt_path = join_path(project.root, "prompt.md")
        bindings = [create_dialect_binding(snapshot, STANDARD_AGENT.name, prompt_path)]
    else:
        prompt_project, prompt_path = session.locate_document(prompt_uri)
        bindings = session.create_view().find_bindings(prompt_path)
        if not bindings or not is_within(path, prompt_project.root):
            return None
    mention = format_best_effort_mention(bindings, _add_directory_slash(path), line_ranges).text
    if mention is None:
        display_path = to_relative_path(path, project.root)
        raise RequestFailedError(
            f"The mention syntax of {bindings[0].agent.title} cannot express the path "
            f"{display_path}. Rename the file."
        )
    return mention


def _build_insertion(
    view: DocumentView, start: int, end: int, paths: list[str], line_ranges: LineRanges
) -> dict[str, object]:
    """Return the JSON that replaces offsets `start` to `end` in `view` with mentions of `paths`.

    `text` is the replacement, `edits` add the whitespace that is needed earlier in the document,
    and `caveats` describe the mentions that will not load. Each mention gets `line_ranges`.
    """
    bindings = view.prompt_file.bindings
    insertion_point = InsertionPoint(view.snapshot, bindings, view.prompt_file.document, start, end)
    range_suffix = format_range_suffix(bindings, line_ranges)
    insertions = [insertion_point.build_path_edit(path, range_suffix) for path in paths]
    leading_edits = insertions[0].get_leading_edits(start)
    leading_space = "".join(edit.text for edit in leading_edits if edit.start == start)
    earlier_edits = [edit for edit in leading_edits if edit.start < start]
    mentions = " ".join(insertion.mention for insertion in insertions)
    caveats = []
    for insertion in insertions:
        if failure := describe_load_failure(insertion):
            caveats.append(f"{insertion.mention}: {failure}")
    return {
        "text": leading_space + mentions + insertions[-1].trailing_space,
        "edits": convert.to_text_edits(view.line_index, earlier_edits),
        "caveats": caveats,
    }


def _get_mention_path(session: Session, uri: str) -> str:
    """Return the absolute path of `uri`, with a trailing separator if it is a directory."""
    _, path = session.locate_document(uri)
    return _add_directory_slash(path)


def _add_directory_slash(path: str) -> str:
    """Return `path` with a trailing separator if it is a directory, and otherwise unchanged."""
    return path + os.sep if os.path.isdir(path) else path


def _parse_position(view: DocumentView, raw_position: Any) -> int:
    """Return the offset in `view` of the JSON `raw_position`, or raise `JsonRpcInvalidParams`."""
    match raw_position:
        case {"line": int(line), "character": int(character)} if line >= 0:
            return view.line_index.get_offset(line, character)
    raise JsonRpcInvalidParams(
        'Invalid position. Pass an object with the non-negative integers "line" and "character".'
    )


def _parse_line_ranges(optional_arguments: list[Any]) -> LineRanges:
    """Return the range `[first, last]` in the first of `optional_arguments`, as a 1-tuple.

    A missing or null argument gives no ranges. Any other value raises `JsonRpcInvalidParams`.
    """
    match optional_arguments:
        case [] | [None, *_]:
            return ()
        case [[int(first), int(last)], *_]:
            return (LineRange(first, last),)
    raise JsonRpcInvalidParams("Invalid line range. Pass two integers, as [first, last].")
