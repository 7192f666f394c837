"""Builds LSP completion items, in a form that makes every editor keep the server's order."""

import re

from lsprotocol import types

from atpath.base.edits import TextEdit, create_offset_mapper
from atpath.base.lines import LineIndex
from atpath.base.paths import get_name, get_parent
from atpath.ide.completion import Completion
from atpath.ide.completion_context import CompletionContext
from atpath.lsp import convert
from atpath.lsp.transport import Server

DELETE_TAIL_COMMAND = "atpath.dropTail"

# A character that nobody types. A space would keep the list open after the end of the mention.
_FILTER_SEPARATOR = "␟"
_ITEM_KINDS = {
    "file": types.CompletionItemKind.File,
    "directory": types.CompletionItemKind.Folder,
    "skill": types.CompletionItemKind.Module,
}
_STRIKETHROUGH_TAG = types.CompletionItemTag.Deprecated
_REOPEN_LIST_COMMAND = types.Command("Continue into the directory", "editor.action.triggerSuggest")


class CompletionItemBuilder:
    """Builds the items of one completion request. Each replaces the text after the sigil."""

    def __init__(
        self,
        server: Server,
        uri: str,
        line_index: LineIndex,
        context: CompletionContext,
        cursor_offset: int,
    ) -> None:
        self._features = server.features
        self._has_extension = server.has_extension
        self._uri = uri
        self._line_index = line_index
        self._context = context
        path_start = context.start + 1
        self._text_before_cursor = line_index.text[path_start:cursor_offset]
        self._text_after_cursor = line_index.text[cursor_offset : context.end]
        self._replaced_range = convert.to_range(line_index, path_start, context.end)

    def build_item(self, rank: int, completion: Completion) -> types.CompletionItem:
        """Return the item for `completion`, which is at the 1-based position `rank` in the list.

        The item has only the optional properties that the client supports.
        """
        path = completion.display_path
        new_text = completion.edit.mention[1:] + completion.edit.trailing_space
        leading_edits = completion.edit.get_leading_edits(self._context.start)
        snippet = None
        command: types.Command | None
        if completion.kind == "directory" and self._has_extension:
            snippet = self._build_directory_snippet(completion, new_text)
            command = _REOPEN_LIST_COMMAND
        else:
            command = self._build_delete_tail_command(new_text, leading_edits)
        item_kind = _ITEM_KINDS[completion.kind]
        return types.CompletionItem(
            label=self._format_label(completion),
            label_details=self._build_label_details(completion),
            kind=item_kind if item_kind in self._features.completion_item_kinds else None,
            tags=[_STRIKETHROUGH_TAG] if self._should_strike_through(completion) else None,
            detail=path,
            sort_text=f"{rank:02}",
            # This starts with the typed text, so that the editor's own filter keeps every item.
            filter_text=self._text_before_cursor + _FILTER_SEPARATOR + path.replace(" ", ""),
            text_edit=types.TextEdit(self._replaced_range, snippet or new_text),
            insert_text_format=types.InsertTextFormat.Snippet if snippet else None,
            additional_text_edits=convert.to_text_edits(self._line_index, leading_edits) or None,
            command=command,
            preselect=True if rank == 1 and self._has_extension else None,
            data={"uri": self._uri, "path": path, "isComplete": self._context.is_complete},
        )

    def _format_label(self, completion: Completion) -> str:
        """Return the name of `completion`, with its notice if the client has no label details."""
        if completion.kind == "skill":
            name = completion.edit.mention[1:]
        else:
            name = get_name(completion.display_path)
        if completion.notice and not self._features.completion_label_details:
            return f"{name} ({completion.notice})"
        return name

    def _build_label_details(
        self, completion: Completion
    ) -> types.CompletionItemLabelDetails | None:
        """Return the parent directory and the notice of `completion`, to show beside its label.

        Return None if it has neither, or if the client does not support label details.
        """
        directory = get_parent(completion.display_path)
        notice = completion.notice
        if not self._features.completion_label_details or not (notice or directory):
            return None
        detail = f" {directory}" if notice and directory else None
        return types.CompletionItemLabelDetails(detail, notice or directory)

    def _should_strike_through(self, completion: Completion) -> bool:
        """Return whether `completion` is a file or skill with a notice.

        Return False if the client does not support the tag that strikes an item through.
        """
        return (
            bool(completion.notice)
            and completion.kind != "directory"
            and _STRIKETHROUGH_TAG in self._features.completion_item_tags
        )

    def _build_directory_snippet(self, completion: Completion, new_text: str) -> str | None:
        """Return `new_text` as a snippet that puts the cursor at the end of the directory's path.

        Return None if nothing follows the path in `new_text`, or if the client has no snippets.
        """
        text_after_path = completion.edit.trailing_space
        if completion.edit.mention.endswith(self._context.suffix):
            text_after_path = self._context.suffix + text_after_path
        if not text_after_path or not self._features.completion_snippets:
            return None
        path_text = new_text.removesuffix(text_after_path)
        return f"{_escape_snippet_text(path_text)}$0{_escape_snippet_text(text_after_path)}"

    def _build_delete_tail_command(
        self, new_text: str, leading_edits: list[TextEdit]
    ) -> types.Command | None:
        """Return the command that deletes the rest of the old mention after `new_text` is inserted.

        Neovim replaces the text only up to the cursor. `leading_edits` shift the offsets. Return
        None if the cursor is at the mention's end, the client is the extension, or the client
        cannot apply edits.
        """
        if not self._text_after_cursor or self._has_extension or not self._features.apply_edit:
            return None
        map_offset = create_offset_mapper(leading_edits)
        length_change = len(new_text) - len(self._text_before_cursor)
        expected_length = map_offset(len(self._line_index.text)) + length_change
        path_start = map_offset(self._context.start) + 1
        arguments = [self._uri, path_start, new_text, self._text_after_cursor, expected_length]
        return types.Command(
            "Drop the rest of the old path", DELETE_TAIL_COMMAND, arguments=arguments
        )


def _escape_snippet_text(text: str) -> str:
    """Return `text` with a backslash before each character that is special in an LSP snippet."""
    return re.sub(r"[\\$}]", r"\\\g<0>", text)
