"""Replays the recorded prompts of real agents. tests/data/README.md describes the rows."""

import json
import os

import pytest

import atpath
from projects import supports_symlinks
from recorder.layout import (
    DATA,
    TREE,
    build_project,
    build_tree,
    get_agent_name,
    get_loaded_paths,
    read_rows,
    write_prompt,
)
from samples import is_thorough_run

DATA_FILES = ("cases.jsonl", "probes.jsonl", "composed.jsonl")
ROWS = [row for name in DATA_FILES for row in read_rows(DATA / name)]
GUARDED_PREFIXES = (".env", "assets/", "../", "~/")


@pytest.fixture(scope="module")
def shared_root(tmp_path_factory):
    return build_tree(tmp_path_factory.mktemp("recorded").resolve(), links=supports_symlinks())


@pytest.mark.parametrize(
    "row", ROWS, ids=lambda row: f"{get_agent_name(row)} {row['prompt']} {row['text']!r}"
)
def test_prompt_matches_recording(shared_root, row, monkeypatch, tmp_path):
    if not supports_symlinks() and any(name in row["text"] for name in TREE["symlinks"]):
        pytest.skip("needs symbolic links")
    root = build_project(tmp_path, row, supports_symlinks()) if "files" in row else shared_root
    prompt, agent = row["prompt"], get_agent_name(row)
    has_expected_warnings = row.get("expect", "either") != "either"
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(root.parent / "home"))
    monkeypatch.chdir(root)
    write_prompt(root, row)
    root_path = root.as_posix()
    lines = (root / prompt).read_text(encoding="utf-8-sig").split("\n")
    try:
        expanded = atpath.expand(prompt, agent=agent)
        if not has_expected_warnings and not is_thorough_run():
            monkeypatch.setenv("PATH", "")  # `check` must only not raise, and is faster without git
        diagnostics = atpath.check(prompt, agent=agent)
    finally:
        os.remove(prompt)

    if "arguments" not in row:
        assert get_loaded_paths(expanded.prompt, row) == [
            p for p in row["loads"] if not p.startswith(GUARDED_PREFIXES)
        ]
    warnings = [
        [d.code, lines[d.line - 1][d.column - 1 : d.end_column - 1].replace(root_path, "{ROOT}")]
        for d in diagnostics
        if d.severity == "warning" and d.path == prompt
    ]
    if has_expected_warnings:
        assert warnings == (row["warnings"] if row["expect"] == "warn" else []), diagnostics


def test_claude_imports_only_recorded_extensions(project):
    recorded = json.loads((DATA / "claude-memory-extensions.json").read_text())
    names = [f"f.{extension}" for extension in recorded["loaded"] + recorded["not_loaded"]]
    project.write(dict.fromkeys(names, "x"))
    text = "".join(f"@{name}\n" for name in names)
    loaded = project.get_attached_paths(text, "CLAUDE.md", allow_secrets=True)
    assert loaded == [f"f.{extension}" for extension in recorded["loaded"]]
