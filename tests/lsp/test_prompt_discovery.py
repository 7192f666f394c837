"""Prompts that `check` skips, and mentions of skills, still take part in moves and fixes."""

PROMPT = "a.prompt.md"
UNCHECKED_PROMPTS = [
    *("CLAUDE.local.md", "archive/CLAUDE.md", ".claude/commands/mine.md", "scratch/a/AGENTS.md"),
]


def get_move_replacements(client, old_name, new_name):
    """Return the `newText` of each edit for a move, by path relative to the project."""
    changes = (client.request_move_edit(old_name, new_name) or {}).get("changes", {})
    return {
        uri.rpartition("project/")[2]: [edit["newText"] for edit in edits]
        for uri, edits in changes.items()
    }


def test_ignored_and_excluded_prompts_follow_moves_but_are_not_checked(project, start_client):
    project.write({".gitignore": "*.local.md\n.claude/\nscratch/", "docs/a.md": "@no/b.md"})
    project.write({"atpath.toml": 'exclude = ["archive/"]'})
    for name in UNCHECKED_PROMPTS:
        root_prefix = "" if name.startswith(".") else "../" * name.count("/")
        project.write({name: f"Read @{root_prefix}docs/a.md and @no/c.md"})
    client = start_client()
    assert set(get_move_replacements(client, "docs/a.md", "docs/b.md")) == set(UNCHECKED_PROMPTS)
    assert {row["path"] for row in client.execute_command("atpath.tree")} == set(UNCHECKED_PROMPTS)
    references = client.execute_command("atpath.references", client.get_uri("docs"))
    assert len(references) == len(UNCHECKED_PROMPTS)
    assert client.get_workspace_codes() == []
    assert [d["code"] for d in client.check_text("docs/a.md", "@no/b.md")] == ["missing-file"]
    project.write({"scratch/new/CLAUDE.md": "@../../docs/a.md"})
    assert "scratch/new/CLAUDE.md" in get_move_replacements(client, "docs/a.md", "docs/b.md")


def test_fix_satisfies_agent_of_ignored_prompt(project):
    project.write({".gitignore": "GEMINI.md", "GEMINI.md": "@n.md", "CLAUDE.md": "@n.md"})
    project.write({"n.md": "Read (@a.md).\n", "a.md": ""})
    project.run("check", "--fix")
    assert project.run("check", "GEMINI.md").returncode == 0


def test_prompts_above_workspace_folder_follow_moves(project, start_client):
    project.write({"CLAUDE.md": "@web/a.md @no/b.md", "web/a.md": ""})
    client = start_client(project / "web")
    assert get_move_replacements(client, "a.md", "b.md") == {"CLAUDE.md": ["@web/b.md"]}
    assert [row["label"] for row in client.execute_command("atpath.tree")] == ["../CLAUDE.md"]
    assert client.get_workspace_codes() == []


def test_skill_mentions_follow_move_of_skill_directory(project, start_extension_client):
    project.write({".agents/skills/tidy/SKILL.md": "Tidy", PROMPT: "/tidy now, and $tidy."})
    client = start_extension_client()
    assert get_move_replacements(client, ".agents/skills/tidy", ".agents/skills/neat") == {
        PROMPT: ["/neat", "$neat"]
    }
    assert client.get_notification_params("atpath/notice") == []
    assert get_move_replacements(client, ".agents/skills/tidy", "attic/tidy") == {}
    (notice,) = client.get_notification_params("atpath/notice")
    assert [row["text"] for row in notice["locations"]] == ["/tidy", "$tidy"]
