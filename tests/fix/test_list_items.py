"""List item fixes. Claude Code parses `__init__.py` as emphasis, except in a list item."""

import pytest

import atpath

MENTION, OTHER_MENTION = "@src/cart/__init__.py", "@src/__main__.py"


@pytest.fixture
def package_project(project):
    names = "src/cart/__init__.py", "src/__main__.py", "my app/__init__.py", "a.md", "a#b.md"
    return project.write(dict.fromkeys(names, "x = 1\n"))


def fix_text(project, text, *options, name="CLAUDE.md"):
    project.write({name: text}).run_in_process("check", "--fix", *options)
    return (project / name).read_bytes().decode()


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        (f"{MENTION}\n", f"- {MENTION}\n"),
        (f"Read:\r\n{MENTION}\r\nThen stop.\r\n", f"Read:\r\n- {MENTION}\r\n\r\nThen stop.\r\n"),
        (f"@a.md\n{MENTION}\n{OTHER_MENTION}\n", f"- @a.md\n- {MENTION}\n- {OTHER_MENTION}\n"),
        (f"{MENTION}\n\n{OTHER_MENTION}\n", f"- {MENTION}\n\n- {OTHER_MENTION}\n"),
        (f"- One\n- Two\n\n{MENTION}\n", f"- One\n- Two\n\n- {MENTION}\n"),
        (f"{MENTION}\n- One\n", f"* {MENTION}\n- One\n"),
        (f"{MENTION}\n\n  Not in the item\n", f" - {MENTION}\n\n  Not in the item\n"),
        (f"> {MENTION}\n> Text\n", f"> - {MENTION}\n>\n> Text\n"),
        (f"---\na: b\n---\n{MENTION}", f"---\na: b\n---\n- {MENTION}"),
        ("@my app/__init__.py\n", "- @my\\ app/__init__.py\n"),
        ("- Read @/src/cart/__init__.py\n", f"- Read {MENTION}\n"),
    ],
)
def test_safe_fix_does_not_change_prose(package_project, before, expected):
    assert fix_text(package_project, before) == expected
    assert package_project.get_codes(expected, "CLAUDE.md") == []


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        (f"Read {MENTION}\n", f"- Read {MENTION}\n"),
        (
            f"# Cart\nNow\nread {MENTION} and\n*stop*.\n",
            f"# Cart\n- Now\n  read {MENTION} and\n  *stop*.\n",
        ),
        (f"Read {MENTION} and {OTHER_MENTION}\n", f"- Read {MENTION} and {OTHER_MENTION}\n"),
        (f"Read ({MENTION})\n", f"- Read ( {MENTION} )\n"),
    ],
)
def test_fix_that_restructures_prose_is_unsafe(package_project, before, expected):
    assert fix_text(package_project, before) == before
    assert fix_text(package_project, before, "--unsafe-fixes") == expected
    assert package_project.get_codes(expected, "CLAUDE.md") == []


@pytest.mark.parametrize(
    "text",
    [
        f"# {MENTION}\n",
        f"{MENTION}\n===\n",
        f"{MENTION}\n\n    code\n",
        f"| A |\n| - |\n| {MENTION} |\n",
    ],
)
def test_fix_is_omitted_if_it_changes_another_block(package_project, text):
    assert package_project.get_codes(text, "CLAUDE.md") == ["hidden-by-markup"]
    assert fix_text(package_project, text, "--unsafe-fixes") == text


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("CLAUDE.md", f"Read {MENTION}", f"Write {MENTION} in a list item"),
        (".claude/CLAUDE.md", f"Read {MENTION}", "Write @../src/cart/__init__.py in a list item"),
        ("CLAUDE.md", "Read @a#b.md", "Rename the file"),
    ],
)
def test_help_suggests_list_item_only_if_mention_would_load(package_project, name, text, expected):
    (diagnostic,) = atpath.check(package_project.write({name: text}) / name)
    assert expected in diagnostic.message
