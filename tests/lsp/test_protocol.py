"""Invalid messages, header variants and URI normalization."""

import pytest
from lsprotocol import types

from atpath.lsp.documents import get_document_key
from stdio_client import UTF32_CAPABILITIES


@pytest.fixture
def client(start_client):
    return start_client(capabilities=UTF32_CAPABILITIES)


def test_invalid_messages_get_errors_and_server_continues(client):
    client.process.stdin.write(b"Content-Length: 3\r\n\r\n{{{")
    client.notify("textDocument/didOpen", textDocument=3)
    error = client.request_error("textDocument/hover", position="here")
    assert error["code"] == types.ErrorCodes.InvalidParams
    assert client.request_error("no/such")["code"] == types.ErrorCodes.MethodNotFound
    for argument, expected_code in (
        (3, types.ErrorCodes.InvalidParams),
        (client.get_uri("no"), types.LSPErrorCodes.RequestFailed),
    ):
        error = client.request_error(
            "workspace/executeCommand", command="atpath.expand", arguments=[argument]
        )
        assert error["code"] == expected_code
    assert client.request_at("hover", "never-opened.prompt", 9, 9) is None
    assert len(client.check_text("a.prompt", "\ud800 @no/a.md")) == 1
    assert client.request_at("hover", "a.prompt", 99, 99)
    assert client.notifications == []


def test_headers_are_case_insensitive_and_extra_headers_are_ignored(client):
    body = b'{"jsonrpc": "2.0", "id": "x", "method": "no/such", "params": {}}'
    client.process.stdin.write(
        b"content-type: a\r\ncontent-length:%d\r\n\r\n%s" % (len(body), body)
    )
    client.process.stdin.flush()
    assert client.wait_for_response("x")["error"]["code"] == types.ErrorCodes.MethodNotFound


def test_uris_are_compared_as_paths_and_echoed_unchanged(project, client):
    escaped_uri = f"{project.root.as_uri()}/%61%20b.prompt"
    assert len(client.check_text(escaped_uri, "@no/a.md")) == 1
    assert client.request_at("hover", "a b.prompt", 0, 2)
    assert get_document_key("file:///C%3A/My%20Work/a.md") == get_document_key(
        "file:///c:/My Work/a.md"
    )
    assert len(client.check_text("file:///c%3A/Work/CLAUDE.md", "@C:\\Users\\me\\a.md")) == 1
