"""Neovim and Helix, configured with the code blocks in docs/editors.md."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from editors.polling import wait_until
from projects import REPOSITORY

EDITORS_DOC = (REPOSITORY / "docs/editors.md").read_text(encoding="utf-8")
PATH_WITH_ATPATH = os.pathsep.join((str(Path(sys.executable).parent), os.environ["PATH"]))


class Terminal:
    """A tmux server on its own socket, which runs one program."""

    def __init__(self, tmux_path, socket_path):
        self._tmux_command = [tmux_path, "-u", "-S", socket_path]

    def start_program(self, *command):
        self._run_tmux("new-session", "-d", "-x", "120", "-y", "30", *command)

    def send_keys(self, keys, *, wait_for):
        """Send each of `keys`, then wait until the screen contains the text `wait_for`."""
        for key in keys:
            self._run_tmux("send-keys", key)
            time.sleep(0.05)
        self.wait_for_text(wait_for)

    def wait_for_text(self, expected_text):
        wait_until(lambda: expected_text in self._run_tmux("capture-pane", "-p"))

    def close(self):
        subprocess.run([*self._tmux_command, "kill-server"], capture_output=True)

    def _run_tmux(self, *arguments):
        env = {**os.environ, "PATH": PATH_WITH_ATPATH}
        return subprocess.check_output([*self._tmux_command, *arguments], env=env, text=True)


@pytest.fixture
def sample_project(project):
    return project.write(
        {"CLAUDE.md": "😀 Read (@docs/a.md)\n@docs/a.md\n", "docs/a.md": "Be kind\n"}
    )


@pytest.fixture
def terminal(sample_project, require_program, tmp_path):
    terminal = Terminal(require_program(shutil.which("tmux"), "tmux"), tmp_path / "tmux")
    yield terminal
    terminal.close()


def get_documented_config(language):
    """Return the first code block in `language` from docs/editors.md."""
    return re.search(rf"```{language}\n(.*?)```", EDITORS_DOC, re.S)[1]


def run_neovim_script(project, require_program, script_name):
    """Run the Lua file `script_name` in headless Neovim, and return its standard output."""
    nvim = require_program(shutil.which("nvim"), "Neovim")
    project.write({"../init.lua": get_documented_config("lua")})
    command = [nvim, "--headless", "-u", "../init.lua", "-i", "NONE", "-n"]
    command += ["-l", Path(__file__).with_name(script_name)]
    env = {**os.environ, "PATH": PATH_WITH_ATPATH}
    result = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_neovim_rename_preserves_encoding_of_closed_prompts(project, require_program):
    text = "Règles générales: lire @docs/a.md avant tout\r\n"
    encodings = "utf-8", "utf-8-sig", "utf-16", "latin-1", "gbk"
    project.write({f"{encoding}.prompt.md": text.encode(encoding) for encoding in encodings})
    project.write({"CLAUDE.md": "@docs/a.md\n", "docs/a.md": ""})
    run_neovim_script(project, require_program, "neovim_rename.lua")
    for encoding in encodings:
        expected = text.replace("a.md", "b.md") if encoding.startswith("utf") else text
        assert (project / f"{encoding}.prompt.md").read_bytes() == expected.encode(encoding)


def test_neovim_supports_main_features(sample_project, require_program):
    sample_project.write({"../tmp/claude-prompt-1.md": "@a.m\n"})
    results = json.loads(run_neovim_script(sample_project, require_program, "neovim_features.lua"))
    assert results["diagnostic_text"] == "@docs/a.md"
    assert "Be kind" in results["hover"]
    assert results["fixed_line"] == "😀 Read ( @docs/a.md )"
    assert results["expansion_lines"][-2:] == ["--- File: docs/a.md (1 line) ---", "Be kind"]
    assert results["draft_completion"] == "docs/a.md"


def test_neovim_completes_mentions_and_preserves_typed_prose(
    sample_project, require_program, terminal
):
    nvim = require_program(shutil.which("nvim"), "Neovim")
    sample_project.write(
        {
            "../init.lua": get_documented_config("lua"),
            "docs/guide.md": "",
            "src/cart.py": "",
            "CLAUDE.md": "@docs/gd.md ok\n",
        }
    )
    terminal.start_program(nvim, "-u", "../init.lua", "-i", "NONE", "-n", "CLAUDE.md")
    terminal.wait_for_text("W:1")
    terminal.send_keys(["f", "g", "a", "u"], wait_for="guide.md File")
    terminal.send_keys(["C-n", "C-y"], wait_for="@docs/guide.md ok")
    terminal.send_keys(["End", "Enter", *"See (@car"], wait_for="cart.py File")
    terminal.send_keys(["C-n", "C-y"], wait_for="See ( @src/cart.py")
    prose = "\nRead @docs/a.md.\nAll in @docs/\nAsk @sam\nDone"
    terminal.send_keys([*prose.replace("\n", "\r"), "Escape"], wait_for="Done")
    terminal.send_keys([":w", "Enter"], wait_for="written")
    expected_text = f"@docs/guide.md ok\nSee ( @src/cart.py{prose}\n"
    assert (sample_project / "CLAUDE.md").read_text() == expected_text


def test_helix_supports_main_features(sample_project, require_program, terminal):
    helix = require_program(shutil.which("hx"), "Helix")
    sample_project.write({"../home/.config/helix/languages.toml": get_documented_config("toml")})
    terminal.start_program(helix, "CLAUDE.md")
    terminal.send_keys(["x"], wait_for="● 1")
    terminal.send_keys(["j", "Space", "k"], wait_for="Be kind")
    terminal.send_keys(["Escape"], wait_for="NOR")
    terminal.send_keys(["Space", "a"], wait_for="Expand prompt")
    terminal.send_keys(["Enter"], wait_for="the text is in")
    terminal.send_keys(["g", "n"], wait_for="--- File: docs/a.md (1 line) ---")
    terminal.send_keys([":open CLAUDE.md", "Enter", "ge", "o", "@doc"], wait_for=" docs/ ")
