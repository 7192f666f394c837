"""Which files and diagnostics `--fix` and `--diff` apply to."""

import os

import pytest

import atpath
from projects import Directory, run_idempotent_fix
from samples import DOCUMENT_PATH, FIXED_TEXT, UNFIXED_TEXT


@pytest.mark.parametrize("mode", ["--fix", "--diff"])
@pytest.mark.parametrize("flag", ["--since=HEAD", "--min-severity=error"])
def test_only_reported_diagnostics_are_fixed(project, mode, flag):
    project.write(
        {"a.py": "", "b.py": "", "CLAUDE.md": UNFIXED_TEXT, "GEMINI.md": UNFIXED_TEXT}
    ).commit()
    project.write(
        {"CLAUDE.md": f"@B.py\n{UNFIXED_TEXT}", "atpath.toml": '[rules]\nwrong-case = "error"'}
    )
    result = project.run_in_process("check", mode, flag)
    if mode == "--diff":
        project.run_git("apply", stdin=result.stdout)
    assert (project / "CLAUDE.md").read_text() == f"@b.py\n{UNFIXED_TEXT}"
    assert (project / "GEMINI.md").read_text() == UNFIXED_TEXT


def test_file_loaded_by_fix_is_reported_but_not_fixed(project):
    project.write({"CLAUDE.md": "(@a.md)", "a.md": "(@b.md)", "b.md": ""})
    result = project.run_in_process("check", "--fix")
    assert (result.returncode, result.stderr) == (1, "Fixed CLAUDE.md\n")
    assert "--fix applies 1 safe fix." in result.stdout
    assert project.run_in_process("check", "--fix").returncode == 0
    assert [file.path for file in atpath.expand("CLAUDE.md").files] == ["a.md", "b.md"]


@pytest.mark.parametrize("paths", [[], ["sub"], ["sub/CLAUDE.md", "sub/doc.md"]])
def test_submodule_is_fixed_only_from_inside(project, paths):
    library = Directory(project.root.parent / "library")
    library.run_git("init", "-q")
    library.write({"a.py": "", "CLAUDE.md": UNFIXED_TEXT, "doc.md": UNFIXED_TEXT}).commit()
    project.run_git(
        "-c", "protocol.file.allow=always", "submodule", "add", "-q", "../library", "sub"
    )
    project.write({"CLAUDE.md": "@sub/doc.md\n"}).commit()
    result = project.run_in_process("check", "--fix", "--unsafe-fixes", *paths)
    assert result.returncode == 1 and "--fix" not in result.stdout
    assert project.run_git("status", "--porcelain") == ""
    project.run_in_process("check", "--fix", cwd=project / "sub")
    assert (project / "sub/CLAUDE.md").read_text() == FIXED_TEXT


@pytest.mark.parametrize(
    ("symlink", "target"),
    [
        ("CLAUDE.md", "AGENTS.md"),
        ("GEMINI.md", "docs/ai.md"),
        (".claude/CLAUDE.md", "../AGENTS.md"),
    ],
)
def test_symlink_checked_out_as_text_is_reported_and_never_edited(project, symlink, target):
    project.write({"AGENTS.md": "Use tabs\n", "docs/ai.md": "A text that identifies this file\n"})
    (project / symlink).parent.mkdir(exist_ok=True)
    (project / symlink).symlink_to(target)
    project.commit().run_git("clone", "-q", "-c", "core.symlinks=false", ".", "../clone")
    clone = Directory(project.root.parent / "clone")
    (line,) = clone.run_in_process("check", "--output-format=concise").stdout.splitlines()
    assert line.startswith(f"{symlink}:1:1: warning[unread-file] This file is a symlink")
    assert clone.run_in_process("check", "--since=HEAD").returncode == 0
    clone.run_git("mv", "docs", "guides")
    clone.run_in_process("check", "--fix", "--unsafe-fixes")
    assert (clone / symlink).read_text() == target


def test_fix_preserves_hard_links_and_verifies_all_their_agents(project):
    project.write({"AGENTS.md": "See (@a.py) @docs/g.md", "a.py": "", "docs/g.md": "", "x/y": ""})
    os.link("AGENTS.md", "CLAUDE.md")
    assert project.run_in_process("check", "--diff").stdout.count("+See ( @a.py )") == 2
    assert run_idempotent_fix(project, "AGENTS.md") == "See ( @a.py ) @docs/g.md"
    assert os.path.samefile("AGENTS.md", "CLAUDE.md")
    os.link("AGENTS.md", "x/GEMINI.md")
    assert run_idempotent_fix(project, "CLAUDE.md") == "See ( @a.py ) @docs/g.md"


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1", "utf-16"])
def test_applied_diff_equals_fix_result(project, encoding):
    files = {
        "CLAUDE.md": "é @my\\ a.md\r\n(@c.md)\r\n",
        "my a.md": "\x1b[2J é\n@b.md (@d.md)",
        "b.md": "(@e.md)\n",
    }
    project.write(
        {name: text.encode(encoding) for name, text in files.items()}
        | dict.fromkeys(("c.md", "d.md", "e.md"), "")
    ).commit()
    diff = project.run_in_process("check", "--diff", encoding=None, stdin=b"").stdout
    project.run_in_process("check", "--fix")
    after = {name: (project / name).read_bytes() for name in files}
    assert all("( @" in data.decode(encoding) for data in after.values())
    project.run_git("checkout", ".")
    project.write({"../fix.diff": diff}).run_git("apply", "../fix.diff")
    assert {name: (project / name).read_bytes() for name in files} == after


def test_fix_edits_only_files_in_directory_argument(project):
    project.write({"pkg/CLAUDE.md": "@../docs/x.md @src/a.py", "src/a.py": ""})
    project.write({DOCUMENT_PATH: "@src/a.py"})
    assert project.run_in_process("check", "docs", "--fix").returncode == 0
    assert (project / DOCUMENT_PATH).read_text() == "@../src/a.py"
    assert (project / "pkg/CLAUDE.md").read_text() == "@../docs/x.md @src/a.py"
