"""Project root detection."""

import atpath
from projects import Directory, list_paths_and_codes


def test_root_is_nearest_marker_file_even_through_symlink(project):
    project.write(
        {"a.md": "", "sub/atpath.toml": "", "sub/b.md": "", "sub/x/p.prompt": "@b.md @../../a.md"}
    )
    (project / "../alias").symlink_to(project / "sub")
    for prompt in ("sub/x/p.prompt", "../alias/x/p.prompt"):
        assert [d.code for d in atpath.check(prompt)] == ["outside-project"]
    assert [d.code for d in atpath.check("sub/x/p.prompt", root=".")] == ["missing-file"]


def test_agent_draft_file_uses_working_directory_as_root(project):
    project.write({"a.md": "", "../tmp/claude-prompt-1.md": "@a.md", "../tmp/other.md": "@a.md"})
    assert [file.path for file in atpath.expand("../tmp/claude-prompt-1.md").files] == ["a.md"]
    assert atpath.expand("../tmp/other.md").files == []


def test_directory_without_git_is_project(tmp_path, monkeypatch):
    Directory(tmp_path).write(
        {"CLAUDE.md": "@a/b.md", ".gitignore": "x/", "x/CLAUDE.md": "@c/d.md"}
    )
    monkeypatch.chdir(tmp_path)
    assert list_paths_and_codes() == [("CLAUDE.md", "missing-file")]
