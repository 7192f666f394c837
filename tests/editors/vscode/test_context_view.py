"""The Prompt Context view, and text that an agent does not load, in real VS Code."""

import re

import pytest
from playwright.sync_api import expect

from editors.polling import wait_until


@pytest.fixture
def tree(editor):
    """Yield the view's tree, with the file tree collapsed so that every row is visible."""

    def toggle_panes():
        for pane in ("Prompt Context Section", "Explorer Section: shop"):
            editor.page.get_by_role("button", name=pane).click(timeout=90_000)

    toggle_panes()
    yield editor.page.get_by_role("tree", name="Prompt Context")
    toggle_panes()


def set_expanded(tree, label, *, is_expanded):
    row = tree.get_by_role("treeitem").filter(has_text=label).first
    if row.get_attribute("aria-expanded") != str(is_expanded).lower():
        row.get_by_text(label).click()
    expect(row).to_have_attribute("aria-expanded", str(is_expanded).lower())


def get_row_texts(tree):
    """Return the label and description of each visible row in `tree`, joined by a space."""
    return [
        " ".join(row.locator(".label-name, .label-description").all_inner_texts()).strip()
        for row in tree.get_by_role("treeitem").all()
    ]


def test_view_lists_agents_and_tracks_active_file(editor, tree):
    editor.open_file("src/cart.py")
    set_expanded(tree, "Claude Code", is_expanded=True)
    expect(tree).to_contain_text("For cart.py", timeout=60_000)

    def get_refreshed_rows():
        rows = get_row_texts(tree)
        return rows if rows and "money.md" in rows[2] else None

    rows = wait_until(get_refreshed_rows)
    assert re.fullmatch(r"Claude Code ~\d+ \+ 13 tokens", rows[0])
    token_counts = [int(row.split()[0]) for row in rows[4:8]]
    assert rows[3].startswith("At the start")
    assert token_counts == sorted(token_counts, reverse=True)
    assert any(re.fullmatch(r"Codex ~\d+ tokens", row) for row in rows)
    assert "AGENTS.md shadowed" in rows
    for label in tree.locator(".label-name").all():  # no label is clipped
        label_box, tree_box = label.bounding_box(), tree.bounding_box()
        assert label_box["x"] + label_box["width"] <= tree_box["x"] + tree_box["width"]

    editor.open_file("CLAUDE.md")
    expect(tree).not_to_contain_text("For cart.py")
    expect(editor.code_lenses).to_contain_text("at the start")
    expect(editor.show_hover(4, 28)).to_contain_text("Tag the commit")
    editor.save_screenshot("context")
    editor.keyboard.press("Escape")
    tree.get_by_text("prices.md").click()
    expect(editor.active_text).to_contain_text("Round once")


def test_agent_context_opens_as_read_only_document(editor, tree):
    editor.open_file("src/cart.py")
    tree.get_by_text("Claude Code").hover()
    tree.get_by_role("button", name="Open an Agent's Context").first.click()
    expect(editor.active_text).to_contain_text("File: CLAUDE.md")
    editor.keyboard.type("x")
    expect(editor.page.locator(".monaco-editor-overlaymessage")).to_contain_text("read-only")
    editor.run_command("atpath: Open an Agent's Context")
    editor.page.locator(".quick-input-list").get_by_text("Codex").click()
    expect(editor.active_text).to_contain_text("keep the commits small")


def test_view_lists_commands_in_separate_group(editor, tree):
    set_expanded(tree, "Claude Code", is_expanded=False)
    set_expanded(tree, "Commands and prompts", is_expanded=True)
    expect(tree).to_contain_text(re.compile(r"\d+ · review\.prompt\.md"))
    set_expanded(tree, "Commands and prompts", is_expanded=False)


def test_rule_hover_lists_matching_files_and_auto_fix_corrects_key(editor):
    editor.open_file(".claude/rules/money.md")
    expect(editor.show_hover(2, 12)).to_contain_text(
        re.compile(r"Claude Code: 1 file.*src/cart\.py", re.S)
    )
    editor.keyboard.press("Escape")
    editor.move_cursor(2, 1)
    editor.keyboard.press("Control+d")
    editor.keyboard.insert_text("globs")
    expect(editor.code_lenses).to_contain_text("at the start")
    editor.run_command("Auto Fix")
    expect(editor.code_lenses).to_contain_text("on a read of src/")


def test_truncated_text_is_dimmed(editor, workspace):
    workspace.write({"big/.codex/config.toml": "project_doc_max_bytes = 20\n"})
    workspace.write({"big/AGENTS.md": "Sent.\n\nThis line is cut in two.\n\nNever sent.\n"})
    editor.open_file("big/AGENTS.md")
    dimmed_spans = editor.active_text.locator(".squiggly-inline-unnecessary")
    expect(dimmed_spans.last).to_have_text("Never sent.")
    expect(dimmed_spans.first).not_to_contain_text("Sent.")
    editor.save_screenshot("dimmed")
    (workspace / "big/AGENTS.md").unlink()
