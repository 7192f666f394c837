"""The platform and universal builds, where the only Python on PATH is too old."""

import os
import shutil
import sys

import pytest
from playwright.sync_api import expect

from editors.code_server import find_installation, launch_vscode
from projects import REPOSITORY


@pytest.fixture
def launch_editor(tmp_path, require_program):
    """Return a function that launches VS Code with a .vsix and optional machine settings."""
    installation = require_program(find_installation(), "code-server with Chromium")
    shutil.copytree(REPOSITORY / "docs/example", tmp_path / "shop")
    old_python = tmp_path / "bin" / "python3"
    old_python.parent.mkdir()
    old_python.write_text("#!/bin/sh\nexit 1\n")
    old_python.chmod(0o755)
    # A login shell would restore the real PATH. With VSCODE_CLI set, VS Code runs none.
    env = {
        "PATH": str(old_python.parent),
        "HOME": str(tmp_path),
        "SHELL": "/bin/false",
        "VSCODE_CLI": "1",
    }
    return lambda vsix_path, machine_settings=None: launch_vscode(
        installation, tmp_path / "data", vsix_path, tmp_path / "shop", machine_settings, env
    )


def test_platform_build_runs_without_python(launch_editor, require_program):
    vsix_path = require_program(
        next((REPOSITORY / "dist").glob("atpath-linux-*.vsix"), None), "make vsix-frozen"
    )
    with launch_editor(vsix_path) as editor:
        editor.open_file("CLAUDE.md")
        expect(editor.warning_underlines).to_have_count(2, timeout=90_000)
        (command_line,) = editor.list_server_processes().values()
        assert command_line.endswith("frozen server")


def test_universal_build_finds_python_installed_by_uv(launch_editor, require_program, tmp_path):
    vsix_path = require_program(next((REPOSITORY / "dist").glob("atpath.vsix"), None), "make vsix")
    uv_python = tmp_path / ".local/share/uv/python/cpython-3/bin/python3"
    uv_python.parent.mkdir(parents=True)
    uv_python.symlink_to(os.path.realpath(sys.executable))
    with launch_editor(vsix_path) as editor:
        editor.open_file("CLAUDE.md")
        expect(editor.warning_underlines).to_have_count(2, timeout=90_000)
        (command_line,) = editor.list_server_processes().values()
        assert command_line.startswith(f"{uv_python} -I -S ")


def test_universal_build_reports_required_python_version(launch_editor, require_program):
    vsix_path = require_program(next((REPOSITORY / "dist").glob("atpath.vsix"), None), "make vsix")
    with launch_editor(vsix_path, {"atpath.python": "python3"}) as editor:
        expect(editor.toasts).to_contain_text("Python 3.11 or later", timeout=90_000)
