"""Replays the recorded contexts of real agents. tests/data/README.md describes the rows."""

import pytest

import atpath
from projects import supports_symlinks
from recorder.layout import DATA, build_project, get_loaded_paths, read_rows

DATA_FILES = ("contexts.jsonl", "context-probes.jsonl", "monorepos.jsonl")
ROWS = [row for name in DATA_FILES for row in read_rows(DATA / name)]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['agent']}: {row['about']}")
def test_context_matches_recording(row, monkeypatch, tmp_path):
    files = row["project"]
    if not supports_symlinks() and any(isinstance(body, dict) for body in files.values()):
        pytest.skip("needs symbolic links")
    root = build_project(tmp_path.resolve(), row)
    is_case_sensitive = row["about"].startswith(("near misses", "letter case", "odd skills"))
    if is_case_sensitive and (root.parent / root.name.upper()).exists():
        pytest.skip("was recorded on a case-sensitive file system")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(root.parent / "home"))
    monkeypatch.chdir(root)

    (context,) = atpath.context(
        row.get("cwd"),
        reads=row.get("reads", ()),
        agent=row["agent"],
        allow_outside=True,
        expand=True,
    )

    assert sorted(get_loaded_paths(context.text, row)) == sorted(row["loads"])
    kinds = {file.path.replace("../home/", "~/"): file.kind for file in context.files}
    loaded = {load.partition(":")[0] for load in row["loads"]}
    assert len(kinds) == len(context.files)
    # A skill that is listed only by name contributes no marker.
    paths_with_marker = {p for p, kind in kinds.items() if kind != "skill" and "{MARK}" in files[p]}
    assert paths_with_marker <= loaded <= kinds.keys()
