"""Zero, one or several workspace folders, and which one an untitled buffer belongs to."""

import os
import shutil

import pytest
from lsprotocol import types


async def test_added_workspace_folder_is_separate_project(editor, project):
    project.write({"a.md": "", "../other/CLAUDE.md": "@./a.md"})
    other_root = project.root.parent / "other"
    event = types.WorkspaceFoldersChangeEvent(
        [types.WorkspaceFolder(other_root.as_uri(), "other")], []
    )
    editor.client.workspace_did_change_workspace_folders(
        types.DidChangeWorkspaceFoldersParams(event)
    )
    await editor.expect_diagnostics(str(other_root / "CLAUDE.md"), ("missing-file", "@./a.md"))
    event = types.WorkspaceFoldersChangeEvent([], event.added)
    editor.client.workspace_did_change_workspace_folders(
        types.DidChangeWorkspaceFoldersParams(event)
    )
    await editor.expect_diagnostics(str(other_root / "CLAUDE.md"))


def test_untitled_buffer_belongs_to_active_workspace_folder(project, start_extension_client):
    project.write({"one.md": "", "CLAUDE.md": "", "../other/only.md": "", "../other/CLAUDE.md": ""})
    other_root = project.root.parent / "other"
    client = start_extension_client()
    event = {"added": [{"uri": other_root.as_uri(), "name": "other"}], "removed": []}
    client.notify("workspace/didChangeWorkspaceFolders", event=event)
    labels = [row["label"] for row in client.execute_command("atpath.tree")]
    assert labels == ["other/CLAUDE.md", "project/CLAUDE.md"]
    assert client.complete_paths("untitled:1", "@on") == ["one.md"]
    client.notify("atpath/didFocus", uri=(other_root / "main.py").as_uri())
    for name in ("untitled:2", "../tmp/claude-prompt-1.md"):
        assert client.complete_paths(name, "@on") == ["only.md"]
    assert client.complete_paths("untitled:1", "@on") == ["one.md"]


def test_server_directory_is_not_completed_without_workspace_folder(
    project, start_extension_client
):
    project.write({"one.md": "", "../other/only.md": "", "../other/atpath.toml": ""})
    client = start_extension_client(has_workspace_folder=False)
    for name in ("untitled:1", "../tmp/claude-prompt-1.md"):
        assert client.complete_paths(name, "@on") is None
    error = client.request_error(
        "workspace/executeCommand", command="atpath.expand", arguments=["untitled:1", "Hi"]
    )
    assert "Open a folder" in error["message"]
    client.notify("atpath/didFocus", uri=(project.root.parent / "other/a/b.py").as_uri())
    assert client.complete_paths("untitled:2", "@on") == ["only.md"]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot delete a working directory")
def test_server_survives_deletion_of_workspace_folder(project, start_client):
    client = start_client()
    project.write({"a.md": ""})
    assert client.check_text("a.prompt", "@./a.md") == []
    shutil.rmtree(project.root)
    client.wait_until(lambda: client.diagnostics[client.get_uri("a.prompt")])
    assert client.complete_paths("a.prompt", "@a") == []
