"""Fixtures that start a real server process for each test.

`editor` drives it through pytest-lsp, once with the capabilities of VS Code and once with those of
Neovim. `start_client` drives it with plain JSON.
"""

import asyncio
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import pytest
from lsprotocol import types
from pygls.protocol import default_converter
from pytest_lsp import LanguageClient, client_capabilities
from pytest_lsp.client import register_lsp_features

from projects import ATPATH
from stdio_client import EXTENSION_OPTIONS, Client

# The Python codec and the bytes per code unit of each position encoding
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
TIMEOUT_SECONDS = 30
POLL_INTERVAL_SECONDS = 0.01

# A converter compiles code for each message type on first use, so all clients share one.
get_shared_converter = cache(default_converter)


class DocumentPosition(NamedTuple):
    document: types.TextDocumentIdentifier
    position: types.Position


class Editor:
    """Sends the messages that an editor would send.

    A `name` is a URI or a path relative to the project, and `$0` in a `marked_text` is the cursor.
    Columns are computed here, independently of the server.
    """

    def __init__(self, client, project, position_encoding):
        self.client, self.project = client, project
        self.codec, self.code_unit_bytes = CODECS[position_encoding]
        self.texts = {}  # of the open documents, by name
        self.version = 0  # of the last edit to any document

    def get_uri(self, name):
        return name if re.match(r"\w\w+:", name) else (self.project / name).as_uri()

    def get_identifier(self, name):
        return types.TextDocumentIdentifier(self.get_uri(name))

    def set_text(self, name, marked_text):
        """Open or change the document `name`, and return the position of the cursor in it."""
        before_cursor, _, after_cursor = marked_text.partition("$0")
        text, uri = before_cursor + after_cursor, self.get_uri(name)
        self.version += 1
        if name in self.texts:
            identifier = types.VersionedTextDocumentIdentifier(self.version, uri)
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(
                types.DidChangeTextDocumentParams(identifier, [change])
            )
        else:
            item = types.TextDocumentItem(uri, "markdown", self.version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.texts[name] = text
        lines = re.split(r"\r\n|\n", before_cursor)
        column = len(lines[-1].encode(self.codec)) // self.code_unit_bytes
        return DocumentPosition(self.get_identifier(name), types.Position(len(lines) - 1, column))

    def get_text(self, name):
        """Return the text of the open document `name`, or else of its file."""
        if name in self.texts:
            return self.texts[name]
        return (self.project / name).read_bytes().decode()

    def get_range_text(self, name, text_range):
        text = self.get_text(name)
        start, end = self._get_offsets(text, text_range)
        return text[start:end]

    def get_edited_text(self, name, edits):
        """Return the text that `edits` would give `name`. The document does not change."""
        text = self.get_text(name)
        for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
            start, end = self._get_offsets(text, edit.range)
            text = text[:start] + edit.new_text + text[end:]
        return text

    def get_edited_texts(self, workspace_edit):
        """Return the text that `workspace_edit` would give each file that it edits, by name."""
        if workspace_edit is None:
            return {}
        edits_by_uri = dict(workspace_edit.changes or {})
        for change in workspace_edit.document_changes or ():
            if isinstance(change, types.TextDocumentEdit):
                edits_by_uri[change.text_document.uri] = change.edits
        root_prefix = unquote(self.get_uri(".")) + "/"
        edits_by_name = {
            unquote(uri).removeprefix(root_prefix): edits for uri, edits in edits_by_uri.items()
        }
        return {name: self.get_edited_text(name, edits) for name, edits in edits_by_name.items()}

    async def expect_result(self, get_result, expected):
        """Call the coroutine function `get_result` until it returns `expected`."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while (actual := await get_result()) != expected and time.monotonic() < deadline:
            await asyncio.sleep(POLL_INTERVAL_SECONDS)
        assert actual == expected

    async def expect_diagnostics(self, name, *expected):
        """Return the diagnostics of `name` once their (code, range text) equal `expected`."""
        uri = self.get_uri(name)

        async def summarize_diagnostics():
            if uri not in self.client.diagnostics:
                return None
            diagnostics = self.client.diagnostics[uri]
            codes = [diagnostic.code for diagnostic in diagnostics]
            if codes != [code for code, _ in expected]:
                return codes  # their ranges may belong to an earlier text
            return [(d.code, self.get_range_text(name, d.range)) for d in diagnostics]

        await self.expect_result(summarize_diagnostics, list(expected))
        return self.client.diagnostics[uri]

    async def complete(self, name, marked_text):
        """Return the completion items at the cursor, or None."""
        params = types.CompletionParams(*self.set_text(name, marked_text))
        completions = await self.client.text_document_completion_async(params)
        return completions and list(completions.items)

    async def accept_completion(self, name, marked_text):
        """Return the text that results from accepting the first completion item."""
        item = (await self.complete(name, marked_text))[0]
        return self.get_edited_text(name, [item.text_edit, *(item.additional_text_edits or ())])

    async def hover(self, name, marked_text):
        """Return the hover's text at the cursor, or None."""
        params = types.HoverParams(*self.set_text(name, marked_text))
        hover = await self.client.text_document_hover_async(params)
        return hover and hover.contents.value

    async def get_fixes(self, name, marked_text, kinds=None):
        """Return the workspace edit of each code action at the cursor, by title."""
        cursor = self.set_text(name, marked_text)
        cursor_range = types.Range(cursor.position, cursor.position)
        params = types.CodeActionParams(
            cursor.document, cursor_range, types.CodeActionContext([], kinds)
        )
        actions = await self.client.text_document_code_action_async(params)
        return {action.title: action.edit for action in actions if hasattr(action, "edit")}

    async def request_move_edit(self, old_name, new_name):
        """Return the workspace edit for a move of `old_name` to `new_name`, or None."""
        move = types.FileRename(self.get_uri(old_name), self.get_uri(new_name))
        return await self.client.workspace_will_rename_files_async(types.RenameFilesParams([move]))

    async def preview_move(self, old_name, new_name):
        """Return the new text of each file that a move would edit, by name."""
        return self.get_edited_texts(await self.request_move_edit(old_name, new_name))

    async def rename(self, name, marked_text, new_name):
        """Return the document changes for a rename of the reference at the cursor."""
        params = types.RenameParams(*self.set_text(name, marked_text), new_name)
        return (await self.client.text_document_rename_async(params)).document_changes

    async def get_lens_title(self, name):
        params = types.CodeLensParams(self.get_identifier(name))
        (lens,) = await self.client.text_document_code_lens_async(params)
        return lens.command.title

    async def execute_command(self, command, *arguments):
        params = types.ExecuteCommandParams(command, list(arguments))
        return await self.client.workspace_execute_command_async(params)

    async def wait_for_workspace(self):
        """Wait until the server has listed the workspace again and checked every prompt."""
        await self.execute_command("atpath.tree")

    def _get_offsets(self, text, text_range):
        return self._get_offset(text, text_range.start), self._get_offset(text, text_range.end)

    def _get_offset(self, text, position):
        lines = [*re.findall(r".*\n|.+", text), ""]
        encoded_line = lines[position.line].encode(self.codec)
        line_prefix = encoded_line[: position.character * self.code_unit_bytes].decode(self.codec)
        return len("".join(lines[: position.line])) + len(line_prefix)


@cache
def load_capabilities(editor_name):
    """Return pytest-lsp's recording of an editor's capabilities, with two that postdate it."""
    capabilities = client_capabilities(editor_name)
    item_support = capabilities.text_document.completion.completion_item
    item_support.label_details_support = True
    item_support.tag_support = types.CompletionItemTagOptions([types.CompletionItemTag.Deprecated])
    return capabilities


@pytest.fixture(scope="session")
def server_command():
    """A command that behaves like `atpath server`, and starts faster where `fork` exists."""
    if not hasattr(os, "fork"):
        yield [*ATPATH, "server"]
        return
    script = str(Path(__file__).with_name("fork_server.py"))
    with tempfile.TemporaryDirectory() as directory:  # tmp_path can be too long for a socket
        socket_path = os.path.join(directory, "socket")
        listen_command = [sys.executable, script, "listen", socket_path]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(listen_command, **pipes) as listener:
            assert listener.stdout.readline(), "the fork server did not start"
            yield [sys.executable, "-S", script, "connect", socket_path, "atpath", "server"]


@pytest.fixture(params=["visual-studio-code", "neovim"])
async def language_client(request, project, server_command, tmp_path):
    """An initialized pytest-lsp client. As a fixture, its protocol checks can fail a test."""
    client = LanguageClient(converter_factory=get_shared_converter)
    register_lsp_features(client)
    for method in (
        types.CLIENT_REGISTER_CAPABILITY,
        types.WORKSPACE_CODE_LENS_REFRESH,
        types.WORKSPACE_INLAY_HINT_REFRESH,
        types.WORKSPACE_SEMANTIC_TOKENS_REFRESH,
    ):
        if method not in client.protocol.fm.features:
            client.feature(method)(lambda params: None)
    await client.start_io(*server_command, cwd=tmp_path)  # an editor need not start it in the root
    workspace_folders = [types.WorkspaceFolder(project.root.as_uri(), "project")]
    params = types.InitializeParams(
        load_capabilities(request.param), workspace_folders=workspace_folders
    )
    client.initialize_result = await client.initialize_session(params)
    yield client
    await client.shutdown_session()
    await client.stop()


@pytest.fixture
def editor(language_client, project):
    position_encoding = language_client.initialize_result.capabilities.position_encoding
    return Editor(language_client, project, types.PositionEncodingKind(position_encoding).value)


@pytest.fixture
def start_client(project, server_command):
    """A function that takes the keywords of `Client`, and starts one for the rest of the test."""
    with ExitStack() as clients:

        def start_client(root=project.root, client_type=Client, **options):
            return clients.enter_context(client_type(root, server_command, **options))

        yield start_client


@pytest.fixture
def start_extension_client(start_client):
    """Like `start_client`, for a client that identifies itself as the VS Code extension."""

    def start_extension_client(settings=None, **options):
        return start_client(initialization_options=EXTENSION_OPTIONS | (settings or {}), **options)

    return start_extension_client
