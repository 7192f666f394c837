"""Candidates that fix a link, a `#file:` or a plain path, or a line range whose code has moved."""

import re
from collections.abc import Iterator, Mapping

from atpath.base.edits import TextEdit
from atpath.db.snapshot import ResolvedPath
from atpath.fix.candidates import EditCandidate, ExpectedResolution, ExpectedResolutions
from atpath.fix.edit_context import EditContext
from atpath.fix.path_edits import build_range_edit, propose_path_edits, sort_base_indexes
from atpath.lint.rules.stale_range import RangeMoved
from atpath.lint.violation import Violation
from atpath.semantic.model import AgentFileBinding, Resolution, ResolutionKind
from atpath.semantic.path_resolver import get_reference_bases
from atpath.semantic.reasons import RangePastEnd, ResolvedFromOtherBase, TakenLiterally, TextAfter
from atpath.syntax.reference import LineRanges, Reference, attach_prose_range

_TOLERATED_REASONS = frozenset({ResolvedFromOtherBase, TakenLiterally})
_MAX_LABEL_PUNCTUATION = len("[``](<")


def propose_path_reformattings(
    edit_context: EditContext, binding: AgentFileBinding, resolution: Resolution
) -> Iterator[EditCandidate]:
    """Yield candidates that make `binding` find the target of a link or `#file:` it misreads."""
    reference = resolution.reference
    if isinstance(resolution.reasons[0], TextAfter):
        space_edit = TextEdit(reference.end, reference.end, " ")
        expected = _expect_pointer(edit_context, reference, resolution.target)
        yield EditCandidate("Add a space after the path", reference, (space_edit,), expected)
    else:
        yield from propose_path_replacements(edit_context, binding, resolution, resolution.target)


def propose_path_replacements(
    edit_context: EditContext,
    binding: AgentFileBinding,
    resolution: Resolution,
    new_target: ResolvedPath,
) -> Iterator[EditCandidate]:
    """Return candidates that point the reference of `resolution` at `new_target`.

    Those that keep the base directory that `binding` used come first.
    """
    document = edit_context.document
    reference = resolution.reference
    base_directories = get_reference_bases(edit_context.snapshot, binding, document, reference)
    indexes = sort_base_indexes(base_directories, reference, resolution.target.path)
    ordered_directories = [base_directories[index] for index in indexes]
    expected = _expect_pointer(edit_context, reference, new_target)
    return propose_path_edits(document, reference, new_target.path, ordered_directories, expected)


def propose_range_updates(
    violation: Violation, original_resolutions: Mapping[AgentFileBinding, Resolution]
) -> Iterator[EditCandidate]:
    """Yield the candidate, if any, that updates the range of `violation` to where its code moved.

    `original_resolutions` are the resolutions of the reference before the edit.
    """
    resolution = violation.resolution
    if not resolution:
        return
    moved = next((reason for reason in resolution.reasons if isinstance(reason, RangeMoved)), None)
    if moved is None:
        return
    reference = resolution.reference
    edit = build_range_edit(attach_prose_range(reference, violation.text), moved.new_ranges)
    expected = {
        binding: _expect_new_ranges(binding, original, moved.new_ranges)
        for binding, original in original_resolutions.items()
    }
    yield EditCandidate(f"Change the range to {edit.text}", reference, (edit,), expected)


def add_label_edit(text: str, candidate: EditCandidate) -> EditCandidate:
    """Return `candidate` with an edit that updates a link label that repeats the old path.

    `candidate` must have one edit, which replaces a path in `text`. It is returned unchanged if
    there is no such label.
    """
    reference = candidate.reference
    if reference.kind != "link":
        return candidate
    (path_edit,) = candidate.edits
    old_path = text[path_edit.start : path_edit.end]
    search_start = max(0, reference.start - len(old_path) - _MAX_LABEL_PUNCTUATION)
    label_pattern = re.compile(rf"\[(`?)({re.escape(old_path)})\1\]\(<?\Z")
    label = label_pattern.search(text, search_start, reference.start)
    if not label:
        return candidate
    label_edit = TextEdit(label.start(2), label.end(2), path_edit.text)
    return candidate._replace(edits=(path_edit, label_edit))


def _expect_pointer(
    edit_context: EditContext, reference: Reference, target: ResolvedPath
) -> ExpectedResolutions:
    """Return the expectation that every binding resolves `reference` as a pointer to `target`."""
    pointer = Resolution(reference, target, "pointer", line_ranges=reference.line_ranges)
    return dict.fromkeys(edit_context.bindings, ExpectedResolution(pointer, _TOLERATED_REASONS))


def _expect_new_ranges(
    binding: AgentFileBinding, original: Resolution, new_ranges: LineRanges
) -> ExpectedResolution:
    """Return what `original` becomes for `binding` once its reference has `new_ranges`.

    An agent that ignored the range still does. One that failed on a range past the end succeeds.
    """
    if original.is_failure and original.reasons and isinstance(original.reasons[0], RangePastEnd):
        is_attached = original.reference.is_mention and binding.dialect.grammar
        kind: ResolutionKind = "loads" if is_attached else "pointer"
        return ExpectedResolution(
            Resolution(original.reference, original.target, kind, line_ranges=new_ranges)
        )
    if original.line_ranges:
        return ExpectedResolution(original._replace(line_ranges=new_ranges))
    return ExpectedResolution(original)
