"""Gemini CLI: its memory files (GEMINI.md), commands and skills."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from atpath.agents.front_matter import SkillListingSpec, recover_line_by_line
from atpath.agents.misnamed_patterns import create_miscased_pattern, create_misnamed_skill_patterns
from atpath.agents.model import (
    Agent,
    AgentSettings,
    Dialect,
    FilePattern,
    MentionParser,
    ParsedMention,
    get_string_list,
)
from atpath.agents.offset_parser import create_offset_parser
from atpath.syntax.document import Document
from atpath.syntax.reference import Reference

# An `@` at the start or after ASCII whitespace, and a path that starts with a letter, `.` or `/`
_IMPORT = r"@(?<![^ \t\r\n]@)([A-Za-z./][^ \t\r\n]*)"


def find_imports(document: Document) -> dict[int, ParsedMention]:
    """Return the imports in `document` by the offset of their `@`, including those in code.

    In Gemini CLI, an import extends from ASCII whitespace to ASCII whitespace.
    """
    imports = {
        match.start(): ParsedMention(match[1]) for match in re.finditer(_IMPORT, document.text)
    }
    if document.has_bom:
        imports.pop(0, None)  # Gemini CLI keeps the byte order mark, which then precedes the `@`
    return imports


def _create_memory_parser(document: Document) -> MentionParser:
    """Return Gemini CLI's parser for the imports outside code in the memory file `document`."""
    code_boundaries = _find_code_boundaries(document.text)
    imports_outside_code = {
        offset: parsed_mention
        for offset, parsed_mention in find_imports(document).items()
        if bisect_right(code_boundaries, offset) % 2 == 0
    }
    return create_offset_parser(imports_outside_code)


def _find_code_boundaries(text: str) -> list[int]:
    """Return the alternating start and end offsets of what Gemini CLI treats as code in `text`.

    Gemini CLI pairs backticks across the whole file. It opens code with as many backticks of a run
    as occur again later, and closes the code at the first such occurrence.
    """
    run_spans = [match.span() for match in re.finditer("`+", text)]
    # At each index, the length of the longest run at that index or a later one
    max_run_lengths = [0]
    for run_start, run_end in reversed(run_spans):
        max_run_lengths.append(max(max_run_lengths[-1], run_end - run_start))
    max_run_lengths.reverse()

    boundaries: list[int] = []
    start = text.find("`")
    while start >= 0:
        run_index = bisect_left(run_spans, (start + 1,)) - 1
        _, run_end = run_spans[run_index]
        available_count = run_end - start
        # The closer is either the second half of this run, or in a later run.
        closable_later_count = min(available_count, max_run_lengths[run_index + 1])
        opener_length = max(available_count // 2, closable_later_count)
        if not opener_length:
            break
        end = text.index("`" * opener_length, start + opener_length) + opener_length
        boundaries += start, end
        start = text.find("`", end)
    return boundaries


def _create_command_parser(document: Document) -> MentionParser:
    """Return Gemini CLI's parser for the `@{path}` mentions in the command `document`."""
    body_start, body_end = document.body_span

    def parse_mention(mention: Reference) -> list[ParsedMention]:
        """Return the text in the braces of `mention` as a path, if it is braced and in the body."""
        if mention.form != "braced" or not body_start <= mention.start < body_end:
            return []
        path = mention.path + mention.suffix
        if "\\" in path and '"' in document.toml_quotes:
            path = _decode_toml_escapes(path)
        return [ParsedMention(path)]

    return parse_mention


def _decode_toml_escapes(path: str) -> str:
    """Return `path` decoded as the content of a TOML basic string, or unchanged if invalid."""
    import tomllib

    try:
        return str(tomllib.loads(f'path = "{path}"')["path"])
    except tomllib.TOMLDecodeError:
        return path


def _apply_settings(
    file_patterns: Sequence[FilePattern], settings: AgentSettings
) -> list[FilePattern]:
    """Return `file_patterns` plus a pattern for each `context.fileName` in `settings`.

    Gemini CLI reads those files in addition to GEMINI.md.
    """
    configured_patterns = [
        FilePattern(name, "instructions", MEMORY_DIALECT, loads_on_read=True)
        for name in get_string_list(settings, "context", "fileName")
    ]
    return [*file_patterns, *configured_patterns]


MEMORY_DIALECT = Dialect(
    name="gemini-memory",
    grammar=_create_memory_parser,
    max_import_depth=5,
    outside_policy="refuses",
    repeats_imports=True,
    replaces_failed_imports=True,
)
COMMAND_DIALECT = Dialect(
    name="gemini-command",
    grammar=_create_command_parser,
    format="toml",
    forms=("braced",),
    bases=("working directory",),
    directory_mode="read",
    supports_images=True,
    outside_policy="refuses",
    skips_ignored_files=True,
    repeats_imports=True,
    truncate_at_lines=2000,
)

_SKILL_LISTING = SkillListingSpec(
    recover_line_by_line,
    required_keys=("name", "description"),
    nesting="none",
    allows_hidden_directories=False,
    hidden_conditions=(),
)
_SKILL_PATTERNS = [
    FilePattern(
        f"{directory}/skills/*/**/SKILL.md",
        "skill",
        search_scope="start",
        listing_spec=_SKILL_LISTING,
    )
    for directory in (".agents", ".gemini")
]

AGENT = Agent(
    "gemini",
    "Gemini CLI",
    version="0.72.0",
    marker_files=("GEMINI.md", ".gemini"),
    file_patterns=(
        FilePattern(
            "GEMINI.md", "instructions", MEMORY_DIALECT, is_default=True, loads_on_read=True
        ),
        FilePattern(".gemini/commands/**/*.toml", "command", COMMAND_DIALECT, is_default=True),
        *_SKILL_PATTERNS,
    ),
    misnamed_patterns=(
        create_miscased_pattern("GEMINI.md"),
        *create_misnamed_skill_patterns(".gemini/skills"),
    ),
    context_only_patterns=(
        FilePattern(".gemini/GEMINI.md", "instructions", MEMORY_DIALECT, search_scope="home"),
        *(file_pattern._replace(search_scope="home") for file_pattern in _SKILL_PATTERNS),
    ),
    settings_files={".gemini/settings.json": "jsonc"},
    apply_settings=_apply_settings,
)
