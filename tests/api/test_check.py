"""`atpath.check`: path arguments agree with a whole-project check, and `min_severity` filters."""

import pytest

import atpath
from projects import list_diagnostics
from samples import COMMAND_PATH, DOCUMENT_PATH

BROKEN_TEXT = "Read @gone/a.md and @src/a.py.\n"


def select_diagnostics(diagnostics, path):
    return [diagnostic for diagnostic in diagnostics if diagnostic.path == path]


@pytest.mark.parametrize(
    "referrers",
    [
        {"pkg/CLAUDE.md": "@../docs/x.md"},
        {"other/GEMINI.md": "@../docs/x.md"},
        {COMMAND_PATH: "Follow @docs/x.md now"},
        {"pkg/CLAUDE.md": "@b.md", "pkg/b.md": "@../docs/x.md"},
        {".cursor/rules/r.mdc": "Follow @b.md now", "b.md": "Follow @docs/x.md now"},
        {"CLAUDE.md": "@docs/x.md", "other/GEMINI.md": "@../docs/x.md"},
        {"CLAUDE.md": "@docs/x.md", "docs/atpath.toml": ""},
    ],
)
def test_document_argument_gets_same_diagnostics_as_project_check(project, referrers):
    project.write({DOCUMENT_PATH: BROKEN_TEXT, "src/a.py": "", **referrers})
    expected = select_diagnostics(atpath.check(), DOCUMENT_PATH)
    assert expected
    assert atpath.check(DOCUMENT_PATH) == expected
    assert atpath.check("docs") == expected
    assert atpath.check(DOCUMENT_PATH, text=BROKEN_TEXT) == expected
    assert select_diagnostics(atpath.check([DOCUMENT_PATH, *referrers]), DOCUMENT_PATH) == expected


def test_document_argument_is_checked_in_dialect_of_importer(project):
    project.write({"pkg/CLAUDE.md": "@../docs/x.md", DOCUMENT_PATH: "@src/a.py", "src/a.py": ""})
    assert list_diagnostics(DOCUMENT_PATH) == [(DOCUMENT_PATH, "wrong-base", "warning")]
    result = project.run_in_process("check", "--stdin-filename", DOCUMENT_PATH, stdin="@src/a.py")
    assert result.returncode == 1
    assert list_diagnostics(DOCUMENT_PATH, dialect="standard") == []


def test_prompt_argument_is_also_checked_for_its_importer(project):
    project.write({"docs/a.prompt.md": "@src/a.py", "src/a.py": ""})
    assert list_diagnostics("docs/a.prompt.md") == []
    project.write({"pkg/CLAUDE.md": "@../docs/a.prompt.md"})
    assert list_diagnostics("docs/a.prompt.md") == [("docs/a.prompt.md", "wrong-base", "warning")]


def test_import_of_prompt_argument_is_checked_for_other_importers(project):
    project.write({"a/CLAUDE.md": "@../docs/x.md", "b/GEMINI.md": "@../docs/x.md"})
    project.write({DOCUMENT_PATH: BROKEN_TEXT})
    expected = select_diagnostics(atpath.check(), DOCUMENT_PATH)
    assert expected[0].agents == ["claude", "gemini"]
    assert select_diagnostics(atpath.check("a/CLAUDE.md"), DOCUMENT_PATH) == expected
    assert select_diagnostics(atpath.check("a"), DOCUMENT_PATH) == expected


def test_file_argument_is_checked_for_symlink_that_targets_it(project):
    project.write({DOCUMENT_PATH: BROKEN_TEXT, "pkg/a.py": ""})
    (project / "pkg/CLAUDE.md").symlink_to("../docs/x.md")
    assert atpath.check(DOCUMENT_PATH) == atpath.check() != []


@pytest.mark.parametrize("path", [DOCUMENT_PATH, "docs"])
def test_invalid_config_outside_path_arguments_does_not_fail_check(project, path):
    project.write({DOCUMENT_PATH: "Text", "pkg/CLAUDE.md": "@../docs/x.md"})
    project.write({"bad/atpath.toml": "unknown = 1", "bad/CLAUDE.md": "Text"})
    assert project.run_in_process("check", path).returncode == 0
    assert project.run_in_process("check", ".").returncode == 2


def test_min_severity_hides_lower_severities(project):
    project.write({"a.prompt.md": "@docs/ @docs/gone.md", "docs/a.md": ""})
    assert [severity for *_, severity in list_diagnostics()] == ["information", "warning"]
    assert [severity for *_, severity in list_diagnostics(min_severity="warning")] == ["warning"]
    assert project.run_in_process("check", "--min-severity=error").returncode == 0
