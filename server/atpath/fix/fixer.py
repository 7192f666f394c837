"""Finds the verified fixes for the violations of one file."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from atpath.base.edits import TextEdit, merge_adjacent_edits
from atpath.base.formatting import format_tokens
from atpath.fix.batching import iter_verified_batches, select_verified_candidate
from atpath.fix.candidates import EditCandidate
from atpath.fix.edit_context import EditContext
from atpath.fix.front_matter_fixes import propose_front_matter_fix
from atpath.fix.mention_fixes import count_added_tokens
from atpath.fix.model import APPLICABILITIES, Applicability, Fix
from atpath.fix.reference_fixes import ReferenceFixProposer
from atpath.fix.suppression_fixes import propose_file_suppression, propose_line_suppression
from atpath.fix.unread_file_fixes import propose_unread_file_fix
from atpath.fix.verifier import Verifier
from atpath.lint.rules.stale_range import RangeMoved
from atpath.lint.violation import Violation


class Fixer:
    """Finds fixes for violations in the document of one `EditContext`."""

    def __init__(self, edit_context: EditContext) -> None:
        self._snapshot = edit_context.snapshot
        self._verifier = Verifier(edit_context)
        self._proposer = ReferenceFixProposer(self._verifier)

    def compute_edits(
        self, violations: Sequence[Violation], allowed: Collection[Applicability]
    ) -> list[TextEdit]:
        """Return the edits of one batch of fixes for `violations` that can be applied together.

        Only fixes with an `allowed` applicability are used. To apply the remaining ones, check the
        edited text and call this again. The result is empty if no fix edits this file.
        """
        # A range is fixed before its path, since git knows the line by the old path.
        ordered = sorted(violations, key=lambda violation: RangeMoved not in violation.reason_types)
        for applicability in APPLICABILITIES:
            if applicability not in allowed:
                continue
            candidate_lists = [
                self._iter_candidates(violation, applicability) for violation in ordered
            ]
            if batch := next(iter_verified_batches(self._verifier, candidate_lists), None):
                return [edit for candidate in batch.values() for edit in candidate.edits]
        for violation in violations:
            for fix in self._iter_file_fixes(violation):
                if fix.applicability in allowed and not fix.target_file:
                    return fix.edits
        return []

    def find_best_fixes(self, violations: Sequence[Violation]) -> list[Fix | None]:
        """Return the safest fix for each of `violations`, or None for one that has no fix."""
        fixes_by_index: dict[int, Fix] = {}
        for applicability in APPLICABILITIES:
            candidate_lists = [
                () if index in fixes_by_index else self._iter_candidates(violation, applicability)
                for index, violation in enumerate(violations)
            ]
            for batch in iter_verified_batches(self._verifier, candidate_lists):
                for index, candidate in batch.items():
                    fixes_by_index[index] = self._build_fix(candidate, applicability)
        return [
            fixes_by_index.get(index) or next(self._iter_file_fixes(violation), None)
            for index, violation in enumerate(violations)
        ]

    def find_all_fixes(self, violation: Violation) -> list[Fix]:
        """Return all distinct fixes for `violation`, the best first, without suppressions."""
        fixes = list(self._iter_file_fixes(violation))
        for applicability in APPLICABILITIES:
            for alternatives in self._proposer.propose_fixes(violation, applicability):
                candidate = select_verified_candidate(self._verifier, alternatives)
                if candidate is None:
                    continue
                edits = merge_adjacent_edits(candidate.edits)
                if all(fix.edits != edits for fix in fixes):
                    fixes.append(self._build_fix(candidate, applicability))
        return fixes

    def find_suppression(self, violation: Violation) -> Fix | None:
        """Return the fix that suppresses `violation` with a comment, or None if none works."""
        if violation.is_file_level:
            return propose_file_suppression(self._verifier, violation.code)
        resolution = self._proposer.find_resolution(violation)
        if resolution is None:
            return None
        return propose_line_suppression(self._verifier, resolution.reference, violation.code)

    def _iter_candidates(
        self, violation: Violation, applicability: Applicability
    ) -> Iterable[EditCandidate]:
        """Return the candidates of all fixes for `violation` with `applicability`, lazily."""
        return chain.from_iterable(self._proposer.propose_fixes(violation, applicability))

    def _iter_file_fixes(self, violation: Violation) -> Iterator[Fix]:
        """Yield the verified fixes for the file issues of `violation`, if it has any."""
        if not violation.issues or not self._verifier.is_editable:
            return
        if front_matter_fix := propose_front_matter_fix(self._verifier, violation):
            yield front_matter_fix
        if unread_file_fix := propose_unread_file_fix(self._snapshot, violation):
            yield unread_file_fix

    def _build_fix(self, candidate: EditCandidate, applicability: Applicability) -> Fix:
        """Return the verified `candidate` as a fix whose title shows any tokens that it adds."""
        title = candidate.title
        if token_count := count_added_tokens(self._verifier, candidate):
            title += f" ({format_tokens(token_count, '+')})"
        return Fix(title, merge_adjacent_edits(candidate.edits), applicability)
