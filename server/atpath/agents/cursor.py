"""Cursor, from its docs. Cursor inlines no file that a rule mentions, but may read it later."""

from functools import partial

from atpath.agents.front_matter import (
    ALWAYS_APPLY,
    ScopeSpec,
    SkillListingSpec,
    convert_gitignore_pattern,
    recover_all_fields,
)
from atpath.agents.misnamed_patterns import create_misnamed_pattern
from atpath.agents.model import POINTER_DIALECT, Agent, FilePattern


def _convert_scope_pattern(pattern: str) -> list[str]:
    """Return the globs for the scope `pattern`, read as a .gitignore pattern without any `./`."""
    return convert_gitignore_pattern(pattern.removeprefix("./"))


_SCOPE_SPEC = ScopeSpec(
    keys=("globs",),
    recovery=recover_all_fields,
    convert_pattern=_convert_scope_pattern,
    base="search directory",
    uses_gitignore_rules=True,
    always_conditions=ALWAYS_APPLY,
    default_timing="call",
    is_verified=False,
)
_SKILL_LISTING = SkillListingSpec(recover_all_fields)
# Cursor's start directory is the open workspace folder. Cursor's docs write `@filename.ts` without
# a directory, and so do real rules.
_create_file_pattern = partial(
    FilePattern, search_scope="start", dialect=POINTER_DIALECT._replace(resolves_bare_names=True)
)

AGENT = Agent(
    "cursor",
    "Cursor",
    version="November 2026",
    evidence="docs",
    marker_files=(".cursor", ".cursorrules"),
    file_patterns=(
        _create_file_pattern(
            ".cursor/rules/**/*.mdc", "rule", loads_on_read=True, scope_spec=_SCOPE_SPEC
        ),
        _create_file_pattern(".cursor/commands/**/*.md", "command"),
        _create_file_pattern(".cursorrules", "instructions"),
        _create_file_pattern("AGENTS.md", "instructions", loads_on_read=True),
        _create_file_pattern("CLAUDE.md", "instructions", depth="root", is_borrowed=True),
    ),
    misnamed_patterns=[create_misnamed_pattern(".cursor/rules/**/*.md", "rule", ".md", ".mdc")],
    context_only_patterns=[
        _create_file_pattern(
            f".{directory}/skills/*/**/SKILL.md", "skill", listing_spec=_SKILL_LISTING
        )
        for directory in ("cursor", "agents", "claude", "codex")
    ],
)
