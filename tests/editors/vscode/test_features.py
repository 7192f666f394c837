"""The main use of each feature in real VS Code: completion, hover, fixes, expansion and more."""

import os
import re
import signal

import pytest
from playwright.sync_api import expect

from editors.code_server import NON_MARKDOWN_PROMPTS
from editors.polling import wait_until


def test_problems_panel_lists_diagnostics_of_closed_prompts(editor):
    editor.run_command("View: Toggle Problems")
    panel = editor.page.locator(".markers-panel")
    expect(panel).to_contain_text("docs/pricing.md does not exist", timeout=90_000)
    expect(panel).to_contain_text("reads the '.' as part of the name")
    expect(panel).to_contain_text("emphasis mark")
    expect(panel).not_to_contain_text("types/node")
    editor.save_screenshot("problems")
    editor.run_command("View: Toggle Panel Visibility")


def test_completion_previews_file_and_inserts_path(editor):
    editor.open_file("scratch.prompt.md")
    editor.keyboard.type("Read @cart", delay=60)
    expect(editor.suggestions.first).to_contain_text("cart.py")
    expect(editor.suggestions.first).to_contain_text("src/")
    editor.keyboard.press("Control+Space")
    expect(editor.page.locator(".suggest-details")).to_contain_text("A shopping cart")
    editor.save_screenshot("completion")
    editor.keyboard.press("Tab")
    expect(editor.active_text).to_contain_text("Read @src/cart.py")


def test_completion_continues_into_directory_with_space(editor):
    editor.open_file("scratch.prompt.md")
    editor.keyboard.type("@oldsp", delay=60)
    expect(editor.suggestions.first).to_contain_text("old specs/")
    editor.keyboard.press("Tab")
    expect(editor.suggestions.first).to_contain_text("plan.md")
    editor.keyboard.press("Tab")
    expect(editor.active_text).to_have_text(
        re.compile(r'^@"old\sspecs/plan.md"(\s*~\d+\stokens)?$')
    )


def test_backspace_reopens_suggestions(editor):
    editor.open_file("scratch.prompt.md")
    editor.keyboard.type("@zq", delay=200)
    expect(editor.suggestions).to_have_count(0)
    editor.keyboard.press("Backspace")
    editor.keyboard.press("Backspace")
    expect(editor.suggestions.first).to_be_visible()


def test_inlay_hints_code_lens_and_hover_describe_loaded_files(editor):
    editor.open_file("CLAUDE.md")
    expect(editor.active_text).to_contain_text(re.compile(r"@docs/release\.md\s*~\d+\stokens"))
    expect(editor.code_lenses).to_contain_text(
        re.compile(r"3\sfiles\s·\s~\d+\stokens\s·\s2\snot\sloaded")
    )
    expect(editor.warning_underlines).to_have_count(2)

    def get_text_color(text):
        span = editor.active_text.locator("span > span", has_text=text).first
        return span.evaluate("element => getComputedStyle(element).color")

    def has_distinct_colors():
        texts = "@src/cart", "@docs/release", "Before", "Shop"
        return len({get_text_color(text) for text in texts}) == len(texts)

    for scheme, theme in (("light", "vs"), ("dark", "vs-dark")):
        editor.page.emulate_media(color_scheme=scheme)
        expect(editor.page.locator(f".monaco-workbench.{theme}")).to_be_visible()
        wait_until(has_distinct_colors)
        editor.save_screenshot(scheme)
    hover = editor.show_hover(4, 28)
    expect(hover).to_contain_text("Claude Code loads the whole file")
    expect(hover).to_contain_text("Tag the commit")
    editor.save_screenshot("hover")


def test_hover_shows_image_and_hides_secret_despite_workspace_settings(editor):
    editor.open_file("scratch.prompt.md")
    editor.keyboard.insert_text("@.env and @docs/logo.png here")
    hover = editor.show_hover(1, 3)
    expect(hover).to_contain_text("Not loaded")
    expect(hover).not_to_contain_text("planted")
    editor.keyboard.press("Escape")
    expect(editor.show_hover(1, 15).locator("img")).to_have_js_property("naturalWidth", 256)


def test_expansion_includes_unsaved_edits(editor):
    editor.open_file("review.prompt.md")
    editor.page.locator(".editor-actions").get_by_role("button", name="Expand Prompt").click()
    expect(editor.expansion_text).to_contain_text("File: src/cart.py (lines 12-14 of 14)")
    editor.move_cursor(2, 1)
    editor.keyboard.insert_text("@docs/prices.md:3 ")
    expect(editor.expansion_text).to_contain_text("Round once")
    editor.save_screenshot("expansion")
    editor.run_command("atpath: Copy Expanded Prompt")
    expect(editor.toasts).to_contain_text("Attached: src/cart.py")
    assert "--- File: docs/prices.md (lines 3-3 of 3) ---" in editor.read_clipboard()


def test_code_lens_opens_expansion(editor):
    editor.open_file("CLAUDE.md")
    editor.page.locator(".codelens-decoration a").click()
    expect(editor.expansion_text).to_contain_text("File: docs/style.md")


def test_quick_fix_makes_mention_load(editor):
    editor.open_file("CLAUDE.md")
    expect(editor.warning_underlines).to_have_count(2)
    editor.move_cursor(6, 28)
    editor.keyboard.press("Control+.")
    expect(editor.page.locator(".action-widget").first).to_contain_text(
        "Add a space after the mention"
    )
    editor.save_screenshot("quick-fix")
    editor.keyboard.press("Enter")
    expect(editor.warning_underlines).to_have_count(1)
    expect(editor.active_text).to_contain_text(re.compile(r"@src/cart\.py\s*~79\stokens\s\."))


def test_copy_as_mention_includes_selected_lines_and_find_prompts_lists_mentions(editor):
    editor.open_file(".claude/commands/release.md")
    editor.open_file("src/cart.py")
    editor.move_cursor(6, 1)
    for _ in range(4):
        editor.keyboard.press("Shift+ArrowDown")
    editor.run_command("atpath: Copy as Mention")
    wait_until(lambda: editor.read_clipboard() == "@src/cart.py#L6-9")
    editor.run_command("atpath: Find Prompts That Mention This File")
    rows = editor.quick_pick_rows
    expect(rows).to_have_text([re.compile("CLAUDE.md"), re.compile("review.prompt.md")])


def test_drop_inserts_mention(editor):
    editor.open_file("scratch.prompt.md")
    editor.get_explorer_row("json.py").hover()
    editor.page.mouse.down()
    editor.keyboard.down("Shift")
    editor.page.mouse.move(700, 200, steps=10)
    editor.page.mouse.move(710, 90, steps=5)
    editor.page.mouse.up()
    editor.keyboard.up("Shift")
    expect(editor.active_text).to_contain_text("@json.py")


def test_mentions_update_after_directory_move_and_file_rename(editor, workspace):
    editor.open_file("moves.prompt.md")
    editor.get_explorer_row("notes").drag_to(editor.get_explorer_row("old specs"))
    editor.confirm_refactoring()
    expect(editor.active_text).to_contain_text('@"old specs/notes/tips.md":1')
    expect(editor.active_text).to_contain_text('@"old specs/notes/"')
    editor.open_file("moves.prompt.md")
    editor.move_cursor(1, 14)
    editor.keyboard.press("F2")
    expect(editor.page.locator(".rename-box input")).to_have_value("old specs/notes/tips.md")
    editor.page.locator(".rename-box input").fill("docs/hints.md")
    editor.keyboard.press("Enter")
    wait_until((workspace / "docs/hints.md").exists)
    editor.run_command("File: Save All Files")
    expected_text = 'Start at @"docs/hints.md":1, then @"old specs/notes/".\n'
    wait_until(lambda: (workspace / "moves.prompt.md").read_text() == expected_text)


@pytest.mark.parametrize("path", NON_MARKDOWN_PROMPTS)
def test_non_markdown_prompt_receives_diagnostics(editor, path):
    editor.open_file(path)
    text = 'prompt = "@{no/such.md}"' if path.endswith(".toml") else "See @no/such.md now"
    editor.keyboard.insert_text(text)
    expect(editor.warning_underlines).to_have_count(1)


def test_completion_lists_workspace_files_in_untitled_document(editor):
    editor.run_command("File: New Untitled Text File")
    expect(editor.active_text).to_be_visible()
    editor.keyboard.type("@cart", delay=100)
    expect(editor.suggestions.first).to_contain_text("cart.py")


def test_server_restarts_after_being_killed(editor, workspace):
    editor.open_file("scratch.prompt.md")
    (process_id,) = editor.list_server_processes()
    os.kill(process_id, signal.SIGKILL)
    wait_until(lambda: editor.list_server_processes().keys() - {process_id})
    editor.keyboard.insert_text("See @docs/late.md now")
    expect(editor.warning_underlines).to_have_count(1)
    workspace.write({"docs/late.md": "Here\n"})
    expect(editor.warning_underlines).to_have_count(0)


def test_paste_formats_mentions_for_destination_prompt(editor):
    editor.open_file("scratch.prompt.md")
    editor.get_explorer_row("json.py").click()
    editor.get_explorer_row("review.prompt.md").click(modifiers=["Control"])
    editor.get_explorer_row("json.py").click(button="right")
    editor.page.get_by_role("menuitem", name="Copy as Mention").click(delay=200)
    wait_until(lambda: editor.read_clipboard() == "@json.py @review.prompt.md")
    editor.open_file("blank/CLAUDE.md")
    editor.type_text("See ")
    editor.keyboard.press("Control+v")
    expect(editor.active_text).to_contain_text("tokens")
    assert editor.cut_all_text() == "See @../json.py @../review.prompt.md"


def test_quick_fix_menu_offers_fix_all(editor):
    editor.open_file("blank/CLAUDE.md")
    editor.keyboard.insert_text("(@../src/cart.py) and @docs/style.md too")
    expect(editor.warning_underlines).to_have_count(2)
    editor.move_cursor(1, 5)
    editor.keyboard.press("Control+.")
    expect(editor.page.locator(".action-widget").first).to_contain_text("Fix all mentions")
    focused_row = editor.page.locator(".action-widget .monaco-list-row.focused").first
    while "Fix all" not in focused_row.inner_text():
        editor.keyboard.press("ArrowDown")
    editor.keyboard.press("Enter")
    expect(editor.warning_underlines).to_have_count(0)
    assert editor.cut_all_text() == "( @../src/cart.py ) and @../docs/style.md too"


def test_copy_expansion_uses_expanded_selection_and_unsaved_files(editor):
    editor.open_file("src/cart.py")
    editor.move_cursor(1, 1)
    editor.keyboard.insert_text("# unsaved\n")
    editor.open_file("scratch.prompt.md")
    editor.keyboard.insert_text("Not @docs/style.md\nOnly @src/cart.py:1")
    editor.keyboard.press("Shift+Home")
    editor.run_command("atpath: Expand Prompt")
    expect(editor.page.locator(".tab", has_text="selection, expanded")).to_be_visible()
    editor.move_cursor(2, 6)
    editor.type_text("this ")
    expect(editor.expansion_text).to_contain_text(re.compile(r"Only\sthis"))
    editor.run_command("atpath: Copy Expanded Prompt")
    expect(editor.toasts).to_contain_text("Copied the selection")
    assert editor.read_clipboard() == (
        "Only this @src/cart.py:1\n\n--- File: src/cart.py (lines 1-1 of 15) ---\n# unsaved\n"
    )


def test_expansion_does_not_reopen_closed_untitled_document(editor):
    editor.run_command("File: New Untitled Text File")
    editor.keyboard.insert_text("Check @src/cart.py now")
    editor.run_command("atpath: Expand Prompt")
    expect(editor.expansion_text).to_contain_text("File: src/cart.py")
    editor.run_command("View: Revert and Close Editor")
    expect(editor.expansion_text).to_contain_text(re.compile(r"has\sbeen\sclosed"))
    expect(editor.page.locator(".tabs-container .tab")).to_have_count(1)


def test_expansion_tracks_renamed_prompt(editor, workspace):
    workspace.write({"old.prompt.md": "@src/cart.py:1"})
    editor.get_explorer_row("old.prompt.md").dblclick()
    editor.run_command("atpath: Expand Prompt")
    expect(editor.expansion_text).to_contain_text("File: src/cart.py")
    editor.get_explorer_row("old.prompt.md").click()
    editor.keyboard.press("F2")
    editor.page.locator(".explorer-item input").fill("new.prompt.md")
    editor.keyboard.press("Enter")
    wait_until((workspace / "new.prompt.md").exists)
    editor.open_file("new.prompt.md")
    editor.keyboard.insert_text("Renamed ")
    expect(editor.expansion_text).to_contain_text("Renamed")
