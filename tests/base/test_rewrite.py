"""Atomic file rewrites that preserve encoding, mode and symlinks."""

import os
import stat

import pytest

from samples import UNFIXED_TEXT


@pytest.mark.parametrize(
    "data", ["(@a.py)\n".encode("utf-16") + b"x", "(@a.py)\ud800".encode("utf-16", "surrogatepass")]
)
def test_invalid_utf16_file_is_reported_and_other_files_are_fixed(project, data):
    project.write({"a.py": "", "CLAUDE.md": data, "GEMINI.md": UNFIXED_TEXT})
    result = project.run_in_process("check", "--fix")
    assert result.returncode == 2
    assert (
        result.stderr
        == "Fixed GEMINI.md\natpath: CLAUDE.md is not fixed: it is not valid UTF-16LE\n"
    )
    assert (project / "CLAUDE.md").read_bytes() == data


def test_fix_preserves_legacy_encoded_characters(project):
    # The second byte of U+3000 in Shift-JIS is `@`.
    text = "規則\u3000a.py と @a.py. 表 @Z.md\n"
    project.write({"a.py": "", "CLAUDE.md": text.encode("shift-jis"), "z.md": ""})
    project.run_in_process("check", "--fix", "--unsafe-fixes")
    assert (project / "CLAUDE.md").read_bytes().decode(
        "shift-jis"
    ) == "規則\u3000a.py と @a.py . 表 @z.md\n"


def test_fix_does_not_write_utf8_into_legacy_encoded_file(project):
    data = "Règles: @a.md\n".encode("latin-1")
    project.write({"a.md": "A text that is long enough to identify it", "CLAUDE.md": data}).commit()
    project.run_git("mv", "a.md", "é.md")
    project.run_in_process("check", "--fix")
    assert (project / "CLAUDE.md").read_bytes() == data


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_fix_preserves_other_bytes_mode_and_symlink(project, encoding):
    project.write({"a.py": "", "AGENTS.md": "é\r\n@a.py.\n\x0c\r\nend".encode(encoding)})
    (project / "AGENTS.md").chmod(0o751)
    (project / "CLAUDE.md").symlink_to("AGENTS.md")
    project.run_in_process("check", "--fix", "CLAUDE.md")
    assert (project / "AGENTS.md").read_bytes() == "é\r\n@a.py .\n\x0c\r\nend".encode(encoding)
    assert (project / "CLAUDE.md").is_symlink()
    assert os.name == "nt" or stat.S_IMODE((project / "AGENTS.md").stat().st_mode) == 0o751


def test_failed_write_leaves_file_unchanged(project):
    resource = pytest.importorskip("resource")
    text = "@a.py.\n" + "x" * 5000
    project.write({"a.py": "", "CLAUDE.md": text})
    result = project.run(
        "check",
        "--fix",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert (result.returncode, result.stderr) == (
        2,
        "atpath: CLAUDE.md is not fixed: File too large\n",
    )
    assert (project / "CLAUDE.md").read_text() == text
    assert sorted(os.listdir()) == [".git", "CLAUDE.md", "a.py"]
