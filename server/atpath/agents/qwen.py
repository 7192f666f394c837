"""Qwen Code, which began as a fork of Gemini CLI."""

import re
from collections.abc import Sequence
from functools import partial

from atpath.agents import gemini
from atpath.agents.front_matter import (
    MANUAL_INVOCATION,
    FieldCondition,
    ScopeSpec,
    SkillListingSpec,
    recover_line_by_line,
)
from atpath.agents.misnamed_patterns import create_miscased_pattern, create_misnamed_skill_patterns
from atpath.agents.model import (
    Agent,
    AgentSettings,
    FilePattern,
    MentionParser,
    ParsedMention,
    get_string_list,
)
from atpath.agents.offset_parser import create_offset_parser
from atpath.syntax.document import Document
from atpath.syntax.reference import Reference
from atpath.syntax.regions import CODE_REGIONS

# `**` at the start of a pattern and directly before a dot, as in `**.ts`
_GLOBSTAR_BEFORE_DOT = r"^\*\*(?=\.)"
# A `(` that is not escaped, and that no extglob operator precedes
_BARE_PARENTHESIS = r"(?<![\\@*+?!])\("
# `[word]`, unless it is escaped
_BRACKETED_WORD = r"(?<!\\)\[(\w+)\]"


def _create_memory_parser(document: Document) -> MentionParser:
    """Return Qwen Code's parser for the imports in the memory file `document`.

    Qwen Code skips Markdown code, but fails to detect code in lists, tables, HTML and block quotes.
    """
    parse_import = create_offset_parser(gemini.find_imports(document))

    def parse_mention(mention: Reference) -> Sequence[ParsedMention]:
        """Return the path that Qwen Code imports at the `@` of `mention`, if there is one."""
        imports = parse_import(mention)
        if not imports:
            return []
        context = document.get_markdown_context(mention.start)
        is_detected_code = context.region in CODE_REGIONS and not context.is_in_container
        return [] if is_detected_code else imports

    return parse_mention


def _apply_settings(
    file_patterns: Sequence[FilePattern], settings: AgentSettings
) -> Sequence[FilePattern]:
    """Return `file_patterns`, with any `context.fileName` in `settings` as the instructions files.

    Qwen Code reads those files in place of QWEN.md and AGENTS.md.
    """
    names = get_string_list(settings, "context", "fileName")
    if not names:
        return file_patterns
    kept_patterns = [file_pattern for file_pattern in file_patterns if "/" in file_pattern.glob]
    return [*kept_patterns, *(_create_instructions_pattern(name) for name in names)]


def _convert_scope_pattern(pattern: str) -> list[str]:
    """Return the globs that match what the scope `pattern` matches in Qwen Code.

    Parentheses make a group. Square brackets make a character class, but also match literally.
    """
    normalized = re.sub(_GLOBSTAR_BEFORE_DOT, "**/*", pattern.removeprefix("./"))
    with_groups = re.sub(_BARE_PARENTHESIS, "@(", normalized)
    # Without a `*`, parentheses also match literally.
    literal_source = with_groups if "*" in normalized else normalized
    with_literal_brackets = re.sub(_BRACKETED_WORD, r"\\[\1\\]", literal_source)
    return [with_groups, with_literal_brackets]


_MEMORY_DIALECT = gemini.MEMORY_DIALECT._replace(
    name="qwen-memory", grammar=_create_memory_parser, replaces_failed_imports=False
)
_COMMAND_DIALECT = gemini.COMMAND_DIALECT._replace(
    name="qwen-command",
    format="markdown",
    outside_policy="loads",
    truncate_at_lines=1000,
    truncate_at_characters=25_000,
)
_TOML_COMMAND_DIALECT = _COMMAND_DIALECT._replace(format="toml")

_SKILL_LISTING = SkillListingSpec(
    recover_line_by_line,
    required_keys=("name", "description"),
    name_pattern=r"[\w:.-]+",  # word characters, colons, dots and hyphens
    nesting="none",
    hidden_conditions=(*MANUAL_INVOCATION, FieldCondition("paths", "")),
)
_COMMAND_LISTING = SkillListingSpec(recover_line_by_line, name_source="path")
_SUBAGENT_LISTING = _SKILL_LISTING._replace(hidden_conditions=())
_RULE_PATTERN = FilePattern(
    ".qwen/rules/**/*.md",
    "rule",
    depth="root",
    search_scope="root",
    followed_symlinks="none",
    strips_metadata=True,
    scope_spec=ScopeSpec(
        keys=("paths",),
        recovery=recover_line_by_line,
        convert_pattern=_convert_scope_pattern,
        splits_commas_in=(),
        supports_extglob=True,
        accepts_cr=True,
    ),
)
_SKILL_PATTERNS = [
    FilePattern(
        f"{directory}/skills/*/**/SKILL.md",
        "skill",
        search_scope="start",
        listing_spec=_SKILL_LISTING,
    )
    for directory in (".qwen", ".agents")
]
_create_instructions_pattern = partial(
    FilePattern, role="instructions", dialect=_MEMORY_DIALECT, search_scope="above repository"
)
_create_command_pattern = partial(
    FilePattern, role="command", is_default=True, search_scope="start"
)

AGENT = Agent(
    "qwen",
    "Qwen Code",
    version="0.24.4",
    marker_files=("QWEN.md", ".qwen"),
    file_patterns=(
        _create_instructions_pattern("QWEN.md", is_default=True),
        _create_instructions_pattern("AGENTS.md"),
        _create_instructions_pattern(
            ".qwen/QWEN.local.md", depth="root", search_scope="repository"
        ),
        _RULE_PATTERN,
        *_SKILL_PATTERNS,
        _create_command_pattern(
            ".qwen/commands/**/*.md", dialect=_COMMAND_DIALECT, listing_spec=_COMMAND_LISTING
        ),
        _create_command_pattern(".qwen/commands/**/*.toml", dialect=_TOML_COMMAND_DIALECT),
    ),
    misnamed_patterns=(
        create_miscased_pattern("QWEN.md"),
        *create_misnamed_skill_patterns(".qwen/skills"),
    ),
    context_only_patterns=(
        FilePattern(
            ".qwen/agents/*.md", "subagent", search_scope="start", listing_spec=_SUBAGENT_LISTING
        ),
        *(
            _create_instructions_pattern(f".qwen/{name}", search_scope="home")
            for name in ("QWEN.md", "AGENTS.md")
        ),
        *(
            file_pattern._replace(search_scope="home")
            for file_pattern in (_RULE_PATTERN, *_SKILL_PATTERNS)
        ),
    ),
    loads_outside_start=True,
    settings_files={".qwen/settings.json": "jsonc"},
    apply_settings=_apply_settings,
)
