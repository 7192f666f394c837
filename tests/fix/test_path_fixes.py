"""Fixes that update a path after a rename in git."""

import pytest

import atpath
from projects import (
    format_numbered_lines,
    list_diagnostics,
    move_with_git,
    run_fix,
    run_idempotent_fix,
)
from samples import COMMAND_PATH, SOURCE_CODE, VSCODE_PROMPT_PATH, generate_source


def test_fix_updates_every_reference_kind_after_directory_move(project):
    text = "@lib/a.md [a](lib/a.md#top) [b][1] `lib/` lib/b.py\n\n[1]: ./lib/b.py\n"
    project.write({"lib/a.md": "A", "lib/b.py": SOURCE_CODE, "CLAUDE.md": text}).commit()
    move_with_git(project, "lib", "core/lib")
    assert run_fix(project, "CLAUDE.md", unsafe=True) == text.replace("lib/", "core/lib/")
    assert list_diagnostics() == []


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (".claude/commands/go.md", "[a](lib/a.md) [b](lib/)", "[a](core/a.md) [b](core/)"),
        ("app/AGENTS.md", "[a](lib/a.md) [b](../lib/b.md)", "[a](core/a.md) [b](../core/b.md)"),
        ("prompts/a.md", "@../lib/a.md @lib/b.md", "@../core/a.md @core/b.md"),
        ("app/CLAUDE.md", "@lib/a.md", "@../core/a.md"),
        (VSCODE_PROMPT_PATH, "[a](lib/a.md)", "[a](../../core/a.md)"),
    ],
)
def test_fix_updates_moved_path_from_any_base_directory(project, name, text, expected):
    project.write(
        {"lib/a.md": SOURCE_CODE, "lib/b.md": format_numbered_lines(9), name: text}
    ).commit()
    move_with_git(project, "lib", "core")
    assert all("moved to core" in diagnostic.message for diagnostic in atpath.check())
    assert run_fix(project, name) == expected


@pytest.mark.parametrize(
    ("name", "header"),
    [
        (".claude/rules/db.md", 'paths:\n  - "server/**/*.sql"\n  - "server/a.sql"'),
        (".cursor/rules/db.mdc", "globs: docs/*.md, server/*.sql"),
    ],
)
def test_unsafe_fix_updates_scope_after_directory_move(project, name, header):
    text = f"---\n{header}\n---\nBe careful."
    project.write({"server/a.sql": SOURCE_CODE, "docs/a.md": "", name: text}).commit()
    move_with_git(project, "server", "apps/api")
    assert set(list_diagnostics()) == {(name, "bad-scope", "warning")}
    assert run_fix(project, name) == text
    assert run_fix(project, name, unsafe=True) == text.replace("server", "apps/api")
    assert list_diagnostics() == []


def test_fix_updates_link_label_that_equals_path(project):
    text = "[a/x.md](a/x.md) [`a/x.md`](a/x.md#top) [the a/x.md page](a/x.md)\n"
    project.write({"a/x.md": generate_source("x"), "CLAUDE.md": text}).commit()
    move_with_git(project, "a", "b")
    assert run_fix(project) == text.replace("a/", "b/").replace("the b/", "the a/")
    assert list_diagnostics() == [("CLAUDE.md", "stale-path", "warning")]


@pytest.mark.parametrize(
    ("name", "text"), [("CLAUDE.md", "@README.md\n"), ("AGENTS.md", "[r](README.md)\n")]
)
def test_deleted_file_is_not_replaced_by_root_file_with_same_name(project, name, text):
    project.write({"README.md": "Root", "pkg/README.md": "Package", f"pkg/{name}": text}).commit()
    project.run_git("rm", "-q", "pkg/README.md")
    assert list_diagnostics() == [(f"pkg/{name}", "missing-file", "warning")]
    assert "=" not in project.run_in_process("check").stdout
    assert run_fix(project, f"pkg/{name}", unsafe=True) == text


def test_fix_updates_renamed_bare_name_in_command(project):
    project.write({"STYLE.md": format_numbered_lines(9), COMMAND_PATH: "@STYLE.md"}).commit()
    project.run_git("mv", "STYLE.md", "GUIDE.md")
    assert [d.severity for d in atpath.check()] == ["warning"]
    assert run_idempotent_fix(project, COMMAND_PATH) == "@GUIDE.md"


@pytest.mark.parametrize("is_committed", [True, False])
def test_fix_updates_relative_paths_in_moved_prompt(project, is_committed):
    project.write({"CLAUDE.md": "@docs/index.md", "docs/index.md": "@a.md @b.md", "docs/g/x": ""})
    project.write({"docs/a.md": "A", "docs/b.md": format_numbered_lines(9)}).commit()
    project.run_git("mv", "docs/index.md", "docs/g/")
    project.run_git("mv", "docs/b.md", "docs/c.md")
    project.write({"CLAUDE.md": "@docs/g/index.md"})
    if is_committed:
        project.commit()
    assert run_idempotent_fix(project, "docs/g/index.md") == "@../a.md @../c.md"


def test_mention_fix_follows_committed_and_staged_renames(project):
    project.write(
        {"docs/a.md": format_numbered_lines(20), "other/a.md": "", "a.prompt": "@docs/a.md:2."}
    ).commit()
    project.run_git("mv", "docs/a.md", "b.md")
    project.commit().run_git("mv", "b.md", "c d.md")
    assert project.run_in_process("check", "--fix").returncode == 0
    assert (project / "a.prompt").read_text() == '@"c d.md":2.'
