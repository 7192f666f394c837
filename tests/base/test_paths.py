"""Operations on paths."""

import os

import pytest

from atpath.base.paths import to_real_path


@pytest.mark.skipif(os.name == "nt", reason="Windows resolves a path in one system call")
def test_real_path_of_symlink_that_is_removed_meanwhile(tmp_path, monkeypatch):
    symlink, read_link = tmp_path.resolve() / "link", os.readlink
    symlink.symlink_to("target")

    def remove_and_read_link(path):
        os.remove(path)
        return read_link(path)

    monkeypatch.setattr(os, "readlink", remove_and_read_link)
    assert to_real_path(symlink / "a.md") == str(symlink / "a.md")
