"""The directories that an author may intend a relative path to start from."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from atpath.agents.model import BaseDirectoryKind
from atpath.base.paths import is_within
from atpath.db.snapshot import ResolvedPath, Snapshot
from atpath.semantic.model import AgentFileBinding, BaseDirectories

_FALLBACK_KINDS: tuple[BaseDirectoryKind, ...] = (
    "file directory",
    "search directory",
    "working directory",
    "root",
)
_MAX_INHERITED_BASES = 3


class PathBases(NamedTuple):
    """The base directories of one file's links and plain paths, each list in order of preference.

    Bindings with equal PathBases resolve those references identically, so this is a cache key.
    """

    link_bases: tuple[str, ...]
    plain_path_bases: tuple[str, ...]
    root: str  # the base directory of a path that starts with `/`
    opens_links_literally: bool  # the agent opens links itself, from the first link base only


def infer_path_bases(snapshot: Snapshot, binding: AgentFileBinding) -> PathBases:
    """Return the likely base directories of the links and plain paths in the file of `binding`.

    A link most likely starts from the file's directory, and a plain path from the search directory.
    """
    root = snapshot.project.root
    is_document = binding.file_pattern.role == "document"
    file_directories = (os.path.dirname(binding.path), os.path.dirname(binding.real_path))
    search_directory = binding.search_directory
    project_directories = (search_directory if is_within(search_directory, root) else root, root)
    inherited_bases = binding.base_directories.primary if is_document else ()
    return PathBases(
        link_bases=(*file_directories, *project_directories, *inherited_bases),
        plain_path_bases=(*project_directories, *file_directories, *inherited_bases),
        root=root,
        opens_links_literally=binding.agent.opens_links and not is_document,
    )


def infer_fallback_bases(
    directories: Mapping[BaseDirectoryKind, str], primary_bases: tuple[str, ...]
) -> tuple[str, ...]:
    """Return the `directories` in the project that authors often mistake for `primary_bases`."""
    root = directories["root"]
    candidates = dict.fromkeys(directories[kind] for kind in _FALLBACK_KINDS)
    return tuple(base for base in candidates if base not in primary_bases and is_within(base, root))


def infer_import_fallback_bases(
    imported: BaseDirectories, importer: BaseDirectories
) -> tuple[str, ...]:
    """Return the fallback bases of `imported`, with the primary bases of `importer` second."""
    return tuple(dict.fromkeys((*imported.fallback[:1], *importer.primary, *imported.fallback)))


def infer_document_bases(referrer: AgentFileBinding, target: ResolvedPath) -> tuple[str, ...]:
    """Return the likely base directories of the document `target`, which `referrer` mentions.

    These are the first bases and the search directory of `referrer`, then the target's directory.
    """
    inherited_count = _MAX_INHERITED_BASES if referrer.file_pattern.role == "document" else 1
    bases = (
        *referrer.base_directories.primary[:inherited_count],
        referrer.search_directory,
        os.path.dirname(target.path),
        os.path.dirname(target.real_path),
    )
    return tuple(dict.fromkeys(bases))


def is_intended_inside_project(snapshot: Snapshot, path: str, target: ResolvedPath) -> bool:
    """Return whether `path`, which leaves the project from one base, intends the missing `target`.

    `@../docs/gone.md` is a missing file if it leads to an existing `docs/` from another base.
    """
    if target.kind != "missing" or not path.startswith("../"):
        return False
    return snapshot.resolve_path(os.path.dirname(target.path)).exists
