"""The `broken-import` rule."""

from projects import list_paths_and_codes


def test_transitive_failure_is_reported_on_each_import_in_chain(project):
    project.write(
        {"CLAUDE.md": "@notes/index.md", "notes/index.md": "@b.md", "notes/b.md": "@gone.md"}
    )
    assert list_paths_and_codes() == [
        ("CLAUDE.md", "broken-import"),
        ("notes/b.md", "missing-file"),
        ("notes/index.md", "broken-import"),
    ]
    project.write({"notes/b.md": "@gone.md <!-- atpath: ignore -->"})
    assert list_paths_and_codes() == []
