"""Moves, renames and their undo in real VS Code, each test in a new repository."""

import re

import pytest
from playwright.sync_api import expect

from editors.polling import wait_until

NESTED_PROMPT_FILES = {
    "main.prompt.md": "Read @docs/style.md and @pkg/api/routes.py\n",
    "docs/style.md": "Style\n",
    "pkg/api/routes.py": "routes = []\n",
    "pkg/api/CLAUDE.md": "Follow @../../docs/style.md and @no/such.md\n",
}
LINK_UPDATE_SETTINGS = {"markdown.updateLinksOnFileMove.enabled": "always"}


def rename_reference(editor, line, column, new_path):
    editor.move_cursor(line, column)
    editor.keyboard.press("F2")
    editor.page.locator(".rename-box input").fill(new_path)
    editor.keyboard.press("Enter")


def rename_in_explorer(editor, old_name, new_name):
    editor.get_explorer_row(old_name).click()
    expect(editor.page.locator(".tab.active")).to_contain_text(old_name)
    editor.get_explorer_row(old_name).click()
    editor.keyboard.press("F2")
    editor.page.locator(".explorer-item input").fill(new_name)
    editor.keyboard.press("Enter")


def save_until(editor, condition):
    """Save all files until `condition` is true.

    VS Code edits a background document some time after the file operation that causes the edit.
    """

    def save_and_check():
        editor.run_command("File: Save All Files")
        return condition()

    wait_until(save_and_check)
    expect(editor.page.locator(".tabs-container .tab.dirty")).to_have_count(0)


@pytest.mark.parametrize("restarts_server", [False, True], ids=["running", "restarted"])
def test_rename_after_undone_move_does_not_recreate_old_path(
    editor, open_repository, restarts_server
):
    repository = open_repository(NESTED_PROMPT_FILES)
    editor.open_file("pkg/api/CLAUDE.md")
    editor.page.locator(".tab.active").dblclick()  # a preview tab would be replaced
    editor.open_file("main.prompt.md")
    editor.run_command("View: Toggle Problems")
    problem_paths = editor.page.locator(".markers-panel .label-description")
    expect(problem_paths).to_have_text(["pkg/api"])

    editor.get_explorer_row("api").drag_to(editor.get_explorer_row("README.md"))
    editor.confirm_refactoring()
    expect(editor.get_explorer_row("api")).to_have_attribute("aria-level", "1")
    expect(editor.active_text).to_contain_text("@api/routes.py")
    expect(problem_paths).to_have_text(["api"])

    editor.get_explorer_row("api").click()
    editor.keyboard.press("Control+z")
    expect(editor.get_explorer_row("api")).to_have_attribute("aria-level", "2")
    expect(editor.active_text).to_contain_text("@pkg/api/routes.py")
    if restarts_server:
        old_processes = editor.list_server_processes()
        editor.run_command("atpath: Restart")
        wait_until(lambda: editor.list_server_processes().keys() - old_processes)
    expect(problem_paths).to_have_text(["pkg/api"])
    editor.run_command("View: Toggle Panel Visibility")

    nested_prompt = repository / "pkg/api/CLAUDE.md"
    for new_path in ("docs/rules.md", "docs/style.md"):
        editor.open_file("main.prompt.md")
        rename_reference(editor, 1, 10, new_path)
        wait_until((repository / new_path).exists)
        save_until(editor, lambda path=new_path: f"@../../{path} " in nested_prompt.read_text())
        assert not (repository / "api").exists()
    assert repository.run_git("status", "--porcelain") == ""


@pytest.mark.parametrize("settings", [{}, LINK_UPDATE_SETTINGS], ids=["default", "link-updates"])
def test_rename_updates_links_when_new_name_has_space(editor, open_repository, settings):
    text = "See [it](cart.py), [cart.py](cart.py) and [a line](cart.py#L1).\n"
    editor.set_machine_settings(settings)
    repository = open_repository(
        {"CLAUDE.md": text, "cart.py": "total = 0\n", ".github/copilot-instructions.md": "Hi\n"}
    )
    editor.open_file("CLAUDE.md")
    expect(editor.code_lenses).to_contain_text("at the start")
    rename_in_explorer(editor, "cart.py", "shop basket.py")
    editor.confirm_refactoring()
    expected_text = text.replace("(cart.py", "(shop%20basket.py").replace(
        "[cart.py]", "[`shop basket.py`]"
    )
    save_until(editor, lambda: (repository / "CLAUDE.md").read_text() == expected_text)
    editor.set_machine_settings({})


def test_show_locations_lists_and_opens_references_not_updated(editor, open_repository):
    text = "Run `python src/cart.py`.\n\nThen `pytest src/cart.py -q`.\n"
    open_repository({"$(bug)/CLAUDE.md": text, "src/cart.py": ""})
    editor.open_file("$(bug)/CLAUDE.md")
    expect(editor.code_lenses).to_be_visible()
    editor.open_file("src/cart.py")
    rename_in_explorer(editor, "cart.py", "basket.py")
    editor.toasts.get_by_role("button", name="Show Locations").click()
    rows = editor.quick_pick_rows
    expect(rows).to_have_text(
        [re.compile(rf"\$\(bug\)/CLAUDE\.md:{line}.*it is in a command") for line in (1, 3)]
    )
    editor.save_screenshot("move-locations")
    rows.last.click()
    expect(editor.page.locator(".tab.active")).to_contain_text("CLAUDE.md")
    position = editor.page.locator('[id="status.editor.selection"]')
    expect(position).to_contain_text("Ln 3, Col 25 (11 selected)")
