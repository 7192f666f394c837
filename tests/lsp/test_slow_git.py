"""The server stays responsive while a git process is blocked."""

import os

import pytest

import atpath
from stdio_client import Client, summarize_library_diagnostics, summarize_lsp_diagnostics


@pytest.mark.skipif(os.name == "nt", reason="the git wrapper is a shell script")
def test_requests_are_answered_while_git_blocks_and_results_apply_later(project):
    project.write({".gitignore": "out/\n*.log", "d/a.md": "A", "d/b.log": "B"}).commit()
    block_file = project.root.parent / "block-git"
    environment = project.wrap_git(f"while [ -e '{block_file}' ]; do sleep 0.05; done")
    name, text = ".gemini/commands/a.toml", 'prompt = "@{d/} @{out/x.md}"'
    with Client(project.root, env=environment) as client:
        client.wait_for_workspace()
        block_file.touch()
        project.write({"e.md": ""}).run_git("add", "e.md")
        client.set_text(name, text)
        expand_params = {"command": "atpath.expand", "arguments": [client.get_uri(name)]}
        expand_request_id = client.send_request("workspace/executeCommand", **expand_params)
        assert client.request_at("hover", name, 0, 12)
        assert client.complete_paths("a.prompt", "@d/a") == ["d/a.md"]
        assert client.check_text("a.prompt", "@no/a.md")
        assert expand_request_id not in client.responses
        block_file.unlink()
        expansion = client.wait_for_response(expand_request_id)["result"]
        assert [file["path"] for file in expansion["files"]] == ["d/a.md"]
        uri = client.get_uri(name)
        expected = summarize_library_diagnostics(atpath.check(name, text=text))
        client.wait_until(
            lambda: summarize_lsp_diagnostics(client.diagnostics.get(uri, [])) == expected
        )
