"""The commands behind the context view and the prompts view."""

import atpath

RULE = ".claude/rules/sql.md"
SCOPED_RULE_TEXT = "---\npaths: server/**/*.sql\n---\nUse joins\n"


def get_label_tree(rows):
    """Return a (label, *children) tuple for each of `rows`, recursively."""
    return [(row["label"], *get_label_tree(row["children"])) for row in rows]


async def test_context_command_matches_library(editor, project):
    project.write({"AGENTS.md": "Team", "server/AGENTS.md": "Here", "server/a.sql": ""})
    project.write({RULE: SCOPED_RULE_TEXT})
    actual = await editor.execute_command("atpath.context")
    assert actual == [context.as_json() for context in atpath.context()]
    options = {"agent": ["claude"], "reads": [editor.get_uri("server/a.sql")], "expand": True}
    (context,) = atpath.context("server", agent="claude", reads="server/a.sql", expand=True)
    actual = await editor.execute_command("atpath.context", editor.get_uri("server"), options)
    assert actual == [context.as_json()]


async def test_context_view_follows_active_file_disk_and_unsaved_text(editor, project):
    project.write({"CLAUDE.md": "Team", RULE: SCOPED_RULE_TEXT, "server/a.sql": ""})

    async def get_view(name="server/a.sql"):
        return get_label_tree(
            await editor.execute_command("atpath.contextView", editor.get_uri(name))
        )

    startup_group = ("At the start", ("1 · CLAUDE.md",))
    await editor.expect_result(
        get_view, [("Claude Code", ("For a.sql", ("3 · sql.md",)), startup_group)]
    )
    assert await get_view("b.py") == [("Claude Code", startup_group, ("Later", ("3 · sql.md",)))]
    (project / RULE).unlink()
    assert await get_view() == [("Claude Code", startup_group)]
    editor.set_text("CLAUDE.md", "x" * 8000)
    assert await get_view() == [("Claude Code", ("At the start", ("2.0k · CLAUDE.md",)))]


async def test_prompts_view_sorts_commands_by_descending_cost(editor, project):
    project.write({"CLAUDE.md": "Team", "a.prompt.md": "Hi", "big.md": "x" * 400})
    project.write({".claude/commands/z.md": "@gone/a.md @big.md"})
    assert get_label_tree(await editor.execute_command("atpath.promptsView")) == [
        ("105 · z.md", ("100 · big.md",), ("a.md",)),
        ("1 · a.prompt.md",),
    ]
