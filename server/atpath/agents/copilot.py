"""GitHub's Copilot CLI, which also reads other agents' files, but with its own grammar."""

import re
from collections.abc import Iterator
from functools import partial

from atpath.agents.front_matter import (
    FieldCondition,
    ScopeSpec,
    SkillListingSpec,
    discard_fields,
    strip_single_choice_braces,
)
from atpath.agents.misnamed_patterns import create_misnamed_pattern, create_misnamed_skill_patterns
from atpath.agents.model import Agent, Dialect, FilePattern, MentionParser, ParsedMention
from atpath.agents.offset_parser import create_offset_parser
from atpath.base.limits import MIB
from atpath.syntax.document import Document
from atpath.syntax.front_matter import FrontMatter, YamlField
from atpath.syntax.reference import Span

# Code, or an `@` that is not inside an email address and its path (group 2). Code extends to as
# many backticks as opened it, or else to the end of the line.
_CODE_OR_MENTION = (
    r"(`++)(?:.*?(?<!`)\1(?!`)|.*)" r"""|(?<![A-Za-z0-9._%+-])@([^\s`"'<>]{1,1024})"""
)
# A line that starts with a fence delimiter (group 1) at any indentation, or that contains an `@`
_FENCE_OR_MENTION_LINE = r"(?m)^(?:[ \t]*+(```|~~~)|[^@\n]*+@).*"
_CLOSING_PUNCTUATION = ".,;:!?)]}"


def _create_instructions_parser(document: Document) -> MentionParser:
    """Return Copilot CLI's parser for the imports outside code in `document`."""
    text = document.text
    pattern = re.compile(_CODE_OR_MENTION)
    mentions_by_offset = {}
    for line_start, line_end in _iter_unfenced_mention_lines(text):
        offset = line_start
        while match := pattern.search(text, offset, line_end):
            offset = match.end()
            is_code = not match[2]
            if is_code:
                continue
            path = match[2].rstrip(_CLOSING_PUNCTUATION)
            is_path = "/" in path or ("." in path and not path.startswith("@"))
            if is_path and not path.endswith("/"):
                mentions_by_offset[match.start()] = ParsedMention(path)
            if "/" not in path:
                # Copilot CLI searches for another `@` inside a name that has no directory.
                offset = match.start() + 1
    return create_offset_parser(mentions_by_offset)


def _iter_unfenced_mention_lines(text: str) -> Iterator[Span]:
    """Yield the span of each line of `text` that contains an `@` and is outside a code fence.

    For Copilot CLI, any line that starts with a fence delimiter is one, at any indentation.
    """
    open_delimiter = None
    for line in re.finditer(_FENCE_OR_MENTION_LINE, text):
        delimiter = line[1]
        if open_delimiter:
            if delimiter == open_delimiter:
                open_delimiter = None
        elif delimiter:
            open_delimiter = delimiter
        else:
            yield line.span()


def _recover_first_lines(front_matter: FrontMatter) -> Iterator[YamlField]:
    """Yield the fields that Copilot CLI recovers from the invalid `front_matter`.

    A value is the rest of its key's line up to a comment, and never a list. The fields are yielded
    in reverse, so that the first of two with the same key counts.
    """
    for field in reversed(front_matter.fields):
        if text := field.raw_value.text.partition(" #")[0]:
            raw_value = field.raw_value._replace(text=text)
            yield field._replace(raw_value=raw_value).as_raw_string


def _convert_scope_pattern(pattern: str) -> list[str]:
    """Return the globs that match what the scope `pattern` matches in Copilot CLI.

    A pattern without a slash matches at any depth. One that starts with `!` matches every file.
    """
    glob = strip_single_choice_braces(pattern.removeprefix("./"))
    if glob.startswith("!"):
        return ["**"]
    return [glob if "/" in glob else f"**/{glob}"]


_INSTRUCTIONS_DIALECT = Dialect(
    name="copilot-instructions",
    grammar=_create_instructions_parser,
    import_bases=("real file directory",),
    accepts_absolute_paths=False,
    max_import_depth=8,
    outside_policy="refuses",
    max_files=64,
    max_bytes=MIB // 2,
)

# VS Code shares these marker files and the misnamed patterns below.
GITHUB_MARKER_FILES = tuple(
    f".github/{name}"
    for name in ("copilot-instructions.md", "instructions", "prompts", "agents", "chatmodes")
)
_INSTRUCTIONS_FILE = ".github/copilot-instructions.md"
GITHUB_MISNAMED_PATTERNS = (
    *(
        create_misnamed_pattern(path, "instructions", path, _INSTRUCTIONS_FILE, depth="root")
        for path in ("copilot-instructions.md", ".github/instructions/copilot-instructions.md")
    ),
    create_misnamed_pattern(".github/instructions/**/*.md", "rule", ".md", ".instructions.md"),
)

_SCOPE_SPEC = ScopeSpec(
    keys=("applyTo", "paths"),
    recovery=_recover_first_lines,
    convert_pattern=_convert_scope_pattern,
    splits_commas_in=("string",),
    match_all_patterns=("**", "**/*", "*"),
    never_conditions=(
        FieldCondition("excludeAgent", "coding-agent"),
        FieldCondition("excludeAgent", "cloud-agent"),
    ),
)
_SKILL_LISTING = SkillListingSpec(
    discard_fields,
    required_keys=(),
    requires_front_matter=True,
    body_fallback="all",
    name_pattern=r"(?a)[\w:. -]+",  # ASCII word characters, colons, dots, spaces and hyphens
    nesting="outermost",
    allows_hidden_directories=False,
    max_description_length=1024,
)
_SUBAGENT_LISTING = SkillListingSpec(discard_fields, deduplicates_names=False)
_create_listed_pattern = partial(FilePattern, search_scope="up")
_create_instructions_pattern = partial(
    FilePattern, role="instructions", ignores_case=True, loads_on_read=True
)
_create_rule_pattern = partial(
    FilePattern,
    role="rule",
    ignores_case=True,
    search_scope="ends",
    loads_on_read=True,
    followed_symlinks="to files",
    scope_spec=_SCOPE_SPEC,
)

AGENT = Agent(
    "copilot",
    "Copilot CLI",
    version="1.0.102",
    marker_files=(*GITHUB_MARKER_FILES, ".github/skills"),
    file_patterns=(
        _create_instructions_pattern(_INSTRUCTIONS_FILE, dialect=_INSTRUCTIONS_DIALECT),
        _create_rule_pattern(".github/instructions/**/*.instructions.md"),
        _create_listed_pattern(
            ".github/agents/**/*.md", "subagent", listing_spec=_SUBAGENT_LISTING
        ),
        _create_listed_pattern(
            ".github/skills/*/**/SKILL.md", "skill", listing_spec=_SKILL_LISTING
        ),
        _create_listed_pattern(
            ".agents/skills/*/**/SKILL.md", "skill", listing_spec=_SKILL_LISTING
        ),
        _create_rule_pattern(".claude/rules/**/*.md", is_borrowed=True),
        _create_instructions_pattern(
            ".claude/CLAUDE.md",
            dialect=_INSTRUCTIONS_DIALECT,
            depth="below root",
            search_scope="between",
            is_borrowed=True,
        ),
        _create_instructions_pattern("AGENTS.md", dialect=_INSTRUCTIONS_DIALECT),
        _create_instructions_pattern("CLAUDE.md", dialect=_INSTRUCTIONS_DIALECT, is_borrowed=True),
        _create_instructions_pattern("GEMINI.md", is_borrowed=True),
    ),
    misnamed_patterns=(
        *GITHUB_MISNAMED_PATTERNS,
        *create_misnamed_skill_patterns(".github/skills"),
    ),
    context_only_patterns=(
        _create_listed_pattern(
            ".claude/skills/*/**/SKILL.md", "skill", listing_spec=_SKILL_LISTING
        ),
        _create_listed_pattern(
            ".claude/commands/*.md",
            "command",
            listing_spec=_SKILL_LISTING._replace(requires_front_matter=False),
        ),
        _create_listed_pattern(
            ".claude/agents/**/*.md", "subagent", listing_spec=_SUBAGENT_LISTING
        ),
        FilePattern(
            ".copilot/copilot-instructions.md",
            "instructions",
            _INSTRUCTIONS_DIALECT,
            search_scope="home",
        ),
        _create_rule_pattern(
            ".copilot/instructions/**/*.instructions.md", search_scope="home", loads_on_read=False
        ),
        _create_listed_pattern(
            ".copilot/skills/*/**/SKILL.md",
            "skill",
            search_scope="home",
            listing_spec=_SKILL_LISTING,
        ),
        _create_listed_pattern(
            ".agents/skills/*/**/SKILL.md",
            "skill",
            search_scope="home",
            listing_spec=_SKILL_LISTING,
        ),
    ),
    max_listing_characters=13_000,
    deduplicates_by="text",
    loads_outside_start=True,
)
