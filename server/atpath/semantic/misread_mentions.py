"""Finds why an agent misses a mention's existing target, by parsing variations of the mention."""

import re

from atpath.agents.model import Dialect
from atpath.base.paths import is_absolute, to_relative_path
from atpath.semantic.mention_formatting import is_parsed_as_path
from atpath.semantic.model import AgentFileBinding, IntendedTarget
from atpath.semantic.reasons import (
    AbsolutePath,
    BareWord,
    BomBeforeMention,
    HashInPath,
    InsideHtml,
    InsideLink,
    NameEndsEarly,
    NameParsedAsMarkdown,
    ParsedAsCode,
    Reason,
    SuffixInName,
    TextAfter,
    TextBefore,
    TouchingEmphasis,
    TouchingTableBorder,
    UnsupportedFirstCharacter,
    UnsupportedForm,
    WrongBase,
    WrongCase,
)
from atpath.syntax.document import Document
from atpath.syntax.reference import Reference

_WHITESPACE = r"[ \t\r\n]"
_MAX_ADJACENT_CHARACTERS = 80
_MARKUP_CHARACTERS = "_*[<`"


def diagnose_misread_mention(
    binding: AgentFileBinding, document: Document, intended: IntendedTarget, root: str
) -> Reason:
    """Return why the agent of `binding` does not find the existing target of `intended`.

    Paths in the result are relative to `root`, the project root.
    """
    reference = intended.reference
    dialect = binding.dialect
    if intended.mismatch == "case":
        return WrongCase(actual_path=to_relative_path(intended.target.path, root))
    if intended.mismatch == "base":
        if is_absolute(reference.path):
            return WrongBase(base_directory="/")
        base_directory = to_relative_path(binding.base_directories.primary[0], root)
        return WrongBase(base_directory=f"{base_directory}/")
    if is_absolute(reference.path) and not dialect.accepts_absolute_paths:
        return AbsolutePath()
    mention_text = document.scanned_text[reference.start : reference.end]
    if is_parsed_as_path(dialect, mention_text, reference.path):
        return _diagnose_surrounding_text(dialect, document, reference)
    return _diagnose_mention_text(dialect, reference, mention_text)


def _diagnose_mention_text(dialect: Dialect, reference: Reference, mention_text: str) -> Reason:
    """Return why `dialect` misparses `mention_text`, the text of `reference`, even in isolation."""
    path = reference.path
    if reference.form not in dialect.forms:
        return UnsupportedForm(form=reference.form)
    if reference.suffix:
        suffix_start = reference.suffix_start - reference.start
        suffix_end = suffix_start + len(reference.suffix)
        text_without_suffix = mention_text[:suffix_start] + mention_text[suffix_end:]
        if is_parsed_as_path(dialect, text_without_suffix, path):
            return SuffixInName(suffix=reference.suffix)
    if "#" in path:
        return HashInPath()
    text_after_sigil = mention_text[1:]
    if is_parsed_as_path(dialect, f"@./{text_after_sigil}", path):
        if is_parsed_as_path(dialect, f"@a{text_after_sigil}", f"a{path}"):
            return UnsupportedFirstCharacter(character=path[0])
        return BareWord()
    if dialect.parses_markdown and any(character in path for character in _MARKUP_CHARACTERS):
        return NameParsedAsMarkdown()
    return NameEndsEarly()


def _diagnose_surrounding_text(
    dialect: Dialect, document: Document, reference: Reference
) -> Reason:
    """Return what in `document` hides `reference`, which `dialect` would parse in isolation."""
    text = document.scanned_text
    start = reference.start
    end = reference.end
    context = document.get_markdown_context(start) if dialect.parses_markdown else None
    if context and context.region == "html" and not context.follows_comment:
        return InsideHtml()
    if context and context.region == "link":
        return InsideLink()

    mention_text = text[start:end]
    before = re.split(_WHITESPACE, text[max(0, start - _MAX_ADJACENT_CHARACTERS) : start])[-1]
    if context:
        is_start_valid = context.starts_word
    else:
        text_with_prefix = before + mention_text
        is_start_valid = is_parsed_as_path(dialect, text_with_prefix, reference.path, len(before))
    if not is_start_valid:
        return _create_adjacency_reason(TextBefore, before[-1:])

    after = re.split(_WHITESPACE, text[end : end + _MAX_ADJACENT_CHARACTERS])[0]
    if not is_parsed_as_path(dialect, mention_text + after, reference.path):
        # Report the first character that the agent does not strip from the path.
        for length, character in enumerate(after, start=1):
            if not is_parsed_as_path(dialect, mention_text + after[:length], reference.path):
                return _create_adjacency_reason(TextAfter, character)

    if start == 0 and document.has_bom:
        return BomBeforeMention()
    return NameParsedAsMarkdown() if context else ParsedAsCode()


def _create_adjacency_reason(default_type: type[TextBefore | TextAfter], character: str) -> Reason:
    """Return the reason for `character` next to a mention: `default_type`, except for markup."""
    if character == "|":
        return TouchingTableBorder()
    if character in ("*", "_", "~"):
        return TouchingEmphasis()
    return default_type(character=character)
