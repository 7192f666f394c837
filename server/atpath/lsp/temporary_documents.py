"""Shows generated text in a client that can only display files."""

from pathlib import Path

from lsprotocol import types

from atpath.base.edits import TextEdit
from atpath.lsp.session import Session
from atpath.lsp.workspace_edits import DocumentEdit, build_workspace_edit


def show_temporary_document(session: Session, file_name: str, text: str) -> None:
    """Write `text` to the temporary file `file_name`, and open it or else show its path."""
    server = session.server
    path = Path(session.get_temporary_directory(), file_name)
    path.write_text(text, encoding="utf-8", errors="replace", newline="")
    if server.features.show_document:
        server.window_show_document(types.ShowDocumentParams(path.as_uri(), take_focus=True))
        return
    if server.features.apply_edit:
        # An empty edit makes Helix load the file as a buffer.
        empty_edit = DocumentEdit(path.as_uri(), "", [TextEdit(0, 0, "")])
        workspace_edit = build_workspace_edit(session, [empty_edit])
        server.workspace_apply_edit(types.ApplyWorkspaceEditParams(workspace_edit))
    message = f"atpath: the text is in {path} until the server exits. Open that file to read it."
    server.window_show_message(types.ShowMessageParams(types.MessageType.Info, message))
