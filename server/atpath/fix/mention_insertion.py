"""Inserts a new mention, with the spelling and the white space that make its agents load it."""

import os
import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from atpath.base.edits import TextEdit
from atpath.base.paths import get_extension
from atpath.db.snapshot import ResolvedPath, Snapshot
from atpath.fix.candidates import EditCandidate, ExpectedResolution
from atpath.fix.edit_context import EditContext
from atpath.fix.mention_edits import propose_mention_edits
from atpath.fix.structure_checks import get_context_span
from atpath.fix.verifier import Verifier
from atpath.semantic.load_restrictions import find_load_restriction
from atpath.semantic.mention_formatting import (
    PathSuffix,
    iter_mention_texts,
    iter_unverified_mention_texts,
)
from atpath.semantic.model import AgentFileBinding, Resolution
from atpath.semantic.reasons import OutsideProject, RangeIgnored, SecretSent
from atpath.syntax.document import Document, parse_document
from atpath.syntax.mentions import create_literal_mention

_MAX_FULLY_PARSED_LENGTH = 20_000  # of a longer text, only the part around the mention is parsed
_MAX_UNVERIFIED_SPELLINGS = 4
_PATH_WORDS = re.compile(r"[^\W_]+(?:[./_-][^\W_]+)*")
_WARNING_REASONS = RangeIgnored, SecretSent, OutsideProject


class LoadFailure(NamedTuple):
    """A binding for which an inserted reference fails, or loads with a warning."""

    binding: AgentFileBinding
    resolution: Resolution | None  # None if the agent does not find the intended file


class CompletionEdit(NamedTuple):
    """A new reference, with the white space that it needs around it."""

    mention: str  # with its sigil
    leading_edits: tuple[TextEdit, ...] = ()  # white space, at offsets from the mention's start
    trailing_space: str = ""
    failures: tuple[LoadFailure, ...] = ()  # in the order of the bindings, so primary agents first

    def get_leading_edits(self, mention_start: int) -> list[TextEdit]:
        """Return `leading_edits` with document offsets, for a mention at `mention_start`."""
        return [_shift_edit(edit, mention_start) for edit in self.leading_edits]


class _Trial(NamedTuple):
    """One way to put white space around a mention, and the bindings for which it fails."""

    candidate: EditCandidate
    failures: tuple[LoadFailure, ...]


class _FailureRank(NamedTuple):
    """A sort key for the failures of an insertion. Lower is better."""

    unresolved_count: int  # the worst: the mention merges with the adjacent text
    unloaded_primary_count: int
    unloaded_count: int
    total_count: int


class InsertionPoint:
    """The span from `start` to `end` of a document, which a new mention will replace."""

    def __init__(
        self,
        snapshot: Snapshot,
        bindings: Sequence[AgentFileBinding],
        document: Document,
        start: int,
        end: int,
    ) -> None:
        self.snapshot = snapshot
        self.base_directories = bindings[0].base_directories
        self._bindings = [binding for binding in bindings if not binding.unread_reason] or bindings
        context_start, context_end = 0, len(document.text)
        if len(document.text) > _MAX_FULLY_PARSED_LENGTH and document.format == "markdown":
            body_start, _ = document.body_span
            context_start, context_end = get_context_span(document, max(start, body_start))
        text_before = document.text[min(context_start, start) : start]
        self._text_after = document.text[end : max(context_end, end)]
        # Each candidate replaces a placeholder mention, as a fix replaces a real one.
        self._placeholder = create_literal_mention(len(text_before), "x")
        self._document = parse_document(
            f"{text_before}@x{self._text_after}", document.format, has_bom=document.has_bom
        )
        self._verifier = Verifier(EditContext(snapshot, self._document, self._bindings))
        self._edits_by_key: dict[Hashable, CompletionEdit] = {}

    def build_path_edit(self, path: str, suffix: PathSuffix) -> CompletionEdit:
        """Return the edit that inserts a mention of the absolute `path`, followed by `suffix`.

        The path of a directory must end with a separator. If no spelling works for all bindings,
        use the one with the least severe failures.
        """
        bindings = self._bindings
        target = self.snapshot.resolve_path(os.path.normpath(path))
        if spelling := next(iter_mention_texts(bindings, path, suffix), None):
            cache_key = self._build_cache_key(spelling, target, suffix)
            return self._get_cached_edit(cache_key, spelling, target)
        # A spelling that some bindings accept wins a tie with one that none accepts in isolation.
        spellings: list[str] = []
        for binding_count in range(len(bindings) - 1, 0, -1):
            spellings += islice(iter_mention_texts(bindings[:binding_count], path, suffix), 1)
        # Some names load only in some contexts, as `__init__.py` does in a list item.
        unverified_spellings = iter_unverified_mention_texts(bindings, path, suffix)
        spellings += islice(unverified_spellings, _MAX_UNVERIFIED_SPELLINGS)
        edits = (
            self._get_cached_edit(spelling, spelling, target)
            for spelling in dict.fromkeys(spellings)
        )
        return min(edits, key=lambda edit: _rank_failures(edit.failures))

    def build_skill_edit(self, name: str, skill_file: ResolvedPath) -> CompletionEdit:
        """Return the edit that inserts `$name`, which should resolve to `skill_file`."""
        return self._get_cached_edit(name, f"${name}", skill_file)

    def _build_cache_key(self, spelling: str, target: ResolvedPath, suffix: PathSuffix) -> Hashable:
        """Return a key that is equal for mentions that need the same white space and fail alike.

        `spelling` must resolve to `target` when it stands alone. Most completions share one key.
        """
        if suffix.attached:
            return spelling
        restrictions = tuple(
            find_load_restriction(self.snapshot, binding, target)
            for binding in self._bindings
            if binding.dialect.grammar
        )
        touches_next_text = bool(self._text_after[:1].strip())
        ending = (get_extension(spelling), spelling[-1].isascii()) if touches_next_text else None
        return _PATH_WORDS.sub("x", spelling), ending, target.kind, restrictions

    def _get_cached_edit(
        self, cache_key: Hashable, spelling: str, target: ResolvedPath
    ) -> CompletionEdit:
        """Return the edit that inserts `spelling`, reusing the white space for `cache_key`."""
        if cache_key not in self._edits_by_key:
            self._edits_by_key[cache_key] = self._compute_edit(spelling, target)
        return self._edits_by_key[cache_key]._replace(mention=spelling)

    def _compute_edit(self, spelling: str, target: ResolvedPath) -> CompletionEdit:
        """Return the edit that inserts `spelling` with the best spacing for loading `target`."""
        trial = self._select_best_trial(spelling, target)
        start, end = self._placeholder.start, self._placeholder.end
        spacing_edits = trial.candidate.edits[1:]
        leading_edits = [_shift_edit(edit, -start) for edit in spacing_edits if edit.start < end]
        return CompletionEdit(
            mention=spelling,
            leading_edits=tuple(leading_edits),
            trailing_space="".join(edit.text for edit in spacing_edits if edit.start == end),
            failures=trial.failures,
        )

    def _select_best_trial(self, spelling: str, target: ResolvedPath) -> _Trial:
        """Return the safe spacing of `spelling` with which the most bindings load `target`.

        Among equally good ones, return the one with the least white space.
        """
        trials: list[_Trial] = []
        for candidate in self._propose_spacings(spelling):
            resolutions = self._verifier.resolve_edited_mention(candidate)
            expected = {
                binding: ExpectedResolution(resolution)
                for binding, resolution in resolutions.items()
            }
            failures = tuple(_iter_failures(resolutions, target))
            trial = _Trial(candidate._replace(expected=expected), failures)
            if not failures and self._is_safe(trial.candidate):
                return trial
            trials.append(trial)
        trials.sort(key=lambda trial: _rank_failures(trial.failures))
        return next(trial for trial in trials if self._is_safe(trial.candidate))

    def _propose_spacings(self, spelling: str) -> Iterator[EditCandidate]:
        """Yield candidates that insert `spelling`, first alone and then with more white space.

        The first edit of each is the mention, and the others change only white space.
        """
        placeholder = self._placeholder
        text = self._document.text
        mention_edit = TextEdit(placeholder.start, placeholder.end, spelling)
        yield EditCandidate("", placeholder, (mention_edit,))
        for candidate in propose_mention_edits(
            self._document, placeholder, spelling, {}, separates_closing_tag=False
        ):
            other_edits = [edit for edit in candidate.edits if edit != mention_edit]
            changed_text = "".join(text[edit.start : edit.end] + edit.text for edit in other_edits)
            if other_edits and not changed_text.strip():
                yield candidate._replace(edits=(mention_edit, *other_edits))

    def _is_safe(self, candidate: EditCandidate) -> bool:
        """Return whether `candidate` inserts only the requested mention, or passes the verifier."""
        return len(candidate.edits) == 1 or self._verifier.accepts_insertion(candidate)


def _iter_failures(
    resolutions: Mapping[AgentFileBinding, Resolution | None], target: ResolvedPath
) -> Iterator[LoadFailure]:
    """Yield a failure for each of `resolutions` that misses `target`, or has a warning."""
    for binding, resolution in resolutions.items():
        if resolution is None or resolution.target.real_path != target.real_path:
            yield LoadFailure(binding, None)
        elif (
            resolution.is_failure
            or resolution.kind == "inert"
            or any(isinstance(reason, _WARNING_REASONS) for reason in resolution.reasons)
        ):
            yield LoadFailure(binding, resolution)


def _rank_failures(failures: Sequence[LoadFailure]) -> _FailureRank:
    """Return the sort key that says how severe `failures` are together."""
    unloaded_bindings = [
        failure.binding
        for failure in failures
        if failure.resolution is None or failure.resolution.kind != "loads"
    ]
    return _FailureRank(
        unresolved_count=sum(failure.resolution is None for failure in failures),
        unloaded_primary_count=sum(not binding.is_secondary for binding in unloaded_bindings),
        unloaded_count=len(unloaded_bindings),
        total_count=len(failures),
    )


def _shift_edit(edit: TextEdit, distance: int) -> TextEdit:
    """Return `edit` with `distance` added to both of its offsets."""
    return TextEdit(edit.start + distance, edit.end + distance, edit.text)
