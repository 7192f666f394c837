"""The `directory` rule."""

import pytest


@pytest.mark.parametrize("mention", ["@docs", "@docs/", "@docs:1-2", "@link", "@link/"])
def test_ignored_directory_is_reported_but_not_expanded(project, mention):
    project.write({"docs/a.md": "", "atpath.toml": 'directories = "ignore"'})
    (project / "link").symlink_to("docs")
    assert project.expand(mention)[:3] == (mention, [], [])
    assert project.check(mention) == [("directory", "warning", mention)]
