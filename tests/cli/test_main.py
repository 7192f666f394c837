"""Error reporting and standard streams, common to all commands."""

import os
import subprocess

import pytest

from projects import ATPATH


@pytest.mark.parametrize(
    ("arguments", "expected_cause"),
    [
        (["expand", "no.md"], "no.md: no such file"),
        (["expand", "."], "directory"),
        (["expand", "b.bin"], "binary"),
        (["expand", "a.md", "--max-lines=0"], "max-lines"),
        (["expand", "a.md", "--root=no"], "not a directory"),
        (["expand", "a.md", "--dialect=codex"], "codex"),
        (["check", "no.md"], "no.md"),
        (["check", "-", "--fix"], "--fix"),
        ([], "COMMAND"),
    ],
)
def test_invalid_input_prints_one_error_line(sample_project, arguments, expected_cause):
    result = sample_project.write({"b.bin": b"\0"}).run(*arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert expected_cause in result.stderr


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
@pytest.mark.parametrize(
    ("redirection", "expected_status"), [(">&-", 1), ("2>&-", 1), ("- <&-", 0)]
)
def test_closed_standard_stream_does_not_change_exit_status(project, redirection, expected_status):
    project.write({"CLAUDE.md": "@no/a.md"})
    result = subprocess.run(
        ["sh", "-c", f'"$@" check {redirection}', "sh", *ATPATH], capture_output=True
    )
    assert (result.returncode, result.stderr) == (expected_status, b"")
