"""The `unread-file` rule."""

import pytest

import atpath
from projects import list_diagnostics, list_diagnostics_with_agents
from samples import GUIDE_TEXT, LINE_OF_100_BYTES

INDEPENDENT_TEXT = "Its own rules. See AGENTS.md too.\n" + "More.\n" * 200
SKILL_TEXT = "---\nname: ship\ndescription: Ship it\n---\nSteps\n"


@pytest.mark.parametrize(
    ("files", "severity", "agent"),
    [
        ({"CLAUDE.md": "See [the guide](AGENTS.md)"}, "warning", "claude"),
        ({"CLAUDE.local.md": "Mine", ".gitignore": "*.local.md"}, "warning", "claude"),
        ({"CLAUDE.md": INDEPENDENT_TEXT}, "information", "claude"),
        ({"AGENTS.override.md": "@AGENTS.md\n\nAnd be brief."}, "warning", "codex"),
        ({"AGENTS.override.md": ""}, "warning", "codex"),
    ],
)
def test_severity_of_shadowed_file_depends_on_likely_intent(project, files, severity, agent):
    project.write({"AGENTS.md": GUIDE_TEXT, **files})
    assert [(d.path, d.code, d.severity, d.agents) for d in atpath.check()] == [
        ("AGENTS.md", "unread-file", severity, [agent])
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": "@AGENTS.md"},
        {"CLAUDE.md": GUIDE_TEXT.replace("\n", "\r\n")},
        {"CLAUDE.md": "<!-- empty -->"},
        {"CLAUDE.md": "Own", ".claude/rules/team.md": "@../../AGENTS.md"},
        {"CLAUDE.local.md": "@AGENTS.md", ".gitignore": "*.local.md"},
        {"AGENTS.override.md": "Other rules"},
        {"CLAUDE.md": "See AGENTS.md", "atpath.toml": 'agents = ["codex"]'},
        {"CLAUDE.md": "@AGENTS.md", ".claude/skills/s/AGENTS.md": "Part of a skill"},
        {"CLAUDE.md": "@AGENTS.md", "templates/app/AGENTS.md": LINE_OF_100_BYTES * 400},
        {"docs/agents.md": "A page", "docs/claude.md": "A page", "AGENT.md": "For another tool"},
        {".cursor/rules/README.md": "About", ".cursor/rules/a.md": "A", ".cursor/rules/a.mdc": "A"},
        {".claude/skills/a/SKILL.md": SKILL_TEXT, ".claude/skills/a/parts/SKILL.md": "A part"},
        {".claude/skills/a/SKILL.md": "Claude Code takes the first line"},
    ],
)
def test_loaded_or_intentionally_unread_file_is_not_reported(project, files):
    project.write({"AGENTS.md": GUIDE_TEXT, **files})
    assert list_diagnostics() == []


@pytest.mark.parametrize(
    ("name", "correct_name"),
    [
        ("claude.md", "CLAUDE.md"),
        ("agents.md", "AGENTS.md"),
        (".claude/skills/ship/skill.md", ".claude/skills/ship/SKILL.md"),
        (".claude/skills/ship.md", ".claude/skills/ship/SKILL.md"),
        (".claude/rules/go.mdc", ".claude/rules/go.md"),
        (".cursor/rules/go.md", ".cursor/rules/go.mdc"),
        (".github/instructions/go.md", ".github/instructions/go.instructions.md"),
    ],
)
def test_misnamed_file_gets_rename_suggestion_that_is_not_applied(project, name, correct_name):
    project.write({name: SKILL_TEXT})
    assert list_diagnostics() == [(name, "unread-file", "warning")]
    assert (
        f"suggestion: Rename to {correct_name}\n" in project.run_in_process("check", "--fix").stdout
    )
    (project / correct_name).parent.mkdir(exist_ok=True)
    (project / name).rename(project / correct_name)
    assert list_diagnostics() == []


@pytest.mark.parametrize(
    ("name", "text", "expected_cause"),
    [
        (".claude/skills/group/ship", SKILL_TEXT, "too deep"),
        (".claude/skills/ship", f"\n{SKILL_TEXT}", "not on the first line"),
        (".agents/skills/ship", "# Ship\n", "no description"),
        (".agents/skills/ship", f"\ufeff{SKILL_TEXT}", "byte order mark"),
        (
            ".github/skills/ship",
            SKILL_TEXT.replace("Ship it", "Use when: shipping"),
            "not valid YAML",
        ),
        (".github/skills/ship", SKILL_TEXT.replace("it", "it " * 400), "over 1,024"),
        (
            ".qwen/skills/ship",
            SKILL_TEXT.replace(": ship", ": Ship it"),
            "the name 'Ship it' is not allowed",
        ),
    ],
)
def test_unlisted_skill_message_names_cause(project, name, text, expected_cause):
    project.write({"AGENTS.md": GUIDE_TEXT, f"{name}/SKILL.md": text})
    (diagnostic,) = atpath.check()
    assert diagnostic.code == "unread-file" and expected_cause in diagnostic.message


def test_symlinked_rule_is_reported_if_agent_ignores_symlinks(project):
    project.write({"ai/r.md": "Rule", ".qwen/rules/own.md": "Own"})
    (project / ".qwen/rules/r.md").symlink_to("../../ai/r.md")
    assert list_diagnostics() == [("ai/r.md", "unread-file", "warning")]


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("CLAUDE.md", b"See [it](AGENTS.md)", b"See [it](AGENTS.md)\n\n@AGENTS.md\n"),
        ("CLAUDE.md", b"See AGENTS.md\r\n", b"See AGENTS.md\r\n\r\n@AGENTS.md\r\n"),
        ("CLAUDE.md", b"AGENTS.md\n```\n", b"@AGENTS.md\n\nAGENTS.md\n```\n"),
        (".claude/CLAUDE.md", b"See AGENTS.md\n", b"See AGENTS.md\n\n@../AGENTS.md\n"),
        ("CLAUDE.md", b"AGENTS.md caf\xe9\n", b"AGENTS.md caf\xe9\n\n@AGENTS.md\n"),
        ("CLAUDE.local.md", b"Mine\n", b"Mine\n"),
        ("CLAUDE.md", INDEPENDENT_TEXT.encode(), INDEPENDENT_TEXT.encode()),
    ],
)
def test_unsafe_fix_adds_import_only_to_shared_stub(project, name, before, after):
    project.write({"AGENTS.md": GUIDE_TEXT, name: before})
    for _ in range(2):
        project.run_in_process("check", "--fix", "--unsafe-fixes")
        assert (project / name).read_bytes() == after
    assert (project / "AGENTS.md").read_text() == GUIDE_TEXT


@pytest.mark.parametrize(
    ("text", "has_only_imports"),
    [
        ("@CLAUDE.md\n", True),
        ("# Agents\n\n<!-- shared -->\n- @CLAUDE.md\n- @a.md\n", True),
        ("Read @CLAUDE.md first.", False),
        ("# Agents\r\rRead @CLAUDE.md first.", False),
        ("", False),
    ],
)
def test_instructions_with_only_imports_are_reported_for_codex(project, text, has_only_imports):
    project.write({"CLAUDE.md": "Be kind", "a.md": "", "AGENTS.md": text})
    assert list_diagnostics_with_agents() == (
        [("AGENTS.md", "unread-file", "warning", ["codex"])] if has_only_imports else []
    )


def test_import_of_file_that_agent_already_reads_is_not_reported(project):
    project.write({"AGENTS.md": "Be kind", "CLAUDE.md": "@AGENTS.md", ".cursorrules": "x"})
    assert (
        list_diagnostics_with_agents()
        == list_diagnostics_with_agents(agent=["claude", "cursor", "copilot"])
        == []
    )
