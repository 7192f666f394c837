"""Resolves each `@` in a document for one binding.

Each `@` is interpreted twice. The *intended target* is the path that the author most likely means.
The *parsed mentions* are the paths that the agent's grammar takes from the same text. Comparing
the two gives the resolution:

| The agent                | The intended target exists | It does not exist            |
| ------------------------ | -------------------------- | ---------------------------- |
| finds a file             | loads, unless restricted   | the agent's file loads       |
| finds nothing            | misread, unless restricted | blocked, or is not a mention |
| has no mention grammar   | pointer                    | blocked, or is not a mention |

A mention in an example, such as a code block, is inert where it would otherwise fail.

Mentions are resolved independently of each other. `load_graph` then adds what depends on their
order: attachments, duplicates, import depth and the byte budget.
"""

from collections.abc import Iterator, Sequence

from atpath.agents import STANDARD_AGENT
from atpath.agents.model import FilePattern, ParsedMention
from atpath.base import limits
from atpath.base.disk import FileContent
from atpath.base.errors import PromptError
from atpath.base.paths import is_absolute
from atpath.db.project_queries import document_query
from atpath.db.snapshot import ResolvedPath, Snapshot
from atpath.semantic.attachments import check_line_ranges
from atpath.semantic.heuristics.example_regions import is_example_region, is_pointer_region
from atpath.semantic.heuristics.handles import is_handle
from atpath.semantic.heuristics.intended_targets import find_intended_target
from atpath.semantic.load_restrictions import find_load_restriction
from atpath.semantic.misread_mentions import diagnose_misread_mention
from atpath.semantic.missing_mentions import resolve_missing_mention
from atpath.semantic.model import AgentFileBinding, IntendedTarget, Resolution
from atpath.semantic.reasons import (
    AccidentalImport,
    Example,
    ExampleReplacedWithError,
    RangeClamped,
    RangeIgnored,
    ReplacedWithError,
    Secret,
    SecretSent,
    UnclosedBrace,
    WrongCase,
)
from atpath.semantic.skills import resolve_skill_references
from atpath.semantic.targets import is_file_or_secret, resolve_written_path
from atpath.syntax.document import Document
from atpath.syntax.mentions import (
    can_start_mention,
    create_literal_mention,
    iter_mention_candidates,
)
from atpath.syntax.reference import Reference
from atpath.syntax.regions import PROSE_REGIONS


def resolve_mentions(
    snapshot: Snapshot, binding: AgentFileBinding, document: Document
) -> Iterator[Resolution]:
    """Yield the resolution of each mention in `document` for `binding`, without attachments.

    Raise PromptError if `document` has more than `MAX_MENTIONS_PER_PROMPT` mentions.
    """
    if len(document.at_sign_offsets) > limits.MAX_MENTIONS_PER_PROMPT:
        problem = f"it is over the limit of {limits.MAX_MENTIONS_PER_PROMPT:,} mentions"
        raise PromptError("too-large", problem, "Split the file.")
    if not document.at_sign_offsets:
        return
    if binding.dialect.grammar:
        yield from _MentionResolver(snapshot, binding, document).resolve_all()
    else:
        # Without a grammar the agent makes no difference, so such agents share one cached result.
        yield from _resolve_mentions_cached(snapshot, document, _create_generic_binding(binding))


def resolve_mention_at(
    snapshot: Snapshot, binding: AgentFileBinding, document: Document, offset: int
) -> Resolution | None:
    """Return the resolution of the mention or skill that starts at `offset`, or None."""
    if document.text[offset] == "@":
        return _MentionResolver(snapshot, binding, document).resolve_at(offset)
    skills = resolve_skill_references(snapshot, binding, document)
    return next((skill for skill in skills if skill.reference.start == offset), None)


class _MentionResolver:
    """Resolves the mentions of one document for one binding. `resolve_at` has the main flow."""

    def __init__(self, snapshot: Snapshot, binding: AgentFileBinding, document: Document) -> None:
        self._snapshot = snapshot
        self._binding = binding
        self._document = document
        self._dialect = binding.dialect
        # None if the agent passes `@path` to its model as plain text
        self._parser = self._dialect.grammar(document) if self._dialect.grammar else None

    def resolve_all(self) -> Iterator[Resolution]:
        """Yield the resolution of each mention in the document, in order."""
        next_offset = 0
        for offset in self._document.at_sign_offsets:
            if offset < next_offset:
                continue  # this `@` is part of the previous mention's path
            if resolution := self.resolve_at(offset):
                if resolution.target.exists:
                    next_offset = resolution.reference.end
                yield resolution

    def resolve_at(self, offset: int) -> Resolution | None:
        """Return the resolution of the `@` at `offset`, or None if it is not a mention."""
        text = self._document.scanned_text
        looks_like_mention = can_start_mention(text, offset) and text[offset + 1] != "@"
        if not looks_like_mention and not self._is_braced_directive(offset):
            return self._resolve_accidental_mention(offset)
        if self._is_ignored_in_source(offset):
            return None
        candidates = iter_mention_candidates(text, offset)
        intended = find_intended_target(self._snapshot, self._binding.base_directories, candidates)
        if intended is None:
            return None
        if self._parser is None:
            return self._resolve_without_grammar(intended)
        parsed_mentions = self._parse_as_agent(intended.reference)
        resolution = self._resolve_if_agent_finds_target(intended, parsed_mentions)
        return resolution or self._resolve_failed_mention(intended, parsed_mentions)

    # The agent finds a target.

    def _resolve_if_agent_finds_target(
        self, intended: IntendedTarget, parsed_mentions: Sequence[ParsedMention]
    ) -> Resolution | None:
        """Resolve the first of `parsed_mentions` that names the `intended` target or another file.

        Return None if none of them does.
        """
        for parsed in parsed_mentions:
            target = self._resolve_parsed_path(parsed)
            is_intended = target.exists and target.real_path == intended.target.real_path
            if is_intended and not intended.mismatch:
                return self._resolve_found_target(intended, parsed)
            if is_file_or_secret(target) and intended.mismatch != "case":
                reference = create_literal_mention(intended.reference.start, parsed.path)
                reference = reference._replace(end=max(reference.end, intended.reference.end))
                return self._resolve_found_target(IntendedTarget(reference, target), parsed)
        return None

    def _resolve_accidental_mention(self, offset: int) -> Resolution | None:
        """Resolve an `@` at `offset` that does not look like a mention, as in `me@notes.md`.

        Return None unless the agent parses it as a mention anyway, and finds a file.
        """
        if self._parser is None or self._dialect.parses_markdown:
            return None
        for parsed in self._parse_as_agent(create_literal_mention(offset, "")):
            target = self._resolve_parsed_path(parsed)
            if is_file_or_secret(target):
                reference = create_literal_mention(offset, parsed.path)
                return self._resolve_found_target(IntendedTarget(reference, target), parsed)
        return None

    def _resolve_found_target(self, intended: IntendedTarget, parsed: ParsedMention) -> Resolution:
        """Return the resolution of `intended`, whose target the agent finds through `parsed`.

        The target loads, unless a load restriction or an invalid line range prevents that.
        """
        reference = intended.reference
        if restriction := find_load_restriction(self._snapshot, self._binding, intended.target):
            region = self._document.get_region(reference.start)
            if restriction.kind == "blocked" and is_example_region(region):
                return intended.to_resolution("inert", Example(region=region))
            return intended.to_resolution(restriction.kind, restriction.reason)
        resolution = Resolution(reference, intended.target, "loads")
        if quoting_region := self._document.get_quoting_region(reference.start):
            resolution = resolution.with_reasons(AccidentalImport(region=quoting_region))
        if not reference.suffix or intended.target.kind != "file":
            return resolution
        return self._add_range_reasons(resolution._replace(line_ranges=parsed.line_ranges))

    # The agent finds nothing.

    def _resolve_failed_mention(
        self, intended: IntendedTarget, parsed_mentions: Sequence[ParsedMention]
    ) -> Resolution | None:
        """Resolve `intended`, for which the agent finds nothing at any of `parsed_mentions`.

        Return None if the text is not intended as a mention and the agent leaves it unchanged.
        """
        start = intended.reference.start
        if intended.reference.form == "unclosed":
            if self._is_braced_directive(start) and not self._document.get_quoting_region(start):
                return intended.to_resolution("misread", UnclosedBrace())
            return None
        if intended.target.exists:
            resolution = self._resolve_missed_target(intended)
        else:
            resolution = resolve_missing_mention(
                self._snapshot, self._binding, self._document, intended, parsed_mentions
            )
        if resolution and resolution.is_failure:
            return resolution
        if parsed_mentions and self._dialect.replaces_failed_imports:
            return self._resolve_replaced_text(intended, parsed_mentions[0]) or resolution
        return resolution

    def _resolve_missed_target(self, intended: IntendedTarget) -> Resolution | None:
        """Resolve `intended`, whose target exists although the agent does not find it.

        Return None if the text is probably a handle, such as `@docs`.
        """
        region = self._document.get_region(intended.reference.start)
        if is_example_region(region):
            return intended.to_resolution("inert", Example(region=region))
        if is_handle(intended):
            return None
        # A restriction takes precedence, because correcting the mention would not load the target.
        restriction = find_load_restriction(self._snapshot, self._binding, intended.target)
        if restriction and isinstance(restriction.reason, SecretSent):
            return intended.to_resolution("blocked", Secret(evidence=restriction.reason.evidence))
        if restriction and restriction.kind == "blocked":
            return intended.to_resolution("blocked", restriction.reason)
        root = self._snapshot.project.root
        reason = diagnose_misread_mention(self._binding, self._document, intended, root)
        return intended.to_resolution("misread", reason)

    def _resolve_replaced_text(
        self, intended: IntendedTarget, parsed: ParsedMention
    ) -> Resolution | None:
        """Resolve text that the agent replaces with an error, after it fails to import `parsed`.

        Return None if `intended` is in a comment.
        """
        region = self._document.get_region(intended.reference.start)
        if region == "comment":
            return None
        reason_type = ReplacedWithError if region in PROSE_REGIONS else ExampleReplacedWithError
        return intended.to_resolution("inert", reason_type(parsed_path=parsed.path))

    # The agent has no mention grammar.

    def _resolve_without_grammar(self, intended: IntendedTarget) -> Resolution | None:
        """Resolve `intended` as a path that only the model reads. None if it is not a mention.

        A model understands any quoting and tries several base directories, so an existing target
        is misread only if its letter case is wrong.
        """
        reference = intended.reference
        if not intended.target.exists:
            return resolve_missing_mention(
                self._snapshot, self._binding, self._document, intended, ()
            )
        region = self._document.get_region(reference.start)
        if not is_pointer_region(region):
            return intended.to_resolution("inert", Example(region=region))
        if is_handle(intended):
            return None
        if intended.mismatch == "case":
            reason = WrongCase(actual_path=intended.target.display_path)
            return intended.to_resolution("misread", reason)
        resolution = Resolution(reference, intended.target, "pointer")
        return self._add_range_reasons(resolution) if reference.suffix else resolution

    # Shared steps

    def _add_range_reasons(self, resolution: Resolution) -> Resolution:
        """Return `resolution` with reasons for a line range that is invalid, clamped or ignored.

        The result is blocked if the agent applies an invalid range.
        """
        intended_ranges = resolution.reference.line_ranges
        parsed_ranges = resolution.line_ranges
        if not intended_ranges and not parsed_ranges:
            return resolution
        content = self._snapshot.read_content(resolution.target)
        if not isinstance(content, FileContent):
            return resolution
        reason = check_line_ranges(parsed_ranges or intended_ranges, content)
        if reason and not isinstance(reason, RangeClamped):
            if parsed_ranges:
                return resolution.as_not_loaded(reason)
            return resolution.with_reasons(reason)
        if resolution.kind == "loads" and intended_ranges and parsed_ranges != intended_ranges:
            resolution = resolution.with_reasons(RangeIgnored(suffix=resolution.reference.suffix))
        return resolution.with_reasons(reason) if reason else resolution

    def _parse_as_agent(self, reference: Reference) -> Sequence[ParsedMention]:
        """Return the paths that the agent parses from `reference` and would try to load."""
        parsed_mentions = self._parser(reference) if self._parser else ()
        if self._dialect.accepts_absolute_paths:
            return parsed_mentions
        return [parsed for parsed in parsed_mentions if not is_absolute(parsed.path)]

    def _resolve_parsed_path(self, parsed: ParsedMention) -> ResolvedPath:
        """Return what the agent finds at the path of `parsed`, from its base directories."""
        return resolve_written_path(self._snapshot, self._binding.base_directories, parsed.path)

    def _is_braced_directive(self, offset: int) -> bool:
        """Return whether `@{` is at `offset`, and the dialect supports the `@{path}` form."""
        supports_braces = "braced" in self._dialect.forms
        return supports_braces and self._document.scanned_text.startswith("@{", offset)

    def _is_ignored_in_source(self, offset: int) -> bool:
        """Return whether the file is source code, and the agent ignores the `@` at `offset`.

        This is a fast path: a lock file has thousands of these, and each would cost a disk lookup.
        """
        if self._binding.format != "source" or self._parser is None:
            return False
        return not self._parser(create_literal_mention(offset, ""))


def _create_generic_binding(binding: AgentFileBinding) -> AgentFileBinding:
    """Return `binding` without the fields that identify its agent, for use as a cache key."""
    return AgentFileBinding(
        agent=STANDARD_AGENT,
        file_pattern=FilePattern("", binding.file_pattern.role, binding.dialect),
        path=binding.path,
        real_path=binding.real_path,
        base_directories=binding.base_directories,
        format=binding.format,
        search_directory="",
    )


@document_query
def _resolve_mentions_cached(
    snapshot: Snapshot, document: Document, binding: AgentFileBinding
) -> list[Resolution]:
    """Return the resolution of each mention in `document` for `binding`, computed only once."""
    return list(_MentionResolver(snapshot, binding, document).resolve_all())
