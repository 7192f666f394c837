"""Output streams, exit status and imports of `atpath expand`."""

import json
import subprocess
import sys

import pytest

from samples import SHIFT_JIS


def test_expand_prints_prompt_to_stdout_and_notes_to_stderr(sample_project):
    result = sample_project.run("expand", "-", stdin="@c.md:1 @no/x.md")
    assert result.stdout == "@c.md:1 @no/x.md\n\n--- File: c.md (lines 1-1 of 40) ---\nline 1\n"
    assert result.stderr.startswith("attached c.md (1 line)\nskipped no/x.md (missing-file): ")
    assert result.returncode == 0


@pytest.mark.parametrize(
    ("text", "expected_status"), [("@b.py @b.py", 0), ("@no/x.md", 1), ("@c.md", 1)]
)
def test_strict_fails_on_skipped_or_truncated_file(sample_project, text, expected_status):
    assert (
        sample_project.run("expand", "-", "--strict", "--max-lines=5", stdin=text).returncode
        == expected_status
    )


def test_expand_does_not_import_slow_libraries(sample_project):
    command = [sys.executable, "-X", "importtime", "-m", "atpath", "expand", "-"]
    imports = subprocess.run(command, input="@c.md", capture_output=True, text=True).stderr
    assert "atpath.semantic.load_graph" in imports
    assert not any(name in imports for name in ("pygls", "lsprotocol", "markdown_it", "pathspec"))


def test_strict_fails_on_decode_error_and_names_cause(project):
    project.write({"a.py": SHIFT_JIS, "a.prompt.md": "@a.py"})
    assert project.run("expand", "a.prompt.md").returncode == 0
    result = project.run("expand", "a.prompt.md", "--strict", "--format=json")
    (warning,) = json.loads(result.stdout)["warnings"]
    assert result.returncode == 1
    assert list(warning) == ["path", "reason", "message"]
    assert "warning a.py (bad-encoding): a.py is not valid UTF-8" in result.stderr
