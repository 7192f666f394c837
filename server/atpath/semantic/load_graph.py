"""Builds a prompt's load graph for one binding: everything that the agent attaches to the prompt.

`mention_resolver` decides whether each mention can load on its own. This module visits those
mentions depth first, in document order, and does the following for each:

1. If the same file and line ranges are already attached, mark the mention as a duplicate.
2. Otherwise, block it if it exceeds the import depth, the file count or the byte budget.
3. Otherwise, attach its file or directory.
4. If the dialect has nested imports, repeat these steps for the mentions in the attached file.
"""

from typing import NamedTuple

from atpath.base.disk import FileContent
from atpath.base.errors import PromptError
from atpath.db.snapshot import ResolvedPath, Snapshot
from atpath.semantic.attachments import (
    build_directory_attachment,
    build_file_attachment,
    clamp_line_ranges,
    get_directory_mode,
    iter_files_below,
)
from atpath.semantic.bindings import create_import_binding
from atpath.semantic.discovery import find_bindings
from atpath.semantic.heuristics.stub_files import has_only_mentions
from atpath.semantic.load_restrictions import find_load_restriction
from atpath.semantic.mention_resolver import resolve_mentions
from atpath.semantic.model import AgentFileBinding, Attachment, LoadGraphNode, Resolution
from atpath.semantic.prompt_content import parse_prompt_content, read_prompt_content
from atpath.semantic.reasons import (
    AlreadyAttached,
    DirectoryListed,
    DirectoryOverBudget,
    DirectoryRead,
    OnlyMentions,
    OverBudget,
    OverMaxFiles,
    SentAgain,
    TooDeep,
    TooLargeToScan,
)
from atpath.semantic.skills import get_skill_body, resolve_skill_references
from atpath.syntax.document import Document
from atpath.syntax.reference import LineRanges


def build_load_graph(snapshot: Snapshot, binding: AgentFileBinding) -> LoadGraphNode:
    """Return the root node of the load graph of the prompt file of `binding`.

    Raise PromptError if the prompt itself cannot be read or is too large.
    """
    snapshot.read_budget.reset()  # the read limit applies to each prompt separately
    content = read_prompt_content(snapshot, binding)
    document = parse_prompt_content(content, binding.format)
    if binding.unread_reason:
        resolutions = tuple(
            resolution.as_not_loaded(binding.unread_reason, "inert")
            for resolution in resolve_mentions(snapshot, binding, document)
            if resolution.target.exists
        )
    elif binding.dialect.grammar:
        resolutions = _GraphBuilder(snapshot, binding).attach_skills_and_mentions(document)
    else:
        resolutions = _resolve_pointers(snapshot, binding, document)
    return LoadGraphNode(
        binding, document, resolutions, is_root=True, has_decode_errors=content.has_decode_errors
    )


def attach_in_isolation(
    snapshot: Snapshot, binding: AgentFileBinding, resolution: Resolution
) -> Resolution:
    """Return `resolution` with its attachments and imports, as if it were the only mention."""
    return _GraphBuilder(snapshot, binding).attach_target(binding, resolution, depth=1)


class _AttachmentKey(NamedTuple):
    """Identifies attached content. A second mention with the same key is a duplicate."""

    real_path: str
    line_ranges: LineRanges = ()


class _AttachmentRecord(NamedTuple):
    """What is attached for one key."""

    depth: int  # the smallest import depth at which it was attached
    attachments: tuple[Attachment, ...]


class _GraphBuilder:
    """Attaches the targets of one prompt, and tracks the limits that they share.

    `depth` is 1 for a mention in the prompt itself, 2 for one in a file that it imports, and so on.
    """

    def __init__(self, snapshot: Snapshot, root_binding: AgentFileBinding) -> None:
        self._snapshot = snapshot
        self._root_binding = root_binding
        self._dialect = root_binding.dialect
        self._remaining_bytes = snapshot.project.config.max_total_bytes
        self._target_count = 0  # a directory counts as one target
        self._visited_paths: set[str] = set()  # the display paths of the files mentioned so far
        self._records: dict[_AttachmentKey, _AttachmentRecord] = {}
        if self._dialect.max_import_depth:
            # An import cycle that returns to the prompt is a duplicate.
            self._records[_AttachmentKey(root_binding.real_path)] = _AttachmentRecord(0, ())

    def attach_skills_and_mentions(self, document: Document) -> tuple[Resolution, ...]:
        """Return the resolutions, with attachments, of the prompt `document`, in document order.

        The budget goes first to skills, then to mentions, and last to the mentions in the skills.
        """
        binding = self._root_binding
        skills = [
            self.attach_target(binding, skill, depth=1)
            for skill in resolve_skill_references(self._snapshot, binding, document)
        ]
        mentions = self._attach_mentions(binding, document, depth=1)
        if not skills:
            return mentions
        skills = [
            self._add_imported_node(binding, skill, depth=1) if skill.new_attachments else skill
            for skill in skills
        ]
        resolutions = (*mentions, *skills)
        return tuple(sorted(resolutions, key=lambda resolution: resolution.reference.start))

    def attach_target(
        self, binding: AgentFileBinding, resolution: Resolution, depth: int
    ) -> Resolution:
        """Return `resolution` with its attachments and nested imports, or blocked by a limit.

        `binding` is the file that contains the mention. A resolution that does not load, or whose
        content is withheld, is returned unchanged.
        `depth` is the import depth, which is 1 for a mention in the prompt itself.
        """
        if resolution.kind != "loads" or resolution.is_withheld:
            return resolution
        content = self._snapshot.read_content(resolution.target)
        key = _get_attachment_key(resolution, content)
        if earlier := self._records.get(key):
            resolution = self._mark_as_duplicate(resolution, earlier)
            if not self._can_import_deeper(earlier, depth):
                return resolution
        else:
            resolution = self._attach_new_target(binding, resolution, content, depth)
            if resolution.is_failure:
                return resolution
            self._target_count += 1
        self._records[key] = _AttachmentRecord(depth, resolution.attachments)
        if not self._dialect.max_import_depth:
            return resolution
        return self._add_imported_node(binding, resolution, depth)

    def _attach_mentions(
        self, binding: AgentFileBinding, document: Document, depth: int
    ) -> tuple[Resolution, ...]:
        """Resolve each mention in `document`, attach its target, and return the resolutions.

        `depth` is the import depth, which is 1 for a mention in the prompt itself.
        """
        resolutions = []
        for resolution in resolve_mentions(self._snapshot, binding, document):
            attached = self.attach_target(binding, resolution, depth)
            has_new_reasons = len(attached.reasons) > len(resolution.reasons)
            if (
                has_new_reasons
                and attached.kind == "loads"
                and document.get_region(resolution.reference.start) == "command"
            ):
                # A shell argument was not written as a mention, so how it loads is not reported.
                attached = attached._replace(reasons=resolution.reasons)
            resolutions.append(attached)
        return tuple(resolutions)

    def _add_imported_node(
        self, importer: AgentFileBinding, resolution: Resolution, depth: int
    ) -> Resolution:
        """Return `resolution` with a node for its target file, whose mentions are attached too.

        `depth` is the import depth, which is 1 for a mention in the prompt itself.
        """
        content = self._snapshot.read_content(resolution.target)
        if not isinstance(content, FileContent):
            return resolution
        binding = create_import_binding(self._snapshot, importer, resolution.target)
        try:
            document = parse_prompt_content(content, binding.format)
            mentions = self._attach_mentions(binding, document, depth + 1)
        except PromptError:
            return resolution.with_reasons(TooLargeToScan())
        return resolution._replace(imported_node=LoadGraphNode(binding, document, mentions))

    def _mark_as_duplicate(self, resolution: Resolution, earlier: _AttachmentRecord) -> Resolution:
        """Return `resolution` as a duplicate that shares the attachments of `earlier`."""
        reason = SentAgain() if self._dialect.repeats_imports else AlreadyAttached()
        resolution = resolution.with_reasons(reason)
        return resolution._replace(attachments=earlier.attachments, is_duplicate=True)

    def _can_import_deeper(self, earlier: _AttachmentRecord, depth: int) -> bool:
        """Return whether a duplicate at `depth` can reach imports that were too deep `earlier`."""
        if not self._dialect.repeats_imports or not self._dialect.max_import_depth:
            return False
        return depth < earlier.depth

    def _attach_new_target(
        self,
        binding: AgentFileBinding,
        resolution: Resolution,
        content: FileContent | ResolvedPath,
        depth: int,
    ) -> Resolution:
        """Return `resolution` with its file or directory attached, or blocked by a limit.

        `content` is the result of reading the target, which is a ResolvedPath for a directory.
        `depth` is the import depth, which is 1 for a mention in the prompt itself.
        """
        max_depth = self._dialect.max_import_depth
        if max_depth and depth > max_depth:
            return resolution.as_not_loaded(TooDeep(max_depth=max_depth))
        if self._target_count == self._dialect.max_files:
            return resolution.as_not_loaded(OverMaxFiles(max_files=self._target_count))
        if isinstance(content, FileContent):
            return self._attach_file(resolution, content)
        if get_directory_mode(self._snapshot.project.config, self._dialect) == "list":
            return self._attach_directory_listing(resolution)
        return self._attach_directory_files(binding, resolution)

    def _attach_file(self, resolution: Resolution, content: FileContent) -> Resolution:
        """Return `resolution` with `content` attached as a file or skill, if the budget allows."""
        snapshot = self._snapshot
        display_path = resolution.target.display_path
        if resolution.reference.kind == "skill":
            content = get_skill_body(content)
        result = build_file_attachment(
            snapshot, self._dialect, display_path, content, resolution.line_ranges
        )
        attachment = result.attachment
        if resolution.reference.kind == "skill":
            attachment = attachment._replace(kind="skill", skill_name=resolution.reference.path)
        if display_path in self._visited_paths:
            # The file is read only once, but each further range counts toward the read limit.
            processed_text = content.text if attachment.is_truncated else attachment.text
            snapshot.read_budget.character_count += len(processed_text)
        self._visited_paths.add(display_path)
        return self._attach_within_budget(resolution.with_reasons(*result.reasons), attachment)

    def _attach_directory_listing(self, resolution: Resolution) -> Resolution:
        """Return `resolution` with its directory's entry names attached, if the budget allows."""
        listing = build_directory_attachment(self._snapshot, resolution.target)
        resolution = resolution.with_reasons(DirectoryListed(name_count=listing.attached_count))
        return self._attach_within_budget(resolution, listing)

    def _attach_directory_files(
        self, binding: AgentFileBinding, resolution: Resolution
    ) -> Resolution:
        """Return `resolution` with the files below its directory attached, up to the budget.

        Files that are already attached or have a load restriction are skipped.
        """
        snapshot = self._snapshot
        attachments: list[Attachment] = []
        for file in iter_files_below(snapshot, resolution.target):
            key = _AttachmentKey(file.real_path)
            if key in self._records or find_load_restriction(snapshot, binding, file):
                continue
            content = snapshot.read_content(file)
            if not isinstance(content, FileContent):
                continue
            result = build_file_attachment(snapshot, self._dialect, file.display_path, content)
            if not self._try_reserve_bytes(result.attachment.size):
                # Stop here, so that the remaining files are not even read.
                reason = DirectoryOverBudget(
                    first_omitted_path=file.display_path, file_count=len(attachments)
                )
                return resolution.with_reasons(reason)._replace(attachments=tuple(attachments))
            attachments.append(result.attachment)
            self._records[key] = _AttachmentRecord(1, (result.attachment,))
        resolution = resolution.with_reasons(DirectoryRead(file_count=len(attachments)))
        return resolution._replace(attachments=tuple(attachments))

    def _attach_within_budget(self, resolution: Resolution, attachment: Attachment) -> Resolution:
        """Return `resolution` with `attachment`, or blocked if that exceeds the byte budget."""
        if not self._try_reserve_bytes(attachment.size):
            return resolution.as_not_loaded(OverBudget(remaining_bytes=self._remaining_bytes))
        return resolution._replace(attachments=(attachment,))

    def _try_reserve_bytes(self, byte_count: int) -> bool:
        """Subtract `byte_count` from the budget and return True, or return False if it exceeds it.

        Only a dialect that uses the project's limits has a budget.
        """
        if self._dialect.uses_project_limits and byte_count > self._remaining_bytes:
            return False
        self._remaining_bytes -= byte_count
        return True


def _get_attachment_key(
    resolution: Resolution, content: FileContent | ResolvedPath
) -> _AttachmentKey:
    """Return the key of the target of `resolution`, with its line ranges clamped to `content`."""
    real_path = resolution.target.real_path
    if not isinstance(content, FileContent):
        return _AttachmentKey(real_path)
    return _AttachmentKey(real_path, clamp_line_ranges(resolution.line_ranges, content))


def _resolve_pointers(
    snapshot: Snapshot, binding: AgentFileBinding, document: Document
) -> tuple[Resolution, ...]:
    """Return the resolutions of the mentions in `document`, for an agent that expands none.

    An instruction file that has only such mentions gives the model no instructions. Its first
    pointer then gets the reason OnlyMentions, unless the agent reads one of the targets anyway.
    """
    resolutions = tuple(resolve_mentions(snapshot, binding, document))
    pointers = [resolution for resolution in resolutions if resolution.kind == "pointer"]
    if not pointers or binding.file_pattern.role != "instructions":
        return resolutions
    if not has_only_mentions(document, (resolution.reference for resolution in resolutions)):
        return resolutions
    for pointer in pointers:
        if not pointer.target.exists or _is_read_directly(snapshot, binding, pointer.target):
            return resolutions
    return tuple(
        resolution.with_reasons(OnlyMentions()) if resolution is pointers[0] else resolution
        for resolution in resolutions
    )


def _is_read_directly(snapshot: Snapshot, binding: AgentFileBinding, target: ResolvedPath) -> bool:
    """Return whether the agent of `binding` finds and reads `target` without any mention of it."""
    return any(
        target_binding.agent is binding.agent and not target_binding.unread_reason
        for target_binding in find_bindings(snapshot, target.path)
    )
