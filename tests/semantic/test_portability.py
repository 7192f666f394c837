"""Paths that only some operating systems resolve get the same diagnostic on all of them."""

import pytest

import atpath


@pytest.mark.parametrize(
    ("name", "text", "code", "expected_text"),
    [
        ("GEMINI.md", "Read @docs/a.md.", "touching-text", "Add a space"),
        ("GEMINI.md", "Read @docs./a.md", "missing-file", "Correct the path"),
        ("CLAUDE.md", "Read @docs\\a.md", "unsupported-syntax", "Write @docs/a.md"),
        ("a.prompt.md", "Read @docs\\a.md", "unsupported-syntax", "Write @docs/a.md"),
        ("a.prompt.md", "Read @Docs/A.md", "wrong-case", "Write @docs/a.md"),
        ("a.prompt.md", "@nul @con and @docs/aux.md", "missing-file", "docs/aux.md"),
        ("GEMINI.md", "Read @docs/a.md:1", "unsupported-syntax", "Write @docs/a.md (line 1)"),
    ],
)
def test_platform_dependent_path_gets_same_diagnostic_everywhere(
    project, name, text, code, expected_text
):
    project.write({"docs/a.md": "A\n", name: text})
    (diagnostic,) = atpath.check()
    assert (diagnostic.code, expected_text in diagnostic.message) == (code, True), diagnostic
