"""Candidates that point a reference at its target's path after a move."""

import os
from collections.abc import Iterator
from itertools import islice

from atpath.base.edits import TextEdit
from atpath.db.snapshot import Snapshot
from atpath.fix.candidates import EditCandidate, ExpectedResolution
from atpath.fix.edit_context import EditContext
from atpath.fix.mention_edits import propose_mention_edits
from atpath.fix.move_impact import ReferenceRequirement
from atpath.fix.path_edits import propose_enclosed_path, propose_path_edits
from atpath.semantic.load_restrictions import find_load_restriction
from atpath.semantic.mention_formatting import PathSuffix, get_path_with_slash, iter_mention_texts
from atpath.semantic.model import AgentFileBinding, Resolution
from atpath.semantic.reasons import TakenLiterally
from atpath.syntax.document import Document

_MAX_SPELLINGS = 4


def propose_move_candidates(
    edit_context: EditContext, requirement: ReferenceRequirement, selected_start: int | None
) -> Iterator[EditCandidate]:
    """Yield the candidates that may meet `requirement`, the best first.

    `edit_context` describes the file after the move. A path at the offset `selected_start` may be
    edited even in code.
    """
    document = edit_context.document
    first_resolution = next(iter(requirement.resolutions.values()))
    reference = first_resolution.reference
    new_path = get_path_with_slash(reference, first_resolution.target)
    if reference.kind == "skill":
        sigil = document.text[reference.start]
        skill_name = os.path.basename(os.path.dirname(new_path))
        edit = TextEdit(reference.start, reference.end, sigil + skill_name)
        expected = {
            binding: ExpectedResolution(resolution)
            for binding, resolution in requirement.resolutions.items()
        }
        yield EditCandidate("", reference, (edit,), expected)
    elif reference.is_mention:
        yield from _propose_for_mention(edit_context, requirement, new_path)
    else:
        for candidate in _propose_for_path(document, requirement, first_resolution.target.path):
            yield candidate._replace(is_allowed_in_code=reference.start == selected_start)


def _propose_for_mention(
    edit_context: EditContext, requirement: ReferenceRequirement, new_path: str
) -> Iterator[EditCandidate]:
    """Yield candidates that point the mention of `requirement` at `new_path`.

    The first ones serve every binding that can load the target. The rest serve only primary agents.
    """
    reference = requirement.reference
    resolutions = requirement.resolutions
    capable_bindings = [
        binding
        for binding, resolution in resolutions.items()
        if _can_still_resolve(edit_context.snapshot, binding, resolution)
    ]
    primary_bindings = [
        binding
        for binding in capable_bindings
        if not binding.is_secondary and not binding.unread_reason
    ]
    binding_groups = [capable_bindings]
    if primary_bindings and primary_bindings != capable_bindings:
        binding_groups.append(primary_bindings)
    for served_bindings in binding_groups:
        expected = {
            binding: ExpectedResolution(
                resolution if binding in served_bindings else resolution._replace(kind="misread")
            )
            for binding, resolution in resolutions.items()
        }
        bindings = served_bindings or [next(iter(resolutions))]
        suffix = PathSuffix(reference.suffix)
        spellings = iter_mention_texts(bindings, new_path, suffix, requirement.style)
        for spelling in islice(spellings, _MAX_SPELLINGS):
            yield from propose_mention_edits(edit_context.document, reference, spelling, expected)


def _can_still_resolve(
    snapshot: Snapshot, binding: AgentFileBinding, resolution: Resolution
) -> bool:
    """Return whether `resolution` worked for `binding`, and its new path adds no load restriction.

    `snapshot` and the target of `resolution` are those after the move.
    """
    if resolution.is_failure or not resolution.target.exists:
        return False
    if not binding.dialect.grammar:
        return True
    restriction = find_load_restriction(snapshot, binding, resolution.target)
    return not restriction or restriction.reason in resolution.reasons


def _propose_for_path(
    document: Document, requirement: ReferenceRequirement, new_path: str
) -> Iterator[EditCandidate]:
    """Yield candidates that point a reference other than a mention at `new_path`, the best first.

    An agent that opens links itself does not decode %-escapes. That is tolerated for a secondary
    agent, and for any agent if the alternative is a link that is broken for everyone.
    """
    reference = requirement.reference
    base_directories = requirement.base_directories
    strict_expected = {}
    lenient_expected = {}
    for binding, resolution in requirement.resolutions.items():
        lenient = ExpectedResolution(resolution, frozenset({TakenLiterally}))
        lenient_expected[binding] = lenient
        strict_expected[binding] = (
            lenient if binding.is_secondary else ExpectedResolution(resolution)
        )
    for directory in dict.fromkeys(base_directories):
        yield from propose_path_edits(document, reference, new_path, [directory], strict_expected)
        yield from propose_enclosed_path(document, reference, new_path, directory, strict_expected)
    if reference.kind == "link":
        yield from propose_path_edits(
            document, reference, new_path, base_directories, lenient_expected
        )
