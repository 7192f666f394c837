"""Candidates that reformat a mention, point it at another file, or turn it into plain text."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from atpath.base.edits import TextEdit
from atpath.db.snapshot import ResolvedPath
from atpath.fix.candidates import EditCandidate, ExpectedResolution, ExpectedResolutions
from atpath.fix.edit_context import EditContext
from atpath.fix.list_item_edits import propose_list_items
from atpath.fix.mention_edits import propose_mention_edits
from atpath.fix.verifier import Verifier
from atpath.semantic.list_item_mentions import format_list_item_mention
from atpath.semantic.load_graph import attach_in_isolation
from atpath.semantic.mention_formatting import (
    PathSuffix,
    detect_path_style,
    format_range_suffix,
    get_path_with_slash,
    iter_mention_texts,
    iter_reformatted_mentions,
)
from atpath.semantic.model import AgentFileBinding, Resolution
from atpath.semantic.reasons import AttachedAsImage, RangeClamped
from atpath.syntax.reference import Reference

_MAX_REFORMATTINGS = 3
_MAX_RESTYLED_REPLACEMENTS = 2  # tried after the one in the author's style
_TOLERATED_REASONS = frozenset({RangeClamped, AttachedAsImage})


def propose_mention_reformattings(
    verifier: Verifier, resolution: Resolution, failing_bindings: Sequence[AgentFileBinding]
) -> Iterator[EditCandidate]:
    """Yield candidates that make `failing_bindings` find the target of the mention `resolution`.

    The first ones keep the spelling, and change only the text around it.
    """
    if not failing_bindings:
        return
    document = verifier.edit_context.document
    reference = resolution.reference
    expected = _expect_success_for_all(failing_bindings, resolution)
    bindings = _add_working_bindings(verifier, reference, failing_bindings)
    current_spelling = document.text[reference.start : reference.end]
    other_spellings = iter_reformatted_mentions(bindings, reference, resolution.target)
    for spelling in dict.fromkeys((current_spelling, *islice(other_spellings, _MAX_REFORMATTINGS))):
        yield from propose_mention_edits(document, reference, spelling, expected)


def propose_list_item_reformattings(
    verifier: Verifier, resolution: Resolution, failing_bindings: Sequence[AgentFileBinding]
) -> Iterator[EditCandidate]:
    """Yield candidates for a mention that `failing_bindings` can resolve only in a list item."""
    if not failing_bindings:
        return
    reference = resolution.reference
    bindings = _add_working_bindings(verifier, reference, failing_bindings)
    if spelling := format_list_item_mention(bindings, reference, resolution.target):
        expected = _expect_success_for_all(failing_bindings, resolution)
        yield from propose_list_items(verifier.edit_context.document, reference, spelling, expected)


def propose_mention_replacements(
    verifier: Verifier,
    failing_bindings: Sequence[AgentFileBinding],
    resolution: Resolution,
    new_target: ResolvedPath,
) -> Iterator[EditCandidate]:
    """Yield candidates that point the mention `resolution` at `new_target`, keeping its range.

    The primary agents among `failing_bindings` must then find `new_target`. Other bindings for
    which the target was missing may go on failing.
    """
    reference = resolution.reference
    original_resolutions = verifier.get_original_resolutions_at(reference.start)
    expected: dict[AgentFileBinding, ExpectedResolution] = {}
    served_bindings = []
    for binding in verifier.edit_context.bindings:
        original = original_resolutions.get(binding)
        if binding in failing_bindings and not binding.is_secondary:
            expected[binding] = _expect_success(binding, reference, new_target)
            served_bindings.append(binding)
        elif original is None or not original.target.exists:
            expected[binding] = ExpectedResolution(Resolution(reference, new_target, "misread"))
        else:
            served_bindings.append(binding)
    bindings = served_bindings or list(failing_bindings)
    style = detect_path_style(bindings[0].base_directories, reference, resolution.target.path)
    new_path = get_path_with_slash(reference, new_target)
    same_style = iter_mention_texts(bindings, new_path, PathSuffix(reference.suffix), style)
    restyled = iter_reformatted_mentions(bindings, reference, new_target)
    spellings = chain(islice(same_style, 1), islice(restyled, _MAX_RESTYLED_REPLACEMENTS))
    document = verifier.edit_context.document
    for spelling in dict.fromkeys(spellings):
        yield from propose_mention_edits(document, reference, spelling, expected)


def propose_plain_path(edit_context: EditContext, reference: Reference) -> EditCandidate:
    """Return the candidate that replaces the mention `reference` with its path in backticks."""
    text = f"`{reference.path}{reference.suffix}`"
    return _propose_non_mention(edit_context, reference, text, "Write it as a plain path")


def propose_code_span(edit_context: EditContext, reference: Reference) -> EditCandidate:
    """Return the candidate that wraps the mention `reference`, sigil included, in backticks."""
    text = f"`{edit_context.document.text[reference.start : reference.end]}`"
    return _propose_non_mention(edit_context, reference, text, "Wrap in backticks")


def count_added_tokens(verifier: Verifier, candidate: EditCandidate) -> int:
    """Return the most tokens that `candidate` loads for a binding whose reference failed before."""
    snapshot = verifier.edit_context.snapshot
    original_resolutions = verifier.get_original_resolutions_at(candidate.reference.start)
    max_token_count = 0
    for binding, expected in candidate.expected.items():
        original = original_resolutions.get(binding)
        if expected.resolution and (original is None or original.is_failure):
            attached = attach_in_isolation(snapshot, binding, expected.resolution)
            max_token_count = max(max_token_count, attached.token_count)
    return max_token_count


def _propose_non_mention(
    edit_context: EditContext, reference: Reference, text: str, title: str
) -> EditCandidate:
    """Return the candidate that replaces `reference` with `text`, which no agent may expand.

    `title` is the label of the fix.
    """
    edit = TextEdit(reference.start, reference.end, text)
    expected = dict.fromkeys(edit_context.bindings, ExpectedResolution(None))
    return EditCandidate(title, reference, (edit,), expected)


def _add_working_bindings(
    verifier: Verifier, reference: Reference, failing_bindings: Sequence[AgentFileBinding]
) -> list[AgentFileBinding]:
    """Return `failing_bindings`, followed by the other bindings for which `reference` works."""
    working_bindings = [
        binding
        for binding, resolution in verifier.get_original_resolutions_at(reference.start).items()
        if binding not in failing_bindings and not resolution.is_failure
    ]
    return [*failing_bindings, *working_bindings]


def _expect_success_for_all(
    bindings: Sequence[AgentFileBinding], resolution: Resolution
) -> ExpectedResolutions:
    """Return the expectation that each of `bindings` finds the target of `resolution`."""
    return {
        binding: _expect_success(binding, resolution.reference, resolution.target)
        for binding in bindings
    }


def _expect_success(
    binding: AgentFileBinding, reference: Reference, target: ResolvedPath
) -> ExpectedResolution:
    """Return how `binding` resolves `reference` if that is a correct mention of `target`."""
    if not binding.dialect.grammar:
        return ExpectedResolution(Resolution(reference, target, "pointer"), _TOLERATED_REASONS)
    applies_range = (
        target.kind == "file" and format_range_suffix([binding], reference.line_ranges).attached
    )
    line_ranges = reference.line_ranges if applies_range else ()
    resolution = Resolution(reference, target, "loads", line_ranges=line_ranges)
    return ExpectedResolution(resolution, _TOLERATED_REASONS)
