"""Rule documentation, notifications, settings and workspace folders in real VS Code."""

import json

from playwright.sync_api import expect

from editors.polling import wait_until


def test_diagnostic_code_opens_rendered_rule_documentation(editor):
    editor.run_command("View: Toggle Problems")
    editor.page.locator(".markers-panel").get_by_text("touching-text").first.click()
    rule_preview = editor.page.frame_locator("iframe.webview").frame_locator("#active-frame")
    expect(rule_preview.locator("h1")).to_have_text("touching-text")
    expect(rule_preview.locator("table")).to_contain_text("Good")
    editor.save_screenshot("rule")
    editor.page.locator(".markers-panel").get_by_text("missing-file").first.click()
    expect(editor.page.locator(".tab.active", has_text="missing-file")).to_be_visible()
    expect(editor.page.locator(".editor-group-container")).to_have_count(2)
    editor.run_command("View: Close All Editors")
    editor.run_command("View: Toggle Panel Visibility")


def test_invalid_config_has_diagnostic_and_open_file_button(editor, workspace):
    original_config = (workspace / "atpath.toml").read_text()
    editor.open_file("CLAUDE.md")
    workspace.write({"atpath.toml": "exclude = []\nmax-lines = 0\n"})
    expect(editor.toasts).to_contain_text("shop/atpath.toml: 'max-lines' must be")
    editor.toasts.get_by_role("button", name="Open File").click()
    expect(editor.page.locator(".squiggly-error")).to_have_count(1)
    editor.save_screenshot("bad-config")
    workspace.write({"atpath.toml": original_config})
    expect(editor.page.locator(".squiggly-error")).to_have_count(0)


def test_restart_by_command_or_setting_shows_no_notification(editor):
    editor.open_file("CLAUDE.md")
    for trigger_restart in (
        lambda: editor.run_command("atpath: Restart"),
        lambda: editor.set_machine_settings({"atpath.allowSecrets": True}),
        lambda: editor.set_machine_settings({}),
    ):
        old_processes = wait_until(editor.list_server_processes)
        trigger_restart()
        wait_until(lambda old=old_processes: editor.list_server_processes().keys() - old)
        expect(editor.warning_underlines).to_have_count(2)
        expect(editor.page.locator(".notification-list-item")).to_have_count(0)


def test_invalid_setting_shows_open_settings_button(editor):
    editor.open_file("CLAUDE.md")
    editor.set_machine_settings({"atpath.python": "/no/python"})
    expect(editor.toasts).to_contain_text("does not run Python 3.11 or later")
    expect(editor.page.locator(".notification-list-item")).to_have_count(1)
    editor.toasts.get_by_role("button", name="Open Settings").click()
    expect(editor.page.locator(".setting-item-contents input")).to_have_value("/no/python")
    editor.save_screenshot("bad-setting")
    editor.keyboard.press("Escape")
    editor.keyboard.press("Escape")
    editor.set_machine_settings({"atpath.maxLines": 0})
    expect(editor.toasts).to_contain_text("atpath.maxLines must be a positive integer")
    editor.set_machine_settings({})


def test_server_error_disappears_after_recovery(editor):
    editor.open_file("CLAUDE.md")
    header = editor.page.get_by_role("button", name="Prompt Context Section")
    header.click()
    pane = editor.page.locator(".pane", has=header)
    for agent in ("Claude Code", "Codex"):
        expect(pane.get_by_text(agent)).to_be_in_viewport()
    editor.save_screenshot("context-default-height")
    editor.set_machine_settings({"atpath.python": "/no/python"})
    expect(editor.toasts).to_contain_text("does not run Python 3.11 or later")
    expect(pane).to_contain_text("does not run Python 3.11 or later")
    expect(pane.get_by_role("treeitem").first).to_have_text("Open Settings")
    expect(pane).not_to_contain_text("tokens")
    editor.save_screenshot("context-stopped")
    editor.set_machine_settings({})
    expect(pane).to_contain_text("tokens")
    expect(pane).not_to_contain_text("Python")
    expect(editor.toasts.locator(".notification-list-item")).to_have_count(0)
    header.click()


def test_context_view_and_untitled_document_use_active_workspace_folder(editor, workspace):
    """This test must be last, because it leaves another workspace open."""
    workspace_folders = [{"path": name} for name in ("blog", "shop")]
    workspace.write({"../blog/CLAUDE.md": "@carousel.js", "../blog/carousel.js": "spin()"})
    workspace.write({"../both.code-workspace": json.dumps({"folders": workspace_folders})})
    editor.open_workspace(f"workspace={workspace.root.parent}/both.code-workspace", "blog")
    editor.page.get_by_role("button", name="Prompt Context Section").click()
    tree = editor.page.get_by_role("tree", name="Prompt Context")
    expect(tree).to_contain_text("carousel.js")
    editor.save_screenshot("two-workspace-folders")
    editor.open_file("src/cart.py")
    expect(tree).to_contain_text("+ 13 tokens")
    editor.run_command("File: New Untitled Text File")
    expect(editor.page.locator(".tab.active")).to_contain_text("Untitled")
    editor.type_text("@car")
    expect(editor.suggestions.first).to_contain_text("cart.py")
