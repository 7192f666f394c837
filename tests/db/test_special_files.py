"""FIFOs, sockets, symlink loops, denied permissions and non-UTF-8 names."""

import json
import os
import socket
import subprocess
import sys

import pytest

import atpath
from atpath.base import limits
from projects import ATPATH

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs POSIX")


def test_unreadable_target_does_not_affect_other_mentions(project):
    project.write({"good.md": "fine"})
    os.mkfifo("pipe.md")
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("socket.md")
    for symlink, target in {"a.md": "b.md", "b.md": "a.md", "dangling.md": "no.md"}.items():
        (project / symlink).symlink_to(target)
    text = "@pipe.md @socket.md @a.md @a.md/x.md "
    text += f"@dangling.md @{'n' * 300}.md @good.md/x.md @~nobody/x.md @good.md"
    assert project.get_codes(text) == ["unreadable"] * 4 + ["missing-file"] * 4
    assert project.get_attached_paths(text) == ["good.md"]


def test_unreadable_prompt_does_not_affect_other_prompts(project):
    project.write({"b.prompt": b"\0\1", "c.prompt": "@no/a.md", "d.prompt": "x" * (5 * limits.MIB)})
    os.mkfifo("a.prompt")
    assert [d.code for d in atpath.check()] == [
        "unreadable",
        "binary-file",
        "missing-file",
        "too-large",
    ]


def test_file_without_read_permission_is_unreadable(project, require_program):
    project.write({"a.prompt": "@no.md @shut/ @shut/b.md", "no.md": "", "shut/b.md": ""})
    for name in ("no.md", "shut"):
        (project / name).chmod(0)
    # Root bypasses file permissions unless it drops these capabilities.
    drop_privileges = (
        ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    )
    result = subprocess.run(
        [*drop_privileges, *ATPATH, "check", "--output-format=json"], capture_output=True
    )
    (project / "shut").chmod(0o700)
    assert [d["code"] for d in json.loads(result.stdout)] == ["unreadable"] * 3


@pytest.mark.skipif(sys.platform != "linux", reason="other systems reject non-UTF-8 names")
def test_non_utf8_file_names_are_printed_in_every_format(project):
    project.write({os.fsdecode(b"d/caf\xe9.prompt"): "@no/a.md", "a.prompt": "@d/"}).commit()
    assert "caf\\udce9.prompt" in project.run("expand", "a.prompt").stdout
    for output_format in ("full", "json", "github", "sarif"):
        result = project.run("check", f"--output-format={output_format}")
        assert (result.returncode, result.stderr) == (1, "")
