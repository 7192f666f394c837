"""Selects the references that may be stale, so that git blame runs only for their files."""

import os
import posixpath
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from atpath.base.paths import is_within, join_path, to_relative_path
from atpath.db.project_queries import node_query
from atpath.db.snapshot import Snapshot
from atpath.git.known_paths import KnownPaths
from atpath.semantic.model import LoadGraphNode, Resolution, UnresolvedReference
from atpath.semantic.path_resolver import can_refer_to_repository, get_link_bases
from atpath.semantic.reasons import Missing, ResolvedFromOtherBase, WrongBase
from atpath.semantic.targets import expand_variables
from atpath.syntax.mentions import can_start_mention, iter_mention_candidates
from atpath.syntax.reference import Reference, attach_prose_range

_FALLBACK_REASON_TYPES = WrongBase, ResolvedFromOtherBase


class StaleReferenceCandidate(NamedTuple):
    """A reference whose path or line range may have become stale."""

    reference: Reference
    # The paths, relative to the project root, that it may refer to and that git knows.
    # Empty only if the clone lacks some history.
    possible_paths: Sequence[str]
    resolution: Resolution | None  # the resolution that its node already has for it
    target_exists: bool  # if true, only the line range can be stale


def find_candidates(snapshot: Snapshot, node: LoadGraphNode) -> list[StaleReferenceCandidate]:
    """Return the references in `node` that may be stale."""
    return _remove_ignored(snapshot, _list_all_candidates(snapshot, node))


def prefetch_candidates(snapshot: Snapshot, nodes: Sequence[LoadGraphNode]) -> None:
    """Run git in batches, for later calls of `find_candidates` with each of `nodes`."""

    candidates = chain.from_iterable(_list_all_candidates(snapshot, node) for node in nodes)
    snapshot.filter_ignored(_collect_plain_paths(candidates))


def get_known_paths(
    snapshot: Snapshot, real_path: str, written_paths: set[str], *, include_recent: bool
) -> KnownPaths | None:
    """Return the paths in which to look up the `written_paths` of `real_path`.

    Return None without git. With `include_recent`, deletions count even for an uncommitted file.
    """
    names = {
        (posixpath.normpath(path) if path.endswith((".", "/")) else path).rpartition("/")[2]
        for path in written_paths
    }
    prompt_path = to_relative_path(real_path, snapshot.project.root)
    return snapshot.history.get_known_paths(prompt_path, names, include_recent=include_recent)


def get_git_path(snapshot: Snapshot, node: LoadGraphNode) -> str:
    """Return the real path of the file of `node`, relative to the project root."""
    return to_relative_path(node.binding.real_path, snapshot.project.root)


@node_query
def _list_all_candidates(snapshot: Snapshot, node: LoadGraphNode) -> list[StaleReferenceCandidate]:
    """Return the references in `node` that may be stale, including ignored plain paths."""
    candidates = list(_iter_range_candidates(snapshot, node))
    if unresolved_references := _list_unresolved(snapshot, node):
        candidates += _iter_path_candidates(snapshot, node, unresolved_references)
    return candidates


def can_have_history(snapshot: Snapshot, node: LoadGraphNode) -> bool:
    """Return whether the file of `node` is inside the project and is read by its agent."""
    binding = node.binding
    return not binding.unread_reason and is_within(binding.real_path, snapshot.project.root)


def _get_resolutions(node: LoadGraphNode) -> tuple[Resolution, ...]:
    """Return the resolutions in `node`: first for mentions, then for other references."""
    return node.mention_resolutions + node.path_resolutions


def _list_unresolved(snapshot: Snapshot, node: LoadGraphNode) -> list[UnresolvedReference]:
    """Return the references in `node` whose intended target may have been deleted or renamed."""
    if not can_have_history(snapshot, node):
        return []
    return [
        *node.unresolved_references,
        *_iter_missing_references(snapshot, node),
        *_iter_fallback_references(snapshot, node),
        *_iter_unresolved_words(snapshot, node),
    ]


def _iter_missing_references(
    snapshot: Snapshot, node: LoadGraphNode
) -> Iterator[UnresolvedReference]:
    """Yield each reference in `node` that is blocked and has no target on disk, in two forms.

    The first form has the resolved path, in which symlinks are followed. The second has the path
    as written, with every base directory that the author may have intended.
    """
    base_directories = node.binding.base_directories
    for resolution in _get_resolutions(node):
        if resolution.kind != "blocked" or resolution.target.exists:
            continue
        reference = resolution.reference
        resolved_path = resolution.target.display_path
        yield UnresolvedReference(reference, resolved_path, (snapshot.project.root,))
        if reference.is_mention:
            written_path = expand_variables(base_directories, reference.path)
            bases = (*base_directories.primary, *base_directories.fallback)
        else:
            written_path = reference.path
            bases = get_link_bases(snapshot, node.binding)
        yield UnresolvedReference(reference, written_path, bases)


def _iter_fallback_references(
    snapshot: Snapshot, node: LoadGraphNode
) -> Iterator[UnresolvedReference]:
    """Yield the references in `node` that resolve only from a base directory of second choice.

    The intended file may have been deleted, and the current target may only have the same name.
    """
    for resolution in _get_resolutions(node):
        if not any(isinstance(reason, _FALLBACK_REASON_TYPES) for reason in resolution.reasons):
            continue
        reference = resolution.reference
        if reference.is_mention:
            bases = node.binding.base_directories.primary
        else:
            bases = get_link_bases(snapshot, node.binding)[:1]
        yield UnresolvedReference(reference, reference.path, bases)


def _iter_unresolved_words(
    snapshot: Snapshot, node: LoadGraphNode
) -> Iterator[UnresolvedReference]:
    """Yield each `@word` in `node` that has no resolution and names no existing file.

    Such a word does not look like a path, so only the history can show that it was one.
    """
    binding = node.binding
    text = node.document.scanned_text
    if binding.base_directories.is_portable or binding.format == "source":
        return
    root = snapshot.project.root
    resolved_offsets = {resolution.reference.start for resolution in node.mention_resolutions}
    for offset in node.document.at_sign_offsets:
        if offset in resolved_offsets or not can_start_mention(text, offset):
            continue
        mention = next(iter_mention_candidates(text, offset), None)
        if not mention or mention.form not in binding.dialect.forms:
            continue
        relative_path = mention.path.removeprefix("/")
        bases = (root,) if mention.path.startswith("/") else binding.base_directories.primary
        paths = [join_path(base, relative_path) for base in dict.fromkeys(bases)]
        if all(
            snapshot.resolve_path(path).kind == "missing" and is_within(path, root)
            for path in paths
        ):
            yield UnresolvedReference(mention, relative_path, bases)


def _iter_range_candidates(
    snapshot: Snapshot, node: LoadGraphNode
) -> Iterator[StaleReferenceCandidate]:
    """Yield a candidate for each reference in `node` to lines of an existing project file."""
    for resolution in _get_resolutions(node):
        reference = resolution.reference
        target = resolution.target
        if not attach_prose_range(reference, node.document.text).line_ranges:
            continue
        is_project_file = target.kind == "file" and not os.path.isabs(target.display_path)
        if (
            is_project_file
            and resolution.kind != "inert"
            and can_have_history(snapshot, node)
            and can_refer_to_repository(snapshot, node.binding, reference, target.path)
        ):
            yield StaleReferenceCandidate(
                reference, [target.display_path], resolution, target_exists=True
            )


def _iter_path_candidates(
    snapshot: Snapshot, node: LoadGraphNode, unresolved_references: list[UnresolvedReference]
) -> Iterator[StaleReferenceCandidate]:
    """Yield a candidate for each of `unresolved_references` whose path git tracks or once tracked.

    If the clone lacks some history, the paths that git does not know are yielded too, with empty
    `possible_paths`.
    """
    known = get_known_paths(
        snapshot,
        node.binding.real_path,
        {unresolved.path for unresolved in unresolved_references},
        include_recent=_needs_recent_deletions(node),
    )
    if not known:
        return
    for unresolved in unresolved_references:
        paths = _list_project_paths(snapshot, node, unresolved)
        known_paths = list(filter(known.contains, paths))
        may_have_existed = known_paths or (paths and not known.is_complete)
        if not may_have_existed or any(map(snapshot.git.is_not_checked_out, paths)):
            continue
        resolution = _find_resolution(node, unresolved.reference) if known_paths else None
        yield StaleReferenceCandidate(
            unresolved.reference, known_paths, resolution, target_exists=False
        )


def _needs_recent_deletions(node: LoadGraphNode) -> bool:
    """Return whether deleted files matter to `node` even if its own file was never committed.

    They do if `node` has an unresolved link, or a missing target that its wording makes optional.
    """
    has_optional_target = any(
        isinstance(reason, Missing) and reason.may_be_optional
        for resolution in _get_resolutions(node)
        for reason in resolution.reasons
    )
    return has_optional_target or any(
        unresolved.reference.kind in ("link", "file variable")
        for unresolved in node.unresolved_references
    )


def _list_project_paths(
    snapshot: Snapshot, node: LoadGraphNode, unresolved: UnresolvedReference
) -> list[str]:
    """Return the paths below the project root that `unresolved` can refer to, relative to it."""
    root = snapshot.project.root
    paths = dict.fromkeys(join_path(base, unresolved.path) for base in unresolved.bases)
    return [
        to_relative_path(path, root)
        for path in paths
        if is_within(path, root)
        and path != root
        and can_refer_to_repository(snapshot, node.binding, unresolved.reference, path)
    ]


def _find_resolution(node: LoadGraphNode, reference: Reference) -> Resolution | None:
    """Return the resolution that `node` has for `reference`, or None if it has none."""
    for resolution in _get_resolutions(node):
        if resolution.reference is reference:
            return resolution
    return None


def _remove_ignored(
    snapshot: Snapshot, candidates: list[StaleReferenceCandidate]
) -> list[StaleReferenceCandidate]:
    """Return `candidates` without the plain paths whose possible paths git all ignores.

    An ignored path is not stale, and this check is much cheaper than git blame.
    """
    if not candidates:
        return candidates
    ignored_paths = snapshot.filter_ignored(_collect_plain_paths(candidates))
    if not ignored_paths:
        return candidates
    remaining = []
    for candidate in candidates:
        plain_paths = _collect_plain_paths([candidate])
        if not plain_paths or not plain_paths <= ignored_paths:
            remaining.append(candidate)
    return remaining


def _collect_plain_paths(candidates: Iterable[StaleReferenceCandidate]) -> set[str]:
    """Return the `possible_paths` of the `candidates` whose reference is a plain path."""
    return {
        path
        for candidate in candidates
        if candidate.reference.kind == "plain path"
        for path in candidate.possible_paths
    }
