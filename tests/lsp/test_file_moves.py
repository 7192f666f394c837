"""`workspace/willRenameFiles`: the edits for a move change the references and nothing else."""

import random
import re
from typing import NamedTuple

import pytest
from lsprotocol import types

from projects import Directory, format_numbered_lines
from samples import get_seed_count

COPILOT_PROMPT = ".github/prompts/r.prompt.md"
RULE = ".claude/rules/sql.md"
SCOPED_RULE_TEXT = "---\npaths: server/**/*.sql\n---\nUse joins\n"
WORDS_BY_ENCODING = {
    "utf-8": "Règles 规则 😀 plain",
    "utf-8-sig": "Règles 规则 😀 plain",
    "utf-16": "Règles 规则 😀 plain",
    "latin-1": "Règles générales plain",
    "gbk": "规则 说明 plain",
    "shift-jis": "規則 表 plain",
}
REFERENCE_TEMPLATES = ["@{}", "[it]({})", "`{}`", "@{}#top"]


class EncodedPrompt(NamedTuple):
    encoding: str
    newline: str
    text: str


def generate_prompts(rng):
    """Return a prompt that refers to a.md for each encoding and line ending, by file name."""
    prompts = {}
    for encoding, words in WORDS_BY_ENCODING.items():
        for index, newline in enumerate(("\n", "\r\n", "\r")):
            text = ""
            for _ in range(rng.randint(2, 4)):
                prefix = " ".join(rng.sample(words.split(), 3))
                reference = rng.choice(REFERENCE_TEMPLATES).format("a.md")
                text += f"{prefix} {reference} end{newline}"
            prompts[f"{encoding}-{index}.prompt.md"] = EncodedPrompt(encoding, newline, text)
    return prompts


def apply_edits(editor, prompt, edits):
    """Return the text of `prompt` after `edits`, as applied by Neovim.

    It splits lines only at the file's own line ending, and never at a lone CR.
    """
    separator = "\n" if prompt.newline == "\r" else prompt.newline
    lines = prompt.text.split(separator)
    for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
        start, end = edit.range.start, edit.range.end
        assert start.line == end.line
        encoded_line = lines[start.line].encode(editor.codec)
        prefix = encoded_line[: start.character * editor.code_unit_bytes].decode(editor.codec)
        suffix = encoded_line[end.character * editor.code_unit_bytes :].decode(editor.codec)
        lines[start.line] = prefix + edit.new_text + suffix
    return separator.join(lines)


@pytest.mark.parametrize("seed", range(get_seed_count(4)))
async def test_move_changes_only_references_in_each_encoding_and_line_ending(editor, project, seed):
    rng = random.Random(seed)
    prompts = generate_prompts(rng)
    project.write({name: prompt.text.encode(prompt.encoding) for name, prompt in prompts.items()})
    project.write({"a.md": ""})
    open_names = rng.sample(sorted(prompts), 6)
    for name in open_names:
        editor.set_text(name, prompts[name].text)
    new_path = rng.choice(["b.md", "docs/é.md"])
    if seed % 2:
        changes = await editor.rename("p.prompt.md", "@a$0.md", new_path)
    else:
        changes = (await editor.request_move_edit("a.md", new_path)).document_changes

    edits_by_uri = {
        change.text_document.uri: change.edits
        for change in changes
        if isinstance(change, types.TextDocumentEdit)
    }
    (warning,) = editor.client.messages
    for name, prompt in prompts.items():
        is_decodable = name in open_names or prompt.encoding.startswith("utf")
        is_editable = is_decodable and prompt.newline != "\r"
        expected = re.sub(r"\ba\.md", new_path, prompt.text) if is_editable else prompt.text
        assert apply_edits(editor, prompt, edits_by_uri.get(editor.get_uri(name), [])) == expected
        assert (name in warning.message) != is_editable


@pytest.mark.parametrize(
    ("old_name", "new_name", "text"),
    [
        ("src/old.py", "lib/new.py", "Plan: move `src/old.py` to `lib/new.py`."),
        ("src/old.py", "lib/new.py", "Never import `src/old.py`"),
        ("src/old.py", "lib/new.py", "- v1.2: sped up `src/old.py`"),
        ("src/old.py", "lib/new.py", "See `src/old.py` <!-- atpath: ignore[stale-path] -->"),
        ("client", "web", "a client/server design"),
        ("README.md", "docs/intro.md", "Every package needs a README.md"),
        ("README.md", "docs/intro.md", "See [README.md](https://example.com/README.md)"),
        ("README.md", "docs/intro.md", "Write links as `[a](README.md)`"),
        ("out/log.txt", "out/log.bak", "The log is `out/log.txt`"),
    ],
)
async def test_move_skips_paths_that_check_would_not_report(
    editor, project, old_name, new_name, text
):
    files = dict.fromkeys(("src/old.py", "client/server/a.py", "README.md", "out/log.txt"), "")
    project.write({**files, ".gitignore": "out/", "CLAUDE.md": text}).commit()
    assert await editor.preview_move(old_name, new_name) == {}
    assert not editor.client.messages


async def test_move_skips_plugin_paths_that_refer_to_other_projects(editor, project):
    text = "See `helper/`, `src/a.py`, @src/a.py and `scripts/x.py`"
    project.write(dict.fromkeys(("helper/.claude-plugin/x", "helper/scripts/x.py", "src/a.py"), ""))
    project.write({"helper/commands/go.md": text})
    assert await editor.preview_move("helper", "plugins/helper") == {}
    assert await editor.preview_move("src", "lib") == {}
    assert await editor.preview_move("helper/scripts", "helper/bin") == {
        "helper/commands/go.md": text.replace("scripts", "bin")
    }


async def test_move_does_not_edit_submodule(editor, project):
    submodule = Directory(project / "sub")
    submodule.run_git("init", "-q")
    submodule.write({"CLAUDE.md": "@a.md", "a.md": ""}).commit()
    project.commit()
    assert await editor.preview_move("sub/a.md", "sub/b.md") == {}
    assert "it is in a git submodule" in editor.client.messages[0].message


async def test_move_of_prompt_updates_its_relative_links(editor, project):
    project.write({"docs/a.md": "", "docs/p.prompt.md": "[a](a.md) `docs/a.md`"})
    assert await editor.preview_move("docs/p.prompt.md", "p.prompt.md") == {
        "docs/p.prompt.md": "[a](docs/a.md) `docs/a.md`"
    }


async def test_move_updates_scope_patterns(editor, project):
    copilot_text = '---\napplyTo: "./server/**, **/*.md, server2/**"\n---\n'
    project.write(
        {
            "server/a.sql": "",
            RULE: SCOPED_RULE_TEXT,
            ".github/instructions/a.instructions.md": copilot_text,
        }
    )
    assert await editor.preview_move("server", "apps/server") == {
        RULE: SCOPED_RULE_TEXT.replace("server", "apps/server"),
        ".github/instructions/a.instructions.md": copilot_text.replace("./server", "./apps/server"),
    }
    assert await editor.preview_move("server/a.sql", "server/b.sql") == {}


async def test_move_escapes_space_in_link_destination(editor, project):
    project.write({"a.md": "", "CLAUDE.md": "[a](a.md) [a](<a.md>) `a.md`"})
    assert await editor.preview_move("a.md", "my a.md") == {
        "CLAUDE.md": "[a](my%20a.md) [a](<my a.md>) `my a.md`"
    }


@pytest.mark.parametrize(
    ("name", "text", "expected_text"),
    [
        ("CLAUDE.md", "[a](src/a.py)", "[a](src/my%20a.py)"),
        ("CLAUDE.md", "[a](src/a.py#L2)", "[a](src/my%20a.py#L2)"),
        ("CLAUDE.md", '[a](./src/a.py "Title")', '[a](./src/my%20a.py "Title")'),
        ("CLAUDE.md", "[a]: src/a.py", "[a]: src/my%20a.py"),
        ("CLAUDE.md", "[src/a.py](src/a.py)", "[`src/my a.py`](src/my%20a.py)"),
        ("CLAUDE.md", "Edit src/a.py first", "Edit `src/my a.py` first"),
        (COPILOT_PROMPT, "[a](../../src/a.py)", "[a](<../../src/my a.py>)"),
    ],
)
async def test_move_encodes_space_when_copilot_is_in_use(
    editor, project, name, text, expected_text
):
    project.write(
        {"src/a.py": format_numbered_lines(3), ".github/copilot-instructions.md": "Hi", name: text}
    )
    assert await editor.preview_move("src/a.py", "src/my a.py") == {name: expected_text}
