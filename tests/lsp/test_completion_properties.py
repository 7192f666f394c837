"""Completion at every cursor position of random prompts, in every dialect."""

import random
import re
from typing import NamedTuple

import pytest

import atpath
from atpath.agents import AGENTS_BY_DIALECT
from atpath.base.lines import LineIndex
from projects import format_numbered_lines
from samples import get_seed_count, is_thorough_run
from stdio_client import UTF32_CAPABILITIES

DIALECTS_BY_PROMPT = {
    "a.prompt.md": "standard",
    "CLAUDE.md": "claude-memory",
    ".claude/commands/a.md": "claude-command",
    ".claude/agents/a.md": "claude-agent",
    "docs/GEMINI.md": "gemini-memory",
    ".gemini/commands/a.toml": "gemini-command",
    "QWEN.md": "qwen-memory",
    ".qwen/commands/a.md": "qwen-command",
    ".github/copilot-instructions.md": "copilot-instructions",
    ".opencode/commands/a.md": "opencode-command",
    "AGENTS.md": "four agents",
}
FILES = [
    *("docs/guide.md", "docs/my notes.md", "src/cart.py", "src/__init__.py", "文档/设计.md"),
    *("Makefile", "1st.txt", "app/(shop)/page.tsx"),
]
MENTIONS = [
    *("@docs/guide.md", "@docs/guid.md", "@src/cart.py:2-3", "@src/cart.py#L2", "@文档/设计.md"),
    *('@"docs/my notes.md"', "@docs/my\\ notes.md", "@{docs/guide.md}"),
]
WORDS = [
    *("Read", "the", "rest.", "(one)", "()", "请看。", "**bold one**", "_it_", "one,", "two's"),
    *("`code`", "[x](y)", '"so"', "docs", "—"),
]
BLOCK_TEMPLATES = ["{}", "{}", "- {}", "> {}", "# {}", "<rules>\n{}\n</rules>", "| h |\n|-|\n|{}|"]
MENTION_PREFIXES = ["@", "@", "@gui", "@car", "@docs/", "@__", "@设"]
SEEDS = get_seed_count(1)
PROMPT_NAMES = list(DIALECTS_BY_PROMPT)[:: 1 if is_thorough_run() else 3]


class Span(NamedTuple):
    start: int
    end: int


class OffsetEdit(NamedTuple):
    start: int
    end: int
    new_text: str


class CompletionCase(NamedTuple):
    text: str
    cursor_offset: int
    mention_span: Span


def test_prompts_cover_every_dialect():
    assert set(AGENTS_BY_DIALECT) <= set(DIALECTS_BY_PROMPT.values())


@pytest.mark.parametrize("name", PROMPT_NAMES)
def test_accepted_item_loads_and_changes_only_its_mention(project, start_client, name):
    project.write(dict.fromkeys(FILES, format_numbered_lines(4)))
    project.write({"logo.png": b"\x89PNG\0", ".env": "A=1"})
    if name == "AGENTS.md":
        project.write({"atpath.toml": 'agents = ["claude", "codex", "copilot", "qwen"]'})
    client = start_client(capabilities=UTF32_CAPABILITIES)
    accepted_count = 0
    for seed in range(SEEDS):
        rng = random.Random(f"{name} {seed}")
        text, mention_spans = generate_prompt(rng, name)
        for case in generate_cases(rng, text, mention_spans):
            client.set_text(name, case.text)
            line, column = LineIndex(case.text).get_position(case.cursor_offset)
            completions = client.request_at("completion", name, line, column)
            if completions and completions["items"]:
                check_item(client, name, case, rng.choice(completions["items"]))
                accepted_count += 1
    assert accepted_count > 25 * SEEDS


def generate_prompt(rng, name):
    """Return a random text for the prompt `name`, and the span of each mention in it."""

    def generate_block():
        words = [*rng.sample(WORDS, 3), f"\0{rng.choice(MENTIONS)}\0{rng.choice(['', '.'])}"]
        return rng.choice(BLOCK_TEMPLATES).format(" ".join(rng.sample(words, 4)))

    delimited_text = f"{generate_block()}\n\n{generate_block()}\n"  # NUL delimits each mention
    if name.endswith(".toml"):
        delimited_text = f"prompt = '''\n{delimited_text}'''\n"
    delimited_text = delimited_text.replace("\n", rng.choice(["\n", "\r\n"]))
    delimiters = re.finditer("\0", delimited_text)
    offsets = [delimiter.start() - index for index, delimiter in enumerate(delimiters)]
    spans = [Span(start, end) for start, end in zip(offsets[::2], offsets[1::2], strict=True)]
    return delimited_text.replace("\0", ""), spans


def generate_cases(rng, text, mention_spans):
    """Yield a case for each offset in `text`. Outside a mention, the start of one is inserted."""
    for offset in range(len(text) + 1):
        span = next((span for span in mention_spans if span.start <= offset <= span.end), None)
        if span and offset > span.start:
            yield CompletionCase(text, offset, span)
        elif not span and text[offset - 1 : offset + 1] != "\r\n":
            prefix = rng.choice(MENTION_PREFIXES)
            end = offset + len(prefix)
            yield CompletionCase(text[:offset] + prefix + text[offset:], end, Span(offset, end))


def check_item(client, name, case, item):
    """Assert that `item` replaces only the mention, and has a warning exactly if it won't load."""
    text, path = case.text, item["detail"]
    main_edit = convert_edit(text, item["textEdit"])
    padding_edits = [convert_edit(text, edit) for edit in item.get("additionalTextEdits", ())]
    completed_text = apply_edits(text, [main_edit, *padding_edits])
    description = f"{text!r} -> {completed_text!r}"

    sigil_offset = main_edit.start - 1
    assert Span(sigil_offset, main_edit.end) == case.mention_span, description
    for edit in padding_edits:
        assert not (text[edit.start : edit.end] + edit.new_text).strip(), description
    if line_range := re.search(r":2-3|#L2", text[sigil_offset : main_edit.end]):
        assert line_range[0] in main_edit.new_text, description

    preceding_edits = [edit for edit in padding_edits if edit.end <= sigil_offset]
    new_sigil_offset = sigil_offset + len(apply_edits(text, preceding_edits)) - len(text)
    label_description = item.get("labelDetails", {}).get("description", "")
    has_warning = bool(label_description) and not label_description.endswith("/")
    is_valid = is_valid_mention(client, name, completed_text, new_sigil_offset, path)
    assert is_valid != has_warning, f"{description}: {label_description}"

    unpadded_text = apply_edits(text, [main_edit._replace(new_text=main_edit.new_text.rstrip())])
    if unpadded_text != completed_text and not has_warning:
        is_valid_unpadded = is_valid_mention(client, name, unpadded_text, sigil_offset, path)
        assert not is_valid_unpadded, f"unnecessary whitespace: {description}"


def convert_edit(text, lsp_edit):
    line_index = LineIndex(text)
    start, end = lsp_edit["range"]["start"], lsp_edit["range"]["end"]
    return OffsetEdit(
        line_index.get_offset(start["line"], start["character"]),
        line_index.get_offset(end["line"], end["character"]),
        lsp_edit["newText"],
    )


def apply_edits(text, edits):
    for edit in sorted(edits, reverse=True):
        text = text[: edit.start] + edit.new_text + text[edit.end :]
    return text


def is_valid_mention(client, name, text, offset, path):
    """Return whether every agent resolves the mention at `offset` to `path`, with no warning."""
    client.set_text(name, text)
    line, column = LineIndex(text).get_position(offset)
    hover = client.request_at("hover", name, line, column)
    if not hover or hover["range"]["start"] != {"line": line, "character": column}:
        return False
    title, _, body = hover["contents"]["value"].replace("\\", "").partition("\n\n")
    assert body
    if not title.startswith(f"**{path}**") or re.search("Not loaded|It is in", body):
        return False
    return not any(
        (d.severity, d.line, d.column) == ("warning", line + 1, column + 1)
        for d in atpath.check(name, text=text)
        if d.code != "unread-file"  # that rule is about the whole file
    )
