"""Claude Code's Markdown parsing, compared with `marked`, the lexer that its recordings match."""

import itertools
import json
import random
import re
import shutil
import subprocess
from pathlib import Path

import atpath
from projects import REPOSITORY
from recorder.compose import generate_prompt

CLIENT_DIRECTORY = REPOSITORY / "vscode-client"
IMPORT_PATTERN = r"(?:^|\s)@((?:[^\s\\]|\\ )+)"
NAME_PATTERN = r"(n\d+\.md)(?:[.,;:!?)\]}]*|/)"
# Unlike the lexer, the agent continues a block quote here. The recorded rows cover this case.
AFTER_QUOTE_PATTERN = r"(?m)^[ -]*>.*\n[^>\n]"


def generate_markdown(seed):
    numbers = itertools.count()
    return generate_prompt(random.Random(seed), lambda: f"n{next(numbers)}.md", blocks=5)


def test_claude_imports_match_marked_text_tokens(project, require_program):
    node = require_program(shutil.which("node"), "Node")
    require_program((CLIENT_DIRECTORY / "node_modules/marked").exists(), "marked (npm ci)")
    texts = [
        text
        for text in map(generate_markdown, range(3000))
        if not re.search(AFTER_QUOTE_PATTERN, text)
    ]
    command = [
        node,
        Path(__file__).with_name("marked_imports.mjs"),
        CLIENT_DIRECTORY / "package.json",
    ]
    token_lists = json.loads(
        subprocess.check_output(command, input=json.dumps(texts), encoding="utf-8")
    )
    project.write({f"n{number}.md": "" for number in range(20)})

    mismatches, import_count = [], 0
    for text, tokens in zip(texts, token_lists, strict=True):
        paths = (
            path.removesuffix("\\ ")
            for token in tokens
            for path in re.findall(IMPORT_PATTERN, token)
        )
        expected = {name[1] for path in paths if (name := re.fullmatch(NAME_PATTERN, path))}
        actual = {file.path for file in atpath.expand("CLAUDE.md", text=text).files}
        import_count += len(expected)
        if actual != expected:
            mismatches.append((text, actual ^ expected))
    assert mismatches == []
    assert len(texts) > 2000 and import_count > 1000
