"""Prompt discovery: which agents read a file, and in which dialect."""

import os

import pytest

from atpath.api.options import create_revision
from atpath.db.projects import locate_file
from atpath.db.snapshot import Snapshot
from atpath.semantic.discovery import find_bindings, find_default_binding
from projects import list_diagnostics, list_diagnostics_with_agents, list_paths_and_codes
from samples import COPILOT_FILES


def list_agent_names(path):
    revision = create_revision({})
    project, path = locate_file(revision, path)
    bindings = find_bindings(Snapshot(revision, project), path)
    return [binding.agent.name for binding in bindings if not binding.unread_reason]


@pytest.mark.parametrize(
    ("path", "dialect"),
    [
        *((p, "standard") for p in ("a.prompt", "a.prompt.txt", "x/prompts/y/a.txt", "r.mdc")),
        *((p, "standard") for p in (".cursor/commands/a.md", ".agents/skills/a/SKILL.md")),
        *((p, "claude-memory") for p in ("x/AGENTS.md", "CLAUDE.local.md", ".claude/rules/a/b.md")),
        *((p, "claude-command") for p in (".claude/commands/a/b.md", ".claude/skills/a/SKILL.md")),
        *((p, "claude-command") for p in ("plug/commands/a.md", "plug/skills/a/SKILL.md")),
        *((p, "claude-agent") for p in (".claude/agents/a.md", "plug/agents/a.md")),
        (".gemini/commands/git/a.toml", "gemini-command"),
        ("QWEN.md", "qwen-memory"),
        ("briefs/a.rst", "gemini-memory"),
        *((p, None) for p in ("README.md", "commands/a.md", ".claude/skills/a/notes.md")),
    ],
)
def test_path_determines_dialect(project, path, dialect):
    config = '[tool.atpath]\nprompts = { "briefs/*" = "gemini-memory" }'
    project.write({"plug/.claude-plugin/plugin.json": "{}", "pyproject.toml": config})
    revision = create_revision({})
    containing_project, path = locate_file(revision, path)
    binding = find_default_binding(Snapshot(revision, containing_project), path)
    assert (binding and binding.dialect.name) == dialect


def test_project_check_visits_each_real_file_once_and_skips_dependencies(project):
    broken_text = "@gone/a.md"
    names = (
        "AGENTS.md",
        "README.md",
        "node_modules/x/CLAUDE.md",
        "vendor/y/CLAUDE.md",
        "out/CLAUDE.md",
    )
    project.write(dict.fromkeys((*names, "old/CLAUDE.md"), broken_text))
    project.write({".gitignore": "out/", "atpath.toml": 'exclude = ["old/"]'})
    for symlink in ("CLAUDE.md", "GEMINI.md"):
        (project / symlink).symlink_to("AGENTS.md")
    assert list_paths_and_codes() == [("AGENTS.md", "missing-file")]


@pytest.mark.parametrize(
    ("files", "path", "expected_agents"),
    [
        ({}, "AGENTS.md", ["claude", "codex"]),
        ({"CLAUDE.md": "x"}, "sub/AGENTS.md", ["codex"]),
        ({"CLAUDE.local.md": "x"}, "AGENTS.md", ["codex"]),
        ({"AGENTS.override.md": ""}, "AGENTS.md", ["claude"]),
        (
            {**COPILOT_FILES, "QWEN.md": ""},
            "AGENTS.md",
            ["claude", "qwen", "copilot", "codex", "vscode"],
        ),
        (COPILOT_FILES, "sub/AGENTS.md", ["claude", "copilot", "codex"]),
        (
            {".cursorrules": "", "opencode.json": "{}"},
            "CLAUDE.md",
            ["claude", "opencode", "cursor"],
        ),
        ({"other/.cursor/rules/a.mdc": ""}, "AGENTS.md", ["claude", "codex"]),
        ({"atpath.toml": 'agents = ["codex", "cursor"]'}, "AGENTS.md", ["codex", "cursor"]),
        ({"atpath.toml": 'agents = ["codex"]'}, "CLAUDE.md", []),
        ({"atpath.toml": 'agents = ["codex"]'}, "a.prompt.md", ["standard"]),
        ({".gemini/settings.json": '// a\n{"context": {"fileName": "A.md"}}'}, "A.md", ["gemini"]),
        ({".gemini/settings.json": '{"context": 3'}, "GEMINI.md", ["gemini"]),
        ({}, ".github/agents/x.md", ["copilot", "vscode"]),
        ({}, ".github/prompts/x.prompt.md", ["vscode"]),
        ({}, ".github/chatmodes/x.chatmode.md", ["vscode"]),
        ({}, ".cursor/rules/a/b.mdc", ["cursor"]),
        ({}, ".cursorrules", ["cursor"]),
        ({}, ".windsurf/rules/a.md", ["standard"]),
        ({}, ".agents/skills/s/SKILL.md", ["standard"]),
        ({}, "README.md", []),
    ],
)
def test_file_is_bound_to_active_agents_that_discover_it(project, files, path, expected_agents):
    project.write({**files, path: "See @gone/a.md"})
    assert list_agent_names(path) == expected_agents
    agents = [name for name in expected_agents if name != "standard"]
    mention_diagnostics = [
        diagnostic
        for diagnostic in list_diagnostics_with_agents()
        if diagnostic[1] != "unread-file"
    ]
    assert mention_diagnostics == (
        [(path, "missing-file", "warning", agents)] if expected_agents else []
    )


def test_secondary_agent_has_information_severity_unless_selected(project):
    project.write({**COPILOT_FILES, "CLAUDE.md": "See **@a.md**", "a.md": ""})
    assert list_diagnostics_with_agents() == [
        ("CLAUDE.md", "hidden-by-markup", "information", ["copilot"])
    ]
    assert project.run_in_process("check", "--diff").stdout == ""
    assert list_diagnostics_with_agents(agent=["claude", "copilot"])[0][2:] == (
        "warning",
        ["copilot"],
    )


@pytest.mark.parametrize("symlink", [".claude/commands", ".claude/rules", ".claude/commands/sub"])
def test_prompts_in_symlinked_directory_use_dialect_of_symlink(project, symlink):
    project.write({"ai/deep/go.md": "@a.md @gone/b.md", "a.md": ""})
    (project / symlink).parent.mkdir(parents=True)
    (project / symlink).symlink_to(os.path.relpath(project / "ai", (project / symlink).parent))
    (project / "ai/loop").symlink_to(".")
    resolves_from_root = "commands" in symlink
    assert [code for _, code, _ in list_diagnostics()] == (
        [] if resolves_from_root else ["wrong-base"]
    ) + ["missing-file"]
    assert {path for path, *_ in list_diagnostics()} == {"ai/deep/go.md"}


def test_lowercase_agents_md_is_prompt_only_for_case_insensitive_agent(project):
    project.write({"docs/agents.md": "[a](ref/a.md)", "CLAUDE.md": "Hello"})
    assert list_diagnostics() == []
    project.write({".github/copilot-instructions.md": "Hello"})
    assert list_diagnostics() == [("docs/agents.md", "missing-file", "warning")]
