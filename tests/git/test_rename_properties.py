"""In generated histories, safe fixes preserve file identity and change only reported lines."""

import json
import random

import pytest

from git_histories import History
from samples import get_seed_count

SEEDS = range(get_seed_count(12, thorough=30))


def read_paragraphs(project):
    return (project / "CLAUDE.md").read_text().split("\n\n")[:-1]


@pytest.mark.parametrize("seed", SEEDS)
def test_safe_fix_preserves_file_identity(project, seed):
    history = History(random.Random(seed))
    history.write(project)
    before = read_paragraphs(project)
    assert project.run_in_process("check", "--fix").returncode in (0, 1)

    paths = {file.identity: path for path, file in history.tree.items()}
    for reference, old, new in zip(
        history.references, before, read_paragraphs(project), strict=True
    ):
        expected = old.replace(reference.path, paths.get(reference.identity, reference.path))
        is_reused = len(history.identities_by_path[reference.path]) > 1
        if "`" in reference.form:
            assert new == old
        elif reference.identity in history.traceable and not is_reused:
            assert new == expected
        else:
            assert new in (old, expected)


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 2])
def test_fix_changes_only_reported_lines(project, seed):
    rng = random.Random(seed)
    History(rng).write(project)
    project.write(
        {"atpath.toml": f'[rules]\n{rng.choice(["missing-file", "stale-path"])} = "error"'}
    )
    flags = rng.choice([[], ["--min-severity=error"], [f"--since=HEAD~{rng.randint(0, 3)}"]])
    flags += rng.choice([[], ["--unsafe-fixes"]])
    reported = json.loads(project.run_in_process("check", "--output-format=json", *flags).stdout)
    before = (project / "CLAUDE.md").read_text().splitlines()
    diff = project.run_in_process("check", "--diff", *flags).stdout
    project.run_in_process("check", "--fix", *flags)

    pairs = enumerate(zip(before, (project / "CLAUDE.md").read_text().splitlines(), strict=True), 1)
    changed = {number: new for number, (old, new) in pairs if old != new}
    assert changed.keys() <= {diagnostic["line"] for diagnostic in reported}
    assert [line[1:] for line in diff.splitlines() if line.startswith("+T")] == [*changed.values()]
    assert project.run_git("diff", "--name-only").split() == (["CLAUDE.md"] if changed else [])
