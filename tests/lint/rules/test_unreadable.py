"""The `unreadable` rule."""

import json

import pytest

from samples import COMMAND_PATH


@pytest.mark.parametrize(
    ("rule", "denied_paths"),
    [
        ("Read(./p/**)", ["p/a.md", "z/p/b.md", "link.md"]),
        ("Read(/p/**)", ["p/a.md", "link.md"]),
        ("Read(B.md)", ["z/p/b.md"]),
        ("Edit(./p/**)", []),
    ],
)
@pytest.mark.parametrize("name", ["CLAUDE.md", COMMAND_PATH])
def test_claude_deny_rule_makes_file_unreadable(project, rule, denied_paths, name):
    settings = json.dumps({"permissions": {"deny": [rule]}})
    project.write({".claude/settings.json": settings, "p/a.md": "", "p/t.md": "", "z/p/b.md": ""})
    (project / "link.md").symlink_to("p/t.md")
    text = "@p/a.md @z/p/b.md @link.md"
    assert project.check(text, name) == [
        ("unreadable", "warning", f"@{path}") for path in denied_paths
    ]
    assert len(project.get_attached_paths(text, name)) == 3 - len(denied_paths)
    assert project.check(text, "GEMINI.md") == []
