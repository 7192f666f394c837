import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from atpath.fuzzy.live_index import LiveIndex
from atpath.git.ignore import IgnoreMatcher
from projects import Directory, format_numbered_lines, supports_symlinks
from recorder.layout import initialize_repository
from scanning import FILES

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty git repository as the working directory, with a sibling home directory."""
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    directory = Directory(tmp_path.resolve() / "project")
    initialize_repository(directory.root)
    monkeypatch.chdir(directory.root)
    return directory


@pytest.fixture
def standard_project(project):
    """A project of 30-line files whose names need each form of the standard mention syntax."""
    names = "src/a.py", "my notes.md", "app/(shop)/[sku]/page.tsx", "docs/说明.md", "docs/c#.md"
    return project.write(dict.fromkeys((*names, "src/__init__.py"), format_numbered_lines(30)))


@pytest.fixture(scope="module")
def scanning_project(tmp_path_factory):
    """A read-only project with the files that `scanning.PIECES` mention."""
    return Directory(tmp_path_factory.mktemp("project").resolve()).write(FILES)


@pytest.fixture
def build_index():
    """A function that returns a refreshed path index of a directory, stopped at teardown."""
    indexes = []

    def build_index(directory):
        index = LiveIndex(str(directory.root), IgnoreMatcher(str(directory.root)))
        indexes.append(index)
        index.refresh().result(60)
        return index

    yield build_index
    for index in indexes:
        index.stop()


@pytest.fixture(autouse=True)
def _patch_windows_symlinks(monkeypatch, tmp_path):  # pytest symlinks `tmp_path` before the patch
    """Make `Path.symlink_to` pass the native separators and directory flag that Windows needs."""

    def create_symlink(path, target):
        if not supports_symlinks():
            pytest.skip("needs symbolic links")
        os.symlink(os.path.normpath(target), path, (path.parent / target).is_dir())

    if os.name == "nt":
        monkeypatch.setattr(Path, "symlink_to", create_symlink)


@pytest.fixture(autouse=True)
def cache_directory(tmp_path_factory, tmp_path, monkeypatch):
    """The disk cache of one test, which is outside its `tmp_path`."""
    directory = tmp_path_factory.getbasetemp() / "caches" / tmp_path.name
    monkeypatch.setenv("ATPATH_CACHE_DIR", str(directory))
    yield directory
    shutil.rmtree(directory, ignore_errors=True)


@pytest.fixture(scope="session")
def require_program():
    """A function that skips the test if a program is missing, or fails it under CI."""

    def require_program(program, name):
        if not program:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
        return program

    return require_program
