"""The `missing-file` rule."""

import pytest

import atpath
from projects import list_diagnostics, move_with_git, run_fix
from samples import COMMAND_PATH, SOURCE_CODE


def test_broken_link_in_skill_is_reported(project):
    text = "---\nname: s\ndescription: d\n---\nSee [the API](references/api.md)."
    name = ".claude/skills/s/SKILL.md"
    assert project.check(text, name) == [("missing-file", "warning", "references/api.md")]
    project.write({".claude/skills/s/references/api.md": ""})
    assert project.check(text, name) == []


def test_broken_link_in_template_has_information_severity(project):
    text = "See [the API](references/api.md).\n\n{{GUIDES}}\n"
    assert [row[1] for row in project.check(text, "a.prompt.md")] == ["information"]


def test_history_identifies_extensionless_mention_as_path(project):
    project.write({"notes": SOURCE_CODE, "CLAUDE.md": "Ask @bob, and read @notes"}).commit()
    move_with_git(project, "notes", "docs/notes")
    assert run_fix(project, "CLAUDE.md") == "Ask @bob, and read @docs/notes"


def test_history_distinguishes_root_path_from_import_alias(project):
    project.write({"src/a.ts": SOURCE_CODE, "CLAUDE.md": "See @/src/a.ts and @/lib/b.ts"}).commit()
    move_with_git(project, "src", "app")
    assert run_fix(project, "CLAUDE.md") == "See @app/a.ts and @/lib/b.ts"


@pytest.mark.parametrize("name", ["schema.sql", "Makefile", "package.json", "LICENSE", "a.tsx"])
def test_well_known_file_name_is_reported_without_similar_files(project, name):
    assert project.check(f"Read @{name} first", "CLAUDE.md") == [
        ("missing-file", "warning", f"@{name}")
    ]
    assert project.check(f"Read @{name} first", COMMAND_PATH)[0][1] == "information"


@pytest.mark.parametrize("deletion_state", ["delete", "stage", "commit"])
def test_deleted_tracked_file_is_reported_regardless_of_name(project, deletion_state):
    text = "@rules.odd @guides/setup @STYLE.md @app.route @guides/never"
    project.write(
        {"rules.odd": "", "guides/setup": "", "guides/x": "", "STYLE.md": "", COMMAND_PATH: text}
    )
    project.commit()
    for name in ("rules.odd", "guides/setup", "STYLE.md"):
        (project / name).unlink()
    if deletion_state != "delete":
        project.commit() if deletion_state == "commit" else project.run_git("add", "-A")
    assert list_diagnostics() == [(COMMAND_PATH, "missing-file", "warning")] * 3


def test_sparse_checkout_and_submodule_paths_are_not_missing(project):
    text = "@far/a.md @far/ @lib/x/README.md @far/gone.md"
    project.write({"far/a.md": "", "near/b.md": "", "CLAUDE.md": text}).commit()
    project.write({".gitmodules": '[submodule "x"]\npath = lib/x\nurl = ../x'})
    project.run_git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib/x")
    project.run_git("sparse-checkout", "set", "near")
    assert not (project / "far").exists()
    assert project.check(text, "CLAUDE.md") == [("missing-file", "warning", "@far/gone.md")]


def test_command_that_runs_in_other_projects_has_information_severity(project):
    project.write({"plug/.claude-plugin/plugin.json": "{}"})
    for prompt in ("plug/commands/a.md", "../home/.claude/commands/a.md"):
        assert (
            atpath.check(project.write({prompt: "@src/x.py"}) / prompt)[0].severity == "information"
        )
    assert project.check("@${CLAUDE_PLUGIN_ROOT}/x.md", "plug/commands/a.md")[0][1] == "warning"
    assert project.check("@gone.md", ".claude/commands/a.md")[0][1] == "information"


def test_ignored_or_generated_path_has_hint_severity(project):
    project.write({".gitignore": "build/", "atpath.toml": 'generated = ["gen/*.md"]'})
    assert [s for _, s, _ in project.check("@build/a.md @build/ @gen/b.md")] == ["hint"] * 3
