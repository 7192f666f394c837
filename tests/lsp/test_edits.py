"""Moves, renames and quick fixes edit only what they should. These tests also run on Windows."""

import tomllib

import pytest
from pygls.exceptions import JsonRpcException

PROMPT = "a.prompt.md"
GEMINI_COMMAND = ".gemini/commands/c.toml"


async def test_move_updates_closed_prompts_and_warns_about_skipped_ones(editor, project):
    project.write({"d/a.md": "", "CLAUDE.md": "😀 @d/a.md#x", "GEMINI.md": "@d/a.md"})
    assert await editor.preview_move("d", "e f") == {"CLAUDE.md": "😀 @e\\ f/a.md#x"}
    assert editor.client.messages[0].message == (
        "atpath: GEMINI.md:1: Not updated, "
        "because no spelling of e f/a.md works here for Gemini CLI."
    )


async def test_move_does_not_edit_imported_makefile(editor, project):
    project.write(
        {
            "CLAUDE.md": "@Makefile @docker/notes.md",
            "Makefile": "up:\n\t@docker compose up\n",
            "docker/notes.md": "",
        }
    )
    assert await editor.preview_move("docker", "ops") == {"CLAUDE.md": "@Makefile @ops/notes.md"}
    assert not editor.client.messages


async def test_move_warns_if_no_mention_syntax_suits_every_importer(editor, project):
    project.write({"CLAUDE.md": "@s.md", "GEMINI.md": "@s.md", "s.md": "@b.md", "b.md": ""})
    assert await editor.preview_move("b.md", "c.md") == {"s.md": "@c.md"}
    assert not editor.client.messages
    assert await editor.preview_move("b.md", "my b.md") == {}
    (warning,) = editor.client.messages
    assert "s.md:1: Not updated" in warning.message and "Gemini CLI" in warning.message


async def test_two_buffers_of_one_file_get_edits_for_their_own_text(editor, project):
    saved_text = "Read @a.py.\nKeep this line.\n"
    project.write({"AGENTS.md": saved_text, "a.py": ""})
    (project / "CLAUDE.md").symlink_to("AGENTS.md")
    editor.set_text("CLAUDE.md", saved_text)
    editor.set_text("AGENTS.md", saved_text)
    editor.set_text("AGENTS.md", f"An unsaved line\n{saved_text}")
    for name in ("AGENTS.md", "CLAUDE.md"):
        await editor.expect_diagnostics(name, ("touching-text", "@a.py"))
    for name, text in dict(editor.texts).items():
        fixes = await editor.get_fixes(name, text.replace("@a", "@$0a"))
        (fix,) = (edit for title, edit in fixes.items() if title.startswith("Add a space"))
        assert editor.get_edited_texts(fix) == {name: text.replace("a.py.", "a.py .")}
    assert await editor.preview_move("a.py", "b.py") == {
        name: text.replace("a.py", "b.py") for name, text in editor.texts.items()
    }


async def test_edits_keep_gemini_command_valid_toml(editor, project):
    project.write({"a.md": "", GEMINI_COMMAND: "description = 'd'\nprompt = 'Read @{a.md}'\n"})
    edited_texts = await editor.preview_move("a.md", "Bob's notes.md")
    assert tomllib.loads(edited_texts[GEMINI_COMMAND]) == {
        "description": "d",
        "prompt": "Read @{Bob's notes.md}",
    }

    fixes = await editor.get_fixes(
        GEMINI_COMMAND, 'prompt = """\nRead @{no/$0a.md} and \\\n  go\n"""\n'
    )
    suppressed_text = editor.get_edited_texts(fixes["Ignore missing-file here"])[GEMINI_COMMAND]
    assert tomllib.loads(suppressed_text)["prompt"] == (
        "Read @{no/a.md} and <!-- atpath: ignore[missing-file] --> go\n"
    )
    editor.set_text(GEMINI_COMMAND, suppressed_text)
    await editor.expect_diagnostics(GEMINI_COMMAND)


async def test_fix_that_loads_file_shows_cost_and_plain_path_alternative(editor, project):
    project.write({"a.py": "x" * 10_400})
    fixes = await editor.get_fixes("CLAUDE.md", "Read @a$0.py.")
    assert {title: editor.get_edited_texts(edit)["CLAUDE.md"] for title, edit in fixes.items()} == {
        "Add a space after the mention (+2.6k tokens)": "Read @a.py .",
        "Write it as a plain path": "Read `a.py`.",
        "Ignore touching-text here": "Read @a.py. <!-- atpath: ignore[touching-text] -->",
    }


@pytest.mark.parametrize(
    ("new_name", "expected_path", "expected_mention"),
    [
        ("docs/c.md", "docs/c.md", "@docs/c.md:1"),
        ("@c.md:1", "c.md", "@c.md:1"),
        ("my\\ style.md", "my style.md", '@"my style.md":1'),
        ('"src/my cart.py"', "src/my cart.py", '@"src/my cart.py":1'),
        ("newdir/", "newdir/a.md", "@newdir/a.md:1"),
    ],
)
async def test_rename_parses_new_name_as_mention(
    editor, project, new_name, expected_path, expected_mention
):
    project.write({"a.md": "A"})
    text_change, move = await editor.rename(PROMPT, "@a$0.md:1", new_name)
    assert editor.get_edited_text(PROMPT, text_change.edits) == expected_mention
    assert (move.old_uri, move.new_uri) == (editor.get_uri("a.md"), editor.get_uri(expected_path))


async def test_rename_rejects_invalid_target(editor, project):
    project.write({"a.md": "", "b.md": ""})
    expected_errors = {
        "b.md": "already exists",
        "../c.md": "outside",
        "b.md/c.md": "a file where a directory should be",
        '"c.md': "not every system allows",
        "c.md:7": "only the path",
        " ": "Give a new path",
    }
    for new_name, expected_error in expected_errors.items():
        with pytest.raises(JsonRpcException, match=expected_error):
            await editor.rename(PROMPT, "@a$0.md:1", new_name)
