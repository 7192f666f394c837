"""The server sends only what the client announced, and accepts unknown enum values."""

import enum
import re
import time
import typing
from pathlib import Path

import attrs
import pytest
from lsprotocol import types

from stdio_client import DEFAULT_CAPABILITIES, Client

PROMPT_TEXT = "See @docs/a_b.md and @docs/a_b.md\n\n(@rules.md) @b.md [x](gone.md) @logo.png\n"
TARGET_TEXT = "# **Title** \\* a_b\n```py\n![](<x>)\n```\n"
FILES = {
    "atpath.toml": 'agents = ["claude", "codex"]',
    "CLAUDE.md": PROMPT_TEXT,
    "AGENTS.md": "A line that counts toward the limit of Codex.\n" * 1000,
    ".claude/rules/r.md": '---\npaths: "docs/*_b.md"\n---\nRule\n',
    "docs/a_b.md": TARGET_TEXT,
    "rules.md": "Rules\n",
    "b.md": "@docs/missing.md\n",
    "logo.png": b"\x89PNG\r\n\x1a\n\0\0",
}
WHOLE_PROMPT = {"start": {"line": 0, "character": 0}, "end": {"line": 3, "character": 0}}
REQUIRED_PROPERTIES = {"range", "message", "severity", "code", "source"}
REFRESH_WAIT_SECONDS = 0.5  # longer than the server's delay before a refresh request


class RecordingClient(Client):
    records_messages = True

    def handle_request(self, method, params):
        return {"applied": True, "success": True}

    def get_params(self, method):
        return [message.get("params") for message in self.messages if message["method"] == method]

    def get_actions(self, **context):
        return self.request(
            "textDocument/codeAction",
            textDocument={"uri": self.get_uri("CLAUDE.md")},
            range=WHOLE_PROMPT,
            context={"diagnostics": [], **context},
        )

    def get_severities(self, name, code):
        return [d["severity"] for d in self.diagnostics[self.get_uri(name)] if d["code"] == code]

    def get_diagnostic_properties(self):
        published = self.get_params("textDocument/publishDiagnostics")
        return {
            key
            for params in published
            for diagnostic in params["diagnostics"]
            for key in diagnostic
        }


@pytest.fixture
def start_recording_client(project, start_client):
    """A function that starts a `RecordingClient` that announces only the given `capabilities`."""
    project.write(FILES)

    def start_recording_client(capabilities=None, **options):
        return start_client(
            client_type=RecordingClient, capabilities=capabilities, base_capabilities={}, **options
        )

    return start_recording_client


def use_every_feature(client):
    """Send a request for each feature, and return the results by feature."""
    client.check_text("CLAUDE.md", PROMPT_TEXT)
    client.check_text("AGENTS.md", FILES["AGENTS.md"])
    document = {"uri": client.get_uri("CLAUDE.md")}
    results = {
        "hover": client.request_at("hover", "CLAUDE.md", 0, 7),
        "definition": client.request_at("definition", "CLAUDE.md", 0, 7),
        "links": client.request("textDocument/documentLink", textDocument=document),
        "actions": client.get_actions(),
        "move": client.request_move_edit("docs/a_b.md", "docs/c.md"),
        "expansion": client.execute_command("atpath.openExpansion", document["uri"]),
        "context": client.execute_command("atpath.openContext"),
    }
    time.sleep(REFRESH_WAIT_SECONDS)  # no event shows that a request will never be sent
    client.execute_command("atpath.openPrompts")
    return results


def test_empty_capabilities_get_only_base_protocol(start_recording_client):
    client = start_recording_client()
    results = use_every_feature(client)
    position = {"line": 0, "character": 7}
    document = {"uri": client.get_uri("CLAUDE.md")}
    error = client.request_error(
        "textDocument/rename", textDocument=document, position=position, newName="c.md"
    )
    assert "cannot rename" in error["message"]
    server_capabilities = client.initialize_result["capabilities"]
    assert server_capabilities["codeActionProvider"] is True
    assert server_capabilities["renameProvider"] is True
    assert server_capabilities["positionEncoding"] == "utf-16"
    assert not server_capabilities["workspace"].get("fileOperations")
    assert {message["method"] for message in client.messages} == {
        "textDocument/publishDiagnostics",
        "window/showMessage",
    }
    for params in client.get_params("textDocument/publishDiagnostics"):
        assert params.keys() == {"uri", "diagnostics"}
    assert client.get_diagnostic_properties() == REQUIRED_PROPERTIES
    assert client.get_severities("AGENTS.md", "too-large") == [
        2
    ]  # no hint that dims the truncated text
    assert results["hover"]["contents"]["kind"] == "plaintext"
    assert results["definition"].keys() == {"uri", "range"}
    assert {key for link in results["links"] for key in link} == {"range", "target"}
    assert [action["command"] for action in results["actions"]] == ["atpath.openExpansion"]
    assert results["move"].keys() == {"changes"}


def test_announced_features_are_used(start_recording_client):
    workspace = {
        "codeLens": {"refreshSupport": True},
        "inlayHint": {"refreshSupport": False},
        "didChangeWatchedFiles": {"dynamicRegistration": True},
        "workspaceEdit": {"documentChanges": True},
    }
    client = start_recording_client(DEFAULT_CAPABILITIES | {"workspace": workspace})
    results = use_every_feature(client)
    client.wait_until(lambda: client.get_params("workspace/codeLens/refresh"))
    code_action_options = client.initialize_result["capabilities"]["codeActionProvider"]
    assert "quickfix" in code_action_options["codeActionKinds"]
    assert {message["method"] for message in client.messages} == {
        "client/registerCapability",
        "textDocument/publishDiagnostics",
        "window/showDocument",
        "workspace/codeLens/refresh",
    }
    assert client.get_severities("AGENTS.md", "too-large") == [2, 4]
    assert results["hover"]["contents"]["kind"] == "markdown"
    assert results["actions"][0]["isPreferred"] is False
    assert any(action.get("isPreferred") for action in results["actions"])
    assert results["move"].keys() == {"documentChanges"}


@pytest.mark.parametrize(
    ("announced", "expected"),
    [
        ({"relatedInformation": True}, {"relatedInformation"}),
        ({"tagSupport": {"valueSet": [1]}}, {"tags"}),
        ({"tagSupport": {"valueSet": [2]}}, set()),
        ({"dataSupport": True}, {"data"}),
    ],
)
def test_each_diagnostic_property_needs_its_own_capability(
    start_recording_client, announced, expected
):
    literal_support = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}
    capabilities = {
        "textDocument": {"publishDiagnostics": announced, "codeAction": literal_support}
    }
    client = start_recording_client(capabilities)
    client.check_text("CLAUDE.md", PROMPT_TEXT + "\n[y](rules.MD)\n")
    actions = client.get_actions()
    assert client.get_diagnostic_properties() == REQUIRED_PROPERTIES | expected
    action_diagnostics = [
        diagnostic for action in actions for diagnostic in action.get("diagnostics", ())
    ]
    assert action_diagnostics
    assert {
        key for diagnostic in action_diagnostics for key in diagnostic
    } <= REQUIRED_PROPERTIES | expected
    assert not any("isPreferred" in action for action in actions)


@pytest.mark.parametrize("formats", [None, ["plaintext", "markdown"], ["asciidoc"]])
def test_plain_text_hover_has_no_markup_and_preserves_file_text(start_recording_client, formats):
    client = start_recording_client({"textDocument": {"hover": {"contentFormat": formats}}})
    client.check_text("CLAUDE.md", PROMPT_TEXT)
    client.check_text(".claude/rules/r.md", FILES[".claude/rules/r.md"])
    file_hover, image_hover, scope_hover = (
        client.request_at("hover", *position)["contents"]["value"]
        for position in (
            ("CLAUDE.md", 0, 7),
            ("CLAUDE.md", 2, 34),
            (".claude/rules/r.md", 1, 10),
        )
    )
    assert file_hover.startswith("docs/a_b.md · ")
    assert file_hover.endswith("the whole file.\n\n" + TARGET_TEXT.rstrip())
    assert image_hover == "logo.png · 10 bytes\n\nNot loaded by Claude Code."
    assert scope_hover == "docs/*_b.md\n\nClaude Code: 1 file.\n\ndocs/a_b.md"


def test_message_names_temporary_file_without_show_document(start_recording_client):
    client = start_recording_client({"window": {"showDocument": {"support": False}}})
    client.execute_command("atpath.openExpansion", client.get_uri("CLAUDE.md"))
    (params,) = client.get_params("window/showMessage")
    path = re.search(r"is in (.+) until", params["message"])[1]
    assert TARGET_TEXT in Path(path).read_text("utf-8")


@pytest.mark.parametrize("document_changes", [False, True])
def test_fix_is_command_without_literal_support(start_recording_client, document_changes):
    workspace = {"applyEdit": True, "workspaceEdit": {"documentChanges": document_changes}}
    client = start_recording_client({"workspace": workspace})
    client.check_text("CLAUDE.md", "(@rules.md)")
    fix = client.get_actions()[0]
    assert fix.keys() == {"title", "command", "arguments"}
    client.execute_command(fix["command"], *fix["arguments"])
    (params,) = client.get_params("workspace/applyEdit")
    if document_changes:
        edits = params["edit"]["documentChanges"][0]["edits"]
    else:
        edits = params["edit"]["changes"][client.get_uri("CLAUDE.md")]
    insertions = [(edit["range"]["start"]["character"], edit["newText"]) for edit in edits]
    assert insertions == [(1, " "), (10, " ")]

    client.check_text("CLAUDE.md", "Now (@rules.md)")
    error = client.request_error(
        "workspace/executeCommand", command=fix["command"], arguments=fix["arguments"]
    )
    assert "document changed" in error["message"]
    assert len(client.get_params("workspace/applyEdit")) == 1


def test_completion_with_empty_capabilities_has_only_base_properties(start_recording_client):
    client = start_recording_client()
    items = []
    for text, column in (("@", 1), ("@do", 3), ("@logo", 5), ("@rules.txt", 4)):
        client.set_text("CLAUDE.md", text)
        items += client.request_at("completion", "CLAUDE.md", 0, column)["items"]
    resolved_items = [client.request("completionItem/resolve", **item) for item in items]
    assert {"docs/", "logo.png", "rules.md"} <= {item["detail"] for item in items}
    for item in resolved_items:
        assert not item.keys() & {"labelDetails", "tags", "command"}  # the command needs applyEdit
        assert item.get("insertTextFormat", 1) == 1
        assert item.get("kind", 1) <= types.CompletionItemKind.Reference
        assert item["documentation"]["kind"] == "plaintext"


def build_future_value(annotation):
    """Return JSON of the type `annotation`, with all properties and only unknown enum values."""
    arguments = typing.get_args(annotation)
    if typing.get_origin(annotation) is typing.Union:
        return build_future_value(arguments[0])
    if arguments:
        return [build_future_value(arguments[0])]
    if attrs.has(annotation):
        return {
            re.sub(r"_(.)", lambda match: match[1].upper(), name): build_future_value(field_type)
            for name, field_type in typing.get_type_hints(annotation).items()
        } | {"futureProperty": True}
    if isinstance(annotation, enum.EnumType):
        return "future" if issubclass(annotation, str) else 999
    return {bool: True, int: 1, str: "future"}.get(annotation)


def test_unknown_value_in_every_enum_does_not_fail_initialize(start_recording_client):
    capabilities = build_future_value(types.ClientCapabilities)
    assert capabilities["workspace"]["symbol"]["symbolKind"]["valueSet"] == [999]
    capabilities["general"]["positionEncodings"].append("utf-8")
    capabilities["textDocument"]["hover"]["contentFormat"].append("markdown")
    client = start_recording_client(capabilities, trace="future")
    assert client.initialize_result["capabilities"]["positionEncoding"] == "utf-8"
    diagnostics = client.check_text("CLAUDE.md", PROMPT_TEXT)
    assert client.request_at("hover", "CLAUDE.md", 0, 7)["contents"]["kind"] == "markdown"
    assert "tags" not in client.get_diagnostic_properties()
    future_diagnostic = diagnostics[0] | {"tags": [999], "severity": 999}
    assert client.get_actions(diagnostics=[future_diagnostic], triggerKind=999)
