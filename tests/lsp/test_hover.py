"""Hover: what a reference attaches, which agents load it, and what the preview must not show."""

import struct

from markdown_it import MarkdownIt

from projects import format_numbered_lines

PROMPT = "a.prompt.md"
RULE = ".claude/rules/sql.md"


def get_agent_paragraphs(hover):
    """Return the paragraphs between the title of `hover` and its preview."""
    return hover.partition("\n\n```")[0].split("\n\n")[1:]


async def test_hover_shows_attached_content_or_reason_for_none(editor, project):
    project.write(
        {"a.py": format_numbered_lines(40), "docs/rules.md": "Be kind", ".env": "TOKEN=1"}
    )
    assert await editor.hover(PROMPT, "😀 @a$0.py:2-3") == (
        "**a.py** · lines 2-3 of 40 · 14 bytes · ~4 tokens\n\nAttaches these lines.\n\n"
        "```python\nline 2\nline 3\n```"
    )
    assert "rules.md" in await editor.hover(PROMPT, "@do$0cs/")
    assert "It is in code" in await editor.hover(PROMPT, "`@a$0.py`")
    assert "TOKEN" not in await editor.hover(PROMPT, "@.e$0nv")
    assert await editor.hover(PROMPT, "pl$0ain @a.py") is None
    touching_text_hover = await editor.hover("CLAUDE.md", "Obey (@docs/$0rules.md)")
    assert "Not loaded" in touching_text_hover and "Be kind" in touching_text_hover
    assert "loads the whole file" in await editor.hover("CLAUDE.md", "@docs/$0rules.md#setup")
    assert "sees only the path" in await editor.hover(".claude/agents/a.md", "@a$0.py")


async def test_hover_previews_lines_of_repeated_range(editor, project):
    project.write({"a.py": format_numbered_lines(20)})
    hover = await editor.hover("a.prompt.md", "@a.py:10-12 @a$0.py:10-12")
    assert hover.endswith("```python\nline 10\nline 11\nline 12\n```")


async def test_image_attached_by_agent_counts_as_loaded(editor, project):
    project.write({"a.png": b"\x89PNG\0"})
    hover = await editor.hover(".claude/commands/a.md", "@a$0.png")
    assert "Claude Code loads it as an image" in hover
    assert f"![](<{editor.get_uri('a.png')}>)" in hover
    assert "not loaded" not in await editor.get_lens_title(".claude/commands/a.md")


def test_hover_scales_only_large_images(project, start_extension_client):
    for name, size in {"big.png": (2100, 600), "icon.png": (16, 16)}.items():
        project.write({name: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II5x", *size)})
    client = start_extension_client()
    client.set_text(PROMPT, "@big.png @icon.png")
    big_hover, icon_hover = (
        client.request_at("hover", PROMPT, 0, column)["contents"]["value"] for column in (1, 11)
    )
    assert "big.png|width=420>" in big_hover and "icon.png>" in icon_hover


async def test_file_name_and_content_cannot_inject_markup_into_hover(editor, project):
    project.write({"[a](b)_c_.md": "```\n[x](command:run)\n````\n![y](z)"})
    hover = await editor.hover(PROMPT, '@"$0[a](b)_c_.md"')
    assert not any(tag in MarkdownIt().render(hover) for tag in ("<a ", "<img", "<em>"))


async def test_hover_hides_secret_but_reports_that_agent_sends_it(editor, project):
    project.write({".env": "TOKEN=1"})
    hover = await editor.hover("CLAUDE.md", "@.e$0nv")
    assert get_agent_paragraphs(hover) == ["Claude Code sends it; it is not shown here."]
    assert "TOKEN" not in hover
    lens_title = await editor.get_lens_title("CLAUDE.md")
    assert lens_title == "1 file · ~2 tokens · Claude Code: at the start"


async def test_hover_in_agents_md_reports_result_for_each_agent(editor, project):
    project.write({"a.py": "A", ".github/copilot-instructions.md": "", ".cursor/rules/r.mdc": ""})
    assert get_agent_paragraphs(await editor.hover("AGENTS.md", "Read @a$0.py.")) == [
        "Copilot CLI loads the whole file. "
        "Codex, VS Code (by its source) and Cursor (by its docs) see only the path.",
        "**Not loaded** by Claude Code.",
    ]


async def test_hover_names_file_that_overrides_prompt(editor, project):
    project.write({"a.py": "A", "CLAUDE.md": "Other rules"})
    assert get_agent_paragraphs(await editor.hover("AGENTS.md", "Read @a$0.py")) == [
        "Codex sees only the path.",
        "Claude Code reads CLAUDE.md instead of this file.",
    ]


async def test_hover_states_when_import_loads(editor, project):
    project.write({"guide.md": "Guide", "CLAUDE.local.md": "Mine", ".gitignore": "*.local.md"})
    rule_text = "---\npaths: server/**/*.sql\n---\nUse joins\n\n@../../gu$0ide.md"
    assert "at the start" in await editor.hover(RULE, rule_text)
    hover = await editor.hover("AGENTS.md", "Read @gu$0ide.md now")
    assert "Claude Code reads CLAUDE.local.md instead of this file" in hover


async def test_imported_prompt_shows_result_of_both_dialects(editor, project):
    project.write(
        {"CLAUDE.md": "@prompts/r.md", "prompts/r.md": "", "docs/g.md": format_numbered_lines(3)}
    )
    await editor.wait_for_workspace()
    assert get_agent_paragraphs(await editor.hover("prompts/r.md", "@docs/$0g.md:1-2")) == [
        "atpath expand loads these lines.",
        "**Not loaded** by Claude Code.",
    ]
    (diagnostic,) = await editor.expect_diagnostics(
        "prompts/r.md", ("wrong-base", "@docs/g.md:1-2")
    )
    assert "No single spelling works for" in diagnostic.message
    assert not await editor.get_fixes("prompts/r.md", "@docs/$0g.md:1-2", ["source.fixAll"])


async def test_hover_on_scope_pattern_lists_matches_for_each_agent(editor, project):
    project.write({"src/a.ts": "", "src/`b`.ts": "", ".github/copilot-instructions.md": "Hi"})

    async def get_paragraphs():
        return (await editor.hover(RULE, '---\npaths: "docs/**, s$0rc/"\n---\n')).split("\n\n")

    await editor.expect_result(
        get_paragraphs,
        [
            "**src/**",
            "Claude Code: 2 files.",
            "```text\nsrc/`b`.ts\nsrc/a.ts\n```",
            "Copilot CLI and VS Code (by its source): **no file**.",
        ],
    )
    assert "pattern is ignored" in await editor.hover(RULE, "---\nglobs: s$0rc/**\n---\n")
