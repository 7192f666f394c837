"""One VS Code window, with the built .vsix, that all tests in this package share."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from editors.code_server import NON_MARKDOWN_PROMPTS, find_installation, launch_vscode
from projects import REPOSITORY, Directory

VSIX_PATH = REPOSITORY / "dist" / "atpath.vsix"


@pytest.fixture(scope="package")
def workspace(tmp_path_factory):
    """Return a copy of docs/example named `shop`, with the extra files that the tests use."""
    parent_directory = tmp_path_factory.mktemp("vscode").resolve()
    shutil.copytree(REPOSITORY / "docs/example", parent_directory / "shop")
    # The extension must ignore these settings when they come from a workspace.
    unsafe_settings = {
        "atpath.allowOutside": True,
        "atpath.allowSecrets": True,
        "atpath.python": "/bin/false",
    }
    return Directory(parent_directory / "shop").write(
        {
            ".vscode/settings.json": json.dumps(unsafe_settings),
            **dict.fromkeys(NON_MARKDOWN_PROMPTS, ""),
            ".env": "TOKEN=planted",
            "json.py": "raise SystemExit('a module from the workspace ran')",
            "old specs/plan.md": "The plan\n",
            "docs/logo.png": (REPOSITORY / "vscode-client/media/icon.png").read_bytes(),
            "notes/tips.md": "Tips\n",
            "scratch.prompt.md": "",
            ".claude/commands/linked.md": "[a](../../links/a.md), [b](gone.md) and `links/a.md`\n",
            "links/a.md": "A\n",
            "blank/CLAUDE.md": "",
            "moves.prompt.md": "Start at @notes/tips.md:1, then @notes/.\n",
        }
    )


@pytest.fixture(scope="package")
def window(workspace, require_program):
    installation = require_program(find_installation(), "code-server with Chromium")
    require_program(VSIX_PATH.exists(), "The .vsix (make vsix)")
    data_directory = workspace.root.parent / "data"
    with launch_vscode(installation, data_directory, VSIX_PATH, workspace.root) as window:
        # The first diagnostics show that the server has started.
        problem_counts = window.page.locator('[id="status.problems"]')
        expect(problem_counts).to_contain_text(re.compile("[1-9]"), timeout=90_000)
        yield window


@pytest.fixture
def editor(window, request):
    """Yield the shared window. After the test, save a screenshot and revert and close every tab."""
    yield window
    window.save_screenshot(f"end-of-{request.node.originalname}")
    window.keyboard.press("Escape")
    window.run_command("Notifications: Clear All Notifications")
    tabs = window.page.locator(".tabs-container .tab")
    while tab_count := tabs.count():
        tabs.last.click()
        window.run_command("View: Revert and Close Editor")
        expect(tabs).not_to_have_count(tab_count)


@pytest.fixture(scope="module")
def restore_workspace(window, workspace):
    """Reopen `workspace` after a module whose tests opened other workspace folders."""
    yield
    window.open_workspace(f"folder={workspace.root}", ".claude")


@pytest.fixture
def open_repository(editor, restore_workspace, tmp_path_factory):
    """Return a function that commits `files` to a new repository and opens it in the window."""

    def open_files(files):
        repository = Directory(tmp_path_factory.mktemp("opened").resolve() / "repository")
        repository.run_git("init", "-q")
        repository.write({"README.md": "", **files}).commit()
        editor.open_workspace(f"folder={repository.root}", "README.md")
        return repository

    return open_files
