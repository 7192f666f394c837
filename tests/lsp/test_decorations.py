"""Code lenses, inlay hints and semantic tokens."""

from lsprotocol import types

RULE = ".claude/rules/sql.md"
SCOPED_RULE_TEXT = "---\npaths: server/**/*.sql\n---\nUse joins\n"


async def test_decorations_show_token_cost_and_status_of_mentions(editor, project):
    project.write({"a.md": "@b.md\n" + "x" * 794, "b.md": "x" * 4000})
    cursor = editor.set_text("CLAUDE.md", "@a.md @no/c.md\n`@a.md`")
    whole_text = types.Range(types.Position(0, 0), cursor.position)
    hint_params = types.InlayHintParams(cursor.document, whole_text)
    (hint,) = await editor.client.text_document_inlay_hint_async(hint_params)
    assert (hint.label, hint.position.character) == ("~1.2k tokens", 5)
    lens_title = await editor.get_lens_title("CLAUDE.md")
    assert lens_title == "2 files · ~1.2k tokens · 1 not loaded · Claude Code: at the start"
    token_params = types.SemanticTokensParams(cursor.document)
    tokens = await editor.client.text_document_semantic_tokens_full_async(token_params)
    assert list(tokens.data) == [0, 0, 5, 0, 0, 0, 6, 8, 1, 0]


async def test_code_lens_states_which_agents_load_file_and_when(editor, project):
    project.write({"CLAUDE.md": "Own", "GEMINI.md": "Own"})
    for name, text, expected_title in (
        ("AGENTS.md", "Team", "~1 token · Codex: at the start · Claude Code: never"),
        (RULE, SCOPED_RULE_TEXT, "~11 tokens · Claude Code: on a read of server/**/*.sql"),
        ("web/GEMINI.md", "Web", "~1 token · Gemini CLI: on a read in web/"),
        ("web/AGENTS.override.md", "Web", "~1 token · Codex: when started in web/"),
    ):
        editor.set_text(name, text)
        assert await editor.get_lens_title(name) == expected_title
