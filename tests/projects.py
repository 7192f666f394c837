"""Project directories on disk, and functions that run atpath in them."""

import gc
import io
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir, suppress
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest

import atpath
import atpath.cli

REPOSITORY = Path(__file__).parent.parent
ATPATH = [sys.executable, "-m", "atpath"]


class Directory:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def __truediv__(self, name):
        return self.root / name

    def write(self, files):
        for name, body in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(body if isinstance(body, bytes) else body.encode())
        return self

    def run_git(self, *arguments, stdin=None):
        if not shutil.which("git"):
            pytest.skip("needs git")
        identity = "-c", "user.name=Test", "-c", "user.email=test@example.test"
        return subprocess.run(
            ["git", *identity, *arguments],
            cwd=self.root,
            input=stdin,
            check=True,
            capture_output=True,
            text=True,
        ).stdout

    def wrap_git(self, shell_command):
        """Return an environment in which `shell_command` runs before each git call."""
        script = Directory(self.root.parent / "bin").write(
            {"git": f"#!/bin/sh\n{shell_command}\nexec '{shutil.which('git')}' \"$@\"\n"}
        )
        (script / "git").chmod(0o755)
        return os.environ | {"PATH": f"{script.root}{os.pathsep}{os.environ['PATH']}"}

    def commit(self):
        self.run_git("add", "-A")
        self.run_git("commit", "-qm", "Save")
        return self

    def run(self, *arguments, stdin="", **options):
        """Run the CLI in a subprocess. `options` are passed to `subprocess.run`."""
        options = {"cwd": self.root, "timeout": 120, "encoding": "utf-8", **options}
        return subprocess.run([*ATPATH, *arguments], input=stdin, capture_output=True, **options)

    def run_in_process(self, *arguments, stdin="", cwd=None, encoding="utf-8"):
        """Return the same result as `run`, without the cost of starting an interpreter.

        Use `run` to test signals, terminals, resource limits, forking or the environment.
        """
        input_bytes = stdin.encode(encoding) if encoding else stdin
        stdout, stderr = io.TextIOWrapper(io.BytesIO()), io.TextIOWrapper(io.BytesIO())
        streams = {
            "stdin": io.TextIOWrapper(io.BytesIO(input_bytes)),
            "stdout": stdout,
            "stderr": stderr,
        }
        with (
            chdir(cwd or self.root),
            patch.multiple(sys, argv=["atpath", *arguments], **streams),
            patch.object(os, "_exit", sys.exit),
            pytest.raises(SystemExit) as exit_info,
        ):
            try:
                atpath.cli.main()
            finally:
                gc.enable()  # `main` disables it
        outputs = [stream.detach().getvalue() for stream in (stdout, stderr)]
        if encoding:
            outputs = [output.decode(encoding) for output in outputs]
        return subprocess.CompletedProcess(arguments, exit_info.value.code, *outputs)

    def check(self, text, name="a.prompt.md", **options):
        """Write `text` to `name`, and return its diagnostics as (code, severity, span text)."""
        self.write({name: text})
        lines = text.splitlines()
        return [
            (d.code, d.severity, lines[d.line - 1][d.column - 1 : d.end_column - 1])
            for d in atpath.check(self / name, **options)
            if Path(d.path).resolve() == (self / name).resolve()
        ]

    def get_codes(self, text, name="a.prompt.md", **options):
        return [code for code, *_ in self.check(text, name, **options)]

    def expand(self, text, name="a.prompt.md", **options):
        self.write({name: text})
        return atpath.expand(self / name, **options)

    def get_attached_paths(self, text, name="a.prompt.md", **options):
        return [file.path for file in self.expand(text, name, **options).files]


@cache
def supports_symlinks():
    """Return whether symlinks work. Windows needs a privilege, and Wine silently creates none."""
    with tempfile.TemporaryDirectory() as directory, suppress(OSError):
        os.symlink("a", os.path.join(directory, "b"))
        return os.path.islink(os.path.join(directory, "b"))
    return False


def format_numbered_lines(count):
    return "".join(f"line {number}\n" for number in range(1, count + 1))


def list_diagnostics(*paths, **options):
    """Return the diagnostics of the working directory's project as (path, code, severity)."""
    return [(d.path, d.code, d.severity) for d in atpath.check(paths, **options)]


def list_paths_and_codes():
    return [(path, code) for path, code, _ in list_diagnostics()]


def list_diagnostics_with_agents(**options):
    return [(d.path, d.code, d.severity, d.agents) for d in atpath.check(**options)]


def list_indexed_files(index):
    return sorted(path for path in index.matcher if not path.endswith("/"))


def move_with_git(project, old, new):
    """Move `old` to `new`, commit, and return `project`."""
    (project / new).parent.mkdir(parents=True, exist_ok=True)
    project.run_git("mv", old, new)
    return project.commit()


def run_fix(project, name="CLAUDE.md", *, unsafe=False):
    """Run `check --fix` on `project`, and return the resulting text of the file `name`."""
    project.run_in_process("check", "--fix", *(["--unsafe-fixes"] if unsafe else []))
    return (project / name).read_text(encoding="utf-8")


def run_idempotent_fix(project, name):
    """Return the result of `run_fix`, and assert that a second run would change nothing."""
    text = run_fix(project, name)
    assert project.run_in_process("check", "--diff").stdout == ""
    return text
