"""Launch real VS Code, as code-server in Chromium."""

import json
import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import expect, sync_playwright

from editors.polling import wait_until
from editors.vscode_window import VSCodeWindow

USER_SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.colorTheme": "Dark Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.welcomePage.walkthroughs.openOnInstall": False,
    "security.workspace.trust.startupPrompt": "never",
    "security.workspace.trust.banner": "never",
    "chat.disableAIFeatures": True,
    "git.enabled": False,
    "files.autoSave": "off",
    "explorer.confirmDragAndDrop": False,
    "explorer.compactFolders": False,
    "editor.minimap.enabled": False,
    "breadcrumbs.enabled": False,
    "window.autoDetectColorScheme": True,
    "workbench.preferredLightColorTheme": "Light Modern",
    "workbench.preferredDarkColorTheme": "Dark Modern",
}
# Prompts whose language id in VS Code is not `markdown`.
NON_MARKDOWN_PROMPTS = [
    ".claude/skills/s/SKILL.md",
    ".claude/rules/rule.md",
    ".claude/agents/helper.md",
    "x/cursor.mdc",
    "x/bare.prompt",
    ".gemini/commands/go.toml",
]
CHROMIUM_OFFLINE_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
expect.set_options(timeout=30_000)


class Installation(NamedTuple):
    conda_prefix: Path  # of the environment that contains code-server
    chromium_path: str


def find_installation():
    """Return the conda-forge code-server and the Chromium on PATH, or None if one is missing."""
    code_server_path, chromium_path = shutil.which("code-server"), shutil.which("chromium")
    if not code_server_path or not chromium_path:
        return None
    conda_prefix = Path(code_server_path).parent.parent
    if not (conda_prefix / "share/code-server").is_dir():
        return None
    return Installation(conda_prefix, chromium_path)


@contextmanager
def launch_vscode(
    installation, data_directory, vsix_path, workspace_folder, machine_settings=None, env=None
):
    """Yield a `VSCodeWindow` in Restricted Mode, with `vsix_path` installed.

    `data_directory` receives the settings, extensions and log. `env` extends the environment.
    """
    (data_directory / "User").mkdir(parents=True)
    (data_directory / "Machine").mkdir()
    (data_directory / "User/settings.json").write_text(json.dumps(USER_SETTINGS))
    (data_directory / "Machine/settings.json").write_text(json.dumps(machine_settings or {}))
    command = [
        installation.conda_prefix / "bin/node",
        installation.conda_prefix / "share/code-server/out/node/entry.js",
        "--disable-telemetry",
        "--disable-update-check",
        *("--config", data_directory / "config.yaml"),
        *("--user-data-dir", data_directory),
        *("--extensions-dir", data_directory / "extensions"),
    ]
    env = {**os.environ, "EXTENSIONS_GALLERY": "{}", **(env or {})}
    subprocess.run(
        [*command, "--install-extension", vsix_path], env=env, check=True, capture_output=True
    )
    listen_options = "--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy"
    log_path = data_directory / "server.log"
    with log_path.open("w") as log:
        process = subprocess.Popen(
            [*command, *listen_options], env=env, stdout=log, stderr=log, start_new_session=True
        )
    try:
        url = wait_until(lambda: re.search(r"listening on (http://\S+)", log_path.read_text()))[1]
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=installation.chromium_path, args=CHROMIUM_OFFLINE_FLAGS
            )
            page = browser.new_page(
                viewport={"width": 1180, "height": 680},
                color_scheme="dark",
                permissions=["clipboard-read", "clipboard-write"],
            )
            page.goto(f"{url}?folder={workspace_folder}")
            expect(page.locator(".explorer-item").first).to_be_visible(timeout=90_000)
            yield VSCodeWindow(page, process.pid, data_directory)
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
