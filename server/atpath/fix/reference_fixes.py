"""Decides which kinds of fix suit a violation about a reference, and how safe each one is."""

from collections.abc import Iterable, Iterator, Sequence

from atpath.base.lazy import cached_property
from atpath.fix import mention_fixes, path_fixes
from atpath.fix.batching import select_verified_candidate
from atpath.fix.candidates import EditCandidate
from atpath.fix.list_item_edits import is_alone_on_line
from atpath.fix.model import Applicability
from atpath.fix.replacements import Replacement, ReplacementFinder
from atpath.fix.verifier import Verifier
from atpath.lint.rules.bad_scope import PatternTargetRemoved
from atpath.lint.rules.missing_file import TargetRemoved
from atpath.lint.rules.stale_path import PathRemoved, PathUnverified
from atpath.lint.rules.stale_range import RangeMoved
from atpath.lint.violation import Violation
from atpath.semantic.discovery import find_bindings
from atpath.semantic.heuristics.sample_directories import is_in_sample_directory
from atpath.semantic.model import AgentFileBinding, Resolution
from atpath.semantic.reasons import (
    BinaryFile,
    DirectorySkipped,
    Missing,
    OverMaxBytes,
    RangeIgnored,
    ReplacedWithError,
    UnsupportedType,
    WrongBase,
)

# No spelling makes such a target load, but the model could open it from a plain path.
_UNLOADABLE_REASONS = {UnsupportedType, BinaryFile, DirectorySkipped, OverMaxBytes}
_MISSING_REASONS = {Missing, PathRemoved, PatternTargetRemoved, PathUnverified}

# The candidates for one fix, the smallest change first. The first that passes becomes the fix.
Alternatives = Iterable[EditCandidate]


class ReferenceFixProposer:
    """Proposes fixes for the references in the document of one `Verifier`."""

    def __init__(self, verifier: Verifier) -> None:
        self._verifier = verifier
        self._edit_context = verifier.edit_context
        self._snapshot = verifier.edit_context.snapshot
        self._document = verifier.edit_context.document
        self._finders_by_start: dict[int, ReplacementFinder] = {}

    def propose_fixes(
        self, violation: Violation, applicability: Applicability
    ) -> Iterator[Alternatives]:
        """Yield the unverified alternatives of each fix for `violation` with `applicability`."""
        if applicability == "suggestion" or not self._is_for_another_directory:
            yield from self._propose_by_reason(violation, applicability)
        elif applicability == "unsafe":
            # A path that is right here may be wrong where the text is used, so no fix is safe.
            yield from self._propose_by_reason(violation, "safe")
            yield from self._propose_by_reason(violation, "unsafe")

    def find_resolution(self, violation: Violation) -> Resolution | None:
        """Return the resolution of the reference of `violation`, or None if it has no reference.

        Prefer the verifier's resolution, which comes from this text alone. That lacks what git
        history reveals, so use the violation's for a removed target.
        """
        is_about_reference = violation.reason_types or violation.related
        if is_about_reference and TargetRemoved not in violation.reason_types:
            resolutions = self._verifier.get_original_resolutions_at(violation.start)
            for binding in violation.bindings:
                if binding in resolutions:
                    return resolutions[binding]
        return violation.resolution

    @cached_property
    def _is_for_another_directory(self) -> bool:
        """Whether the file is probably written to be copied to another directory.

        That holds for a template, for a file in a fixture or template directory, and for a file
        that mentions itself by a path that resolves only from another directory.
        """
        refers_to_itself = any(
            resolution.target.real_path == binding.real_path and isinstance(reason, WrongBase)
            for binding, resolutions in self._verifier.original_resolutions.items()
            for resolution in resolutions.values()
            for reason in resolution.reasons
        )
        return (
            refers_to_itself
            or self._document.is_template
            or is_in_sample_directory(self._snapshot, self._edit_context.real_path)
        )

    def _propose_by_reason(
        self, violation: Violation, applicability: Applicability
    ) -> Iterator[Alternatives]:
        """Yield the fixes with `applicability` that suit the reason types of `violation`."""
        reason_types = violation.reason_types
        resolution = self.find_resolution(violation) if reason_types else None
        if resolution is None:
            return
        reference = resolution.reference
        if RangeMoved in reason_types:
            if applicability == "unsafe":
                resolutions = self._verifier.get_original_resolutions_at(violation.start)
                yield (
                    candidate._replace(is_allowed_in_code=not reference.is_mention)
                    for candidate in path_fixes.propose_range_updates(violation, resolutions)
                )
        elif reason_types & _MISSING_REASONS:
            for replacement in self._find_replacements(violation, resolution, applicability):
                yield self._propose_replacement(violation, resolution, replacement)
        elif ReplacedWithError in reason_types:
            if applicability == "unsafe":
                yield [mention_fixes.propose_code_span(self._edit_context, reference)]
        elif reason_types & _UNLOADABLE_REASONS:
            if applicability == "unsafe":
                yield [mention_fixes.propose_plain_path(self._edit_context, reference)]
        elif _is_fixable_by_reformatting(resolution):
            yield from self._propose_reformattings(violation, resolution, applicability)

    def _find_replacements(
        self, violation: Violation, resolution: Resolution, applicability: Applicability
    ) -> list[Replacement]:
        """Return the files with `applicability` that the missing `resolution` may refer to."""
        if violation.start not in self._finders_by_start:
            # Only the violation's resolution has the reasons for a stale range.
            missing = violation.resolution or resolution
            self._finders_by_start[violation.start] = ReplacementFinder(
                self._snapshot, self._document, violation.bindings[0], missing
            )
        finder = self._finders_by_start[violation.start]
        if applicability == "suggestion":
            return finder.find_suggestions()
        renamed = finder.find_renamed()
        return [renamed] if renamed and renamed.applicability == applicability else []

    def _propose_replacement(
        self, violation: Violation, resolution: Resolution, replacement: Replacement
    ) -> Iterator[EditCandidate]:
        """Yield the candidates that point the reference of `resolution` at `replacement`."""
        is_mention = resolution.reference.is_mention
        if is_mention:
            candidates = mention_fixes.propose_mention_replacements(
                self._verifier, violation.bindings, resolution, replacement.target
            )
        else:
            path_candidates = path_fixes.propose_path_replacements(
                self._edit_context, violation.bindings[0], resolution, replacement.target
            )
            candidates = (
                path_fixes.add_label_edit(self._document.text, candidate)
                for candidate in path_candidates
            )
        is_allowed_in_code = not is_mention and replacement.applicability != "safe"
        for candidate in candidates:
            title = candidate.title + replacement.title_suffix
            yield candidate._replace(title=title, is_allowed_in_code=is_allowed_in_code)

    def _propose_reformattings(
        self, violation: Violation, resolution: Resolution, applicability: Applicability
    ) -> Iterator[Alternatives]:
        """Yield the fixes with `applicability` that rewrite a misread reference to the same file.

        A safe fix works for every binding that `_select_bindings_to_fix` returns.
        """
        reference = resolution.reference
        reformatting_applicability = self._get_reformatting_applicability(violation, resolution)
        if not reference.is_mention:
            if applicability == reformatting_applicability:
                yield path_fixes.propose_path_reformattings(
                    self._edit_context, violation.bindings[0], resolution
                )
            return
        bindings = self._select_bindings_to_fix(violation)
        keeps_prose = (
            is_alone_on_line(self._document, reference)
            or self._document.get_markdown_context(reference.start).is_in_list_item
        )
        list_item_applicability = reformatting_applicability if keeps_prose else "unsafe"
        if applicability == list_item_applicability:
            yield mention_fixes.propose_list_item_reformattings(
                self._verifier, resolution, bindings
            )
        if applicability == reformatting_applicability:
            yield mention_fixes.propose_mention_reformattings(self._verifier, resolution, bindings)
        elif applicability == "suggestion":
            yield from self._propose_mention_suggestions(violation, resolution, bindings)

    def _get_reformatting_applicability(
        self, violation: Violation, resolution: Resolution
    ) -> Applicability:
        """Return how safe it is to fix `violation` by reformatting the mention of `resolution`.

        It is "unsafe" if the target is a rule of the same agent, or may be another project's file.
        """
        binding = violation.bindings[0]
        reference = resolution.reference
        # A rule that is imported always loads, whatever its scope.
        imports_rule = reference.is_mention and any(
            target_binding.agent is binding.agent and target_binding.file_pattern.role == "rule"
            for target_binding in find_bindings(self._snapshot, resolution.target.path)
        )
        # `@README.md` in a plugin is more likely the user's file than the plugin's.
        is_generic_name = binding.base_directories.is_portable and "/" not in reference.path
        if imports_rule or (is_generic_name and WrongBase in violation.reason_types):
            return "unsafe"
        return "safe"

    def _select_bindings_to_fix(self, violation: Violation) -> list[AgentFileBinding]:
        """Return the bindings that misread the mention of `violation`, and that a fix must serve.

        These are the primary agents that read the file. The violation's own bindings count too if
        all of them are secondary.
        """
        is_only_secondary = all(binding.is_secondary for binding in violation.bindings)
        resolutions = self._verifier.get_original_resolutions_at(violation.start)
        bindings = []
        for binding, resolution in resolutions.items():
            is_primary = not binding.is_secondary and not binding.unread_reason
            is_required = is_primary or (is_only_secondary and binding in violation.bindings)
            if is_required and _is_fixable_by_reformatting(resolution):
                bindings.append(binding)
        return bindings

    def _propose_mention_suggestions(
        self, violation: Violation, resolution: Resolution, bindings: Sequence[AgentFileBinding]
    ) -> Iterator[Alternatives]:
        """Yield the suggestions for a mention that `bindings` misread.

        If no spelling serves all `bindings`, suggest one for the first agent of `violation`.
        Suggest a plain path then too, and also if the spelling would add tokens.
        """
        # The verifier has cached these results, if it has looked for the safe fix.
        reformattings = mention_fixes.propose_mention_reformattings(
            self._verifier, resolution, bindings
        )
        reformatting = select_verified_candidate(self._verifier, reformattings)
        if reformatting is None:
            yield self._propose_for_one_binding(resolution, violation.bindings[0])
        if reformatting is None or (
            resolution.kind == "misread"
            and mention_fixes.count_added_tokens(self._verifier, reformatting)
        ):
            yield [mention_fixes.propose_plain_path(self._edit_context, resolution.reference)]

    def _propose_for_one_binding(
        self, resolution: Resolution, binding: AgentFileBinding
    ) -> Iterator[EditCandidate]:
        """Yield other forms of the mention of `resolution` that must fix it only for `binding`."""
        has_other_agents = any(
            other.dialect.grammar and other.agent is not binding.agent
            for other in self._edit_context.bindings
        )
        title_suffix = f", for {binding.agent.title} alone" if has_other_agents else ""
        candidates = mention_fixes.propose_mention_reformattings(
            self._verifier, resolution, [binding]
        )
        for candidate in candidates:
            yield candidate._replace(title=candidate.title + title_suffix)


def _is_fixable_by_reformatting(resolution: Resolution) -> bool:
    """Return whether another spelling, or white space around it, could fix `resolution`."""
    if resolution.kind == "misread":
        return resolution.target.exists
    return any(isinstance(reason, RangeIgnored) for reason in resolution.reasons)
