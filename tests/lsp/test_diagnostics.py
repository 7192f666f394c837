"""Published diagnostics: their ranges, which prompts get them, and when they are updated."""

import time

from lsprotocol import types

from projects import format_numbered_lines
from stdio_client import UTF32_CAPABILITIES

PROMPT = "a.prompt.md"
RULE = ".claude/rules/sql.md"
SCOPED_RULE_TEXT = "---\npaths: server/**/*.sql\n---\nUse joins\n"
# The server does not cache what it reads from a path that changed more recently than this.
SETTLING_SECONDS = 2


async def test_ranges_are_exact_after_emoji_and_unusual_line_separators(editor, project):
    project.write({"docs/a.md": "", "b.bin": b"\0"})
    editor.set_text(PROMPT, "😀 é @docs/\r\n\x0c\u2028😀 @b.bin, @../x.md\r\n好@docs/😀.md.")
    await editor.expect_diagnostics(
        PROMPT,
        ("directory", "@docs/"),
        ("binary-file", "@b.bin"),
        ("outside-project", "@../x.md"),
        ("missing-file", "@docs/😀.md"),
    )


def test_byte_order_mark_in_buffer_counts_as_column(start_client):
    client = start_client(capabilities=UTF32_CAPABILITIES)
    (diagnostic,) = client.check_text("a.prompt", "\ufeff@no/a.md")
    assert [diagnostic["range"][edge]["character"] for edge in ("start", "end")] == [1, 9]


async def test_diagnostics_follow_disk_and_config_without_file_events(editor, project):
    editor.set_text(PROMPT, "@docs/a.md:3")
    await editor.expect_diagnostics(PROMPT, ("missing-file", "@docs/a.md:3"))
    project.write({"docs/a.md": format_numbered_lines(1)})
    await editor.expect_diagnostics(PROMPT, ("bad-range", "@docs/a.md:3"))
    project.write({"atpath.toml": 'rules = { bad-range = "off" }'})
    await editor.expect_diagnostics(PROMPT)


async def test_closed_prompt_is_checked_on_creation_and_cleared_on_deletion(editor, project):
    project.write({"x/AGENTS.md": "@no/a.md", "vendor/AGENTS.md": "@no/a.md"})
    (project / "x/CLAUDE.md").symlink_to("AGENTS.md")
    await editor.expect_diagnostics("x/AGENTS.md", ("missing-file", "@no/a.md"))
    assert list(editor.client.diagnostics) == [editor.get_uri("x/AGENTS.md")]
    (project / "x/CLAUDE.md").unlink()
    (project / "x/AGENTS.md").unlink()
    await editor.expect_diagnostics("x/AGENTS.md")


async def test_closed_prompts_are_discovered_through_symlinks_and_nested_configs(editor, project):
    project.write(
        {
            "shared/c.md": "@no/a.md",
            "sub/atpath.toml": 'exclude = ["old"]\n[prompts]\n"*.task" = "standard"',
            "sub/old/CLAUDE.md": "@no/a.md",
            "sub/t.task": "@no/b.md",
            ".claude/settings.json": "{}",
        }
    )
    (project / ".claude/commands").symlink_to("../shared")
    await editor.expect_diagnostics("shared/c.md", ("missing-file", "@no/a.md"))
    await editor.expect_diagnostics("sub/t.task", ("missing-file", "@no/b.md"))
    assert not editor.client.diagnostics.get(editor.get_uri("sub/old/CLAUDE.md"))


async def test_imported_file_gets_all_features_and_buffer_overrides_disk(editor, project):
    project.write({"notes/index.md": "@gone.md", "notes/b.md": "Bee"})
    editor.set_text("CLAUDE.md", "@notes/index.md")
    (broken_import,) = await editor.expect_diagnostics(
        "CLAUDE.md", ("broken-import", "@notes/index.md")
    )
    assert broken_import.related_information[0].location.uri == editor.get_uri("notes/index.md")
    await editor.expect_diagnostics("notes/index.md", ("missing-file", "@gone.md"))
    assert await editor.accept_completion("notes/index.md", "@b.") == "@b.md"
    assert "Bee" in await editor.hover("notes/index.md", "@b$0.md")
    await editor.expect_diagnostics("CLAUDE.md")


async def test_marker_file_of_another_agent_adds_its_diagnostics(editor, project):
    project.write({"Makefile": "", "AGENTS.md": "Run @Makefile"})
    editor.set_text("AGENTS.md", "Run @Makefile")
    await editor.expect_diagnostics("AGENTS.md")
    project.write({".github/copilot-instructions.md": "Be brief."})
    (diagnostic,) = await editor.expect_diagnostics(
        "AGENTS.md", ("unsupported-syntax", "@Makefile")
    )
    assert diagnostic.message.startswith("Copilot CLI")


async def test_truncated_text_is_dimmed_when_parent_instructions_grow(editor, project):
    editor.set_text("svc/AGENTS.md", "kept\nlost\nlost too\n")
    await editor.expect_diagnostics("svc/AGENTS.md")
    editor.set_text("AGENTS.md", "x" * (32_768 - 5))
    _, dimming_hint = await editor.expect_diagnostics(
        "svc/AGENTS.md", ("too-large", "lost"), ("too-large", "lost\nlost too\n")
    )
    assert dimming_hint.severity == types.DiagnosticSeverity.Hint
    assert list(dimming_hint.tags) == [types.DiagnosticTag.Unnecessary]


async def test_scope_diagnostic_follows_creation_and_deletion_of_matching_files(editor, project):
    editor.set_text(RULE, SCOPED_RULE_TEXT)
    await editor.expect_diagnostics(RULE, ("bad-scope", "server/**/*.sql"))
    project.write({"server/db/a.sql": ""})
    await editor.expect_diagnostics(RULE)
    (project / "server/db/a.sql").unlink()
    await editor.expect_diagnostics(RULE, ("bad-scope", "server/**/*.sql"))


def test_range_diagnostic_of_pointer_follows_unsaved_text_of_target(project, start_client):
    project.write({"AGENTS.md": "Read @a.md:3 first", "CLAUDE.md": "@AGENTS.md", "a.md": "1\n2\n3"})
    project.write({"atpath.toml": 'agents = ["codex"]'})
    client = start_client()
    uri = client.get_uri("AGENTS.md")
    client.check_text("a.md", "1\n2\n3")
    time.sleep(SETTLING_SECONDS + 0.1)
    client.check_text("AGENTS.md", "Read @a.md:3 now")
    assert client.check_text("AGENTS.md", "Read @a.md:3 first") == []
    client.set_text("a.md", "1")
    client.wait_until(lambda: [d["code"] for d in client.diagnostics[uri]] == ["bad-range"])
