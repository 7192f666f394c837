"""On generated input, the server, the library and the command line give the same results."""

import json
import random
import re

import pytest

import atpath
from atpath.agents import AGENTS
from generated import generate_project
from samples import get_seed_count
from scanning import FILES, PIECES
from stdio_client import (
    UTF32_CAPABILITIES,
    summarize_library_diagnostics,
    summarize_lsp_diagnostics,
)

FAILURE_CODES = {
    *("missing-file", "wrong-base", "wrong-case", "touching-text", "hidden-by-markup"),
    "unsupported-type",
}


def iter_outcomes(hover_text, agent):
    """Yield "fails", "pointer" or "loads" for each sentence of `hover_text` about `agent`."""
    summary = hover_text.partition("```")[0].partition("\n\n")[2]
    for sentence in re.split(r"(?<=\.)\s+", summary):
        if agent.title in sentence:
            if sentence.startswith("**Not loaded**"):
                yield "fails"
            elif "only the path" in sentence:
                yield "pointer"
            elif re.search(r"\b(load|send)s? ", sentence):
                yield "loads"


def iter_descendants(row):
    for child in row["children"]:
        yield child
        yield from iter_descendants(child)


def collect_mention_hovers(client, name, lines):
    """Return the hover text of each mention in `lines`, by (line, column) counting from 1."""
    hovers = {}
    for line_index, line in enumerate(lines):
        for sigil in re.finditer("@", line):
            hover = client.request_at("hover", name, line_index, sigil.start())
            if hover and hover["range"]["start"]["character"] == sigil.start():
                hovers[line_index + 1, sigil.start() + 1] = hover["contents"]["value"]
    return hovers


def assert_hover_reports_failure(client, name, diagnostic):
    hover = client.request_at("hover", name, diagnostic.line - 1, diagnostic.column - 1)
    if diagnostic.code in FAILURE_CODES:
        for agent_name in diagnostic.agents:
            assert "fails" in iter_outcomes(hover["contents"]["value"], AGENTS[agent_name])


def assert_outcomes_match_diagnostics(outcomes_by_position, diagnostics):
    failed_positions = {
        position for position, outcomes in outcomes_by_position.items() if "fails" in outcomes
    }
    assert failed_positions <= {(d.line, d.column) for d in diagnostics}
    assert failed_positions >= {(d.line, d.column) for d in diagnostics if d.code in FAILURE_CODES}


def assert_outcomes_match_tree(outcomes_by_position, hovers, tree):
    all_outcomes = [outcome for outcomes in outcomes_by_position.values() for outcome in outcomes]
    children = tree["children"]
    assert all_outcomes.count("fails") >= sum(row["dropped"] for row in children)
    assert all_outcomes.count("pointer") == sum(row["outcome"] == "pointer" for row in children)
    loading_hovers = [
        hovers[position]
        for position, outcomes in outcomes_by_position.items()
        if outcomes == {"loads"}
    ]
    for row in children:
        if row["outcome"] == "loads":
            assert any(f"**{row['path']}**" in hover for hover in loading_hovers)


def assert_expansion_matches_tree(tree):
    expansion = atpath.expand(tree["file"], agent=tree["agent"])
    rows = list(iter_descendants(tree))
    assert expansion.tokens == tree["tokens"]
    assert [(skipped.path, skipped.reason) for skipped in expansion.skipped] == [
        (row["path"], row["reason"]) for row in rows if row["reason"]
    ]
    assert {file.path for file in expansion.files} == {
        row["path"] for row in rows if row["outcome"] == "loads" and not row["reason"]
    }
    assert len(expansion.pointers) == sum(row["outcome"] == "pointer" for row in tree["children"])


@pytest.mark.parametrize("seed", range(get_seed_count(4, thorough=12)))
def test_hover_diagnostics_tree_and_expand_agree_for_each_agent(project, start_client, seed):
    names = generate_project(project, random.Random(seed))
    project.write({"atpath.toml": f"agents = {json.dumps(list(AGENTS))}"})
    all_diagnostics = atpath.check()
    agent_flags = [f"--agent={agent_name}" for agent_name in AGENTS]
    all_trees = json.loads(project.run("tree", "--format=json", *agent_flags).stdout)
    client = start_client(capabilities=UTF32_CAPABILITIES)
    client.wait_for_workspace()
    compared_tree_count = 0
    for name in names:
        text = (project / name).read_text(encoding="utf-8")
        lines = text.split("\n")
        expected = [d for d in all_diagnostics if d.path == name]
        actual = client.check_text(name, text)
        assert sorted(d["message"] for d in actual) == sorted(d.message for d in expected)

        mention_diagnostics = []
        for diagnostic in expected:
            if lines[diagnostic.line - 1].startswith("@", diagnostic.column - 1):
                mention_diagnostics.append(diagnostic)
            else:
                assert_hover_reports_failure(client, name, diagnostic)

        hovers = collect_mention_hovers(client, name, lines)
        for agent in AGENTS.values():
            outcomes_by_position = {
                position: set(iter_outcomes(hover, agent)) for position, hover in hovers.items()
            }
            agent_diagnostics = [d for d in mention_diagnostics if agent.name in d.agents]
            assert_outcomes_match_diagnostics(outcomes_by_position, agent_diagnostics)

            trees = [
                tree for tree in all_trees if (tree["agent"], tree["path"]) == (agent.name, name)
            ]
            uses_two_dialects = any(len(outcomes) > 1 for outcomes in outcomes_by_position.values())
            if trees and not uses_two_dialects:
                (tree,) = trees
                assert_outcomes_match_tree(outcomes_by_position, hovers, tree)
                assert_expansion_matches_tree(tree)
                compared_tree_count += 1
    assert compared_tree_count >= 3


def test_server_matches_library_and_command_line_on_random_text(project, start_client):
    client = start_client(capabilities=UTF32_CAPABILITIES)
    project.write(FILES)
    rng = random.Random(1)
    for iteration in range(get_seed_count(45, thorough=150)):
        name = rng.choice(["a.prompt", "CLAUDE.md", "GEMINI.md", ".claude/commands/a.md"])
        text = "".join(rng.choices([piece for piece in PIECES if piece != "\0"], k=20))
        expected = [d for d in atpath.check(name, text=text) if d.path == name]
        actual = client.check_text(name, text)
        assert summarize_lsp_diagnostics(actual) == summarize_library_diagnostics(expected)
        expansion = atpath.expand(name, text=text)
        assert client.execute_command("atpath.expand", client.get_uri(name)) == expansion.as_json()
        if iteration % 15 == 0:
            process = project.run(
                "expand", "-", "--stdin-filename", name, stdin=text.encode(), encoding=None
            )
            assert process.stdout.decode() == expansion.prompt
