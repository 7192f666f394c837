"""Incremental updates of the path index."""

import os
import random
import shutil
import subprocess
import time

import pytest

from atpath.base import limits
from atpath.db.walker import FileWalker
from atpath.git.ignore import IgnoreMatcher
from projects import list_indexed_files


def set_old_mtimes(directory):
    """Set each directory's mtime far enough in the past for the walker to cache its listing."""
    for path in (directory.root, *directory.root.rglob("*/")):
        os.utime(path, (time.time() - 60,) * 2)


@pytest.mark.parametrize("seed", range(6))
def test_updated_index_equals_rebuilt_index(project, build_index, seed):
    rng, index = random.Random(seed), build_index(project)
    if not (has_git := seed % 3):
        shutil.rmtree(project / ".git")

    def choose_path():
        return project / "/".join(rng.choices("abc", k=rng.randint(1, 3)))

    def create_file(path, text=""):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    changes = [
        *[lambda: create_file(choose_path() / rng.choice(["x.md", "y.log"]))] * 3,
        lambda: create_file(choose_path()),
        lambda: choose_path().mkdir(parents=True),
        lambda: choose_path().unlink(),
        lambda: shutil.rmtree(choose_path()),
        lambda: choose_path().rename(choose_path()),
        lambda: create_file(
            choose_path().parent / ".gitignore", rng.choice(["*.log", "b/", "", "!y.log"])
        ),
        lambda: (choose_path().parent / ".gitignore").unlink(),
        lambda: has_git and project.run_git("add", "-f", choose_path()),
    ]
    for _ in range(40):
        for change in rng.choices(changes, k=3):
            try:
                change()
            except (OSError, subprocess.CalledProcessError):
                continue
        index.refresh().result(60)
        rebuilt = FileWalker(str(project.root), IgnoreMatcher(str(project.root)))
        assert sorted(index.matcher) == sorted(rebuilt.refresh().added)


def test_refresh_of_unchanged_project_runs_no_subprocess_or_scandir(
    project, build_index, monkeypatch
):
    set_old_mtimes(project.write({"a/b/c.md": "", "untracked.md": ""}))
    index, calls = build_index(project), []
    for module, name in ((subprocess, "run"), (os, "scandir")):
        original = getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda *a, original=original, **k: calls.append(a) or original(*a, **k)
        )
    index.refresh_if_stale()
    index.refresh().result(60)
    assert calls == []
    project.write({"a/b/d.md": ""})
    index.refresh().result(60)
    assert calls and "a/b/d.md" in list_indexed_files(index)


def test_index_reports_exceeded_path_limit(project, build_index, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PROJECT_PATHS", 3)
    assert (
        "more than 3 files" in build_index(project.write(dict.fromkeys("abcd", ""))).error_message
    )
