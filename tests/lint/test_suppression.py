"""Scope of `atpath: ignore` comments."""

import pytest

from projects import list_diagnostics
from samples import COMMAND_PATH, GUIDE_TEXT, RULE_PATH

BAD_SCOPE = "---\nglobs: src/**\n---\n\n"
IGNORE_BAD_SCOPE = "<!-- atpath: ignore[bad-scope] -->"
IGNORE_ALL = "<!-- atpath: ignore -->"


@pytest.mark.parametrize(
    "body",
    [
        f"```markdown\n{IGNORE_BAD_SCOPE}\n```\n",
        f"~~~\nText {IGNORE_BAD_SCOPE}\n~~~\n",
        f"Example:\n\n    {IGNORE_BAD_SCOPE}\n",
        f"- Item\n\n  ```\n  {IGNORE_BAD_SCOPE}\n  ```\n",
        f"> ```\n> {IGNORE_BAD_SCOPE}\n> ```\n",
        f"````\n```\n```\n{IGNORE_BAD_SCOPE}\n````\n",
        f"<example>\n```\n{IGNORE_BAD_SCOPE}\n```\n</example>\n",
        f"```\n{IGNORE_BAD_SCOPE}",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_comment_in_code_block_suppresses_nothing(project, body, newline):
    assert project.get_codes((BAD_SCOPE + body).replace("\n", newline), RULE_PATH) == ["bad-scope"]


@pytest.mark.parametrize(
    "body",
    [
        f"```\ncode\n```\n{IGNORE_BAD_SCOPE}\n",
        f"- Item\n    {IGNORE_BAD_SCOPE}\n",
        f"<example>\n```\ncode\n```\n{IGNORE_BAD_SCOPE}\n</example>\n",
    ],
)
def test_comment_outside_code_block_suppresses(project, body):
    assert project.get_codes(BAD_SCOPE + body, RULE_PATH) == []


@pytest.mark.parametrize(
    "template",
    [
        "{comment}\n```\nfirst\n\n@a.md\n```\n",
        "Text\n{comment}\n~~~sh\nfirst\n@a.md\n~~~\n",
        "- Item\n\n  {comment}\n  ```\n  first\n  @a.md\n  ```\n",
        "> {comment}\n> ```\n> first\n> @a.md\n> ```\n",
        "<example>\n{comment}\n```\nfirst\n@a.md\n```\n</example>\n",
    ],
)
def test_comment_before_fence_covers_only_that_block(project, template):
    project.write({"a.md": "A\n"})
    text = template + "@gone/b.md\n"
    unsuppressed_codes = project.get_codes(text.format(comment="<!-- other -->"), COMMAND_PATH)
    assert unsuppressed_codes == ["accidental-import", "missing-file"]
    assert project.get_codes(text.format(comment=IGNORE_ALL), COMMAND_PATH) == ["missing-file"]


@pytest.mark.parametrize(
    "text",
    [
        f"```\n@a.md {IGNORE_ALL}\n```\n",
        f"Text {IGNORE_ALL}\n```\n@a.md\n```\n",
        f"{IGNORE_ALL}\n\n```\n@a.md\n```\n",
        f"{IGNORE_BAD_SCOPE}\n```\n@a.md\n```\n",
    ],
)
def test_other_comments_do_not_cover_block(project, text):
    project.write({"a.md": "A\n"})
    assert project.get_codes(text, COMMAND_PATH) == ["accidental-import"]


def test_comment_in_code_span_suppresses_nothing(project):
    assert project.get_codes("@no/a.md needs `<!-- atpath: ignore -->`") == ["missing-file"]
    assert project.get_codes("`x` @no/a.md <!-- atpath: ignore --> `y`") == []


def test_comment_suppresses_same_or_next_line(project):
    text = (
        "@no/a.md <!-- atpath: ignore[missing-file] -->\n@no/b.md\n"
        "<!-- atpath: ignore[directory, missing-file] -->\n@no/c.md\n"
        "@no/d.md <!-- atpath: ignore[directory] -->\n"
    )
    assert [span_text for *_, span_text in project.check(text)] == ["@no/b.md", "@no/d.md"]


def test_comment_anywhere_suppresses_file_level_diagnostic(project):
    project.write({"claude.md": f"{GUIDE_TEXT}\n<!-- atpath: ignore[unread-file] -->\n"})
    assert list_diagnostics() == []
