"""VS Code's Copilot Chat, from its source. VS Code parses links and `#file:`, never `@path`."""

from functools import partial

from atpath.agents.copilot import GITHUB_MARKER_FILES, GITHUB_MISNAMED_PATTERNS
from atpath.agents.front_matter import (
    ScopeSpec,
    SkillListingSpec,
    recover_all_fields,
    strip_single_choice_braces,
)
from atpath.agents.model import Agent, FilePattern


def _convert_scope_pattern(pattern: str) -> list[str]:
    """Return the globs that match what the scope `pattern` matches in VS Code.

    VS Code prepends `**/` and matches absolute paths, so a leading `/` or `./` matches nothing.
    """
    if pattern.startswith(("/", "./")):
        return []
    return [f"**/{strip_single_choice_braces(pattern)}"]


_SCOPE_SPEC = ScopeSpec(
    keys=("applyTo",),
    recovery=recover_all_fields,
    convert_pattern=_convert_scope_pattern,
    ignores_case=True,
    match_all_patterns=("**", "**/*", "*"),
    default_timing="call",
)
_CLAUDE_SCOPE_SPEC = _SCOPE_SPEC._replace(keys=("paths",), default_timing="start")
_SKILL_LISTING = SkillListingSpec(
    recover_all_fields, required_keys=("name", "description"), nesting="none"
)
# VS Code's start directory is the open workspace folder.
_create_file_pattern = partial(FilePattern, search_scope="start")

AGENT = Agent(
    "vscode",
    "VS Code",
    version="1.114",
    evidence="source",
    marker_files=GITHUB_MARKER_FILES,
    file_patterns=(
        _create_file_pattern(".github/copilot-instructions.md", "instructions"),
        _create_file_pattern(
            ".github/instructions/**/*.instructions.md", "rule", scope_spec=_SCOPE_SPEC
        ),
        _create_file_pattern(".github/prompts/**/*.prompt.md", "command"),
        _create_file_pattern(".github/agents/*.md", "subagent"),
        _create_file_pattern(".github/chatmodes/*.chatmode.md", "subagent"),
        _create_file_pattern(
            ".claude/rules/**/*.md",
            "rule",
            depth="root",
            is_borrowed=True,
            scope_spec=_CLAUDE_SCOPE_SPEC,
        ),
        _create_file_pattern("AGENTS.md", "instructions", depth="root"),
        _create_file_pattern("CLAUDE.md", "instructions", depth="root", is_borrowed=True),
    ),
    opens_links=True,
    misnamed_patterns=GITHUB_MISNAMED_PATTERNS,
    context_only_patterns=[
        _create_file_pattern(
            f".{directory}/skills/*/SKILL.md", "skill", listing_spec=_SKILL_LISTING
        )
        for directory in ("github", "agents", "claude")
    ],
)
