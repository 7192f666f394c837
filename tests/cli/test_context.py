"""Text output and argument errors of `atpath context`."""

import pytest

from samples import LONG_SKILL, SCOPED_RULE


def test_text_output_shows_totals_bars_and_table(project):
    project.write({"CLAUDE.md": "x" * 36 + " @a.md", "a.md": "x" * 8000, "AGENTS.md": "x" * 80})
    project.write({".claude/rules/r.md": SCOPED_RULE})
    assert project.run("context").stdout == (
        "Claude Code: ~2.0k tokens at the start\n"
        "  2.0k  ████████████████  a.md       via CLAUDE.md\n"
        "    11  █                 CLAUDE.md\n"
        "  Later\n"
        "  3  .claude/rules/r.md  on a read of src/**\n"
        "  Not loaded\n"
        "    AGENTS.md (shadowed) Claude Code reads CLAUDE.md instead of this file.\n\n"
        "Codex: ~20 tokens at the start\n"
        "  20  ████████████████  AGENTS.md\n\n"
        "Tokens       claude  codex\n"
        "a.md           2.0k      -\n"
        "AGENTS.md  shadowed     20\n"
        "CLAUDE.md        11      -\n"
        "Total          2.0k     20\n"
    )


def test_expand_flag_prints_context_text(project):
    project.write(
        {"CLAUDE.md": "<!-- aside -->\nHello\r\n", ".claude/skills/ship/SKILL.md": LONG_SKILL}
    )
    assert project.run("context", "--expand").stdout == (
        "--- File: CLAUDE.md (1 line) ---\nHello\n\n"
        "--- File: .claude/skills/ship/SKILL.md (1 line) ---\nship: Ship it\n"
    )


@pytest.mark.parametrize(
    ("arguments", "expected_cause"),
    [(["CLAUDE.md"], "not a directory"), (["no"], "no such"), (["--agent=bob"], "bob")],
)
def test_invalid_argument_error_names_cause(project, arguments, expected_cause):
    result = project.write({"CLAUDE.md": ""}).run("context", *arguments)
    assert (result.returncode, result.stdout) == (2, "") and expected_cause in result.stderr
