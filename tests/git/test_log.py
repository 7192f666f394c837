"""Shallow, partial, squashed and absent histories."""

import pytest

from projects import Directory, list_diagnostics, move_with_git, run_fix
from samples import SOURCE_CODE


def clone_repository(project, *options):
    project.run_git("clone", "-q", *options, project.root.as_uri(), "../clone")
    return Directory(project.root.parent / "clone")


def test_shallow_clone_lowers_severity_and_prints_one_note(stale_project):
    result = clone_repository(stale_project, "--depth=1").run_in_process("check")
    assert result.returncode == 0 and "information" in result.stdout
    assert result.stderr.count("lacks some of git's history") == 1


@pytest.mark.parametrize("object_filter", ["blob:none", "tree:0"])
@pytest.mark.parametrize("appended_text", ["", "\nMore"])
def test_partial_clone_fetches_no_objects(stale_project, object_filter, appended_text):
    stale_project.write(
        {"CLAUDE.md": f"See `src/a.py`{appended_text}", "src/c.py": SOURCE_CODE + "x"}
    ).commit()
    clone = clone_repository(stale_project, f"--filter={object_filter}")
    before = clone.run_git("count-objects", "-v")
    result = clone.run_in_process("check")
    assert "src/a.py" in result.stdout and "Traceback" not in result.stderr
    assert clone.run_git("count-objects", "-v") == before


def test_squashed_or_absent_history_yields_no_diagnostics(stale_project):
    stale_project.run_git("checkout", "-q", "--orphan", "squashed")
    assert list_diagnostics() == []
    assert (stale_project.commit().run_in_process("check").returncode, list_diagnostics()) == (
        0,
        [],
    )
    (stale_project / ".git").rename(stale_project.root.parent / "gone")
    assert list_diagnostics() == []


def add_empty_commits(project, count):
    header = "commit refs/heads/padded\ncommitter Test <test@example.test> now\ndata 0\n"
    parent = f"from {project.run_git('rev-parse', 'HEAD')}"
    stream = header + parent + header * (count - 1)
    project.run_git("fast-import", "--quiet", "--date-format=now", stdin=stream)
    project.run_git("checkout", "-q", "padded")


@pytest.mark.parametrize(("commit_count", "has_fix"), [(521, True), (1100, False)])
def test_fix_does_not_depend_on_other_prompts(stale_project, commit_count, has_fix):
    add_empty_commits(stale_project, commit_count)
    stale_project.write({"new.prompt.md": "@src/a.py"}).commit()
    for older_prompt_text in ("See `src/a.py`", "No paths"):
        stale_project.write({"CLAUDE.md": older_prompt_text})
        output = stale_project.run_in_process("check", "--no-cache").stdout
        assert ("as renamed in git" in output.partition("new.prompt.md")[2]) == has_fix


def test_nested_project_does_not_follow_rename_out_of_its_root(project):
    project.write({"pkg/atpath.toml": "", "pkg/CLAUDE.md": "@a.py @b.py"})
    project.write({"pkg/a.py": SOURCE_CODE, "pkg/b.py": SOURCE_CODE.upper()}).commit()
    move_with_git(move_with_git(project, "pkg/a.py", "pkg/src/a.py"), "pkg/b.py", "lib/b.py")
    assert run_fix(project, "pkg/CLAUDE.md", unsafe=True) == "@src/a.py @b.py"
