"""Invariants that hold for any text, shared by the property tests and the fuzzer."""

import os

from atpath.agents import AGENTS_BY_DIALECT
from atpath.api.options import create_revision
from atpath.base.disk import FileContent
from atpath.fix.edit_context import create_edit_context
from atpath.fix.fixer import Fixer
from atpath.fix.mention_insertion import InsertionPoint
from atpath.ide.completion_context import find_completion_context
from atpath.ide.expansion import build_expansion
from atpath.ide.hover import render_hover
from atpath.lint.prompt_set import PromptSet
from atpath.semantic.discovery import create_dialect_binding
from atpath.semantic.mention_formatting import PathSuffix
from atpath.syntax.document import Document
from atpath.syntax.mentions import iter_mention_candidates
from projects import format_numbered_lines

FILES = {
    "a.md": format_numbered_lines(12),
    "d/b c.md": "@../a.md\n",
    "d/é.md": "é\n",
    ".agents/skills/s/SKILL.md": "@a.md\n",
    "atpath.toml": "",
}
PIECES = [
    *(
        "@",
        "@",
        "@a.md",
        "@d/",
        "@d/b c.md",
        "@d/é.md",
        "$s",
        "/s",
        "a.md",
        "../",
        "~/",
        ":2",
        "#L1-3",
    ),
    *" \n\r\t\\\"'`*_()[]{}<>|.,#:$%-\0\x0c\u2028😀。看",
    *(
        "\n\n",
        "\r\n",
        "```",
        "~~~",
        "---\n",
        "<!--",
        "-->",
        "<a>",
        "- ",
        "> ",
        "    ",
        "](",
        'prompt = "',
    ),
]


def scan_in_all_dialects(root, text):
    for dialect in AGENTS_BY_DIALECT:
        scan_text(root, dialect, text)


def scan_text(root, dialect, text):
    """Check the invariants of parsing, expansion, hover, fixes and completion for `text`."""
    path = os.path.join(root, "prompt.md")
    prompts = PromptSet(create_revision({"root": root}, {path: FileContent(text, 0)}))
    snapshot = prompts.open_snapshot(path)
    binding = create_dialect_binding(snapshot, dialect, path)
    prompts.index.set_entry(path, prompts.create_entry(path, dialect))
    if not (file := prompts.get_prompt_file(path)):
        assert "\0" in text
        return
    assert build_expansion(file.primary_node).prompt.startswith(text)
    for resolution in file.mentions:
        assert_valid_spans(text, resolution.reference)
        assert render_hover(snapshot, resolution)
    fixer = Fixer(create_edit_context(prompts, file))
    for diagnostic in prompts.get_violations(path):
        for fix in filter(
            None, [*fixer.find_all_fixes(diagnostic), fixer.find_suppression(diagnostic)]
        ):
            assert all(0 <= edit.start <= edit.end <= len(text) for edit in fix.edits)
    if completion_context := find_completion_context(
        snapshot, binding, file.document, len(text) // 2
    ):
        assert (
            text[completion_context.start] in "@$"
            and completion_context.start < len(text) // 2 <= completion_context.end
        )
        insertion_point = InsertionPoint(
            snapshot, [binding], file.document, completion_context.start, completion_context.end
        )
        insertion = insertion_point.build_path_edit(
            os.path.join(root, "d", "b c.md"), PathSuffix(completion_context.suffix)
        )
        assert all(
            edit.start >= 0 for edit in insertion.get_leading_edits(completion_context.start)
        )


def parse_text(dialect, text):
    """Check the invariants of the parser and the grammar of `dialect`, without disk access."""
    document = Document(text, dialect.format)
    parse_mention = dialect.grammar(document)
    for offset in document.at_sign_offsets:
        assert document.get_region(offset)
        for reference in iter_mention_candidates(document.scanned_text, offset):
            assert_valid_spans(text, reference)
            assert all(
                isinstance(parsed_mention.path, str) for parsed_mention in parse_mention(reference)
            )


def assert_valid_spans(text, reference):
    span_text = text[reference.start : reference.end]
    assert reference.start < reference.end <= len(text) and span_text[0] in "@$/"
    assert "\n" not in span_text and "\r" not in span_text
    assert text[slice(*reference.suffix_span)] == reference.suffix
    if reference.form in ("bare", "quoted"):
        assert text[slice(*reference.path_span)] == reference.path
