"""The `outside-project` rule."""

import pytest

from samples import COMMAND_PATH


@pytest.mark.parametrize("name", ["CLAUDE.md", COMMAND_PATH, ".cursor/rules/a.mdc", "a.prompt.md"])
def test_home_directory_file_has_information_severity(project, name):
    assert project.check("See @~/.tool/x.md", name) == [
        ("outside-project", "information", "@~/.tool/x.md")
    ]


def test_home_directory_file_is_warning_for_gemini(project):
    assert project.check("@~/notes.md", "GEMINI.md") == [
        ("outside-project", "warning", "@~/notes.md")
    ]
    assert "not loaded: outside-project" in project.run_in_process("tree").stdout
