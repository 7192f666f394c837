"""Decides whether a file's plain paths must be resolved to check it. For most files, they need not.

A plain path can have a violation only if it has a line range, or if git knows it and it is missing.
Looking the words up in git's paths first avoids nearly all lookups on disk.
"""

from atpath.base.paths import is_within, join_path, to_relative_path
from atpath.db.project_queries import document_query, node_query
from atpath.db.snapshot import Snapshot
from atpath.lint.history.candidates import can_have_history, get_known_paths
from atpath.semantic.heuristics.base_directories import infer_path_bases
from atpath.semantic.model import LoadGraphNode
from atpath.semantic.path_resolver import add_path_resolutions, list_bundled_bases
from atpath.syntax.document import Document
from atpath.syntax.reference import attach_prose_range


@node_query
def resolve_suspect_paths(snapshot: Snapshot, node: LoadGraphNode) -> LoadGraphNode:
    """Return `node` with its path resolutions, which cover plain paths only if one is suspect."""
    binding = node.binding
    has_suspect = False
    if binding.format != "source" and can_have_history(snapshot, node):
        if binding.base_directories.is_portable:
            bases = frozenset(list_bundled_bases(snapshot, binding))
        else:
            bases = frozenset(infer_path_bases(snapshot, binding).plain_path_bases)
        has_suspect = _has_suspect_path(snapshot, node.document, binding.real_path, bases)
    return add_path_resolutions(snapshot, node, includes_plain_paths=has_suspect)


@document_query
def _has_suspect_path(
    snapshot: Snapshot, document: Document, real_path: str, bases: frozenset[str]
) -> bool:
    """Return whether a plain path in `document`, the text of `real_path`, may be stale.

    `bases` are the directories that such a path may start from.
    """
    references = [item for item in document.path_references if item.kind == "plain path"]
    if any(attach_prose_range(reference, document.text).suffix for reference in references):
        return True
    written_paths = {reference.path.strip("/") for reference in references}
    if not written_paths:
        return False
    known = get_known_paths(snapshot, real_path, written_paths, include_recent=False)
    if not known or not known.is_complete:
        return bool(known)
    root = snapshot.project.root
    first_segments = {path.partition("/")[0] for path in written_paths}
    for base in sorted(bases):
        known_segments = {".", ".."} & first_segments
        if is_within(base, root):
            known_segments |= known.filter_entry_names(to_relative_path(base, root), first_segments)
        for written_path in written_paths if known_segments else ():
            if written_path.partition("/")[0] in known_segments:
                path = join_path(base, written_path)
                is_known = is_within(path, root) and known.contains(to_relative_path(path, root))
                if is_known and not snapshot.resolve_path(path).exists:
                    return True
    return False
