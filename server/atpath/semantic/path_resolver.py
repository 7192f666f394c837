"""Resolves a document's links, `#file:` variables, plain paths and scope patterns."""

import os
from typing import NamedTuple

from atpath.base.paths import is_within, join_path, to_relative_path
from atpath.base.wildcards import get_literal_prefix
from atpath.db.directory_listing import hash_names
from atpath.db.project_queries import document_query
from atpath.db.snapshot import ResolvedPath, Snapshot
from atpath.semantic.heuristics.base_directories import PathBases, infer_path_bases
from atpath.semantic.heuristics.example_regions import is_example_region
from atpath.semantic.heuristics.intended_targets import find_intended_target
from atpath.semantic.heuristics.link_intent import is_intended_as_file_link
from atpath.semantic.model import (
    AgentFileBinding,
    BaseDirectories,
    IntendedTarget,
    LoadGraphNode,
    Resolution,
    ResolutionKind,
    UnresolvedReference,
    merge_resolutions,
)
from atpath.semantic.reasons import (
    Missing,
    Reason,
    ResolvedFromOtherBase,
    TakenLiterally,
    TextAfter,
    WrongBase,
    WrongCase,
)
from atpath.semantic.scopes import get_rule_scope
from atpath.syntax.document import Document
from atpath.syntax.path_references import CURSOR_SCHEME
from atpath.syntax.reference import Reference


class PathResolutions(NamedTuple):
    """The results for the references in one document that are not mentions."""

    resolutions: tuple[Resolution, ...] = ()
    unresolved_references: tuple[UnresolvedReference, ...] = ()


def resolve_path_references(
    snapshot: Snapshot,
    binding: AgentFileBinding,
    document: Document,
    *,
    includes_plain_paths: bool = True,
) -> PathResolutions:
    """Resolve the references in `document` that are not mentions. Source code has none.

    Without `includes_plain_paths`, only links, `#file:` variables and scope patterns are resolved.
    """
    if binding.format == "source":
        return PathResolutions()
    path_bases = infer_path_bases(snapshot, binding)
    body = _resolve_body_references(
        snapshot, document, binding.real_path, path_bases, includes_plain_paths
    )
    if not binding.file_pattern.scope_spec:
        return body
    scope = _resolve_scope_patterns(snapshot, binding, document)
    return PathResolutions(
        resolutions=scope.resolutions + body.resolutions,
        unresolved_references=scope.unresolved_references + body.unresolved_references,
    )


def add_path_resolutions(
    snapshot: Snapshot, node: LoadGraphNode, *, includes_plain_paths: bool
) -> LoadGraphNode:
    """Return `node` with the results of `resolve_path_references`. Those that it has are kept.

    `includes_plain_paths` is passed to that function.
    """
    result = resolve_path_references(
        snapshot, node.binding, node.document, includes_plain_paths=includes_plain_paths
    )
    if not result.resolutions and not result.unresolved_references:
        return node
    return node._replace(
        path_resolutions=merge_resolutions(result.resolutions, node.path_resolutions),
        unresolved_references=result.unresolved_references,
    )


def get_reference_bases(
    snapshot: Snapshot, binding: AgentFileBinding, document: Document, reference: Reference
) -> tuple[str, ...]:
    """Return the base directories, in order, of a `reference` that is not a mention."""
    if reference.kind == "scope pattern":
        scope = get_rule_scope(snapshot, binding, document.text)
        return (scope.directory or binding.search_directory,)
    return _select_bases(infer_path_bases(snapshot, binding), document, reference)


def get_link_bases(snapshot: Snapshot, binding: AgentFileBinding) -> tuple[str, ...]:
    """Return all directories that a link in the file of `binding` may be intended to start from.

    The agent does not necessarily try all of them.
    """
    return infer_path_bases(snapshot, binding).link_bases


def can_refer_to_repository(
    snapshot: Snapshot, binding: AgentFileBinding, reference: Reference, path: str
) -> bool:
    """Return whether `reference` can mean the absolute `path`, a file of this repository.

    A plugin runs in other projects, so only paths relative to the plugin's directories can.
    """
    base_directories = binding.base_directories
    if not base_directories.is_portable:
        return True
    if reference.path.startswith(base_directories.bundled_variables):
        return True
    relative_path = reference.path.lstrip("/")
    return any(
        join_path(base, relative_path) == path for base in list_bundled_bases(snapshot, binding)
    )


def list_bundled_bases(snapshot: Snapshot, binding: AgentFileBinding) -> set[str]:
    """Return the directories that the portable prompt of `binding` takes to other projects."""
    bases = {os.path.dirname(binding.path), os.path.dirname(binding.real_path)}
    search_directory = binding.search_directory
    if is_within(search_directory, snapshot.project.root):
        primary_bases = binding.base_directories.primary
        bases.update(base for base in primary_bases if is_within(base, search_directory))
        bases.add(search_directory)
    return bases


def _select_bases(
    path_bases: PathBases, document: Document, reference: Reference
) -> tuple[str, ...]:
    """Return the directories in `path_bases` that the agent or its model tries for `reference`."""
    if reference.path.startswith("/"):
        return (path_bases.root,)
    # Cursor writes its `mdc:` links relative to the project, like plain paths.
    if reference.kind == "plain path" or document.text.startswith(CURSOR_SCHEME, reference.start):
        return path_bases.plain_path_bases
    if path_bases.opens_links_literally:
        return path_bases.link_bases[:1]
    return path_bases.link_bases


@document_query
def _resolve_body_references(
    snapshot: Snapshot,
    document: Document,
    real_path: str,
    path_bases: PathBases,
    includes_plain_paths: bool,
) -> PathResolutions:
    """Resolve the references in the body of `document` against `path_bases`.

    Plain paths are skipped without `includes_plain_paths`. `real_path` only gives each file a
    separate memo.
    """
    resolutions = []
    unresolved_references = []
    next_offset = 0
    references = [
        reference
        for reference in document.path_references
        if includes_plain_paths or reference.kind != "plain path"
    ]
    all_bases = (*path_bases.plain_path_bases, path_bases.root)
    entries_by_base = _index_first_components(snapshot, references, all_bases)
    for reference in references:
        if reference.start < next_offset:
            continue  # it is part of the previous reference
        bases = _select_bases(path_bases, document, reference)
        if reference.kind == "plain path":
            resolution = _resolve_plain_path(snapshot, reference, bases, entries_by_base)
        else:
            resolution = _resolve_link(snapshot, document, reference, bases, path_bases)
        if resolution:
            resolutions.append(resolution)
            next_offset = reference.end
        else:
            path = reference.path.strip("/")
            unresolved_references.append(UnresolvedReference(reference, path, bases))
    return PathResolutions(tuple(resolutions), tuple(unresolved_references))


def _resolve_plain_path(
    snapshot: Snapshot,
    reference: Reference,
    bases: tuple[str, ...],
    entries_by_base: dict[str, set[str]],
) -> Resolution | None:
    """Return a pointer to the first existing target of `reference` from `bases`, or None.

    The project root does not count as a target. `entries_by_base` has the names that exist.
    """
    path = reference.path.lstrip("/")
    first_component, _, _ = path.partition("/")
    for base in bases:
        if first_component not in entries_by_base[base]:
            continue
        target = snapshot.resolve_path(join_path(base, path))
        if target.exists and target.real_path != snapshot.project.root:
            return _create_resolution(reference, target, "pointer")
    return None


def _resolve_link(
    snapshot: Snapshot,
    document: Document,
    link: Reference,
    bases: tuple[str, ...],
    path_bases: PathBases,
) -> Resolution | None:
    """Resolve `link`, a Markdown link or a `#file:` variable, against `bases`.

    Return None if it leaves the project, or is broken but probably not intended as a project file.
    """
    relative_path = link.path.lstrip("/")
    fallback_bases = tuple(base for base in path_bases.link_bases if base not in bases)
    intended = find_intended_target(
        snapshot, BaseDirectories(bases, fallback_bases), [link._replace(path=relative_path)]
    )
    if not intended or not is_within(intended.target.path, snapshot.project.root):
        return None
    target = intended.target
    if not target.exists or intended.mismatch:
        return _resolve_broken_link(snapshot, document, link, intended, bases[0])
    is_opened_literally = (
        path_bases.opens_links_literally and len(bases) == 1 and not link.path.startswith("/")
    )
    reason = _find_literal_link_problem(document, link) if is_opened_literally else None
    if reason and not is_example_region(document.get_reference_region(link)):
        kind: ResolutionKind = "misread" if isinstance(reason, TextAfter) else "pointer"
        return _create_resolution(link, target, kind, reason)
    if target.path != join_path(bases[0], relative_path):
        return _create_resolution(link, target, "pointer", ResolvedFromOtherBase())
    return _create_resolution(link, target, "pointer")


def _resolve_broken_link(
    snapshot: Snapshot,
    document: Document,
    link: Reference,
    intended: IntendedTarget,
    base_directory: str,
) -> Resolution | None:
    """Resolve `link`, whose `intended` target is missing or is not where the link leads.

    `base_directory` is the first base that the link is resolved against. Return None if the target
    is outside the project or not checked out, or if the link is not intended as a project file.
    """
    target = intended.target
    if target.kind == "outside" or not is_intended_as_file_link(document, link):
        return None
    if intended.mismatch == "base":
        relative_base = to_relative_path(base_directory, snapshot.project.root)
        wrong_base = WrongBase(base_directory=f"{relative_base}/")
        return _create_resolution(link, target, "misread", wrong_base)
    if intended.mismatch == "case":
        wrong_case = WrongCase(actual_path=target.display_path)
        return _create_resolution(link, target, "misread", wrong_case)
    if snapshot.git.is_not_checked_out(target.display_path):
        return None
    missing = Missing(may_be_optional=document.is_template)
    return _create_resolution(link, target, "blocked", missing)


def _find_literal_link_problem(document: Document, link: Reference) -> Reason | None:
    """Return why an agent that opens `link` exactly as written misses its target, or None."""
    is_file_variable = link.kind == "file variable"
    next_character = document.text[link.end : link.end + 1]
    if is_file_variable and next_character.strip() and next_character != "#":
        return TextAfter(character=next_character)
    if link.form == "percent":
        return TakenLiterally(suffix=None)
    is_suffix_dropped = is_file_variable and link.suffix.startswith("#")
    if link.suffix and not is_suffix_dropped:
        return TakenLiterally(suffix=link.suffix)
    return None


def _resolve_scope_patterns(
    snapshot: Snapshot, binding: AgentFileBinding, document: Document
) -> PathResolutions:
    """Resolve the literal prefix of each scope pattern in `document`, such as `src` in `src/**`."""
    scope = get_rule_scope(snapshot, binding, document.text)
    resolutions = []
    unresolved_references = []
    for pattern in scope.patterns:
        pattern_start, pattern_end = pattern.span
        glob = pattern.text.removeprefix("!").removeprefix("/")
        path = get_literal_prefix(glob)
        if document.text[pattern_start:pattern_end] != pattern.text or not path.strip("./"):
            continue
        start = pattern_end - len(glob)
        end = start + len(path)
        reference = Reference(
            kind="scope pattern", start=start, end=end, path=path, path_span=(start, end)
        )
        target = snapshot.resolve_path(join_path(scope.directory, path))
        if target.exists:
            resolutions.append(Resolution(reference, target, "pointer"))
        else:
            unresolved_references.append(UnresolvedReference(reference, path, (scope.directory,)))
    return PathResolutions(tuple(resolutions), tuple(unresolved_references))


def _create_resolution(
    reference: Reference, target: ResolvedPath, kind: ResolutionKind, *reasons: Reason
) -> Resolution:
    """Return a resolution of `reference` that keeps the line ranges as they are written."""
    return Resolution(reference, target, kind, reasons, line_ranges=reference.line_ranges)


def _index_first_components(
    snapshot: Snapshot, references: list[Reference], bases: tuple[str, ...]
) -> dict[str, set[str]]:
    """Map each of `bases` to the first components of the plain paths in `references` that it has.

    This rejects most words that are not paths without a disk lookup for each.
    """
    first_components = {
        reference.path.lstrip("/").partition("/")[0]
        for reference in references
        if reference.kind == "plain path"
    }
    if not first_components:
        return {}
    name_hashes = hash_names(first_components)
    return {
        base: {".", "..", *snapshot.find_entries(snapshot.resolve_path(base), name_hashes)}
        for base in dict.fromkeys(bases)
    }
