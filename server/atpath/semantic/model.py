"""Bindings, resolutions and load graph nodes. All views display these, so they cannot disagree."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from atpath.agents.model import Agent, Dialect, FilePattern
from atpath.base.disk import FileContent
from atpath.base.tokens import estimate_tokens
from atpath.base.unicode import count_utf8_bytes
from atpath.db.snapshot import ResolvedPath
from atpath.semantic.reasons import (
    AttachedAsImage,
    InHomeDirectory,
    OutsideProject,
    Reason,
    SecretSent,
)
from atpath.syntax.document import Document, DocumentFormat
from atpath.syntax.reference import LineRanges, Reference, Span

ResolutionKind = Literal[
    "loads",  # the agent sends the target to its model
    "pointer",  # the model sees only the path, and may open it with a tool
    "misread",  # the agent does not find the target that the author intended
    "blocked",  # the target is missing, or cannot load however the reference is written
    "inert",  # the reference loads nothing, and is not expected to
]

_WITHHOLDING_REASONS = (SecretSent, InHomeDirectory, OutsideProject, AttachedAsImage)


class BaseDirectories(NamedTuple):
    """The directories that the relative paths in one file are resolved against."""

    # Those that the agent tries, in order
    primary: tuple[str, ...]
    # Those that the agent does not try, but that authors often assume
    fallback: tuple[str, ...] = ()
    # The text of each path variable, such as `${CLAUDE_PLUGIN_ROOT}`, with its directory
    variables: tuple[tuple[str, str], ...] = ()
    # The variables whose directories are distributed together with the file
    bundled_variables: tuple[str, ...] = ()
    # The file belongs to a plugin or the home directory, so it runs in other projects
    is_portable: bool = False


class AgentFileBinding(NamedTuple):
    """One agent with one file that it reads, and how the agent found the file.

    An imported file has the `file_pattern` and `search_directory` of the prompt that imports it.
    """

    agent: Agent
    file_pattern: FilePattern
    path: str  # absolute, with symlinks unresolved
    real_path: str
    base_directories: BaseDirectories
    format: DocumentFormat
    search_directory: str  # the directory in which `file_pattern` matched
    start_directory: str | None = None  # where the agent is started; None if unknown
    is_secondary: bool = False  # the agent is only inferred, and borrows another agent's file
    unread_reason: Reason | None = None  # why the agent skips the file; None if it reads the file

    @property
    def dialect(self) -> Dialect:
        """Return the rules by which the agent parses and loads the mentions in this file."""
        return self.file_pattern.dialect


class Attachment(NamedTuple):
    """The text that the model receives for one file, directory listing or skill."""

    kind: Literal["file", "directory", "skill"]
    display_path: str
    text: str
    attached_count: int  # the number of lines or directory entries in `text`
    total_count: int  # the number of lines or entries in the whole file or directory
    size: int  # of `text`, in UTF-8 bytes
    line_ranges: LineRanges = ()  # empty for the whole file
    is_truncated: bool = False
    # A strong reference if `text` is the whole file, so that load graphs share one copy
    content: FileContent | None = None
    has_decode_errors: bool = False
    skill_name: str = ""  # empty unless `kind` is "skill"


class Resolution(NamedTuple):
    """What happens to one reference for one binding."""

    reference: Reference
    target: ResolvedPath
    kind: ResolutionKind
    reasons: tuple[Reason, ...] = ()  # the reason that decides `kind` is first
    line_ranges: LineRanges = ()  # as the agent parses them, which may differ from the reference's
    attachments: tuple[Attachment, ...] = ()
    imported_node: "LoadGraphNode | None" = None  # the target, if the agent scans it for mentions
    is_duplicate: bool = False  # an earlier resolution already counts `attachments`

    @property
    def is_failure(self) -> bool:
        """Return whether the reference is misread or blocked."""
        return self.kind in ("misread", "blocked")

    @property
    def is_withheld(self) -> bool:
        """Return whether the agent sends the target, but atpath does not show its content."""
        if self.kind != "loads" or not self.reasons:
            return False
        return isinstance(self.reasons[0], _WITHHOLDING_REASONS)

    @property
    def new_attachments(self) -> tuple[Attachment, ...]:
        """Return `attachments`, or nothing if an earlier resolution already counts them."""
        return () if self.is_duplicate else self.attachments

    @property
    def token_count(self) -> int:
        """Return the estimated tokens that this reference adds, including its nested imports."""
        byte_count = sum(
            attachment.size
            for resolution in self.walk()
            for attachment in resolution.new_attachments
        )
        return estimate_tokens(byte_count)

    def with_reasons(self, *reasons: Reason) -> "Resolution":
        """Return this resolution with `reasons` appended to its existing reasons."""
        return self._replace(reasons=self.reasons + reasons) if reasons else self

    def as_not_loaded(self, reason: Reason, kind: ResolutionKind = "blocked") -> "Resolution":
        """Return a resolution of the same reference and target, with only `kind` and `reason`."""
        return Resolution(self.reference, self.target, kind, (reason,))

    def walk(self) -> Iterator["Resolution"]:
        """Yield this resolution, then the resolutions in its nested imports, depth first."""
        yield self
        if self.imported_node:
            for resolution in self.imported_node.mention_resolutions:
                yield from resolution.walk()


class IntendedTarget(NamedTuple):
    """A reference as its author intended it, with the path that it names."""

    reference: Reference
    target: ResolvedPath
    # Set if `target` is found only from a fallback base directory, or in another letter case
    mismatch: Literal["base", "case"] | None = None

    def to_resolution(self, kind: ResolutionKind, reason: Reason) -> Resolution:
        """Return a resolution of this reference and target, with `kind` and `reason`."""
        return Resolution(self.reference, self.target, kind, (reason,))


class UnresolvedReference(NamedTuple):
    """A possible path that resolves to nothing. Only git history can show that it once did."""

    reference: Reference
    path: str  # the path to look up in the history
    bases: tuple[str, ...]  # the directories that `path` may be relative to


class FileIssue(NamedTuple):
    """A problem with a prompt file as a whole, for one binding."""

    span: Span
    reason: Reason


class LoadGraphNode(NamedTuple):
    """One file as one agent reads it. Its children are the `imported_node`s of its mentions."""

    binding: AgentFileBinding
    document: Document
    mention_resolutions: tuple[Resolution, ...]  # of mentions and skills, in document order
    is_root: bool = False  # the file is the prompt itself
    has_decode_errors: bool = False  # some bytes of the file are not valid text
    issues: tuple[FileIssue, ...] = ()
    path_resolutions: tuple[Resolution, ...] = ()  # of the references that are not mentions
    unresolved_references: tuple[UnresolvedReference, ...] = ()

    @property
    def attachments(self) -> list[Attachment]:
        """Return the attachments of this node and its imports, in the order that they are sent.

        Skills are first, then the files that this file mentions, then those that skills mention.
        """
        skills: list[Resolution] = []
        mentions: list[Resolution] = []
        for resolution in self.mention_resolutions:
            if resolution.reference.kind == "skill":
                skills.append(resolution)
            else:
                mentions.append(resolution)
        for skill in skills:
            if skill.imported_node:
                mentions += skill.imported_node.mention_resolutions
        ordered = skills + [nested for mention in mentions for nested in mention.walk()]
        return [attachment for resolution in ordered for attachment in resolution.new_attachments]

    @property
    def token_count(self) -> int:
        """Return the estimated tokens of this file's text and all its attachments."""
        attached_bytes = sum(attachment.size for attachment in self.attachments)
        return estimate_tokens(count_utf8_bytes(self.document.text) + attached_bytes)

    def walk(self) -> Iterator["LoadGraphNode"]:
        """Yield this node, then the nodes of its nested imports, depth first."""
        yield self
        for resolution in self.mention_resolutions:
            if resolution.imported_node:
                yield from resolution.imported_node.walk()


def merge_resolutions(
    resolutions: Sequence[Resolution], updates: Sequence[Resolution]
) -> tuple[Resolution, ...]:
    """Return `resolutions` and `updates` sorted by offset. At the same offset, the update wins."""
    if not updates:
        return tuple(resolutions)
    by_offset = {resolution.reference.start: resolution for resolution in (*resolutions, *updates)}
    return tuple(by_offset[offset] for offset in sorted(by_offset))
