"""Paths, file contents and text generators that tests in several packages share."""

import os

from hypothesis import strategies as st

from scanning import PIECES

COMMAND_PATH = ".claude/commands/go.md"
DOCUMENT_PATH = "docs/x.md"
RULE_PATH = ".claude/rules/r.md"
VSCODE_PROMPT_PATH = ".github/prompts/r.prompt.md"

COPILOT_FILES = {".github/copilot-instructions.md": "Be kind"}
GUIDE_TEXT = "# Guide\n\nUse tabs.\n"
LINE_OF_100_BYTES = "x" * 99 + "\n"
LONG_SKILL = "---\nname: ship\ndescription: Ship it\n---\n" + "Step\n" * 100
PASSWORD = "k3X9q7W1zR"
SCOPED_RULE = '---\npaths: "src/**"\n---\nUse cents\n'
SHIFT_JIS = "first line\n# 日本語のコメント\n".encode("shift_jis")
SOURCE_CODE = "".join(f"value_{number} = {number}\n" for number in range(40))
UNFIXED_TEXT, FIXED_TEXT = "Read @a.py.\n", "Read @a.py .\n"

PROMPT_TEXTS = st.lists(st.sampled_from(PIECES), max_size=24).map("".join)


def generate_source(name, line_count=20):
    """Return source code that shares no line with the result for any other `name`."""
    return "".join(f"{name}_{number} = compute_{name}({number})\n" for number in range(line_count))


def is_thorough_run():
    """Return whether the `THOROUGH` variable asks for more test cases, as it does in CI."""
    return bool(os.environ.get("THOROUGH"))


def get_seed_count(default, thorough=None):
    """Return the number of cases for a property test.

    That is the `SEEDS` variable if it is set, `thorough` in a thorough run, and else `default`.
    """
    return int(os.environ.get("SEEDS", thorough if thorough and is_thorough_run() else default))
