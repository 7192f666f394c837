"""The types with which a module in this package describes an agent.

An `Agent` has a `FilePattern` for each kind of file that it reads, and each pattern has a `Dialect`
that says how `@` works in those files. Almost all of it is data. Functions are only for grammars,
scope patterns and settings.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from atpath.agents.front_matter import ScopeSpec, SkillListingSpec
from atpath.syntax.document import Document, DocumentFormat
from atpath.syntax.reference import LineRanges, MentionForm, Reference


class ParsedMention(NamedTuple):
    """The path and lines that an agent parses from an `@`. The author may have intended others."""

    path: str
    line_ranges: LineRanges = ()


# Returns each path that the agent parses at a mention's `@`, or none if it sees plain text there.
MentionParser = Callable[[Reference], Sequence[ParsedMention]]
# Returns the agent's parser for the mentions in one document.
Grammar = Callable[[Document], MentionParser]

# What a file is for
Role = Literal[
    "instructions",  # standing instructions, such as AGENTS.md
    "rule",  # instructions that front matter may limit to certain files
    "command",  # a prompt that the user invokes by name
    "skill",  # a SKILL.md, which is loaded when the skill is invoked
    "subagent",  # the prompt of a subagent
    "prompt",  # a prompt that belongs to no known agent
    "draft",  # a temporary file in which an agent passes a prompt to an external editor
    "document",  # a file that a prompt refers to, and that no agent parses for mentions
]
# A directory that a relative path in a file is resolved against
BaseDirectoryKind = Literal[
    "file directory",  # the directory of the file
    "real file directory",  # the same, after symlinks are resolved
    "search directory",  # the directory in which the agent's `FilePattern` found the file
    # Where the agent runs: the search directory, unless that is a plugin or the home directory
    "working directory",
    "root",  # the project root
]
# The directories that an agent searches at startup. "The start" is the directory in which the
# agent is started. Outside a repository, the start also counts as the repository root.
SearchScope = Literal[
    "down",  # each directory from the repository root to the start
    "up",  # as "down", but outside a repository also every ancestor of the start
    "above repository",  # as "up", and also the parent of the repository root
    "all",  # each directory from the file system root to the start
    "ends",  # the repository root and the start
    "between",  # the directories strictly between the repository root and the start
    "root",  # the repository root
    "repository",  # the repository root, and none outside a repository
    "start",  # the start
    "home",  # the user's home directory
]
# What an agent does with a mention of a directory
DirectoryMode = Literal[
    "list",  # attaches the names in the directory
    "read",  # attaches the contents of the files in the directory
]
# What an agent does with a mention of a file outside the project
OutsidePolicy = Literal[
    "loads",
    "asks",  # loads the file only after the user approves
    "refuses",
]
# Where an overriding file counts. It always counts in the overridden file's search directory.
OverrideExtent = Literal[
    "directory",  # nowhere else
    "start",  # also in each directory searched at startup, for the files found at startup
    "session",  # also in each directory searched at startup, for all files, even those found later
]
# The search directories in which atpath checks the files that match a pattern
SearchDepth = Literal[
    "any",
    "root",  # only the project root
    "below root",  # all but the project root
]
# The symlinks that an agent follows in the part of a path from a glob's first `*` on
FollowedSymlinks = Literal[
    "all",
    "to files",  # but not symlinks to directories
    "none",
]
# How an agent's behavior is known
Evidence = Literal[
    "recorded",  # from recorded runs of the agent
    "source",  # from its source code
    "docs",  # from its documentation
]
# What an agent sends to its model only once
Deduplication = Literal[
    "file",  # each file, however often it is imported
    "text",  # each distinct text of an instructions file, but imports may repeat
]
SettingsFormat = Literal["json", "jsonc", "toml"]  # "jsonc" is JSON with comments
AgentSettings = Mapping[str, Any]  # the parsed content of one settings file


class PathVariable(NamedTuple):
    """A variable that an agent replaces with a directory in a path."""

    name: str  # as written, such as `${CLAUDE_SKILL_DIR}`
    directory_kind: BaseDirectoryKind


class Dialect(NamedTuple):
    """How an agent treats `@` in one kind of file. A limit of None is no limit."""

    # The name for `--dialect` and the `prompts` setting, or "" if the user cannot select it
    name: str = ""
    # None means that the agent attaches nothing: `@path` is text that the model may follow.
    grammar: Grammar | None = None

    # --- Syntax ---
    format: DocumentFormat = "markdown"
    # The ways to write a path that the agent accepts, simplest first
    forms: tuple[MentionForm, ...] = ("bare",)
    # What introduces a line range, such as `:` or `#L`, or "" if ranges are unsupported
    range_prefix: str = ""
    # The agent parses Markdown first, so markup in or around a path affects the mention.
    parses_markdown: bool = False
    # The directories that a relative path is resolved against, in order
    bases: tuple[BaseDirectoryKind, ...] = ("file directory",)
    # The same for a path in an imported file. Empty means the same as `bases`.
    import_bases: tuple[BaseDirectoryKind, ...] = ()
    accepts_absolute_paths: bool = True
    # A file name without a directory may refer to a file in any directory.
    resolves_bare_names: bool = False

    # --- What is loaded ---
    # How deep imports nest. 0 means that attached files are not scanned for mentions.
    max_import_depth: int = 0
    # `$name`, and `/name` at the start of the prompt, refer to skills.
    supports_skills: bool = False
    # None means that a mention of a directory attaches nothing.
    directory_mode: DirectoryMode | None = None
    # The lowercase extensions of the files that are loaded. None means all.
    extensions: frozenset[str] | None = None
    # A mention of an image attaches it as an image.
    supports_images: bool = False
    outside_policy: OutsidePolicy = "loads"
    # A file that git ignores is not loaded.
    skips_ignored_files: bool = False
    # A second import of a file loads it again.
    repeats_imports: bool = False
    # An `@word` that fails to load is replaced with an error comment.
    replaces_failed_imports: bool = False

    # --- How much is loaded ---
    # The project's `max-lines`, `max-total-bytes` and `directories` settings apply.
    uses_project_limits: bool = False
    max_files: int | None = None  # later mentions are dropped
    max_bytes: int | None = None  # a larger file is dropped
    truncate_at_lines: int | None = None  # a file with more lines is truncated
    truncate_at_bytes: int | None = None  # a larger file is truncated at the end of a line
    truncate_at_characters: int | None = None  # a file with more characters is truncated
    truncate_at_line_length: int | None = None  # each line with more characters is truncated

    def supports_extension(self, path: str) -> bool:
        """Return whether `extensions` allows `path`. A name without an extension is allowed."""
        if self.extensions is None:
            return True
        name = path.replace("\\", "/").rpartition("/")[2]
        stem, _, extension = name.rpartition(".")
        return not stem or extension.lower() in self.extensions


# For files in which the agent attaches nothing, so that `@path` only points the model to a file
POINTER_DIALECT = Dialect(
    forms=("bare", "quoted", "escaped"),
    range_prefix=":",
    bases=("working directory", "root", "file directory", "real file directory"),
)


class OverrideRule(NamedTuple):
    """The files whose presence makes an agent skip a file that a `FilePattern` matches."""

    names: tuple[str, ...]  # the overriding files, relative to a search directory
    extent: OverrideExtent = "directory"
    # A file that has only whitespace, front matter and comments overrides nothing.
    ignores_blank_files: bool = False
    # An author who adds an overriding file intends to replace the other file.
    is_intentional: bool = True


class SizeLimit(NamedTuple):
    """The limit on the total size of the instructions files that an agent reads in a project."""

    default_bytes: int
    setting_key: str  # the key that changes the limit in the agent's settings


class FilePattern(NamedTuple):
    """One kind of file that an agent searches for, and how the agent treats such a file.

    The directory in which `glob` matches is the file's search directory.
    """

    glob: str  # a relative path that may contain `*` and `**/`
    role: Role
    dialect: Dialect = POINTER_DIALECT
    depth: SearchDepth = "any"
    # A name that must also exist in the search directory. That directory is then a plugin, and
    # the agent runs elsewhere.
    plugin_marker: str = ""
    # `glob` matches without regard to case.
    ignores_case: bool = False
    # The files belong to another agent, so this agent is secondary unless the project lists it.
    is_borrowed: bool = False
    override_rule: OverrideRule | None = None
    # The variables that the agent replaces in the paths that the files mention
    variables: tuple[PathVariable, ...] = ()
    # `expand` reads the files with this pattern when no agent is specified.
    is_default: bool = False

    # --- When and how the files are sent to the model ---
    search_scope: SearchScope = "down"
    # When the agent reads a file, it also searches each further directory on the way to that file.
    loads_on_read: bool = False
    followed_symlinks: FollowedSymlinks = "all"
    # A symlink that leads out of the start directory needs the user's approval, as an import does.
    symlinks_need_approval: bool = False
    # Front matter and block-level HTML comments are not sent.
    strips_metadata: bool = False
    # How front matter limits the files to certain paths. None means that it cannot.
    scope_spec: ScopeSpec | None = None
    # If set, only a name and a description are sent until the file is invoked.
    listing_spec: SkillListingSpec | None = None
    # Only for misnamed files: maps a path in the search directory to one that the agent finds.
    correct_path: Callable[[str], str] | None = None


# Returns the file patterns as one settings file changes them.
SettingsTransform = Callable[[Sequence[FilePattern], AgentSettings], Sequence[FilePattern]]


class Agent:
    """All that atpath knows about one coding agent. `__init__` documents each attribute."""

    def __init__(
        self,
        name: str,
        title: str,
        *,
        version: str,
        evidence: Evidence = "recorded",
        marker_files: Sequence[str],
        file_patterns: Sequence[FilePattern],
        misnamed_patterns: Sequence[FilePattern] = (),
        context_only_patterns: Sequence[FilePattern] = (),
        settings_files: Mapping[str, SettingsFormat] = {},
        settings_scope: SearchScope = "start",
        apply_settings: SettingsTransform | None = None,
        get_deny_patterns: Callable[[AgentSettings], Sequence[str]] | None = None,
        get_exclude_globs: Callable[[AgentSettings], Sequence[str]] | None = None,
        size_limit: SizeLimit | None = None,
        max_listing_characters: int | None = None,
        deduplicates_by: Deduplication | None = None,
        loads_outside_start: bool = False,
        opens_links: bool = False,
    ) -> None:
        # The identifier in flags, settings and JSON, such as "claude"
        self.name = name
        # The name in messages, such as "Claude Code"
        self.title = title
        # The version of the agent that `evidence` is about
        self.version = version
        self.evidence = evidence
        # The files and directories whose presence shows that a project uses the agent
        self.marker_files = marker_files
        # The files that the agent reads and that atpath checks
        self.file_patterns = file_patterns
        # Files that the agent does not find, because of a likely mistake in their path
        self.misnamed_patterns = misnamed_patterns
        # Files that count toward the agent's context but are not checked: those in the user's
        # home directory, and those that the agent only lists
        self.context_only_patterns = context_only_patterns
        # The format of each settings file, by its path in a directory of `settings_scope`
        self.settings_files = settings_files
        self.settings_scope = settings_scope
        # Called for each settings file in turn. None means that settings change no pattern.
        self.apply_settings = apply_settings
        # Returns the .gitignore patterns of the files that the settings forbid reading.
        self.get_deny_patterns = get_deny_patterns
        # Returns the globs, matched against absolute paths, of the instructions to leave out.
        self.get_exclude_globs = get_exclude_globs
        self.size_limit = size_limit
        # After about this many characters, skills and commands are listed by name only.
        self.max_listing_characters = max_listing_characters
        # None means that a file is sent again each time it is imported.
        self.deduplicates_by = deduplicates_by
        # Reading a file outside the start directory also adds instructions to the context.
        self.loads_outside_start = loads_outside_start
        # The agent itself opens links and `#file:` variables, relative to their file's directory.
        self.opens_links = opens_links

    @property
    def title_with_evidence(self) -> str:
        """`title`, followed by `(by its source)` or `(by its docs)` unless it was recorded."""
        if self.evidence == "recorded":
            return self.title
        return f"{self.title} (by its {self.evidence})"

    def __repr__(self) -> str:
        return f"<{self.title}>"


def get_string_list(settings: AgentSettings, *keys: str) -> list[str]:
    """Return the non-empty strings in the setting that the nested `keys` select in `settings`.

    The setting may be one string or a list. A missing setting, or any other value, gives [].
    """
    value: Any = settings
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    values = value if isinstance(value, list) else [value]
    return [item for item in values if isinstance(item, str) and item]
