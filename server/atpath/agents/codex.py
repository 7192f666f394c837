"""OpenAI's Codex. Codex attaches no files, so the model sees `@path` as text."""

from collections.abc import Sequence

from atpath.agents.front_matter import SkillListingSpec, recover_by_quoting_values
from atpath.agents.misnamed_patterns import (
    create_miscased_pattern,
    create_misnamed_pattern,
    create_misnamed_skill_patterns,
)
from atpath.agents.model import (
    Agent,
    AgentSettings,
    FilePattern,
    OverrideRule,
    SizeLimit,
    get_string_list,
)

_OVERRIDE_FILE = "AGENTS.override.md"
_PROJECT_OVERRIDE_RULE = OverrideRule((_OVERRIDE_FILE,))
_HOME_OVERRIDE_RULE = OverrideRule((f".codex/{_OVERRIDE_FILE}",))
# In the recordings, Codex lists a skill by its name only.
_SKILL_LISTING = SkillListingSpec(
    recover_by_quoting_values,
    sent_keys=(),
    deduplicates_names=False,
    allows_bom=False,
    hidden_conditions=(),
)


def _apply_settings(
    file_patterns: Sequence[FilePattern], settings: AgentSettings
) -> list[FilePattern]:
    """Return `file_patterns` plus a pattern for each fallback file name in `settings`.

    In each directory, Codex reads only the first name that exists, so earlier names override later.
    """
    all_patterns = list(file_patterns)
    earlier_names = [_OVERRIDE_FILE, "AGENTS.md"]
    for name in get_string_list(settings, "project_doc_fallback_filenames"):
        override_rule = OverrideRule(tuple(earlier_names))
        all_patterns.append(FilePattern(name, "instructions", override_rule=override_rule))
        earlier_names.append(name)
    return all_patterns


AGENT = Agent(
    "codex",
    "Codex",
    version="0.177.4",
    marker_files=("AGENTS.md", _OVERRIDE_FILE, ".codex"),
    file_patterns=(
        FilePattern("AGENTS.md", "instructions", override_rule=_PROJECT_OVERRIDE_RULE),
        FilePattern(_OVERRIDE_FILE, "instructions"),
        FilePattern(".codex/skills/*/**/SKILL.md", "skill", listing_spec=_SKILL_LISTING),
        FilePattern(".agents/skills/*/**/SKILL.md", "skill", listing_spec=_SKILL_LISTING),
    ),
    misnamed_patterns=(
        create_miscased_pattern("AGENTS.md"),
        create_misnamed_pattern("AGENT.md", "instructions", ".md", "S.md", depth="root"),
        *create_misnamed_skill_patterns(".codex/skills"),
        *create_misnamed_skill_patterns(".agents/skills"),
    ),
    context_only_patterns=(
        FilePattern(
            ".codex/AGENTS.md",
            "instructions",
            search_scope="home",
            override_rule=_HOME_OVERRIDE_RULE,
        ),
        FilePattern(f".codex/{_OVERRIDE_FILE}", "instructions", search_scope="home"),
        FilePattern(
            ".agents/skills/*/**/SKILL.md",
            "skill",
            search_scope="home",
            listing_spec=_SKILL_LISTING,
        ),
    ),
    settings_files={".codex/config.toml": "toml"},
    settings_scope="down",
    apply_settings=_apply_settings,
    size_limit=SizeLimit(default_bytes=32 * 1024, setting_key="project_doc_max_bytes"),
)
