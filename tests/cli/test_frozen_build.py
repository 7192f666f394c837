"""Packaging of the frozen executable for the .vsix."""

import importlib.util

from projects import REPOSITORY, Directory


def test_frozen_python_framework_is_packed_without_symlinks(tmp_path):
    spec = importlib.util.spec_from_file_location("packing", REPOSITORY / "vscode-client/build.py")
    spec.loader.exec_module(build_script := importlib.util.module_from_spec(spec))
    framework = Directory(tmp_path / "frozen/Python.framework").write({"Versions/3.11/Python": "P"})
    (framework / "Versions/Current").symlink_to("3.11")
    (framework / "Python").symlink_to("Versions/Current/Python")
    build_script.copy_without_symlinks(tmp_path / "frozen", tmp_path / "packed")
    packed = list((tmp_path / "packed").rglob("*"))
    assert not any(path.is_symlink() for path in packed)
    assert [path.read_text() for path in packed if path.is_file()] == ["P"] * 3
