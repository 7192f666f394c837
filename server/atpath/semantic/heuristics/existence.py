"""Whether a text implies that a path exists, although that path was moved or deleted."""

import re

from atpath.base.lines import find_line_span
from atpath.base.paths import join_path
from atpath.db.snapshot import ResolvedPath, Snapshot
from atpath.git.renames import PathHistory
from atpath.semantic.heuristics.example_regions import is_example_region
from atpath.semantic.heuristics.handles import is_handle_or_package_shaped
from atpath.semantic.heuristics.mention_intent import (
    has_known_extension,
    is_prose_with_slash,
)
from atpath.semantic.heuristics.phrasing import is_described_as_absent, is_described_as_historical
from atpath.semantic.model import LoadGraphNode
from atpath.semantic.path_resolver import get_reference_bases
from atpath.syntax.document import Document
from atpath.syntax.path_references import find_path_references
from atpath.syntax.reference import Reference
from atpath.syntax.regions import PROSE_REGIONS

# Any project may have these, so an example can name them without referring to this project.
_GENERIC_NAME = r"""(?x)
    README\.md | (?:package|tsconfig)\.json | requirements\.txt
    | src | lib | docs | tests? | public | scripts | examples
"""
_STRING_LITERAL_START = r"""(?:[(\[]|[,=:] )["']\Z"""
_WEB_LINK_LABEL_END = r"[^\[\]\n]{0,200}\]\(https?:"  # such a label names a remote file
_INDEFINITE_DETERMINER = r"(?i)\b(?:an?|any|each|every|own) [*`]*\Z"  # "a `tests/` directory"
_NESTED_TREE_LINE = r"[│|├└].*[├└]|^\s{2,}[├└]"  # in a tree diagram, below its first level
_MAX_LOOKBEHIND_CHARACTERS = 200


def is_expected_to_exist(
    snapshot: Snapshot,
    node: LoadGraphNode,
    reference: Reference,
    target: ResolvedPath,
    history: PathHistory,
) -> bool:
    """Return whether `reference` implies that `target` exists, given its `history`.

    Both `check` and a move in the editor decide by this, so they concern the same references.
    """
    document = node.document
    region = document.get_reference_region(reference)
    if reference.is_mention:
        is_handle = history.is_directory and is_handle_or_package_shaped(reference.path)
        return region in PROSE_REGIONS and not is_handle
    if reference.kind != "plain path":
        return not is_example_region(region)
    return not (
        region == "comment"
        or (region in PROSE_REGIONS and is_prose_with_slash(reference.path))
        or is_described_as_absent(document, reference)
        or is_described_as_historical(document, node.binding.real_path, reference)
        or _is_ambiguous_name(snapshot, node, reference, target, history)
        or _is_example_string_literal(document, reference)
        or _is_web_link_label(document, reference)
        or _is_followed_by_new_path(document, reference, history)
        or _is_output_directory(document, reference, history)
        or _is_relative_to_nearby_directory(snapshot, node, reference)
    )


def find_likely_file_target(
    snapshot: Snapshot, node: LoadGraphNode, reference: Reference
) -> ResolvedPath | None:
    """Return the target, which need not exist, of a plain path that very likely names a file.

    Return None unless `reference` is in backticks, starts with an existing directory, and has a
    known extension.
    """
    document = node.document
    if reference.kind != "plain path" or not _is_in_backticks(document, reference):
        return None
    first_component, slash, _ = reference.path.partition("/")
    if not slash or not first_component.strip("."):
        return None
    for base in get_reference_bases(snapshot, node.binding, document, reference):
        if snapshot.resolve_path(join_path(base, first_component)).kind == "directory":
            if not has_known_extension(snapshot, reference.path):
                return None
            return snapshot.resolve_path(join_path(base, reference.path))
    return None


def _is_in_backticks(document: Document, reference: Reference) -> bool:
    """Return whether a backtick is directly before and directly after `reference`."""
    text = document.text
    return text.endswith("`", 0, reference.start) and text.startswith("`", reference.end)


def _is_ambiguous_name(
    snapshot: Snapshot,
    node: LoadGraphNode,
    reference: Reference,
    target: ResolvedPath,
    history: PathHistory,
) -> bool:
    """Return whether `reference` is a name without a directory that may not refer to `target`.

    It may be a generic name, an entry of a tree diagram, or the name of another tracked file below
    the directory of `target`.
    """
    document = node.document
    name = reference.path.removesuffix("/")
    if "/" in name:
        return False
    is_about_this_project = node.binding.file_pattern.role in ("instructions", "rule") and (
        history.new_path or document.get_reference_region(reference) == "code span"
    )
    if not is_about_this_project and re.fullmatch(_GENERIC_NAME, name):
        return True
    line_start, _ = find_line_span(document.text, reference.start)
    before = document.text[line_start : reference.start][-_MAX_LOOKBEHIND_CHARACTERS:]
    if re.search(_INDEFINITE_DETERMINER, before) or re.search(_NESTED_TREE_LINE, before):
        return True
    same_name_paths = snapshot.git.find_tracked_by_name(
        target.display_path.removesuffix(name), name
    )
    return bool(same_name_paths - {history.new_path, target.display_path})


def _is_example_string_literal(document: Document, reference: Reference) -> bool:
    """Return whether `reference` is a string literal in a code block, with at most one slash.

    Such a short path only shows how to write one, while a deeper path names an actual file.
    """
    before = document.text[max(0, reference.start - 3) : reference.start]
    if reference.path.count("/") > 1 or not re.search(_STRING_LITERAL_START, before):
        return False
    return document.get_reference_region(reference) == "code block"


def _is_web_link_label(document: Document, reference: Reference) -> bool:
    """Return whether `reference` is in the label of a link to an HTTP or HTTPS address."""
    return re.compile(_WEB_LINK_LABEL_END).match(document.text, reference.end) is not None


def _is_followed_by_new_path(
    document: Document, reference: Reference, history: PathHistory
) -> bool:
    """Return whether the rest of the line of `reference` names the path that it moved to."""
    _, line_end = find_line_span(document.text, reference.start)
    rest_of_line = document.text[reference.end : line_end]
    return any(
        later.kind == "plain path" and later.path.rstrip("/") == history.new_path
        for later in find_path_references(rest_of_line, (0, len(rest_of_line)))
    )


def _is_output_directory(document: Document, reference: Reference, history: PathHistory) -> bool:
    """Return whether `reference` is a deleted directory for which `document` has a name template.

    Git does not track empty directories, so the directory of `specs/<name>.md` is often absent.
    """
    if not reference.path.endswith("/") or history.new_path:
        return False
    return any(reference.path + opener in document.text for opener in "<{$[")


def _is_relative_to_nearby_directory(
    snapshot: Snapshot, node: LoadGraphNode, reference: Reference
) -> bool:
    """Return whether the path of `reference` exists in a directory that the nearby text names.

    The nearby text runs from the preceding heading to the end of the line of `reference`.
    """
    text = node.document.text
    section_start = text.rfind("\n#", 0, reference.start)
    _, line_end = find_line_span(text, reference.start)
    directories = {
        resolution.target.path
        for resolution in node.path_resolutions
        if section_start <= resolution.reference.start < line_end
        and resolution.target.kind == "directory"
    }
    path = reference.path.strip("/")
    return any(snapshot.resolve_path(join_path(base, path)).exists for base in directories)
