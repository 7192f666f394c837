"""Colour and escaping when standard output is a terminal."""

import os
import subprocess

import pytest

from projects import ATPATH


@pytest.mark.parametrize(("env", "expects_colour"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_terminal_output_is_coloured_unless_no_color_is_set(sample_project, env, expects_colour):
    controller_fd, terminal_fd = pytest.importorskip("pty").openpty()
    subprocess.run([*ATPATH, "check"], stdout=terminal_fd, env={"PATH": os.environ["PATH"], **env})
    assert (b"\x1b[" in os.read(controller_fd, 9999)) == expects_colour


def test_diff_escapes_control_characters_on_terminal(project):
    project.write({"CLAUDE.md": "\x1b[2J (@a.md)", "a.md": ""})
    controller_fd, terminal_fd = pytest.importorskip("pty").openpty()
    subprocess.run([*ATPATH, "check", "--diff"], stdout=terminal_fd)
    output = os.read(controller_fd, 9999)
    assert b"+\\x1b[2J ( @a.md )" in output and b"\x1b" not in output
