"""A fix must not change what any other agent or mention loads."""

import pytest

import atpath
from projects import format_numbered_lines, run_idempotent_fix
from samples import COMMAND_PATH


def test_toml_fix_handles_escaped_newline_and_avoids_duplicate_attachment(project):
    name, text = ".gemini/commands/a.toml", r'prompt = "<files>\n@a.md\n</files>\n\nRun @a.md now"'
    project.write({name: text, "a.md": "A"})
    assert [d.code for d in atpath.check()] == ["unsupported-syntax", "unsupported-syntax"]
    assert run_idempotent_fix(project, name) == text.replace("@a.md", "@{a.md}", 1)
    assert "= suggestion: Write it as a plain path" in project.run_in_process("check").stdout


def test_fix_for_one_agent_does_not_break_another(project):
    project.write({"AGENTS.md": "See @docs/g.md", "docs/g.md": "", ".gemini/x": ""})
    (project / ".gemini/GEMINI.md").symlink_to("../AGENTS.md")
    project.run_in_process("check", "--fix", "AGENTS.md", ".gemini/GEMINI.md")
    assert run_idempotent_fix(project, "AGENTS.md") == "See @docs/g.md"
    (diagnostic,) = atpath.check()
    assert (diagnostic.path, diagnostic.code, diagnostic.agents) == (
        "AGENTS.md",
        "wrong-base",
        ["gemini"],
    )
    assert "No single spelling works for Gemini CLI, Claude Code and Codex" in diagnostic.message


def test_fix_of_single_file_is_verified_against_whole_project(project):
    project.write(
        {"far/CLAUDE.md": "@../.claude/commands/go.md", COMMAND_PATH: "@../../a.md", "a.md": ""}
    )
    assert "--fix" not in project.run_in_process("check", COMMAND_PATH).stdout
    assert project.run_in_process("check", "--fix", COMMAND_PATH).returncode == 1
    assert (project / COMMAND_PATH).read_text() == "@../../a.md"


@pytest.mark.parametrize(
    ("name", "text"), [(COMMAND_PATH, "@docs/g.md"), ("prompts/r.md", "@docs/g.md:1-2")]
)
def test_fix_does_not_break_prompt_that_is_also_imported(project, name, text):
    project.write({"CLAUDE.md": f"@{name}", name: text, "docs/g.md": format_numbered_lines(3)})
    assert run_idempotent_fix(project, name) == text
    output = project.run_in_process("check").stdout
    assert "No single spelling works for" in output and "--fix" not in output


def test_fix_selects_syntax_valid_for_every_agent(project):
    project.write({".github/prompts/x": "", "QWEN.md": "", "Makefile": "", "1.md": ""})
    project.write({"AGENTS.md": "Read **@Makefile**, then (@1.md)."})
    assert run_idempotent_fix(project, "AGENTS.md") == "Read @./Makefile , then ( @./1.md )."
    assert atpath.check() == []


def test_fix_does_not_push_another_mention_over_budget(project):
    project.write({"a.md": "a" * 60, "b.md": "b" * 60, "atpath.toml": "max-total-bytes = 100"})
    project.write({"p.prompt": "x:@a.md @b.md"})
    assert run_idempotent_fix(project, "p.prompt") == "x:@a.md @b.md"
