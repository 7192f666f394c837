"""Text and JSON output of `atpath tree`."""

import json


def test_tree_shows_cumulative_token_counts(sample_project):
    assert [line.split() for line in sample_project.run("tree").stdout.splitlines()] == [
        ["CLAUDE.md", "(Claude", "Code)", "2", "lines", "~85", "tokens", "█" * 16],
        ["├─", "a.md", "1", "line", "~80", "tokens", "█" * 16],
        ["│", "└─", "c.md", "40", "lines", "~78", "tokens", "█" * 15],
        ["└─", "b.py", "not", "loaded:", "touching-text"],
    ]
    (root_node,) = json.loads(sample_project.run("tree", "--format=json").stdout)
    assert root_node["children"][0]["children"][0]["tokens"] == 78


def test_secret_sent_by_agent_is_not_marked_dropped(project):
    project.write({".env": "A=1", "k.pem": "", "CLAUDE.md": "@.env @k.pem"})
    sent_child, skipped_child = json.loads(project.run("tree", "--format=json").stdout)[0][
        "children"
    ]
    assert (sent_child["reason"], sent_child["dropped"], skipped_child["dropped"]) == (
        "secret-file",
        False,
        True,
    )
    assert "Claude Code sends it" in sent_child["message"]
