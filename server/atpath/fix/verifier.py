"""The one verifier: it applies a candidate to a copy of the text and analyzes the result.

Every fix must be in an editable file, and be safe for legacy encodings. A `FileEditCandidate` must
then have the effect that it expects. An `EditCandidate` passes if:

1. its reference resolves as expected, and no other reference gets worse for any binding;
2. its reference is in prose, or is a path that is not part of code;
3. the rest of the document parses as before, and every file that loaded still loads.

The violation is then gone, so the same fix is never proposed twice.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from atpath.base.edits import TextEdit, apply_edits, create_offset_mapper
from atpath.base.lazy import cached_property
from atpath.fix import analysis, preconditions, structure_checks
from atpath.fix.candidates import (
    ConfigValuePrepended,
    EditCandidate,
    ExpectedResolution,
    FileEditCandidate,
    FileImported,
    IssuesRemoved,
    RuleSuppressed,
)
from atpath.fix.edit_context import EditContext
from atpath.fix.regression import is_regression
from atpath.lint.suppression import parse_suppressions
from atpath.semantic.mention_resolver import resolve_mention_at
from atpath.semantic.model import AgentFileBinding, Resolution
from atpath.syntax.document import Document
from atpath.syntax.reference import Reference


class BatchResult(NamedTuple):
    """Whether several candidates can be applied together and, if not, which are at fault."""

    failed_indexes: Sequence[int] = ()  # of the candidates that fail their own checks
    has_collateral_damage: bool = False  # something else gets worse, by an unknown candidate

    @property
    def is_accepted(self) -> bool:
        """Whether the whole batch passed."""
        return not self.failed_indexes and not self.has_collateral_damage


class FileEditEffects(NamedTuple):
    """What an accepted `FileEditCandidate` does besides what it expects."""

    adds_issues: bool = False  # some binding gets a file issue that it did not have
    added_tokens: int = 0


class EditedText(NamedTuple):
    """A text after edits, with the resolutions of its references."""

    text: str
    resolutions: analysis.ResolutionsByBinding
    map_offset: Callable[[int], int]  # from the original text to this one

    def get_resolution(self, binding: AgentFileBinding, original_start: int) -> Resolution | None:
        """Return how `binding` resolves the reference that was at `original_start`, or None."""
        return self.resolutions[binding].get(self.map_offset(original_start))


class _CachedResult(NamedTuple):
    """The result of verifying `candidate` alone."""

    candidate: EditCandidate
    is_failed: bool
    has_collateral_damage: bool


class Verifier:
    """Verifies candidates for one document. It analyzes the original text once, on first use."""

    def __init__(self, edit_context: EditContext) -> None:
        self.edit_context = edit_context
        self._document = edit_context.document
        self._results_by_edits: dict[tuple[TextEdit, ...], _CachedResult] = {}

    @cached_property
    def is_editable(self) -> bool:
        """Whether the file is a text document or a prompt, and has no edit restriction."""
        return preconditions.is_text_or_prompt(self.edit_context) and not self._is_restricted

    @cached_property
    def original_resolutions(self) -> analysis.ResolutionsByBinding:
        """The resolutions of all references in the unedited text."""
        return analysis.resolve_all_references(self.edit_context.snapshot, self._original_documents)

    def get_original_resolutions_at(self, start: int) -> dict[AgentFileBinding, Resolution]:
        """Return the resolution of the unedited reference at `start`, for bindings that see it."""
        return {
            binding: resolutions[start]
            for binding, resolutions in self.original_resolutions.items()
            if start in resolutions
        }

    def is_outside_code(self, reference: Reference) -> bool:
        """Return whether `reference` is outside code in the document format of every binding."""
        documents = self._original_documents.values()
        return all(preconditions.is_outside_code(document, reference) for document in documents)

    def is_in_editable_region(self, candidate: EditCandidate) -> bool:
        """Return whether the reference of `candidate` is outside code, or may be edited in code."""
        return candidate.is_allowed_in_code or self.is_outside_code(candidate.reference)

    def accepts_insertion(self, candidate: EditCandidate) -> bool:
        """Return whether `candidate`, which inserts a mention at the user's cursor, passes.

        `is_editable` is not required, because the user is already editing the file.
        """
        if not self.is_in_editable_region(candidate):
            return False
        return self.verify_batch({0: candidate}).is_accepted

    def verify_batch(self, batch: Mapping[int, EditCandidate]) -> BatchResult:
        """Return the result of applying all candidates in `batch`, which must not overlap.

        Callers first check `is_editable` and `is_in_editable_region`, as `batching` does.
        """
        if len(batch) != 1:
            return self._analyze_batch(batch)
        # Which suggestions are offered depends on a result that the safe fix has already needed.
        ((index, candidate),) = batch.items()
        cached = self._results_by_edits.get(candidate.edits)
        if cached is None or cached.candidate != candidate:
            result = self._analyze_batch(batch)
            cached = _CachedResult(
                candidate, bool(result.failed_indexes), result.has_collateral_damage
            )
            self._results_by_edits[candidate.edits] = cached
        return BatchResult([index] if cached.is_failed else [], cached.has_collateral_damage)

    def verify_file_edit(self, candidate: FileEditCandidate) -> FileEditEffects | None:
        """Return the other effects of `candidate` if it does what it expects, or else None."""
        expected = candidate.expected
        old_text = self._document.text
        # The config is neither a text document nor a prompt.
        is_config = isinstance(expected, ConfigValuePrepended)
        is_editable = not self._is_restricted if is_config else self.is_editable
        if not is_editable:
            return None
        if not preconditions.is_safe_for_legacy_encodings(old_text, candidate.edits):
            return None
        new_text = apply_edits(old_text, candidate.edits)
        if isinstance(expected, IssuesRemoved):
            return self._verify_issues_removed(new_text, expected)
        if isinstance(expected, FileImported):
            token_count = analysis.count_imported_tokens(self.edit_context, new_text, expected)
            return FileEditEffects(added_tokens=token_count) if token_count else None
        if isinstance(expected, RuleSuppressed):
            suppressions = parse_suppressions(Document(new_text, self._document.format))
            is_effective = suppressions.has_code(expected.code)
        else:
            is_effective = structure_checks.is_only_config_change(old_text, new_text, expected)
        return FileEditEffects() if is_effective else None

    def resolve_edited_text(self, edits: Sequence[TextEdit]) -> EditedText:
        """Return the text after `edits`, with all of its references resolved."""
        text = apply_edits(self._document.text, edits)
        if edits:
            documents = analysis.parse_for_bindings(self.edit_context, text)
            resolutions = analysis.resolve_all_references(self.edit_context.snapshot, documents)
        else:
            resolutions = self.original_resolutions
        return EditedText(text, resolutions, create_offset_mapper(edits))

    def resolve_edited_mention(
        self, candidate: EditCandidate
    ) -> dict[AgentFileBinding, Resolution | None]:
        """Return how each binding resolves the mention of `candidate` after its edits.

        None means that the binding sees no mention there. Other references are not resolved.
        """
        snapshot = self.edit_context.snapshot
        text = apply_edits(self._document.text, candidate.edits)
        start = create_offset_mapper(candidate.edits)(candidate.reference.start)
        snapshot.read_budget.reset()  # each version of the text gets the whole read budget
        return {
            binding: resolve_mention_at(snapshot, binding, document, start)
            for binding, document in analysis.parse_for_bindings(self.edit_context, text).items()
        }

    @cached_property
    def _is_restricted(self) -> bool:
        """Whether the file is not the project's to edit, as a dependency or a submodule is not."""
        context = self.edit_context
        return preconditions.find_edit_restriction(context.snapshot, context.real_path) is not None

    @cached_property
    def _original_documents(self) -> dict[AgentFileBinding, Document]:
        """The unedited text, parsed in the format of each binding."""
        return analysis.parse_for_bindings(self.edit_context, self._document.text)

    @cached_property
    def _original_loads(self) -> analysis.LoadSummary:
        """What the root prompts load with the unedited text."""
        return analysis.summarize_loads(self.edit_context, self._document.text)

    @cached_property
    def _original_issues(self) -> Counter[analysis.IssueKey]:
        """The file issues of the unedited text."""
        return analysis.count_file_issues(self.edit_context, self._document.text)

    def _analyze_batch(self, batch: Mapping[int, EditCandidate]) -> BatchResult:
        """Apply all candidates in `batch`, and return the result of the first check that fails."""
        edits = [edit for candidate in batch.values() for edit in candidate.edits]
        edited = self.resolve_edited_text(edits)
        failed_indexes = [
            index
            for index, candidate in batch.items()
            if not self._resolves_as_expected(candidate, edited)
        ]
        if not failed_indexes:
            failed_indexes = [
                index
                for index, candidate in batch.items()
                if not self._preserves_surrounding_text(candidate)
            ]
        if failed_indexes:
            return BatchResult(failed_indexes)
        is_harmless = (
            self._preserves_other_references(batch.values(), edited)
            and self._preserves_toml(edited.text)
            and self._preserves_loads(edited.text)
        )
        return BatchResult(has_collateral_damage=not is_harmless)

    def _resolves_as_expected(self, candidate: EditCandidate, edited: EditedText) -> bool:
        """Return whether, in `edited`, every binding resolves `candidate` as well as it expects."""
        start = candidate.reference.start
        for binding in self.edit_context.bindings:
            unchanged = ExpectedResolution(self.original_resolutions[binding].get(start))
            expected = candidate.expected.get(binding, unchanged)
            actual = edited.get_resolution(binding, start)
            if is_regression(expected.resolution, actual, expected.tolerated_reasons):
                return False
        return True

    def _preserves_surrounding_text(self, candidate: EditCandidate) -> bool:
        """Return whether `candidate` keeps the characters and the Markdown around it intact."""
        if not preconditions.is_safe_for_legacy_encodings(self._document.text, candidate.edits):
            return False
        if not candidate.reference.is_mention:
            return True  # a path that resolves as expected has not broken the syntax around it
        return structure_checks.is_markdown_preserved(
            self._document, candidate.reference, candidate.edits
        )

    def _preserves_other_references(
        self, candidates: Iterable[EditCandidate], edited: EditedText
    ) -> bool:
        """Return whether `edited` has no regression in references other than `candidates`."""
        edited_starts = {edited.map_offset(candidate.reference.start) for candidate in candidates}
        for binding, original in self.original_resolutions.items():
            before = {edited.map_offset(start): original[start] for start in original}
            after = edited.resolutions[binding]
            other_starts = (before.keys() | after.keys()) - edited_starts
            if any(is_regression(before.get(start), after.get(start)) for start in other_starts):
                return False
        return True

    def _preserves_toml(self, new_text: str) -> bool:
        """Return whether the document is not TOML, or `new_text` changes only its prompt string."""
        if self._document.format != "toml":
            return True
        return structure_checks.is_toml_preserved(self._document.text, new_text)

    def _preserves_loads(self, new_text: str) -> bool:
        """Return whether every loaded file still loads with `new_text`, with no more duplicates.

        A file that starts to load can use up a size limit, end an import chain, or be sent twice.
        """
        before = self._original_loads
        after = analysis.summarize_loads(self.edit_context, new_text)
        return before.files <= after.files and after.duplicate_count <= before.duplicate_count

    def _verify_issues_removed(
        self, new_text: str, expected: IssuesRemoved
    ) -> FileEditEffects | None:
        """Return the effects of `new_text` if it removes the `expected` issues, or else None.

        Also return None if it damages the rest of the front matter.
        """
        if not structure_checks.is_front_matter_preserved(self._document.text, new_text):
            return None
        before = self._original_issues
        after = analysis.count_file_issues(self.edit_context, new_text)
        fixed_bindings = {
            issue.binding for issue in before - after if issue.reason_type in expected.reason_types
        }
        if not fixed_bindings.issuperset(expected.bindings):
            return None
        return FileEditEffects(adds_issues=bool(after - before))
