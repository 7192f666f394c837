"""Quick fixes and the fix-all action."""

import tomllib

import atpath
from projects import format_numbered_lines

PROMPT = "a.prompt.md"
RULE = ".claude/rules/r.md"


async def test_quick_fixes_and_fix_all_preserve_emoji_and_line_endings(editor, project):
    project.write({"a.py": "", "b.md": ""})
    name = "CLAUDE.md"
    marked_text = "😀 @a$0.py.\r\n(@b.md) @bb.md\r\n"
    fixes = await editor.get_fixes(name, marked_text)
    fixed_texts = {title: editor.get_edited_texts(edit)[name] for title, edit in fixes.items()}
    assert fixed_texts == {
        "Add a space after the mention": "😀 @a.py .\r\n(@b.md) @bb.md\r\n",
        "Ignore touching-text here": (
            "😀 @a.py. <!-- atpath: ignore[touching-text] -->\r\n(@b.md) @bb.md\r\n"
        ),
        "Fix all mentions": "😀 @a.py .\r\n( @b.md ) @bb.md\r\n",
    }
    fix_all_actions = await editor.get_fixes(name, marked_text, ["source.fixAll"])
    assert list(fix_all_actions) == ["Fix all mentions"]


async def test_fix_all_applies_only_safe_fixes(editor, project):
    text = "Read @a.py. See `a.py` and @a.py"
    project.write({"a.py": "print('a text that identifies the file')", "CLAUDE.md": text}).commit()
    project.run_git("mv", "a.py", "b.py")
    editor.set_text("CLAUDE.md", text)
    await editor.expect_diagnostics(
        "CLAUDE.md", ("missing-file", "@a.py"), ("stale-path", "a.py"), ("missing-file", "@a.py")
    )
    (edit,) = (await editor.get_fixes("CLAUDE.md", text, ["source.fixAll"])).values()
    assert editor.get_edited_texts(edit) == {"CLAUDE.md": "Read @b.py . See `a.py` and @b.py"}


async def test_edits_carry_version_of_open_documents(editor, project):
    project.write({"a.py": "", "GEMINI.md": "@a.py", "CLAUDE.md": ""})
    editor.set_text("CLAUDE.md", "")
    fixes = await editor.get_fixes("CLAUDE.md", "Read @a$0.py.")
    versions = {
        change.text_document.version for fix in fixes.values() for change in fix.document_changes
    }
    assert versions == {editor.version}
    *edits, _ = await editor.rename("CLAUDE.md", "Read @a$0.py", "b.py")
    assert {edit.text_document.uri: edit.text_document.version for edit in edits} == {
        editor.get_uri("CLAUDE.md"): editor.version,
        editor.get_uri("GEMINI.md"): None,
    }


async def test_mark_as_generated_edits_config(editor, project):
    title = "Mark out/[x]/a.md as generated"
    create_file, edit = (await editor.get_fixes(PROMPT, "@out/$0[x]/a.md"))[title].document_changes
    assert create_file.uri == editor.get_uri("atpath.toml")
    project.write({"atpath.toml": edit.edits[0].new_text})
    await editor.expect_diagnostics(PROMPT, ("missing-file", "@out/[x]/a.md"))
    assert [d.severity for d in atpath.check(PROMPT, text=editor.texts[PROMPT])] == ["hint"]
    (project / "atpath.toml").unlink()
    project.write(
        {"pyproject.toml": '[tool.x]\ngenerated = []\n[tool.atpath]\ngenerated = ["b"]\n'}
    )
    edit = (await editor.get_fixes(PROMPT, "@out/$0[x]/a.md"))[title]
    assert tomllib.loads(editor.get_edited_texts(edit)["pyproject.toml"])["tool"] == {
        "x": {"generated": []},
        "atpath": {"generated": ["/out/\\[x\\]/a.md", "b"]},
    }


async def test_unread_file_fixes_import_create_rename_or_suppress(editor, project):
    project.write({"CLAUDE.md": "See [the guide](AGENTS.md)\n"})
    fixes = await editor.get_fixes("AGENTS.md", "$0Use tabs\n")
    assert {title: editor.get_edited_texts(edit) for title, edit in fixes.items()} == {
        "Add @AGENTS.md to CLAUDE.md (+3 tokens)": {
            "CLAUDE.md": "See [the guide](AGENTS.md)\n\n@AGENTS.md\n"
        },
        "Ignore unread-file in this file": {
            "AGENTS.md": "Use tabs\n\n<!-- atpath: ignore[unread-file] -->\n"
        },
    }
    fixes = await editor.get_fixes("web/AGENTS.md", "$0Web\n")
    fix = fixes["Create web/CLAUDE.md with @AGENTS.md (+1 token)"]
    create_file, text_change = fix.document_changes
    assert create_file.uri == editor.get_uri("web/CLAUDE.md")
    assert text_change.edits[0].new_text == "@AGENTS.md\n"
    project.write({".cursor/rules/go.md": "Go\n"})
    fixes = await editor.get_fixes(".cursor/rules/go.md", "$0Go\n")
    (rename_file,) = fixes["Rename to .cursor/rules/go.mdc"].document_changes
    assert rename_file.new_uri == editor.get_uri(".cursor/rules/go.mdc")


async def test_moved_scope_is_fixed_or_suppressed_outside_front_matter(editor, project):
    marked_text = "---\npaths: sr$0c/**\n---\nBe brief\n"
    text = marked_text.replace("$0", "")
    project.write({"src/a.py": format_numbered_lines(3), RULE: text}).commit()
    project.run_git("mv", "src", "lib")
    editor.set_text(RULE, marked_text)
    await editor.expect_diagnostics(RULE, ("bad-scope", "src/"))
    fixes = await editor.get_fixes(RULE, marked_text, ["quickfix"])
    fixed_text, suppressed_text = (editor.get_edited_texts(edit)[RULE] for edit in fixes.values())
    assert fixed_text == text.replace("src", "lib")
    assert suppressed_text == f"{text}\n<!-- atpath: ignore[bad-scope] -->\n"
    assert project.check(suppressed_text, RULE) == []


async def test_first_fix_updates_stale_path_in_open_prompt(editor, project):
    marked_text = "See `src/$0a.py` and @b.py:2-3"
    project.write(
        {
            "src/a.py": "a",
            "b.py": format_numbered_lines(5),
            "a.prompt.md": marked_text.replace("$0", ""),
        }
    )
    project.commit().run_git("mv", "src/a.py", "src/c.py")
    project.write({"b.py": "first\n" + format_numbered_lines(5)}).commit()
    editor.set_text("a.prompt.md", marked_text)
    await editor.expect_diagnostics(
        "a.prompt.md", ("stale-path", "src/a.py"), ("stale-range", "@b.py:2-3")
    )
    first_fix, *_ = (await editor.get_fixes("a.prompt.md", marked_text)).values()
    assert editor.get_edited_texts(first_fix) == {"a.prompt.md": "See `src/c.py` and @b.py:2-3"}
