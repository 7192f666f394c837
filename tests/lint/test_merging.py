"""Agents that fail on one mention for similar reasons share one diagnostic."""

import pytest

import atpath


@pytest.fixture
def multi_agent_project(project):
    """A project in which Copilot CLI is active, and so a secondary agent of other agents' files."""
    files = {".github/copilot-instructions.md": "Be brief.", "a.png": b"\x89PNG\0", "a.bin": b"\0"}
    return project.write(files)


@pytest.mark.parametrize(
    ("name", "mention", "code"),
    [
        ("CLAUDE.md", "@../outside.md", "outside-project"),
        ("GEMINI.md", "@../outside.md", "outside-project"),
        ("GEMINI.md", "@~/notes.md", "outside-project"),
        ("CLAUDE.md", "@a.png", "unsupported-type"),
        ("CLAUDE.md", "@a.bin", "unsupported-type"),
    ],
)
def test_mention_gets_one_diagnostic_with_highest_severity(
    multi_agent_project, name, mention, code
):
    assert multi_agent_project.check(f"See {mention}", name) == [(code, "warning", mention)]


def test_merged_message_states_common_cause_once(multi_agent_project):
    (diagnostic,) = atpath.check(
        multi_agent_project.write({"CLAUDE.md": "@../outside.md"}) / "CLAUDE.md"
    )
    assert diagnostic.message == (
        "../outside.md is outside the project, so teammates will not have it and Copilot CLI "
        "refuses to load it. Move the file into the project."
    )


def test_disabling_one_rule_reports_other_rule(multi_agent_project):
    config = '[rules]\nunsupported-type = "off"'
    multi_agent_project.write({"atpath.toml": config})
    assert multi_agent_project.check("See @a.png", "CLAUDE.md") == [
        ("binary-file", "information", "@a.png")
    ]
