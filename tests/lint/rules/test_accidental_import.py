"""The `accidental-import` rule."""


def test_word_in_prose_is_reported_only_for_gemini(project):
    text = '```\n@router.put("/x")\n```\n'
    text += "It is @deprecated, as is @shop/cart. ops@example.test \\@oncall"
    for name in ("CLAUDE.md", "QWEN.md", ".claude/commands/a.md", "a.prompt.md"):
        assert project.check(text, name) == []
    assert project.check(text, "GEMINI.md") == [
        ("accidental-import", "warning", word) for word in ("@deprecated", "@shop/cart")
    ]
