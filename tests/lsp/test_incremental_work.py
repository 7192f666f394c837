"""How much work the server does, and that it answers as the command line does."""

import json
import os
import sys

import pytest

from projects import move_with_git
from stdio_client import Client

# Runs the server, and appends the path of each analyzed prompt to the file in its first argument.
LOGGING_SERVER = """
import sys
import atpath.cli
from atpath.lint import prompt_analysis

log, check_prompt = open(sys.argv.pop(1), "a", buffering=1), prompt_analysis.check_prompt
prompt_analysis.check_prompt = lambda snapshot, binding: (
    print(binding.path, file=log) or check_prompt(snapshot, binding)
)
atpath.cli.main()
"""


@pytest.fixture
def stale_prompts(project):
    """A repository with 60 prompts, each of which names a different file that has moved."""
    for number in range(60):
        project.write({f"old/f{number}.py": f"the text of file {number}\n" * 9})
        prompt_text = f"See `old/f{number}.py`, `notes.md`, @a.md and @scope/package"
        project.write({f".claude/commands/c{number}.md": prompt_text})
    return move_with_git(project.write({"a.md": "", "package.json": "{}"}).commit(), "old", "new")


def list_quick_fix_titles(client, name, text):
    client.check_text(name, text)
    position = {"line": 0, "character": 1}
    actions = client.request(
        "textDocument/codeAction",
        textDocument={"uri": client.get_uri(name)},
        range={"start": position, "end": position},
        context={"diagnostics": []},
    )
    return [action["title"] for action in actions]


def test_unrelated_file_recomputes_no_prompt(stale_prompts):
    log_path = stale_prompts.root.parent / "analyzed.log"
    command = sys.executable, "-c", LOGGING_SERVER, log_path, "server"
    with Client(stale_prompts.root, command) as client:
        client.wait_for_diagnostics()
        initial_log = log_path.read_text()
        assert len(initial_log.splitlines()) >= 60
        stale_prompts.write({"unrelated.txt": "", "new/unrelated.py": ""})
        client.wait_for_diagnostics()
        assert log_path.read_text() == initial_log
        stale_prompts.write({".claude/commands/c7.md": "Another text"})
        client.wait_for_diagnostics()
        assert log_path.read_text() == f"{initial_log}{stale_prompts / '.claude/commands/c7.md'}\n"


@pytest.mark.skipif(os.name == "nt", reason="the git wrapper is a shell script")
def test_server_starts_about_as_many_git_processes_as_command(stale_prompts):
    log_path = stale_prompts.root.parent / "git.log"
    environment = stale_prompts.wrap_git(f"echo run >> '{log_path}'")
    stale_prompts.run("check", "--output-format=concise", env=environment)
    command_count = len(log_path.read_text().splitlines())
    log_path.unlink()
    with Client(stale_prompts.root, env=environment) as client:
        assert len(client.get_workspace_codes()) == 60
    assert len(log_path.read_text().splitlines()) <= command_count + 3 <= 20


def test_editor_and_command_suggest_same_file_among_many_of_one_name(project, start_client):
    project.write({f"packages/p{number}/index.ts": "" for number in range(60)})
    project.write({"packages/deeply/nested/cart/index.ts": "", "a.prompt.md": "@cart/index.ts"})
    client = start_client()
    client.wait_for_workspace()
    title = list_quick_fix_titles(client, "a.prompt.md", "@cart/index.ts")[0]
    assert "packages/deeply/nested/cart/index.ts" in title
    assert title in project.run_in_process("check").stdout


def test_unsaved_deny_rule_changes_diagnostics(project, start_client):
    project.write({"CLAUDE.md": "@docs/a.md", "docs/a.md": "", ".claude/settings.json": "{}"})
    client = start_client()
    client.set_text(".claude/settings.json", "{}")
    assert client.check_text("CLAUDE.md", "@docs/a.md") == []
    uri = client.get_uri("CLAUDE.md")
    client.set_text(
        ".claude/settings.json", json.dumps({"permissions": {"deny": ["Read(docs/**)"]}})
    )
    client.wait_until(lambda: client.diagnostics[uri])
    client.close_document(".claude/settings.json")
    client.wait_until(lambda: not client.diagnostics[uri])
