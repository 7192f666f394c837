"""What Enter, Tab and the arrow keys do while the suggestion list is open, in real VS Code."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from editors.polling import wait_until

MAX_KEY_INTERVAL_MS = 450  # after a longer pause, Enter is allowed to accept an item
RECORD_KEYS_SCRIPT = """() => {
    window.recordedKeys = [];
    window.recordKey ??= ({key}) => window.recordedKeys.push({
        key,
        time: performance.now(),
        isListOpen: !!document.querySelector(".suggest-widget.visible .monaco-list-row"),
    });
    window.addEventListener("keydown", window.recordKey, true);
}"""


@pytest.fixture(scope="module", autouse=True)
def _create_listed_directory(workspace):
    """Other modules add files to `docs`, so these tests use a directory with fixed entries."""
    workspace.write({"work/one.md": "", "work/two.md": ""})


def type_without_pause(editor, text, delay_ms):
    """Return the text after typing `text` with no pause, and with the list open at each Enter.

    The page records both conditions. A busy machine may break them, and the text is then retyped.
    """

    def try_type():
        editor.page.evaluate(RECORD_KEYS_SCRIPT)
        editor.keyboard.type(text, delay=delay_ms)
        events = editor.page.evaluate("window.recordedKeys")
        actual_text = editor.cut_all_text()
        intervals = [later["time"] - earlier["time"] for earlier, later in pairwise(events)]
        has_no_pause = all(interval < MAX_KEY_INTERVAL_MS for interval in intervals)
        list_states = [event["isListOpen"] for event in events if event["key"] == "Enter"]
        was_open_at_each_enter = list_states == [True] * text.count("\n")
        return actual_text if has_no_pause and was_open_at_each_enter else None

    return wait_until(try_type, timeout_seconds=240)


def open_suggestions(editor, text, first_item):
    """Type `text`, and wait until the suggestion list starts with `first_item`."""
    editor.type_text(text)
    expect(editor.suggestions.first).to_contain_text(first_item)


@pytest.mark.parametrize(
    ("path", "delay_ms", "text"),
    [
        ("scratch.prompt.md", 100, "Ask @release\nDone"),
        ("blank/CLAUDE.md", 150, "Ask @style\nMark it @prices\nDone"),
        ("blank/CLAUDE.md", 250, "Thanks, @cart.\nDone"),
    ],
)
def test_enter_inserts_newline_without_pause(editor, path, delay_ms, text):
    editor.open_file(path)
    assert type_without_pause(editor, text, delay_ms) == text


@pytest.mark.parametrize("text", ["with @", "It is all in @docs/", "Ask @docs"])
def test_enter_inserts_newline_after_complete_text_and_pause(editor, text):
    editor.open_file("scratch.prompt.md")
    editor.type_text(text)
    editor.page.wait_for_timeout(1200)
    expect(editor.suggestions.first).to_be_visible()
    editor.type_text("\nDone")
    assert editor.cut_all_text() == f"{text}\nDone"


def test_typing_preserves_prose_around_complete_paths(editor):
    editor.open_file("blank/CLAUDE.md")
    text = "Read @../docs/style.md.\nRead @../docs/style.md\nSee @../src/cart.py use\nDone"
    editor.type_text(text)
    assert editor.cut_all_text() == text


@pytest.mark.parametrize(
    ("query", "first_item", "keys", "expected_text"),
    [
        ("@cart", "cart.py", ["Tab"], "@src/cart.py"),
        ("@src/", "cart.py", ["Tab"], "@src/cart.py"),
        ("@src/", "cart.py", ["ArrowDown", "Enter"], "@src/cart.py"),
        ("@work/", "one.md", ["ArrowDown", "Enter"], "@work/two.md"),
        ("@work/", "one.md", ["ArrowDown", "ArrowUp", "Enter"], "@work/one.md"),
    ],
)
def test_tab_or_enter_after_arrow_key_accepts_item(editor, query, first_item, keys, expected_text):
    editor.open_file("scratch.prompt.md")

    def try_accept():
        """Return None if a late response reset the selection, so Enter inserted a newline."""
        open_suggestions(editor, query, first_item)
        editor.page.wait_for_timeout(300)
        for key in keys:
            editor.keyboard.press(key)
        text = editor.cut_all_text()
        return None if "\n" in text else text

    assert wait_until(try_accept) == expected_text


@pytest.mark.parametrize(
    ("text", "position", "query", "first_item", "expected_text"),
    [
        ("Read the rest", (1, 6), "@cart", "cart.py", "Read @../src/cart.py the rest"),
        ("See ()", (1, 6), "@sty", "style.md", "See ( @../docs/style.md )"),
        ("请看。", (1, 5), "@sty", "style.md", "请看 @../docs/style.md 。"),
        ("<a>\n\n</a>", (2, 1), "@sty", "style.md", "<a>\n\n@../docs/style.md\n</a>"),
        ("@../docs/style.md#top.", (1, 10), "pr", "prices.md", "@../docs/prices.md#top."),
    ],
)
def test_enter_inserts_valid_mention_after_pause(
    editor, text, position, query, first_item, expected_text
):
    editor.open_file("blank/CLAUDE.md")
    for pause_ms in (700, 2000, 6000):  # on a busy machine, the accept delay starts late
        editor.keyboard.insert_text(text)
        editor.move_cursor(*position)
        open_suggestions(editor, query, first_item)
        editor.page.wait_for_timeout(pause_ms)
        editor.keyboard.press("Enter")
        if (actual_text := editor.cut_all_text()) == expected_text:
            break
    assert actual_text == expected_text
    editor.keyboard.insert_text(actual_text)
    expect(editor.active_text).to_contain_text("tokens")
    expect(editor.warning_underlines).to_have_count(0)


def test_completion_continues_into_directory_before_word(editor):
    editor.open_file("scratch.prompt.md")
    editor.keyboard.insert_text("Read the rest")
    editor.move_cursor(1, 6)
    open_suggestions(editor, "@src", "src/")
    editor.keyboard.press("Tab")
    expect(editor.suggestions.first).to_contain_text("cart.py")
    editor.keyboard.press("Tab")
    assert editor.cut_all_text() == "Read @src/cart.py the rest"


@pytest.mark.parametrize("key", ["Enter", "Tab"])
def test_keys_accept_items_in_other_language_after_mention(editor, key):
    editor.open_file("scratch.prompt.md")
    open_suggestions(editor, "@work/", "one.md")
    editor.keyboard.press("Escape")
    editor.open_file("src/cart.py")
    editor.keyboard.press("Control+End")
    editor.type_text("percent_")
    editor.keyboard.press("Control+Space")
    expect(editor.suggestions.first).to_contain_text("percent_off")
    editor.keyboard.press(key)
    assert editor.cut_all_text().endswith("\npercent_off")


def test_enter_accepts_snippet_in_same_prompt_after_mention(editor):
    editor.open_file("blank/CLAUDE.md")
    open_suggestions(editor, "@../work/", "one.md")
    editor.keyboard.press("Escape")
    editor.type_text(" bold")
    editor.keyboard.press("Control+Space")
    expect(editor.suggestions.first).to_contain_text("bold")
    editor.keyboard.press("Enter")
    assert editor.cut_all_text() == "@../work/ ****"
