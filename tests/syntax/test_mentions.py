"""Which text is parsed as a mention, and its span."""

import pytest


@pytest.mark.parametrize(
    ("text", "header"),
    [
        *((f"See @src/a.py{end}", "src/a.py (30 lines)") for end in ".,;:!?。，"),
        *(
            (f"{a}@src/a.py{b}", "src/a.py (30 lines)")
            for a, b in ("()", "[]", '""', "''", "__", "“”")
        ),
        ("**@src/a.py**", "src/a.py (30 lines)"),
        ("请看@src/a.py里的规则", "src/a.py (30 lines)"),
        ("请看@docs/说明.md，然后", "docs/说明.md (30 lines)"),
        ("@src/a.py's rules", "src/a.py (30 lines)"),
        ("|@src/a.py|", "src/a.py (30 lines)"),
        ("<file>@src/a.py</file>", "src/a.py (30 lines)"),
        ("<context>\n@src/a.py\n</context>", "src/a.py (30 lines)"),
        ("@src/a.py#setup", "src/a.py (30 lines)"),
        ("@docs/c#.md", "docs/c#.md (30 lines)"),
        ("@src/__init__.py", "src/__init__.py (30 lines)"),
        ('@"my notes.md"', "my notes.md (30 lines)"),
        ("@my\\ notes.md.", "my notes.md (30 lines)"),
        ("(see @app/(shop)/[sku]/page.tsx)", "app/(shop)/[sku]/page.tsx (30 lines)"),
        ("@src/a.py:10", "src/a.py (lines 10-10 of 30)"),
        *(
            (f"@src/a.py{r}.", "src/a.py (lines 10-20 of 30)")
            for r in (":10-20", "#L10-20", "#L10-L20")
        ),
        ('@"my notes.md":2-3', "my notes.md (lines 2-3 of 30)"),
        ('@"my notes.md"#L2-3', "my notes.md (lines 2-3 of 30)"),
    ],
)
def test_valid_mention_loads_without_diagnostics(standard_project, text, header):
    assert f"--- File: {header} ---" in standard_project.expand(text).prompt
    assert standard_project.check(text) == []


@pytest.mark.parametrize(
    "text",
    [
        *("ops@src/a.py", "josé@src/a.py", "\\@src/a.py", "@@src/a.py", "@ src/a.py", "@", "@."),
        *("`@src/a.py`", "```\n@src/a.py\n```", "~~~\n@gone/b.py\n~~~", "x\n\n    @src/a.py"),
        *("<!-- @src/a.py -->", "a <!-- @gone/b.py --> b", "---\nsee: @src/a.py\n---\n"),
        *("@Override", "@scope/pkg", "@types/node", "@agent-reviewer", "@server:docs/a.md"),
        *("@$1", "@{name}", "@<file>", "@path/to/x.md", "@src/$NAME.py", "@src/log_[date].md"),
        *(
            "@/lib",
            "@/lib/utils.ts",
            "@/src",
            "@app.route",
            '@mock.py("x")',
            "@v1.2",
            "@src/..x...y",
        ),
        *("https://example.test/@user/a.md", "npm i pkg@src/a.py", "$HOME and $5"),
    ],
)
def test_non_mention_is_neither_expanded_nor_reported(standard_project, text):
    assert standard_project.expand(text)[:3] == (text, [], [])
    assert standard_project.check(text) == []


@pytest.mark.parametrize("path", ["gone/b.py", "gone/", "./gone", "src/gone", "gone.py"])
def test_diagnostic_span_covers_exactly_missing_mention(standard_project, path):
    assert standard_project.check(f"😀 Read @{path}.") == [("missing-file", "warning", f"@{path}")]


def test_gemini_command_is_parsed_only_in_prompt_field(project):
    text = 'description = "needs @{gone/a.md} or @{"\nprompt = "`@{gone/b.md}`"'
    assert project.check(text, ".gemini/commands/a.toml") == [
        ("missing-file", "warning", "@{gone/b.md}")
    ]
