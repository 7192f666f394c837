"""Safe fixes and moves preserve every resolved reference in generated projects.

Resolutions are computed from disk before and after each edit, independently of the verifier.
"""

import os
import random
import re
import tomllib
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from atpath.api.options import create_revision
from atpath.base.edits import apply_edits
from atpath.base.paths import to_posix_path
from atpath.cli.fix import write_fixes
from atpath.db.move_overlay import Move, apply_moves
from atpath.db.snapshot import Snapshot
from atpath.fix.edit_context import create_edit_context
from atpath.fix.move_edits import MovePlanner
from atpath.lint.check_runner import CheckRunner
from generated import SCRIPTS, TARGETS, TOML, generate_project
from samples import get_seed_count

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
MOVE_SOURCES = [
    *TARGETS,
    "docs",
    "docs/deep",
    "docs/shared.md",
    "docs/p.prompt.md",
    ".claude/skills/s",
]


def load_project():
    run = CheckRunner(create_revision({}))
    run.load_paths([])
    return run


def apply_safe_fixes(run):
    return write_fixes(run, run.get_all_violations(), ["safe"])


def collect_resolutions(run):
    """Return (kind, real path, lines) for each resolved reference, by binding and reference key."""
    return {
        (*get_binding_key(node), get_reference_key(node.document.text, resolution.reference)): (
            resolution.kind,
            resolution.target.real_path,
            resolution.line_ranges,
        )
        for node in list_nodes(run)
        for resolution in (*node.mention_resolutions, *node.path_resolutions)
        if resolution.kind in ("loads", "pointer")
    }


def list_nodes(run):
    real_paths = run.index.list_files()
    return [
        node for file in filter(None, map(run.get_prompt_file, real_paths)) for node in file.nodes
    ]


def get_binding_key(node):
    return node.binding.agent.name, node.binding.dialect.name, node.binding.path


def get_reference_key(text, reference):
    """Return a key that survives edits: the count of anchors in `text` before `reference`."""
    anchor_pattern = "@" if reference.is_mention else "@|keep"
    return anchor_pattern, len(re.findall(anchor_pattern, text[: reference.start]))


def read_texts(names):
    return {name: Path(name).read_text(encoding="utf-8") for name in names}


def summarize_markdown(text):
    """Return the block types, code, link targets and literal emphasis characters of `text`."""
    blocks = MARKDOWN.parse(text)
    inline = [token for block in blocks for token in block.children or ()]
    return (
        [block.content if block.tag == "code" else block.type for block in blocks],
        [token.content for token in inline if "@" in token.content and token.type != "text"],
        [re.findall("@.*", t.attrs["href"]) for t in inline if t.type == "link_open"],
        Counter(
            character
            for token in inline
            if token.type == "text"
            for character in token.content
            if character in "*_~"
        ),
    )


def assert_only_references_changed(name, old, new):
    if name in SCRIPTS:
        assert new == old
    elif name == TOML:
        before, after = tomllib.loads(old), tomllib.loads(new)
        assert after["description"] == before["description"]
        assert after["prompt"].partition("!{")[2] == before["prompt"].partition("!{")[2]
    else:
        for preserved_pattern in (
            r"keep|看|，|(?<!Bob)'s\b|curl -d @[^\s|]+",
            r"#top|15|2-3",
            r"(?s)```.*?```",
            "@",
        ):
            assert re.findall(preserved_pattern, new) == re.findall(preserved_pattern, old)
        if "<rules>" not in old:  # a fix may deliberately split an HTML block
            assert summarize_markdown(new) == summarize_markdown(old)


@pytest.mark.parametrize("seed", range(get_seed_count(12, thorough=60)))
def test_safe_fixes_preserve_resolutions_and_converge(project, seed):
    names = generate_project(project, random.Random(seed))
    old, before = read_texts(names), collect_resolutions(run := load_project())
    assert apply_safe_fixes(run)
    new, after = read_texts(names), collect_resolutions(run := load_project())

    assert new != old
    for key, (kind, real_path, lines) in before.items():
        new_kind, new_real_path, new_lines = after[key]
        assert (new_kind, new_real_path) == (kind, real_path) and lines in ((), new_lines)
    for name in names:
        assert_only_references_changed(name, old[name], new[name])
    assert apply_safe_fixes(run)  # fixes the files that load only after the first run
    final = read_texts(names)
    assert apply_safe_fixes(load_project())
    assert read_texts(names) == final


@pytest.mark.parametrize("seed", range(get_seed_count(30, thorough=120)))
def test_move_preserves_each_resolution_or_warns(project, seed):
    rng = random.Random(seed)
    names = generate_project(project, rng)
    source = rng.choice([name for name in MOVE_SOURCES if os.path.exists(name)])
    directory, _, name = source.rpartition("/")
    if source.endswith("/s"):
        target = f"{directory}/t"
    else:
        target = rng.choice(["", "lib/", "new/er/", "docs/x/", "old specs/", "说明/"])
        target += rng.choice(["", "", "x-", "2", "Bob's "]) + name
    move = Move(str(project / source), str(project / target))
    if os.path.exists(move.new_path) or move.new_path.startswith(move.old_path + os.sep):
        move = Move(move.old_path, str(project / f"z-{name}"))
    old, before = read_texts(names), collect_resolutions(run := load_project())

    plain_paths = defaultdict(set)
    for node in list_nodes(run):
        for resolution in node.path_resolutions:
            if resolution.reference.kind == "plain path":
                key = get_reference_key(node.document.text, resolution.reference)
                plain_paths[node.binding.path].add(key)
    warnings, new_texts = [], {}
    for file in run.iter_files_inspecting(lambda path: True):
        edits, file_warnings = MovePlanner(
            Snapshot(run.revision, file.project), [move]
        ).compute_edits(create_edit_context(run, file))
        warnings += [warning.message for warning in file_warnings]
        new_texts[file.real_path] = apply_edits(file.document.text, edits)
    for real_path, text in new_texts.items():
        Path(real_path).write_bytes(text.encode())
    new = read_texts(names)
    os.makedirs(os.path.dirname(move.new_path), exist_ok=True)
    os.rename(move.old_path, move.new_path)
    run = load_project()
    after = collect_resolutions(run)

    for name in names:
        assert_only_references_changed(name, old[name], new[name])
    remaining_bindings = set(map(get_binding_key, list_nodes(run)))
    for (agent, dialect, path, reference_key), (kind, real_path, lines) in before.items():
        binding_key = agent, dialect, apply_moves(path, [move])
        if reference_key in plain_paths[path] and binding_key[2] != path:
            continue  # `check` does not report these once their prompt has moved
        expected = kind, apply_moves(real_path, [move]), lines
        actual = after.get((*binding_key, reference_key))
        if binding_key in remaining_bindings and actual != expected:
            new_path = os.path.relpath(os.path.realpath(binding_key[2]), project.root)
            prompt_paths = {
                new_path,
                os.path.relpath(
                    apply_moves(str(project / new_path), [Move(move.new_path, move.old_path)])
                ),
            }
            has_warning = any(
                to_posix_path(path) in warning for path in prompt_paths for warning in warnings
            )
            assert has_warning, (binding_key, reference_key)
