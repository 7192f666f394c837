"""A page object for VS Code: the actions and locators that several tests share."""

import json
import re
import subprocess
from contextlib import suppress
from urllib.parse import quote

from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from playwright.sync_api import expect

from editors.polling import wait_until
from projects import REPOSITORY

SCREENSHOT_DIRECTORY = REPOSITORY / "build" / "screenshots"
# An empty part of the activity bar. Elsewhere, an idle mouse pointer opens tooltips and hovers.
IDLE_MOUSE_POSITION = 24, 450
KEYSTROKE_DELAY_MS = 80


class VSCodeWindow:
    def __init__(self, page, session_id, data_directory):
        """`session_id` is the process session of code-server, which its children inherit."""
        self.page = page
        self.keyboard = page.keyboard
        self._session_id = session_id
        self._data_directory = data_directory

    @property
    def active_text(self):
        return self.page.locator(
            ".editor-group-container.active .editor-instance .view-lines"
        ).first

    @property
    def expansion_text(self):
        return self.page.locator('.monaco-editor[data-uri^="atpath:"] .view-lines')

    @property
    def code_lenses(self):
        return self.page.locator(".codelens-decoration")

    @property
    def warning_underlines(self):
        return self.page.locator(".squiggly-warning")

    @property
    def quick_pick_rows(self):
        return self.page.locator(".quick-input-list .monaco-list-row")

    @property
    def suggestions(self):
        return self.page.locator(".suggest-widget.visible .monaco-list-row")

    @property
    def toasts(self):
        return self.page.locator(".notifications-toasts")

    def get_explorer_row(self, name):
        """Return the locator of the file or directory `name` in the Explorer."""
        return self.page.locator(".explorer-folders-view .monaco-list-row").filter(
            has=self.page.get_by_text(name, exact=True)
        )

    def set_machine_settings(self, settings):
        """Replace all machine settings with `settings`."""
        (self._data_directory / "Machine/settings.json").write_text(json.dumps(settings))

    def open_workspace(self, url_query, expected_entry):
        """Reload with `url_query`, and wait until the Explorer lists `expected_entry`.

        This retries, because a busy code-server sometimes starts without its workspace file.
        """
        base_url = self.page.url.partition("?")[0]
        entry_row = self.get_explorer_row(expected_entry)

        def try_open():
            with suppress(PlaywrightTimeoutError):
                self.page.goto(f"{base_url}?{url_query}")
                self.page.locator(".explorer-item").first.wait_for(timeout=15_000)
                if not entry_row.count():  # a restored tree may be scrolled past the entry
                    self.run_command("Collapse Folders in Explorer")
                entry_row.wait_for(timeout=15_000)
                self.page.get_by_role("button", name="Prompt Context Section").wait_for()
                return entry_row.count()

        wait_until(try_open, timeout_seconds=150)

    def run_command(self, title):
        self._select_in_quick_open(f">{title}", self.quick_pick_rows.filter(has_text=title))

    def open_file(self, path):
        """Open the file at `path`, which is relative to its workspace folder."""
        directory, _, name = path.rpartition("/")
        rows = self.quick_pick_rows.filter(has_text=name)
        if not directory:
            # Quick Open lists recent files first, which may have this name in a subdirectory.
            directory_label = self.page.locator(".label-description", has_text=re.compile(r"\S"))
            rows = rows.filter(has_not=directory_label)
        self._select_in_quick_open(path, rows)
        expect(
            self.page.locator(f'.editor-instance .monaco-editor[data-uri$="/{quote(path)}"]')
        ).to_be_visible()
        expect(self.active_text.locator(".view-line").first).to_be_visible()

    def move_cursor(self, line, column):
        """Move the cursor to the 1-based `line` and `column`."""
        rows = self.quick_pick_rows.filter(has_text=f"line {line}")
        self._select_in_quick_open(f":{line}:{column}", rows)

    def show_hover(self, line, column):
        """Open the hover at `line` and `column`, and return its locator."""
        self.move_cursor(line, column)
        self.run_command("Show or Focus Hover")
        return self.page.locator(".monaco-hover:not(.workbench-hover):visible")

    def type_text(self, text):
        """Type `text` one key at a time, at the speed of a fast typist."""
        self.keyboard.type(text, delay=KEYSTROKE_DELAY_MS)

    def cut_all_text(self):
        """Empty the active editor and return its text. `active_text` would include inlay hints."""
        self.page.evaluate("navigator.clipboard.writeText('')")
        for shortcut in ("Escape", "Control+a", "Control+x"):
            self.keyboard.press(shortcut)
        return wait_until(self.read_clipboard, timeout_seconds=10)

    def read_clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")

    def confirm_refactoring(self):
        """Accept the dialog that asks whether an extension may edit files during a move."""
        dialog = self.page.locator(".monaco-dialog-box", has_text="refactoring changes")
        dialog.get_by_role("button", name="OK", exact=True).click()

    def save_screenshot(self, name):
        self.page.screenshot(path=SCREENSHOT_DIRECTORY / f"{name}.png", animations="disabled")

    def list_server_processes(self):
        """Return the command line of each atpath server that this window started, by process id."""
        ps_result = subprocess.run(
            ["ps", "-ww", "-s", str(self._session_id), "-o", "pid=,args="],
            capture_output=True,
            text=True,
        )
        rows = (line.split(None, 1) for line in ps_result.stdout.splitlines())
        return {
            int(process_id): command_line
            for process_id, command_line in rows
            if re.search(r"(launch\.py|frozen) server", command_line)
        }

    def _select_in_quick_open(self, query, rows):
        """Enter `query` in Quick Open, and click the first match of the locator `rows`.

        This retries, because Quick Open closes if the previous command is still moving the focus.
        """

        def try_select():
            with suppress(PlaywrightTimeoutError):
                self.keyboard.press("F1")
                self.page.locator(".quick-input-box input").fill(query, timeout=1000)
                rows.first.click(timeout=4000)
                return True

        wait_until(try_select)
        self.page.mouse.move(*IDLE_MOUSE_POSITION)
