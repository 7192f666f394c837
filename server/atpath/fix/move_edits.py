"""Computes the edits that keep references correct when files and directories move.

The edits are requested before the move. So each reference that the move breaks is fixed and
verified on a snapshot of the file system as it will be afterwards.
"""

from collections.abc import Sequence
from typing import NamedTuple

from atpath.base.edits import TextEdit, merge_adjacent_edits
from atpath.base.paths import to_relative_path
from atpath.db.move_overlay import Move, apply_moves
from atpath.db.snapshot import Snapshot
from atpath.fix.batching import iter_verified_batches
from atpath.fix.edit_context import EditContext
from atpath.fix.move_candidates import propose_move_candidates
from atpath.fix.move_impact import MoveImpact, ReferenceRequirement
from atpath.fix.move_warnings import (
    MoveWarning,
    explain_missing_edit,
    explain_partial_edit,
    format_file_not_edited,
    format_not_updated,
)
from atpath.fix.preconditions import find_edit_restriction
from atpath.fix.regression import is_regression
from atpath.fix.verifier import Verifier
from atpath.semantic.model import AgentFileBinding, Resolution


class MoveEdits(NamedTuple):
    """The edits to one file for a move, and warnings about what they leave broken."""

    edits: list[TextEdit]
    warnings: list[MoveWarning]


class _UnmetRequirement(NamedTuple):
    """A reference that resolves worse after the move than before it, for some bindings."""

    requirement: ReferenceRequirement
    # The actual resolution for each of those bindings; None if it no longer sees a reference
    regressions: dict[AgentFileBinding, Resolution | None]


class MovePlanner:
    """Plans the edits for `moves`, on the snapshot `before` them.

    The editor itself updates the Markdown links from or to the moves in `left_to_editor`.
    """

    def __init__(
        self, before: Snapshot, moves: Sequence[Move], left_to_editor: Sequence[Move] = ()
    ) -> None:
        self._before = before
        self._moves = moves
        self._root = before.project.root
        self._impact = MoveImpact(before, moves, left_to_editor)

    def compute_edits(
        self, edit_context: EditContext, selected_start: int | None = None
    ) -> MoveEdits:
        """Return the edits for the references in `edit_context` that `check` would report later.

        `selected_start` is the offset of a reference that the user is renaming. That reference is
        updated even if it is in code, or if `check` would not report it.
        """
        if apply_moves(self._root, self._moves) != self._root:
            return MoveEdits([], [])  # if the whole project moves, its paths move with it
        broken_symlinks = [
            binding
            for binding in edit_context.bindings
            if binding in edit_context.root_bindings and not self._impact.keeps_real_file(binding)
        ]
        warnings = [
            MoveWarning(to_relative_path(path, self._root), "This symbolic link will break.")
            for path in dict.fromkeys(binding.path for binding in broken_symlinks)
        ]
        bindings = [binding for binding in edit_context.bindings if binding not in broken_symlinks]
        old_by_new_binding = self._impact.map_new_to_old_bindings(edit_context, bindings)
        if not old_by_new_binding:
            return MoveEdits([], warnings)
        document = edit_context.document
        verifier = Verifier(EditContext(self._impact.after, document, list(old_by_new_binding)))
        requirements = self._impact.collect_requirements(edit_context, old_by_new_binding)
        broken_requirements = [
            unmet.requirement
            for unmet in _find_unmet_requirements(verifier, requirements, [])
            if unmet.requirement.reference.start == selected_start
            or any(
                self._impact.would_be_reported(document, unmet.requirement, binding)
                for binding in unmet.regressions
            )
        ]
        if not broken_requirements:
            return MoveEdits([], warnings)
        updates = self._update_references(
            verifier, edit_context.real_path, broken_requirements, selected_start
        )
        return MoveEdits(updates.edits, warnings + updates.warnings)

    def _update_references(
        self,
        verifier: Verifier,
        old_real_path: str,
        requirements: Sequence[ReferenceRequirement],
        selected_start: int | None,
    ) -> MoveEdits:
        """Return the edits that meet `requirements`, and a warning for each that stays unmet.

        `verifier` is for the file after the move, and `old_real_path` is its path before.
        The reference at the offset `selected_start` may be edited even in code.
        """
        restriction = find_edit_restriction(self._before, old_real_path)
        candidate_lists = [
            propose_move_candidates(verifier.edit_context, requirement, selected_start)
            for requirement in requirements
        ]
        batches = [] if restriction else list(iter_verified_batches(verifier, candidate_lists))
        # The editor applies one set of edits, and the later batches may conflict with the first.
        applied = list(batches[0].values()) if batches else []
        deferred = [candidate for batch in batches[1:] for candidate in batch.values()]
        edits = [edit for candidate in applied for edit in candidate.edits]
        applied_starts = {candidate.reference.start for candidate in applied}
        deferred_starts = {candidate.reference.start for candidate in deferred}
        display_path = to_relative_path(old_real_path, self._root)
        warnings = []
        for unmet in _find_unmet_requirements(verifier, requirements, edits):
            reference = unmet.requirement.reference
            first_binding = next(iter(unmet.regressions))
            target = unmet.requirement.resolutions[first_binding].target
            if restriction:
                explanation = format_file_not_edited(restriction)
            elif reference.start in applied_starts:
                explanation = explain_partial_edit(target, unmet.regressions)
            elif reference.start in deferred_starts:
                explanation = format_not_updated(
                    "its edit conflicts with the edit of another reference"
                )
            else:
                explanation = explain_missing_edit(verifier, reference, target, unmet.regressions)
            warnings.append(
                MoveWarning(display_path, explanation, (reference.start, reference.end))
            )
        return MoveEdits(merge_adjacent_edits(edits), warnings)


def _find_unmet_requirements(
    verifier: Verifier, requirements: Sequence[ReferenceRequirement], edits: Sequence[TextEdit]
) -> list[_UnmetRequirement]:
    """Return the `requirements` that the text of `verifier` does not meet after `edits`."""
    if not requirements:
        return []
    edited = verifier.resolve_edited_text(edits)
    unmet_requirements = []
    for requirement in requirements:
        regressions = {}
        for binding, required in requirement.resolutions.items():
            actual = edited.get_resolution(binding, requirement.reference.start)
            if is_regression(required, actual):
                regressions[binding] = actual
        if regressions:
            unmet_requirements.append(_UnmetRequirement(requirement, regressions))
    return unmet_requirements
