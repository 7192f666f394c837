"""Claude Code: its memory files (instructions and rules), commands, skills and subagents."""

import re
from functools import partial

from atpath.agents.front_matter import (
    ScopeSpec,
    SkillListingSpec,
    convert_gitignore_pattern,
    recover_by_quoting_values,
    strip_single_choice_braces,
)
from atpath.agents.misnamed_patterns import (
    create_miscased_pattern,
    create_misnamed_pattern,
    create_misnamed_skill_patterns,
)
from atpath.agents.model import (
    POINTER_DIALECT,
    Agent,
    AgentSettings,
    Dialect,
    FilePattern,
    MentionParser,
    OverrideRule,
    ParsedMention,
    PathVariable,
    get_string_list,
)
from atpath.agents.offset_parser import create_offset_parser
from atpath.base.limits import MAX_MENTION_CHARACTERS, MIB
from atpath.syntax.document import Document
from atpath.syntax.reference import LineRange, Reference

# The path after `@` in a memory file. It starts with an ASCII path character or `~/`, and ends at
# whitespace or a backslash, except for an escaped space.
_IMPORT = r"(?a)(?=[\w./-]|~/)(?u:[^\s\\]|\\ )+"
# Punctuation at the end of a path, directly after `.md`
_CLOSING_PUNCTUATION = r"(?i)(?<=\.md)[.,;:!?)\]}]+\Z"
# Text that ends inside an import, directly after an escaped space
_INSIDE_IMPORT = r"(?<!\S)@(?:[^\s\\]|\\ )*\\ \Z"
# An `@` at the start, after whitespace or after CJK punctuation, with a quoted path (group 1) or a
# bare one up to its last ASCII word character (group 2)
_COMMAND_MENTION = r'@(?<![^\s。、？！]@)(?:"([^"]{1,1024})"|(?!")(\S{0,1024}[A-Za-z0-9_]))'
# A path (group 1), the first and last line of `#L3-5` or `#3-5` (groups 2 and 3), and a fragment
_COMMAND_PATH = r"([^#]+)(?:#L?([0-9]{1,9})(?:-([0-9]{1,9}))?)?(?:#[^#]*)?"
# `Read` or `Read(pattern)` in `permissions.deny`
_READ_RULE = r"Read(?:\((.+)\))?"
# The spaces around the choices in `{a, b}`
_SPACES_IN_BRACES = r"(?<=[{,]) +| +(?=[,}])"
_MAX_LOOKBEHIND_LENGTH = 200  # how much text before an `@` is searched for an enclosing import
_IMPORTABLE_EXTENSIONS = """
    md txt text rst adoc asciidoc org tex json yaml yml toml xml csv ini cfg conf config
    properties env lock log diff patch html htm css scss sass less js mjs cjs jsx ts mts cts tsx
    vue svelte astro py pyi pyw rb erb rake go rs java kt kts scala gradle c h cc cpp cxx hpp
    hxx cs swift php pl pm lua r dart ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli sh bash
    zsh fish ps1 bat cmd sql graphql gql proto cmake make ejs hbs pug
"""


def _create_memory_parser(document: Document) -> MentionParser:
    """Return Claude Code's parser for the imports in the memory file `document`.

    Claude Code finds imports in each run of plain Markdown text, and also in the raw text of a list
    item. So one `@` may give two paths.
    """
    text = document.text

    def parse_mention(mention: Reference) -> list[ParsedMention]:
        """Return the paths that Claude Code imports at the `@` of `mention`."""
        context = document.get_markdown_context(mention.start)
        if _is_inside_import(text, mention.start):
            return []
        path_start = mention.start + 1
        scanned_texts = []
        if context.starts_word and (context.region == "text" or context.follows_comment):
            length = min(context.remaining_text_length, MAX_MENTION_CHARACTERS)
            text_run = text[path_start : path_start + length]
            if context.follows_comment:
                text_run = re.sub(r"(?s)<!--.*?-->", "", text_run)
            scanned_texts.append(text_run)
        if context.is_in_list_item:
            scanned_texts.append(text[path_start : path_start + MAX_MENTION_CHARACTERS])
        return [
            _parse_import_path(match[0])
            for scanned_text in scanned_texts
            if (match := re.match(_IMPORT, scanned_text))
        ]

    return parse_mention


def _is_inside_import(text: str, offset: int) -> bool:
    """Return whether an escaped space joins the `@` at `offset` in `text` to an earlier import."""
    if not text.endswith("\\ ", 0, offset):
        return False
    text_before = text[max(0, offset - _MAX_LOOKBEHIND_LENGTH) : offset]
    return re.search(_INSIDE_IMPORT, text_before) is not None


def _parse_import_path(raw_path: str) -> ParsedMention:
    """Return the import of `raw_path`, without its fragment, escapes or punctuation after `.md`."""
    path = raw_path.partition("#")[0].replace("\\ ", " ").rstrip(" ")
    if not path[-1:].isalnum():
        path = re.sub(_CLOSING_PUNCTUATION, "", path)
    return ParsedMention(path)


def _create_command_parser(document: Document) -> MentionParser:
    """Return Claude Code's parser for the mentions in the command or skill `document`.

    Claude Code ignores Markdown there, and trims a bare path to its last ASCII word character.
    """
    mentions_by_offset = {}
    for match in re.compile(_COMMAND_MENTION).finditer(document.text, *document.body_span):
        parts = re.fullmatch(_COMMAND_PATH, match[1] or match[2])
        if not parts:
            continue
        path, first_digits, last_digits = parts.groups()
        first_line = int(first_digits or 0)
        last_line = int(last_digits or first_line)
        line_ranges = (LineRange(first_line, last_line),) if first_line else ()
        mentions_by_offset[match.start()] = ParsedMention(path.strip(), line_ranges)
    return create_offset_parser(mentions_by_offset)


def _get_deny_patterns(settings: AgentSettings) -> list[str]:
    """Return the `Read` rules under `permissions.deny` in `settings`, as .gitignore patterns.

    `Read(./a)` and `Read(a/**)` match at any depth, and only `Read(/a)` is anchored at the root.
    Rules for absolute paths (`//`) and the home directory (`~`) are omitted, except for `//**/`.
    """
    patterns = []
    for rule in get_string_list(settings, "permissions", "deny"):
        match = re.fullmatch(_READ_RULE, rule)
        if not match:
            continue
        pattern = (match[1] or "*").removeprefix("./").removesuffix("/**")
        if pattern.startswith("//**/"):
            patterns.append(pattern.removeprefix("//"))
        elif not pattern.startswith(("//", "~")):
            patterns.append(pattern)
    return patterns


def _convert_scope_pattern(pattern: str) -> list[str]:
    """Return the globs that match what the scope `pattern` matches in Claude Code.

    Claude Code expands braces itself and drops a final `/**`, so `api/**` matches at any depth.
    """
    from bracex import expand

    normalized = strip_single_choice_braces(re.sub(_SPACES_IN_BRACES, "", pattern))
    globs = []
    for alternative in expand(normalized, keep_escapes=True):
        globs += convert_gitignore_pattern(alternative.removesuffix("/**") or "*")
    return globs


_MEMORY_DIALECT = Dialect(
    name="claude-memory",
    grammar=_create_memory_parser,
    forms=("bare", "escaped"),
    parses_markdown=True,
    bases=("real file directory",),
    max_import_depth=4,
    extensions=frozenset(_IMPORTABLE_EXTENSIONS.split()),
    outside_policy="asks",
    max_bytes=4 * MIB,  # from Claude Code's docs
)
_COMMAND_DIALECT = Dialect(
    name="claude-command",
    grammar=_create_command_parser,
    forms=("bare", "quoted"),
    range_prefix="#L",
    bases=("working directory",),
    directory_mode="list",
    supports_images=True,
    max_files=100,
    max_bytes=MIB // 4,
)
_SUBAGENT_DIALECT = POINTER_DIALECT._replace(name="claude-agent")

_CLAUDE_FILE_NAMES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
# Claude Code reads AGENTS.md only if none of its own memory files has content.
_OVERRIDDEN_BY_CLAUDE_FILES = OverrideRule(
    _CLAUDE_FILE_NAMES, extent="session", ignores_blank_files=True, is_intentional=False
)
_PLUGIN_MARKER = ".claude-plugin"
_PROJECT_DIR_VARIABLE = PathVariable("${CLAUDE_PROJECT_DIR}", "working directory")
_SKILL_DIR_VARIABLE = PathVariable("${CLAUDE_SKILL_DIR}", "file directory")
_PLUGIN_ROOT_VARIABLE = PathVariable(
    "${CLAUDE_PLUGIN_ROOT}", "search directory"
)  # from Claude Code's docs

_SCOPE_SPEC = ScopeSpec(
    keys=("paths",),
    recovery=recover_by_quoting_values,
    convert_pattern=_convert_scope_pattern,
    base="search directory",
    uses_gitignore_rules=True,
    ignores_case=True,
    match_all_patterns=("**",),
)
_COMMAND_LISTING = SkillListingSpec(
    recover_by_quoting_values,
    required_keys=(),
    sent_keys=("description", "when_to_use"),
    body_fallback="line",
    name_source="path",
    truncate_description_at=1536,
)
_SUBAGENT_LISTING = SkillListingSpec(
    recover_by_quoting_values, required_keys=("name", "description"), hidden_conditions=()
)
_create_memory_pattern = partial(
    FilePattern,
    dialect=_MEMORY_DIALECT,
    search_scope="all",
    loads_on_read=True,
    strips_metadata=True,
)

_FILE_PATTERNS = (
    FilePattern(
        ".claude/skills/*/**/SKILL.md",
        "skill",
        _COMMAND_DIALECT,
        variables=(_SKILL_DIR_VARIABLE, _PROJECT_DIR_VARIABLE),
        search_scope="up",
        loads_on_read=True,
        scope_spec=_SCOPE_SPEC,
        listing_spec=_COMMAND_LISTING._replace(nesting="none"),
    ),
    FilePattern(
        ".claude/commands/**/*.md",
        "command",
        _COMMAND_DIALECT,
        variables=(_PROJECT_DIR_VARIABLE,),
        search_scope="up",
        listing_spec=_COMMAND_LISTING,
    ),
    FilePattern(
        ".claude/agents/**/*.md",
        "subagent",
        _SUBAGENT_DIALECT,
        search_scope="up",
        listing_spec=_SUBAGENT_LISTING,
    ),
    _create_memory_pattern(
        ".claude/rules/**/*.md", "rule", scope_spec=_SCOPE_SPEC, symlinks_need_approval=True
    ),
    _create_memory_pattern(".claude/CLAUDE.md", "instructions"),
    _create_memory_pattern("CLAUDE.md", "instructions"),
    _create_memory_pattern("CLAUDE.local.md", "instructions"),
    _create_memory_pattern(
        ".claude/AGENTS.md", "instructions", override_rule=_OVERRIDDEN_BY_CLAUDE_FILES
    ),
    _create_memory_pattern("AGENTS.md", "instructions", override_rule=_OVERRIDDEN_BY_CLAUDE_FILES),
    FilePattern(
        "commands/**/*.md",
        "command",
        _COMMAND_DIALECT,
        plugin_marker=_PLUGIN_MARKER,
        variables=(_PLUGIN_ROOT_VARIABLE, _PROJECT_DIR_VARIABLE),
    ),
    FilePattern(
        "skills/*/**/SKILL.md",
        "skill",
        _COMMAND_DIALECT,
        plugin_marker=_PLUGIN_MARKER,
        variables=(_SKILL_DIR_VARIABLE, _PLUGIN_ROOT_VARIABLE, _PROJECT_DIR_VARIABLE),
    ),
    FilePattern("agents/**/*.md", "subagent", _SUBAGENT_DIALECT, plugin_marker=_PLUGIN_MARKER),
    FilePattern("claude-prompt-*.md", "draft", _COMMAND_DIALECT._replace(bases=("root",))),
)

AGENT = Agent(
    "claude",
    "Claude Code",
    version="2.1.358",
    marker_files=("CLAUDE.md", "AGENTS.md", ".claude", "CLAUDE.local.md", _PLUGIN_MARKER),
    file_patterns=[file_pattern._replace(is_default=True) for file_pattern in _FILE_PATTERNS],
    misnamed_patterns=(
        create_miscased_pattern("CLAUDE.md"),
        create_miscased_pattern("CLAUDE.local.md"),
        create_miscased_pattern(".claude/CLAUDE.md"),
        create_miscased_pattern("AGENTS.md", override_rule=_OVERRIDDEN_BY_CLAUDE_FILES),
        create_misnamed_pattern(
            "AGENT.md",
            "instructions",
            ".md",
            "S.md",
            depth="root",
            override_rule=_OVERRIDDEN_BY_CLAUDE_FILES,
        ),
        create_misnamed_pattern(".claude/rules/**/*.mdc", "rule", ".mdc", ".md"),
        *create_misnamed_skill_patterns(".claude/skills"),
    ),
    # The user's personal files in ~/.claude
    context_only_patterns=[
        file_pattern._replace(
            search_scope="home", loads_on_read=False, symlinks_need_approval=False
        )
        for file_pattern in _FILE_PATTERNS
        if file_pattern.glob.startswith(".claude/") and not file_pattern.override_rule
    ],
    settings_files={".claude/settings.json": "json", ".claude/settings.local.json": "json"},
    get_deny_patterns=_get_deny_patterns,
    get_exclude_globs=lambda settings: get_string_list(settings, "claudeMdExcludes"),
    max_listing_characters=23_000,
    deduplicates_by="file",
)
