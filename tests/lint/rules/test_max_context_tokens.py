"""The `max-context-tokens` rule."""

import pytest

import atpath
from atpath.lint.rules import max_context_tokens
from projects import list_diagnostics
from samples import LINE_OF_100_BYTES

CODE = "max-context-tokens"
LARGE_TEXT, SMALL_TEXT = "word " * 200, "Be brief.\n"
CURSOR_RULE = ".cursor/rules/large.mdc"
ALWAYS_APPLY_HEADER = "---\nalwaysApply: true\n---\n"
SCOPED_HEADER = "---\npaths: src/**\n---\n"


@pytest.fixture(autouse=True)
def _write_config(project):
    project.write({"atpath.toml": f"{CODE} = 100\n", "src/a.py": ""})


def make_skills(count):
    return {
        f".claude/skills/s{index}/SKILL.md": f"---\ndescription: {'word ' * 30}\n---\n"
        for index in range(count)
    }


@pytest.mark.parametrize("severity", ["error", "warning", "hint"])
def test_largest_file_gets_configured_severity(project, severity):
    project.write({"atpath.toml": f'{CODE} = 100\n[rules]\n{CODE} = "{severity}"'})
    project.write({"CLAUDE.md": SMALL_TEXT, CURSOR_RULE: ALWAYS_APPLY_HEADER + LARGE_TEXT})
    assert list_diagnostics() == [(CURSOR_RULE, CODE, severity)]


def test_severity_is_not_lowered_for_secondary_agent(project):
    project.write({"CLAUDE.md": "word " * 70, CURSOR_RULE: ALWAYS_APPLY_HEADER + "word " * 30})
    (diagnostic,) = atpath.check()
    assert (diagnostic.path, diagnostic.severity) == ("CLAUDE.md", "warning")
    assert diagnostic.agents == ["cursor"]
    assert "`atpath context`" in diagnostic.message


@pytest.mark.parametrize(
    ("files", "expected_path"),
    [
        ({".claude/rules/r.md": LARGE_TEXT}, ".claude/rules/r.md"),
        (
            {".claude/rules/r.md": LARGE_TEXT, "CLAUDE.md": "@a.md", "a.md": LARGE_TEXT * 2},
            "CLAUDE.md",
        ),
        (
            {".claude/rules/r.md": SCOPED_HEADER + LARGE_TEXT * 2, "CLAUDE.md": LARGE_TEXT},
            "CLAUDE.md",
        ),
        (
            {".claude/rules/r.md": f"{SCOPED_HEADER}@../../a.md", "a.md": LARGE_TEXT},
            ".claude/rules/r.md",
        ),
        ({"CLAUDE.local.md": LARGE_TEXT, ".gitignore": "CLAUDE.local.md"}, "CLAUDE.md"),
        (
            {".claude/rules/r.md": LARGE_TEXT, "atpath.toml": f'{CODE} = 100\nexclude = ["r.md"]'},
            "CLAUDE.md",
        ),
        (make_skills(5), "CLAUDE.md"),
    ],
)
def test_diagnostic_is_on_largest_checked_prompt(project, files, expected_path):
    project.write({"CLAUDE.md": SMALL_TEXT} | files)
    assert list_diagnostics() == [(expected_path, CODE, "warning")]


def test_context_of_only_skills_gets_one_diagnostic(project):
    project.write(make_skills(5))
    assert list_diagnostics() == [(".claude/skills/s0/SKILL.md", CODE, "warning")]


def test_message_gives_token_count_per_agent(project):
    project.write({"CLAUDE.md": LARGE_TEXT, CURSOR_RULE: ALWAYS_APPLY_HEADER + "word " * 30})
    (diagnostic,) = atpath.check()
    assert "Claude Code starts with ~250 tokens" in diagnostic.message
    assert diagnostic.message.count("starts with") == 2


def test_skills_and_scoped_rules_do_not_build_context(project, monkeypatch):
    rules = {f".claude/rules/r{index}.md": SCOPED_HEADER + SMALL_TEXT for index in range(5)}
    project.write({"CLAUDE.md": LARGE_TEXT} | make_skills(5) | rules)
    context_directories, build_context = [], max_context_tokens.ContextBuilder

    def record_directory(snapshot, agent, directory):
        context_directories.append(directory)
        return build_context(snapshot, agent, directory)

    monkeypatch.setattr(max_context_tokens, "ContextBuilder", record_directory)
    assert list_diagnostics(".claude/skills/s3/SKILL.md", *rules) == []
    assert context_directories == []
    assert list_diagnostics() == [("CLAUDE.md", CODE, "warning")]
    assert context_directories == [str(project.root)]


def test_diagnostic_is_in_directory_that_exceeds_limit(project):
    (project / "atpath.toml").unlink()
    project.write(
        {
            "CLAUDE.md": LINE_OF_100_BYTES * 3,
            ".claude/rules/r.md": LINE_OF_100_BYTES,
            "web/CLAUDE.md": LINE_OF_100_BYTES * 3,
        }
    )
    project.write({"api/CLAUDE.md": LINE_OF_100_BYTES, "web/ui/CLAUDE.md": LINE_OF_100_BYTES})
    assert list_diagnostics() == []
    project.write({"atpath.toml": "max-context-tokens = 150"})
    (diagnostic,) = atpath.check()
    assert (diagnostic.path, diagnostic.code) == ("web/CLAUDE.md", "max-context-tokens")
    assert "~175 tokens in web/" in diagnostic.message
    project.write({"atpath.toml": "max-context-tokens = 99"})
    assert list_diagnostics() == [("CLAUDE.md", "max-context-tokens", "warning")]
