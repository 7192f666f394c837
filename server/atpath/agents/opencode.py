"""opencode, which attaches files in commands and skills. Elsewhere, `@path` is only text."""

import re
from collections.abc import Sequence
from functools import partial

from atpath.agents.front_matter import FieldCondition, SkillListingSpec, recover_by_quoting_colons
from atpath.agents.misnamed_patterns import create_misnamed_skill_patterns
from atpath.agents.model import (
    Agent,
    AgentSettings,
    Dialect,
    FilePattern,
    MentionParser,
    OverrideRule,
    ParsedMention,
    get_string_list,
)
from atpath.agents.offset_parser import create_offset_parser
from atpath.base.wildcards import is_within_glob_limits
from atpath.syntax.document import Document

# An `@` that follows no word character or backtick, and its path (group 1). The path ends at
# whitespace, a backtick or a comma, and at a dot that no other path character follows.
_MENTION = r"(?<![A-Za-z0-9_`])@(\.?(?:[^\s`,.]|\.(?=[^\s`,.])){0,1024})"


def _create_command_parser(document: Document) -> MentionParser:
    """Return opencode's parser for the mentions in the body of the command or skill `document`."""
    matches = re.compile(_MENTION).finditer(document.text, *document.body_span)
    return create_offset_parser(
        {match.start(): ParsedMention(match[1]) for match in matches if match[1]}
    )


def _apply_settings(
    file_patterns: Sequence[FilePattern], settings: AgentSettings
) -> list[FilePattern]:
    """Return `file_patterns` plus a rule pattern for each `instructions` glob in `settings`.

    Braces are expanded. A glob that exceeds atpath's limits is skipped.
    """
    from bracex import expand

    all_patterns = list(file_patterns)
    for entry in get_string_list(settings, "instructions"):
        glob = entry.removeprefix("./")
        if is_within_glob_limits(glob):
            for alternative in expand(glob):
                all_patterns.append(_create_file_pattern(alternative, "rule", depth="root"))
    return all_patterns


_COMMAND_DIALECT = Dialect(
    name="opencode-command",
    grammar=_create_command_parser,
    bases=("root",),
    directory_mode="list",
    truncate_at_lines=2000,
    truncate_at_bytes=50 * 1024,
    truncate_at_line_length=2000,
)

_SKILL_LISTING = SkillListingSpec(
    recover_by_quoting_colons,
    required_keys=("name", "description"),
    allows_hidden_directories=False,
    hidden_conditions=(),
)
_SUBAGENT_LISTING = SkillListingSpec(
    recover_by_quoting_colons, hidden_conditions=(FieldCondition("mode", "primary"),)
)
_create_file_pattern = partial(FilePattern, search_scope="up")
_create_instructions_pattern = partial(
    _create_file_pattern, role="instructions", loads_on_read=True
)
_create_skill_pattern = partial(
    _create_file_pattern, role="skill", dialect=_COMMAND_DIALECT, listing_spec=_SKILL_LISTING
)
# opencode's configuration directory, relative to the home directory
_CONFIG_DIRECTORY = ".config/opencode"

AGENT = Agent(
    "opencode",
    "opencode",
    version="1.19.5",
    marker_files=(".opencode", "opencode.json", "opencode.jsonc"),
    file_patterns=(
        FilePattern(".opencode/commands/**/*.md", "command", _COMMAND_DIALECT),
        FilePattern(".opencode/command/**/*.md", "command", _COMMAND_DIALECT),
        _create_skill_pattern(".opencode/skills/*/**/SKILL.md"),
        _create_skill_pattern(".agents/skills/*/**/SKILL.md"),
        _create_instructions_pattern("AGENTS.md"),
        _create_instructions_pattern(
            "CLAUDE.md",
            is_borrowed=True,
            override_rule=OverrideRule(("AGENTS.md",), extent="start"),
        ),
    ),
    misnamed_patterns=create_misnamed_skill_patterns(".opencode/skills"),
    context_only_patterns=(
        _create_instructions_pattern(
            "CONTEXT.md", override_rule=OverrideRule(("AGENTS.md", "CLAUDE.md"), extent="start")
        ),
        _create_skill_pattern(".claude/skills/*/**/SKILL.md"),
        _create_file_pattern(
            ".opencode/agents/**/*.md", "subagent", listing_spec=_SUBAGENT_LISTING
        ),
        _create_file_pattern(".opencode/agent/**/*.md", "subagent", listing_spec=_SUBAGENT_LISTING),
        FilePattern(f"{_CONFIG_DIRECTORY}/AGENTS.md", "instructions", search_scope="home"),
        FilePattern(
            ".claude/CLAUDE.md",
            "instructions",
            search_scope="home",
            override_rule=OverrideRule((f"{_CONFIG_DIRECTORY}/AGENTS.md",)),
        ),
        *(
            _create_skill_pattern(f"{directory}/skills/*/**/SKILL.md", search_scope="home")
            for directory in (_CONFIG_DIRECTORY, ".agents", ".claude")
        ),
    ),
    settings_files={"opencode.json": "jsonc", "opencode.jsonc": "jsonc"},
    settings_scope="up",
    apply_settings=_apply_settings,
)
