"""Resolution of references to files and line ranges."""

import json

import pytest

import atpath
from projects import format_numbered_lines
from samples import COMMAND_PATH


def test_cursor_links_resolve_from_root(project):
    project.write({"src/a.ts": ""})
    text = "---\nalwaysApply: true\n---\n[a](mdc:src/a.ts) [b](mdc:src/b.ts)"
    assert project.check(text, ".cursor/rules/r.mdc") == [
        ("missing-file", "warning", "mdc:src/b.ts")
    ]


def test_windows_path_with_space_is_warning(project):
    assert [row[1] for row in project.check("@D:\\Team Share\\prefs.md", "CLAUDE.md")] == [
        "warning"
    ]


def test_cursor_rule_resolves_file_name_without_directory(project):
    rule = "---\nalwaysApply: true\n---\nSee @errors.ts and @gone.ts"
    project.write({"src/errors.ts": "", ".cursor/rules/r.mdc": rule}).commit()
    assert [diagnostic.message.split()[0] for diagnostic in atpath.check()] == ["gone.ts"]


def test_multi_part_and_open_ended_ranges_load_selected_lines(project):
    project.write({"a.txt": format_numbered_lines(30), "d/b.txt": ""})
    assert project.expand("@a.txt:5-6,20-22, then").prompt.endswith(
        "(lines 5-6,20-22 of 30) ---\nline 5\nline 6\nline 20\nline 21\nline 22\n"
    )
    assert project.expand("@a.txt:28-").prompt.endswith(
        "28-30 of 30) ---\nline 28\nline 29\nline 30\n"
    )
    assert project.get_codes("@a.txt:5-6,40 @a.txt:31-") == ["bad-range"] * 2
    assert (
        project.get_codes("@a.txt#L5-6,20-22 @a.txt#L28-", COMMAND_PATH)
        == ["unsupported-syntax"] * 2
    )
    assert project.check("**a** @d/** b") == [("unsupported-syntax", "warning", "@d/**")]
    assert project.run_in_process("expand", "a.prompt.md", "--strict").returncode == 1
    assert project.get_attached_paths("**see @d/**") == ["d/"]


@pytest.mark.parametrize("name", [".cursor/rules/a.mdc", ".github/instructions/a.instructions.md"])
def test_existing_pointer_has_no_diagnostic_and_no_tokens(project, name):
    project.write({"docs/a b.md": "x" * 900, "logo.png": b"\0", ".env": "", "c.md": "C"})
    assert project.check('See (@"docs/a b.md":1), **@logo.png**, @docs/ @.env x:@c.md.', name) == []
    (root_node,) = json.loads(project.run_in_process("tree", name, "--format=json").stdout)
    assert {(row["outcome"], row["tokens"], row["dropped"]) for row in root_node["children"]} == {
        ("pointer", 0, False)
    }
    assert project.get_codes("@C.md @c.md:7 @gone.md", name) == [
        "wrong-case",
        "bad-range",
        "missing-file",
    ]


def test_root_takes_precedence_over_prompt_directory(project):
    project.write({"a.md": "", "prompts/a.md": "", "prompts/b.md": "", "c.md": ""})
    assert project.get_attached_paths("@a.md @b.md @../c.md", "prompts/p.md") == [
        "a.md",
        "prompts/b.md",
        "c.md",
    ]
