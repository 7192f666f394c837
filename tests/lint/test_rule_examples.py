"""Runs the examples in docs/rules.md."""

import re

import pytest

import atpath
from atpath.lint.registry import RULES
from projects import REPOSITORY, format_numbered_lines

PAGE = (REPOSITORY / "docs/rules.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(
    r"## (\S+)\n.*?\| `(\S+)` \| \|\n.*?\| Bad \| `+(.*?)`+ \|\n\| Good \| `+(.*?)`+ \|", PAGE, re.S
)


def test_every_rule_has_example():
    assert [code for code, *_ in EXAMPLES] == list(RULES)


@pytest.mark.parametrize(("code", "prompt", "bad", "good"), EXAMPLES)
def test_bad_example_violates_rule_and_good_example_passes(project, code, prompt, bad, good):
    bad, good = (text.replace("⏎", "\n") for text in (bad, good))
    one_line_files = (
        "docs/style.mdc",
        "docs/my notes.md",
        ".env",
        ".env.example",
        "build/out.md",
        "hops/5.md",
    )
    project.write(dict.fromkeys(one_line_files, "x\n"))
    project.write({f"hops/{n}.md": f"@{n + 1}.md" for n in range(1, 5)})
    project.write(
        {
            "docs/guide.md": format_numbered_lines(30),
            "docs/latin1.txt": "café au lait".encode("latin-1"),
            "docs/long.md": ("x" * 79 + "\n") * 2500,
            "docs/index.md": "@gone.md",
            "logo.bin": b"\0\1",
            ".gitignore": "build/",
            "atpath.toml": "max-tokens = 60000\nmax-context-tokens = 40000",
        }
    )
    (project / "loop.md").symlink_to("loop.md")
    project.write({prompt: bad})
    if code.startswith("stale-"):
        project.write({"docs/old.md": "x\n", "docs/list.md": format_numbered_lines(5)}).commit()
        project.run_git("mv", "docs/old.md", "docs/new.md")
        project.write({"docs/list.md": "First\n" + format_numbered_lines(5)})
    assert code in [d.code for d in atpath.check(project / prompt)]
    assert atpath.check(project.write({prompt: good}) / prompt) == []
