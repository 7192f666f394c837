"""What a move does to the bindings of a file, and what its references must resolve to after it."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from atpath.base.paths import join_path
from atpath.db.move_overlay import Move, MovedSnapshot, apply_moves
from atpath.db.snapshot import ResolvedPath, Snapshot
from atpath.fix.edit_context import EditContext
from atpath.fix.path_edits import sort_base_indexes
from atpath.fix.verifier import Verifier
from atpath.git.renames import PathHistory
from atpath.lint.suppression import parse_suppressions
from atpath.semantic.bindings import create_binding, create_import_binding
from atpath.semantic.discovery import find_bindings
from atpath.semantic.heuristics.existence import is_expected_to_exist
from atpath.semantic.mention_formatting import PathStyle, detect_path_style
from atpath.semantic.model import AgentFileBinding, LoadGraphNode, Resolution
from atpath.semantic.path_resolver import (
    can_refer_to_repository,
    get_reference_bases,
    resolve_path_references,
)
from atpath.semantic.referenced_documents import create_document_binding
from atpath.syntax.document import Document
from atpath.syntax.reference import Reference


class ReferenceRequirement(NamedTuple):
    """What one reference must resolve to after a move. The bindings are those after the move."""

    reference: Reference
    resolutions: dict[AgentFileBinding, Resolution]  # the old ones, with their targets moved
    old_target_paths: dict[AgentFileBinding, str]
    style: PathStyle = PathStyle()  # for a mention: how the author wrote its path
    base_directories: Sequence[str] = ()  # for other references, the likeliest first


class MoveImpact:
    """Compares the project before and after `moves`. The arguments are those of `MovePlanner`."""

    def __init__(
        self, before: Snapshot, moves: Sequence[Move], left_to_editor: Sequence[Move]
    ) -> None:
        self.after = MovedSnapshot(before, moves)
        self._before = before
        self._moves = moves
        self._left_to_editor = left_to_editor

    def keeps_real_file(self, binding: AgentFileBinding) -> bool:
        """Return whether the moved path of `binding` still leads to the same file.

        It does not if the move breaks a symlink in that path.
        """
        moved = self.after.resolve_path(self._move_path(binding.path))
        return moved.real_path == self._move_path(binding.real_path)

    def map_new_to_old_bindings(
        self, edit_context: EditContext, old_bindings: Sequence[AgentFileBinding]
    ) -> dict[AgentFileBinding, AgentFileBinding]:
        """Return each binding after the move, with the one of `old_bindings` that it replaces.

        The new binding must keep the resolutions of the old one.
        """
        old_by_new: dict[AgentFileBinding, AgentFileBinding] = {}
        for old in old_bindings:
            new_path = self._move_path(old.path if self.keeps_real_file(old) else old.real_path)
            if old.file_pattern.role == "document":
                old_by_new[self._move_document_binding(old, new_path)] = old
            elif old not in edit_context.root_bindings:
                importer = old._replace(search_directory=self._move_path(old.search_directory))
                new_file = self.after.resolve_path(new_path)
                old_by_new[create_import_binding(self.after, importer, new_file)] = old
            elif new_path == old.path:
                old_by_new[old._replace(real_path=self._move_path(old.real_path))] = old
            else:
                # Other agents may read a prompt at its new path.
                fallback = create_binding(self.after, old.agent, old.file_pattern, new_path)
                for new in find_bindings(self.after, new_path) or [fallback]:
                    if new.agent is old.agent or new not in old_by_new:
                        old_by_new[new] = old
        return old_by_new

    def collect_requirements(
        self,
        edit_context: EditContext,
        old_by_new_binding: Mapping[AgentFileBinding, AgentFileBinding],
    ) -> list[ReferenceRequirement]:
        """Return a requirement for each reference in `edit_context` that has an existing target.

        They are in the order of the text. Omit inert references, and those that are not atpath's
        to update.
        """
        old_resolutions = Verifier(edit_context).original_resolutions
        requirements: dict[int, ReferenceRequirement] = {}
        for new_binding, old_binding in old_by_new_binding.items():
            for start, old in old_resolutions[old_binding].items():
                if not old.target.exists or old.kind == "inert":
                    continue
                if self._is_updated_elsewhere(old_binding, old):
                    continue
                if start not in requirements:
                    requirements[start] = self._create_requirement(
                        edit_context, old_binding, new_binding, old
                    )
                requirement = requirements[start]
                requirement.resolutions[new_binding] = self._move_resolution(old, new_binding)
                requirement.old_target_paths[new_binding] = old.target.path
        return [requirements[start] for start in sorted(requirements)]

    def would_be_reported(
        self, document: Document, requirement: ReferenceRequirement, binding: AgentFileBinding
    ) -> bool:
        """Return whether `check` would report the unedited reference of `requirement` later.

        The answer is for `binding`, after the move, and assumes that the move breaks the reference.
        """
        reference = requirement.reference
        if reference.is_mention or reference.kind == "scope pattern":
            return True
        old_target = self.after.resolve_path(requirement.old_target_paths[binding])
        new_target = requirement.resolutions[binding].target
        is_directory = new_target.kind == "directory"
        is_plain_path = reference.kind == "plain path"
        code = "stale-path" if is_plain_path else "missing-file"
        if parse_suppressions(document).is_suppressed(reference.start, code):
            return False
        if self.after.project.config.rules.get(code) == "off":
            return False
        if self._is_ignored_or_generated(old_target.display_path, is_directory):
            return False
        path_resolutions = resolve_path_references(self.after, binding, document).resolutions
        if is_plain_path:
            starts = (resolution.reference.start for resolution in path_resolutions)
            if old_target.exists or reference.start in starts:
                return False
        node = LoadGraphNode(binding, document, (), path_resolutions=path_resolutions)
        new_path = new_target.display_path.rstrip("/")
        history = PathHistory(date="", new_path=new_path, is_directory=is_directory)
        return is_expected_to_exist(self.after, node, reference, old_target, history)

    def _move_path(self, path: str) -> str:
        """Return the absolute `path` as it will be after the move."""
        return apply_moves(path, self._moves)

    def _move_document_binding(self, binding: AgentFileBinding, new_path: str) -> AgentFileBinding:
        """Return the `binding` of a referenced document, for that document at `new_path`."""
        working_directory, *other_directories = binding.base_directories.primary
        # `create_document_binding` adds the document's new directory in place of this one.
        old_directory = os.path.dirname(binding.path)
        kept_directories = [
            working_directory,
            *(directory for directory in other_directories if directory != old_directory),
        ]
        moved_directories = tuple(self._move_path(directory) for directory in kept_directories)
        referrer = binding._replace(
            search_directory=self._move_path(binding.search_directory),
            base_directories=binding.base_directories._replace(primary=moved_directories),
        )
        return create_document_binding(referrer, self.after.resolve_path(new_path))

    def _move_resolution(self, resolution: Resolution, new_binding: AgentFileBinding) -> Resolution:
        """Return what `resolution` must be for `new_binding` after the move."""
        moved = resolution._replace(target=self._move_target(resolution.target))
        if resolution.kind in ("loads", "pointer") and resolution.reference.is_mention:
            return moved._replace(kind="loads" if new_binding.dialect.grammar else "pointer")
        return moved

    def _move_target(self, target: ResolvedPath) -> ResolvedPath:
        """Return `target` after the move, through the same symlinks unless the move breaks one."""
        real_path = self._move_path(target.real_path)
        moved = self.after.resolve_path(self._move_path(target.path))
        return moved if moved.real_path == real_path else self.after.resolve_path(real_path)

    def _create_requirement(
        self,
        edit_context: EditContext,
        old_binding: AgentFileBinding,
        new_binding: AgentFileBinding,
        old_resolution: Resolution,
    ) -> ReferenceRequirement:
        """Return a requirement for the reference of `old_resolution`, with no resolutions yet."""
        reference = old_resolution.reference
        target_path = old_resolution.target.path
        requirement = ReferenceRequirement(reference, resolutions={}, old_target_paths={})
        if reference.is_mention:
            style = detect_path_style(old_binding.base_directories, reference, target_path)
            return requirement._replace(style=style)
        document = edit_context.document
        old_bases = get_reference_bases(edit_context.snapshot, old_binding, document, reference)
        new_bases = get_reference_bases(self.after, new_binding, document, reference)
        # The new base directory at the index of the one that the author used is the likeliest.
        indexes = sort_base_indexes(old_bases, reference, target_path)
        preferred_bases = [new_bases[index] for index in indexes if index < len(new_bases)]
        return requirement._replace(base_directories=[*preferred_bases, *new_bases])

    def _is_updated_elsewhere(self, binding: AgentFileBinding, resolution: Resolution) -> bool:
        """Return whether `resolution` is for another project's file, or the editor updates it."""
        reference = resolution.reference
        target_path = resolution.target.path
        if reference.kind in ("mention", "plain path"):
            return not can_refer_to_repository(self._before, binding, reference, target_path)
        path_start, _ = reference.path_span
        if reference.kind != "link" or reference.start != path_start:
            return False  # the editor knows only plain Markdown links
        is_file_relative = join_path(os.path.dirname(binding.path), reference.path) == target_path
        if not is_file_relative and not reference.path.startswith("/"):
            return False
        paths = (target_path, binding.path)
        return any(apply_moves(path, self._left_to_editor) != path for path in paths)

    def _is_ignored_or_generated(self, display_path: str, is_directory: bool) -> bool:
        """Return whether git ignores `display_path`, or the config lists it as generated.

        `is_directory` says whether the path is a directory.
        """
        paths = [display_path, f"{display_path}/"] if is_directory else [display_path]
        if self._before.filter_ignored(paths):
            return True
        return any(path in self.after.project.config.generated for path in paths)
