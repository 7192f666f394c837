"""Markdown links, with VS Code's built-in link validation and link updates on and off."""

import re

import pytest
from playwright.sync_api import expect

from editors.polling import wait_until

PROMPT_PATH = ".claude/commands/linked.md"
BUILT_IN_LINK_SETTINGS = {
    "markdown.validate.enabled": True,
    "markdown.updateLinksOnFileMove.enabled": "always",
}


@pytest.fixture(params=[BUILT_IN_LINK_SETTINGS, {}], ids=["on", "off"])
def link_settings(editor, request):
    editor.set_machine_settings(request.param)
    yield request.param
    editor.set_machine_settings({})


def test_link_is_reported_once_and_updated_once(editor, workspace, link_settings):
    (old_name,) = (path.name for path in (workspace / "links").glob("a*.md"))
    new_name = f"a{old_name}"  # each parameter renames the same file again
    editor.open_file(PROMPT_PATH)
    editor.run_command("View: Toggle Problems")
    rows = editor.page.locator(".markers-panel .monaco-list-row", has_text="gone.md")
    expected_code = "no-such-file" if link_settings else "missing-file"
    expect(rows).to_have_text([re.compile(expected_code)], timeout=30_000)
    editor.run_command("View: Toggle Panel Visibility")

    editor.open_file(PROMPT_PATH)
    editor.keyboard.press("End")
    for _ in range(3):
        editor.keyboard.press("ArrowLeft")
    editor.keyboard.press("F2")
    editor.page.locator(".rename-box input").fill(f"links/{new_name}")
    editor.keyboard.press("Enter")
    wait_until((workspace / f"links/{new_name}").exists)
    expect(editor.active_text).to_contain_text(f"[a](../../links/{new_name})")
    editor.run_command("File: Save All Files")
    expected_text = f"[a](../../links/{new_name}), [b](gone.md) and `links/{new_name}`\n"
    wait_until(lambda: (workspace / PROMPT_PATH).read_text() == expected_text)


def test_completion_inserts_path_after_file_variable(editor):
    editor.open_file("scratch.prompt.md")
    editor.type_text("Read #file:cart")
    expect(editor.suggestions.first).to_contain_text("cart.py")
    editor.save_screenshot("file-variable")
    editor.keyboard.press("Tab")
    assert editor.cut_all_text().strip() == "Read #file:src/cart.py"
