"""Suggestions and help text, which are shown but never applied."""

import pytest

import atpath


@pytest.mark.parametrize(
    ("text", "expected_text"),
    [
        ("@logo.png", "= unsafe fix: Write it as a plain path"),
        ("@ui.mdc", "Correct the path.\n 1 | @ui.mdc\n   | ^^^^^^^\n\n"),
        ("@docs\\Old\\x.md", "= suggestion: Change to @docs/new/x.md"),
        ("(@big.md)", "= fix: Add spaces around the mention (+2.6k tokens)"),
    ],
)
def test_fix_is_offered_only_if_it_resolves_diagnostic(project, text, expected_text):
    project.write(
        {"logo.png": b"\0", "rules/ui.mdc": "", "docs/new/x.md": "", "big.md": "x" * 10_400}
    )
    assert expected_text in project.write({"CLAUDE.md": text}).run_in_process("check").stdout


@pytest.mark.parametrize("text", ["@{ROOT}/a.md", "@a.md/"])
def test_help_suggests_syntax_that_agent_accepts(project, text):
    project.write({"a.md": "", "AGENTS.md": text.replace("{ROOT}", project.root.as_posix())})
    assert atpath.check(agent="copilot")[0].message.endswith("Write @a.md")


@pytest.mark.parametrize(
    ("missing", "existing", "is_suggested"),
    [
        ("docs/shcema.md", "docs/schema.md", True),
        ("docs/researcher.agent.md", "docs/researcher.md", True),
        ("docs/guide.md", "old/docs/guide.md", True),
        ("docs/sales-automator.md", "docs/test-automator.md", False),
        ("docs/phase-1.md", "docs/phase-2.md", False),
        ("skills/a/references/api.md", "skills/b/references/api.md", False),
    ],
)
def test_similar_name_is_suggested_only_if_likely(project, missing, existing, is_suggested):
    project.write({existing: "", "skills/a/SKILL.md": f"[it](../../{missing})"})
    assert ("= suggestion:" in project.run_in_process("check").stdout) == is_suggested
