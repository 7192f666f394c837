"""Which git renames are tracked, and the applicability of their fixes."""

import json

import pytest

import atpath
from projects import format_numbered_lines, move_with_git, run_fix, run_idempotent_fix
from samples import SOURCE_CODE, generate_source

TSCONFIG = {"compilerOptions": {f"option{number}": True for number in range(30)}}
LICENSE_COMMENT = "".join(
    f"// License clause {number} applies to this file.\n" for number in range(40)
)


@pytest.mark.parametrize("commit", [True, False])
@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("uploads/", {"uploads/.gitkeep": ""}, {"backups/.gitkeep": ""}),
        (
            "uploads/",
            {"uploads/.gitignore": LICENSE_COMMENT},
            {"backups/.gitignore": LICENSE_COMMENT},
        ),
        ("a/__init__.py", {"a/__init__.py": ""}, {"b/__init__.py": ""}),
        ("a/empty.md", {"a/empty.md": "\n"}, {"b/empty.md": "\n"}),
        ("a/x.ts", {"a/x.ts": "export {};\n"}, {"b/y.ts": "export {};\n"}),
        (
            "a/tsconfig.json",
            {"a/tsconfig.json": json.dumps(TSCONFIG, indent=1)},
            {"b/tsconfig.json": json.dumps(TSCONFIG | {"extends": "c"}, indent=1)},
        ),
        (
            "a/lint.yaml",
            {"a/lint.yaml": generate_source("rule"), "a/x.py": generate_source("x")},
            {"b/lint.yaml": generate_source("rule"), "b/y.py": generate_source("y")},
        ),
        (
            "src/A.java",
            {"src/A.java": f"{LICENSE_COMMENT}class A {{}}"},
            {"B.java": f"{LICENSE_COMMENT}enum B {{}}"},
        ),
        (
            "a/all.py",
            {"a/all.py": generate_source("x") + generate_source("y", 8)},
            {"b/all.py": generate_source("x"), "b/rest.py": generate_source("y", 8)},
        ),
        (
            "a.py",
            {"a.py": generate_source("x")},
            {"b.py": generate_source("x"), "c.py": generate_source("x")},
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_ambiguous_rename_is_reported_as_deletion(project, path, old, new, commit):
    text = f"See [it]({path}) and `{path}`\n"
    project.write(
        {**old, "CLAUDE.md": text, "src/Z.java": f"{LICENSE_COMMENT}class Z {{}}"}
    ).commit()
    project.run_git("rm", "-q", *old)
    project.write(new).run_git("add", "-A")
    if commit:
        project.commit()
    assert ["was deleted" in diagnostic.message for diagnostic in atpath.check()] == [True, True]
    assert run_fix(project) == text


def test_renamed_empty_file_has_no_fix(project):
    text = "User files go in `uploads/`. Empty it freely. See @a/__init__.py\n"
    project.write({"uploads/.gitkeep": "", "a/__init__.py": "", "CLAUDE.md": text}).commit()
    move_with_git(move_with_git(project, "uploads", "backups"), "a", "b")
    assert run_fix(project, unsafe=True) == text


def test_boilerplate_file_in_moved_directory_has_only_unsafe_fix(project):
    text = "@a/empty.py @a/core.py\n"
    project.write({"a/empty.py": "", "a/core.py": generate_source("x"), "CLAUDE.md": text}).commit()
    move_with_git(project, "a", "b")
    assert run_fix(project) == "@a/empty.py @b/core.py\n"
    assert run_fix(project, unsafe=True) == "@b/empty.py @b/core.py\n"


def test_rename_with_large_edit_has_only_unsafe_fix(project):
    project.write({"a/x.py": generate_source("x"), "CLAUDE.md": "@a/x.py\n"}).commit()
    move_with_git(
        project.write({"a/x.py": generate_source("x", 15) + generate_source("y", 5)}), "a", "b"
    )
    assert "moved to b/x.py" in atpath.check()[0].message
    assert run_fix(project) == "@a/x.py\n"
    assert run_fix(project, unsafe=True) == "@b/x.py\n"


@pytest.mark.parametrize(
    ("old", "middle", "new"), [("docs/a.md", "docs/b.md", "docs/c.md"), ("a/", "b/", "c/")]
)
def test_reused_intermediate_path_is_not_rename_target(project, old, middle, new):
    suffix = "x.md" if old.endswith("/") else ""
    project.write({old + suffix: generate_source("x"), "CLAUDE.md": f"[it]({old})\n"}).commit()
    move_with_git(
        move_with_git(project, old.rstrip("/"), middle.rstrip("/")),
        middle.rstrip("/"),
        new.rstrip("/"),
    )
    project.write({middle + suffix: generate_source("unrelated")}).commit()
    assert run_fix(project) == f"[it]({new})\n"


def test_rename_is_tracked_from_commit_of_line(project):
    move_with_git(project.write({"a.md": generate_source("first")}).commit(), "a.md", "first.md")
    project.write({"a.md": generate_source("second"), "CLAUDE.md": "@a.md\n"}).commit()
    assert run_fix(move_with_git(project, "a.md", "second.md")) == "@second.md\n"


def test_line_written_after_rename_has_only_unsafe_fix(project):
    move_with_git(project.write({"a.md": generate_source("x")}).commit(), "a.md", "b.md")
    project.write({"CLAUDE.md": "@a.md\n"}).commit()
    assert run_fix(project) == "@a.md\n"
    assert run_fix(project, unsafe=True) == "@b.md\n"


def test_directory_merged_into_another_is_reported_as_deleted(project):
    project.write(
        {"notes/a.md": SOURCE_CODE, "specs/b.md": "", "CLAUDE.md": "See `notes/`"}
    ).commit()
    (move_with_git(project, "notes/a.md", "specs/a.md") / "notes").rmdir()
    assert "deleted on" in atpath.check()[0].message
    assert run_fix(project, "CLAUDE.md", unsafe=True) == "See `notes/`"


@pytest.mark.parametrize("is_committed", [True, False])
def test_rename_does_not_apply_to_later_file_with_same_name(project, is_committed):
    project.write({"a.md": format_numbered_lines(20), "CLAUDE.md": "@a.md"}).commit().run_git(
        "mv", "a.md", "old.md"
    )
    project.commit().write({"a.md": "New"}).commit()
    (project / "a.md").unlink()
    if is_committed:
        project.commit()
    assert run_idempotent_fix(project, "CLAUDE.md") == "@a.md"
