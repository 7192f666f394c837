"""`atpath check --fix` and `--diff` as a process: signals, pipes and binary output."""

import os
import signal
import subprocess
import time

import pytest

import atpath
from projects import ATPATH


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and pipes")
@pytest.mark.parametrize("interruption", [signal.SIGTERM, signal.SIGINT, "closed pipe"])
def test_interrupted_fix_finishes_and_leaves_no_temporary_file(project, interruption):
    names = [f"prompts/{number:03}.md" for number in range(60)]
    project.write({"a.py": "", **dict.fromkeys(names, "x:@a.py\n")})
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*ATPATH, "check", "--fix"], **pipes) as process:
        if interruption == "closed pipe":
            process.stdout.close()
        else:
            while process.poll() is None and (project / names[0]).read_text() == "x:@a.py\n":
                time.sleep(0.001)
            process.send_signal(interruption)
            process.communicate()
    assert {path.read_text() for path in (project / "prompts").iterdir()} == {"x: @a.py\n"}
    assert len(os.listdir("prompts")) == len(names)


def test_diff_applies_with_git_and_writes_nothing(project):
    project.write({"a.py": "", "CLAUDE.md": "\ufeff@a.py,\r\nend"})
    result = project.run("check", "--diff", encoding=None, stdin=b"")
    assert result.returncode == 1 and atpath.check()
    project.write({"../fix.diff": result.stdout}).run_git("apply", "../fix.diff")
    assert (project / "CLAUDE.md").read_bytes() == "\ufeff@a.py ,\r\nend".encode()
