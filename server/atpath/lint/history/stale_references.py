"""Finds the stale paths and stale line ranges in load graph nodes, from the git history.

A path is stale if it is missing now but existed in a commit that wrote its line. It stays stale
when another path on that line is fixed.
"""

from collections.abc import Sequence
from typing import NamedTuple

from atpath.base.disk import FileContent
from atpath.base.paths import join_path
from atpath.db.project_history import PathAtCommit
from atpath.db.project_queries import node_query
from atpath.db.snapshot import ResolvedPath, Snapshot
from atpath.git.renames import PathHistory
from atpath.lint.history.candidates import (
    StaleReferenceCandidate,
    find_candidates,
    get_git_path,
    prefetch_candidates,
)
from atpath.lint.history.suspect_paths import resolve_suspect_paths
from atpath.lint.rules.bad_scope import PatternsUnmatched, PatternTargetRemoved
from atpath.lint.rules.missing_file import TargetRemoved
from atpath.lint.rules.stale_path import PathRemoved, PathUnverified
from atpath.lint.rules.stale_range import check_range
from atpath.semantic.heuristics.existence import find_likely_file_target, is_expected_to_exist
from atpath.semantic.heuristics.mention_intent import is_file_link_target
from atpath.semantic.model import FileIssue, LoadGraphNode, Resolution, merge_resolutions
from atpath.semantic.path_resolver import can_refer_to_repository
from atpath.semantic.reasons import Missing
from atpath.semantic.reference_versions import ReferenceVersion, find_reference_versions
from atpath.syntax.reference import Reference

_INCOMPLETE_HISTORY_NOTICE = (
    "this clone lacks some of git's history, so atpath cannot tell which paths were deleted or "
    "renamed; fetch the full history to check them"
)
_UNKNOWN_HISTORY = PathHistory(date="")  # a deletion with no known date or new path


class _HistoryRequest(NamedTuple):
    """A reference that may be stale, with the git queries that decide whether it is."""

    candidate: StaleReferenceCandidate
    versions: list[ReferenceVersion]  # of the reference, the current one first
    queries: list[PathAtCommit]


@node_query
def apply_git_history(snapshot: Snapshot, node: LoadGraphNode) -> LoadGraphNode:
    """Return `node` with the path resolutions that the rules need, including the stale ones."""
    node = resolve_suspect_paths(snapshot, node)
    requests = _list_requests(snapshot, node)
    return _apply_history_to_node(snapshot, node, requests) if requests else node


def prefetch_history(snapshot: Snapshot, nodes: Sequence[LoadGraphNode]) -> None:
    """Run git in batches, for later calls of `apply_git_history` with each of `nodes`."""
    snapshot.history.prefetch_known_paths({get_git_path(snapshot, node) for node in nodes})
    nodes = [resolve_suspect_paths(snapshot, node) for node in nodes]
    prefetch_candidates(snapshot, nodes)
    nodes = [
        node
        for node in nodes
        if any(candidate.possible_paths for candidate in find_candidates(snapshot, node))
    ]
    snapshot.history.prefetch_blames({get_git_path(snapshot, node) for node in nodes})
    requests = (request for node in nodes for request in _list_requests(snapshot, node))
    snapshot.history.prefetch_path_histories(
        {query for request in requests for query in request.queries}
    )


def _list_requests(snapshot: Snapshot, node: LoadGraphNode) -> list[_HistoryRequest]:
    """Return the references in `node` that may be stale, each with its git queries."""
    candidates = find_candidates(snapshot, node)
    return [_build_request(snapshot, node, candidate) for candidate in candidates]


def _build_request(
    snapshot: Snapshot, node: LoadGraphNode, candidate: StaleReferenceCandidate
) -> _HistoryRequest:
    """Return `candidate` with the git queries for its paths in each commit that wrote its line."""
    if not candidate.possible_paths:
        return _HistoryRequest(candidate, [], [])
    versions = find_reference_versions(
        snapshot, node.document, node.binding.real_path, candidate.reference
    )
    queries = []
    if not candidate.target_exists:
        queries += [
            PathAtCommit(version.commit, path, has_range=False)
            for version in versions
            for path in candidate.possible_paths
        ]
    # The range on an uncommitted line refers to the current text, so it needs no query.
    queries += [
        PathAtCommit(version.commit, path, has_range=True)
        for version in versions
        if version.commit and version.line_ranges
        for path in candidate.possible_paths
    ]
    return _HistoryRequest(candidate, versions, queries)


def _apply_history_to_node(
    snapshot: Snapshot, node: LoadGraphNode, requests: list[_HistoryRequest]
) -> LoadGraphNode:
    """Run the git queries of `requests`, and return `node` with the resolutions that result."""
    history = snapshot.history
    history.prefetch_path_histories({query for request in requests for query in request.queries})
    resolutions_by_offset: dict[int, Resolution] = {}
    # A path with spaces contains shorter paths, which must not be reported too.
    spaced_path_offsets = range(0)
    for request in requests:
        # One request at a time, so that the old versions of large files are not all in memory.
        git_results = history.get_path_histories(request.queries) if request.queries else None
        if request.candidate.target_exists or git_results is not None:
            resolution = _resolve_with_history(snapshot, node, request, git_results or {})
        else:
            resolution = _resolve_without_history(snapshot, node, request.candidate.reference)
        if not resolution or resolution.reference.start in spaced_path_offsets:
            continue
        reference = resolution.reference
        resolutions_by_offset.setdefault(reference.start, resolution)
        if reference.form == "spaced":
            spaced_path_offsets = range(reference.start, reference.end)
    return _with_resolutions(node, resolutions_by_offset) if resolutions_by_offset else node


def _resolve_with_history(
    snapshot: Snapshot,
    node: LoadGraphNode,
    request: _HistoryRequest,
    git_results: dict[PathAtCommit, PathHistory | FileContent],
) -> Resolution | None:
    """Return the resolution of the reference in `request`, given the `git_results` for its queries.

    Return None if the history gives no reason to add or replace a resolution.
    """
    candidate = request.candidate
    query = next((query for query in request.queries if query in git_results), None)
    if not query:
        if candidate.target_exists:
            return None
        return _resolve_previously_deleted(snapshot, node, candidate)

    git_result = git_results[query]
    if isinstance(git_result, PathHistory):
        resolution = _resolve_removed_path(snapshot, node, candidate, query.path, git_result)
        # The lines of a renamed file may have moved too.
        new_path = git_result.new_path
        target = _resolve_project_path(snapshot, new_path) if new_path else None
    else:
        resolution = candidate.resolution
        target = resolution.target if resolution else None
    if not resolution or not target or not request.versions[0].line_ranges:
        return resolution

    content = snapshot.read_content(target)
    if _is_code_example(node, candidate.reference) or not isinstance(content, FileContent):
        return resolution
    reason = check_range(snapshot, query.path, request.versions, git_results, content)
    return resolution.with_reasons(reason) if reason else resolution


def _resolve_without_history(
    snapshot: Snapshot, node: LoadGraphNode, reference: Reference
) -> Resolution | None:
    """Return an unverified-path resolution if `reference` looks like a file that should exist.

    Also add a notice to the project that the clone lacks history. Otherwise return None.
    """
    target = find_likely_file_target(snapshot, node, reference)
    if not target or not can_refer_to_repository(snapshot, node.binding, reference, target.path):
        return None
    if not is_expected_to_exist(snapshot, node, reference, target, _UNKNOWN_HISTORY):
        return None
    snapshot.add_notice(_INCOMPLETE_HISTORY_NOTICE)
    return Resolution(reference, target, "blocked", (PathUnverified(),))


def _resolve_previously_deleted(
    snapshot: Snapshot, node: LoadGraphNode, candidate: StaleReferenceCandidate
) -> Resolution | None:
    """Return a missing-file resolution for `candidate`, whose target was deleted before its line.

    The target did exist, so wording such as "create" or "if it exists" does not make it optional.
    Return None unless `candidate` already resolves as missing or is a relative link to a file.
    """
    reference = candidate.reference
    reason = Missing(may_be_optional=False)
    if resolution := candidate.resolution:
        is_missing = isinstance(resolution.reasons[0], Missing)
        return resolution.as_not_loaded(reason) if is_missing else None

    is_link = reference.kind in ("link", "file variable") and not reference.path.startswith("/")
    target = _resolve_project_path(snapshot, candidate.possible_paths[0])
    if not is_link or not is_file_link_target(reference.path) or target.kind != "missing":
        return None
    if not is_expected_to_exist(snapshot, node, reference, target, _UNKNOWN_HISTORY):
        return None
    return Resolution(reference, target, "blocked", (reason,))


def _resolve_removed_path(
    snapshot: Snapshot,
    node: LoadGraphNode,
    candidate: StaleReferenceCandidate,
    path: str,
    history: PathHistory,
) -> Resolution | None:
    """Return a resolution for `candidate` that says that its `path` was deleted or renamed.

    `path` existed when the line was written, and `history` is what happened to it since. Return
    None if `path` exists now, or if the reference does not require it to exist.
    """
    reference = candidate.reference
    target = _resolve_project_path(snapshot, path)
    if target.kind != "missing":
        return None
    if reference.kind == "scope pattern":
        if not history.new_path or not _is_in_unmatched_pattern(node, reference):
            return None
        return Resolution(reference, target, "blocked", (PatternTargetRemoved(history=history),))
    if not candidate.resolution and not is_expected_to_exist(
        snapshot, node, reference, target, history
    ):
        return None
    if reference.kind == "plain path":
        return Resolution(reference, target, "blocked", (PathRemoved(history=history),))
    reasons = Missing(may_be_optional=False), TargetRemoved(history=history)
    return Resolution(reference, target, "blocked", reasons)


def _resolve_project_path(snapshot: Snapshot, relative_path: str) -> ResolvedPath:
    """Return what `snapshot` has at `relative_path`, which starts from the project root."""
    return snapshot.resolve_path(join_path(snapshot.project.root, relative_path))


def _is_code_example(node: LoadGraphNode, reference: Reference) -> bool:
    """Return whether `reference` is in a code block of `node` and is not a mention."""
    if reference.is_mention:
        return False
    return node.document.get_reference_region(reference) == "code block"


def _is_in_unmatched_pattern(node: LoadGraphNode, reference: Reference) -> bool:
    """Return whether `reference.path` is in a scope pattern of `node` that matches no file."""
    return any(
        reference.path in pattern
        for issue in node.issues
        if isinstance(issue.reason, PatternsUnmatched)
        for pattern in issue.reason.patterns
    )


def _with_resolutions(
    node: LoadGraphNode, resolutions_by_offset: dict[int, Resolution]
) -> LoadGraphNode:
    """Return `node` with `resolutions_by_offset` added, replacing those at the same offsets.

    An unmatched-pattern issue is removed if one of the new resolutions explains it.
    """
    updates = resolutions_by_offset.values()
    mention_updates = [update for update in updates if update.reference.is_mention]
    path_updates = [update for update in updates if not update.reference.is_mention]

    def is_explained(issue: FileIssue) -> bool:
        start, end = issue.span
        return isinstance(issue.reason, PatternsUnmatched) and any(
            start <= offset < end for offset in resolutions_by_offset
        )

    return node._replace(
        mention_resolutions=merge_resolutions(node.mention_resolutions, mention_updates),
        path_resolutions=merge_resolutions(node.path_resolutions, path_updates),
        issues=tuple(issue for issue in node.issues if not is_explained(issue)),
    )
