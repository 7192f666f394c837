"""Line ages: a path is stale only if its line is older than the move or deletion."""

import pytest

import atpath
from projects import format_numbered_lines, list_diagnostics, move_with_git, run_fix
from samples import SOURCE_CODE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_blame_is_independent_of_encoding_and_line_endings(project, encoding, newline):
    text = f"See `src/a.py`{newline}é, and `b.py:2`{newline}"
    project.write(
        {"src/a.py": "a", "b.py": SOURCE_CODE, "CLAUDE.md": text.encode(encoding)}
    ).commit()
    move_with_git(project.write({"b.py": "x\n" + SOURCE_CODE}), "src", "lib").run_in_process(
        "check", "--fix", "--unsafe-fixes"
    )
    expected = text.replace("src", "lib").replace(":2", ":3")
    assert (project / "CLAUDE.md").read_bytes() == expected.encode(encoding)


def test_line_written_after_deletion_is_not_stale(project):
    project.write({"a/b.py": SOURCE_CODE, "CLAUDE.md": "Hello\n"}).commit()
    project.run_git("rm", "-q", "a/b.py")
    project.commit().write({"CLAUDE.md": "Hello\nWe once had `a/b.py`\n"})
    assert list_diagnostics() == []
    project.commit()
    assert list_diagnostics() == []


def test_line_age_survives_indentation_and_prompt_rename(stale_project):
    stale_project.write({"CLAUDE.md": f"{SOURCE_CODE}\n  See  `src/a.py`"}).commit()
    move_with_git(stale_project, "CLAUDE.md", "AGENTS.md")
    assert list_diagnostics() == [("AGENTS.md", "stale-path", "warning")]


def test_path_stays_stale_after_another_path_on_its_line_is_fixed(stale_project):
    stale_project.write({"CLAUDE.md": "See `src/b.py` and `src/c.py`"}).commit().run_git(
        "rm", "src/b.py"
    )
    move_with_git(stale_project, "src/c.py", "src/d.py")
    assert run_fix(stale_project, "CLAUDE.md", unsafe=True) == "See `src/b.py` and `src/d.py`"
    for number in range(2):
        assert [d.message.split()[:3] for d in atpath.check()] == [["src/b.py", "was", "deleted"]]
        stale_project.write({"other.md": format_numbered_lines(number + 1)}).commit()
    stale_project.write({"CLAUDE.md": "We had `src/b.py` before `src/d.py`"})
    assert list_diagnostics() == []


@pytest.mark.parametrize(
    ("text", "expected_count"), [("`a.py`", 0), ("`b/a.py`\r\n`b/a.py` `c.py`", 1)]
)
def test_new_line_does_not_inherit_age_of_similar_line(project, text, expected_count):
    project.write({"a.py": SOURCE_CODE, "b/a.py": "", "CLAUDE.md": "`b/a.py`"}).commit()
    project.run_git("rm", "a.py", "b/a.py")
    project.commit().write({"CLAUDE.md": text})
    assert len(list_diagnostics()) == expected_count


def test_removed_and_restored_line_is_new(stale_project):
    for text in ("Nothing", "See `src/a.py`"):
        stale_project.write({"CLAUDE.md": text}).commit()
    assert list_diagnostics() == []


def test_path_moved_while_prompt_was_on_branch_is_stale(project):
    project.write({"src/a.py": SOURCE_CODE, "src/b.py": ""}).commit().run_git("branch", "side")
    move_with_git(project, "src/a.py", "src/c.py").run_git("checkout", "-q", "side")
    project.write({"CLAUDE.md": "See `src/a.py`"}).commit().run_git("merge", "-q", "--no-edit", "-")
    assert run_fix(project, "CLAUDE.md", unsafe=True) == "See `src/c.py`"
