"""Project file listing under ignore rules, on real directories and repositories."""

import shutil

import pytest

from projects import Directory, list_indexed_files


@pytest.mark.parametrize("git_state", ["committed", "no commit", "no repository", "no git"])
def test_ignore_rules_apply_with_and_without_git(project, build_index, git_state, monkeypatch):
    expected_files = [
        ".agents/a.md",
        ".gitignore",
        "keep/me.md",
        "src/.gitignore",
        "src/a.py",
        "src/yes.log",
    ]
    project.write(
        dict.fromkeys([*expected_files, "a.log", "out/back.md", "src/tmp/a", "keep/not.md"], "")
    )
    project.write(
        {".gitignore": "\ufeff*.log\r\n!\n[z-a]\nx\\\nout/\n!out/back.md\nkeep/*\n!keep/me.md"}
    )
    project.write({"src/.gitignore": "tmp\n!yes.log"})
    (project / "src/loop").symlink_to("..")
    if git_state == "committed":
        project.commit()
    elif git_state == "no repository":
        shutil.rmtree(project / ".git")
    elif git_state == "no git":
        monkeypatch.setenv("PATH", "")
    assert list_indexed_files(build_index(project)) == sorted([*expected_files, "src/loop"])


def test_walker_lists_submodules_nested_repositories_and_worktrees(project, build_index):
    library = Directory(project / "../library").write({"lib.c": "", ".gitignore": "*.o"})
    library.run_git("init", "-q")
    library.commit()
    project.run_git("-c", "protocol.file.allow=always", "submodule", "add", "../library", "sub")
    project.write({"a.md": "", "gone.md": ""}).commit()
    (project / "gone.md").unlink()
    project.write({"sub/x.o": "", "nested/n.md": "", "nested/hidden.md": ""}).run_git(
        "init", "-q", "nested"
    )
    project.write({"nested/.git/info/exclude": "hidden.md"})
    expected_files = [".gitmodules", "a.md", "nested/n.md", "sub/.gitignore", "sub/lib.c"]
    assert list_indexed_files(build_index(project)) == expected_files

    project.run_git("worktree", "add", "-q", "../tree")
    worktree = Directory((project / "../tree").resolve()).write({"new.md": ""})
    index = build_index(worktree)
    assert list_indexed_files(index) == [".gitmodules", "a.md", "gone.md", "new.md"]
    project.write({".git/info/exclude": "new.md"})
    index.refresh().result(60)
    assert "new.md" not in list_indexed_files(index)
