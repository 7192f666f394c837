"""The expansion view refreshes when its source or an attached file changes, in real VS Code."""

import re

from playwright.sync_api import expect


def test_expansion_refreshes_when_attached_files_change_on_disk(editor, open_repository):
    settings = '{"files.watcherExclude": {"**/unwatched/**": true}}'
    files = {"NOTES.md": "@a.txt @unwatched/b.txt @c.txt", "a.txt": "", "unwatched/b.txt": ""}
    repository = open_repository({**files, "CLAUDE.md": "", ".vscode/settings.json": settings})
    editor.open_file("NOTES.md")
    editor.run_command("atpath: Expand Prompt")
    expect(editor.expansion_text).to_contain_text("File: a.txt")
    for name, text in {"a.txt": "changed", "unwatched/b.txt": "polled", "c.txt": "created"}.items():
        repository.write({name: text})
        expect(editor.expansion_text).to_contain_text(text)
    (repository / "a.txt").unlink()
    expect(editor.expansion_text).not_to_contain_text("changed")


def test_expansion_tracks_untitled_document_after_save_as(editor, open_repository):
    repository = open_repository({"CLAUDE.md": "", "a.txt": "attached"})
    editor.run_command("File: New Untitled Text File")
    expect(editor.page.locator(".tab.active")).to_contain_text("Untitled")
    editor.keyboard.insert_text("Check @a.txt now")
    editor.run_command("atpath: Expand Prompt")
    expect(editor.expansion_text).to_contain_text("attached")
    editor.run_command("File: Save As...")
    path_input = editor.page.locator(".quick-input-box input")
    expect(path_input).to_have_value(re.compile("repository/Check"))
    path_input.fill(str(repository / "saved.md"))
    editor.keyboard.press("Enter")
    expect(editor.page.locator(".tab", has_text="saved.md")).to_be_visible()
    editor.open_file("saved.md")
    editor.move_cursor(1, 1)
    editor.keyboard.insert_text("Saved. ")
    expect(editor.expansion_text).to_contain_text(re.compile(r"Saved\.\sCheck.*attached"))
