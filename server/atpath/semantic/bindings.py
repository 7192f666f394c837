"""Creates an AgentFileBinding, with the base directories of the file's relative paths."""

import os

from atpath.agents.model import Agent, BaseDirectoryKind, FilePattern
from atpath.agents.pattern_matching import AGENT_DIRECTORIES
from atpath.base.paths import find_parent_of_component, is_within
from atpath.db.project_queries import project_query
from atpath.db.snapshot import ResolvedPath, Snapshot
from atpath.semantic.heuristics.base_directories import (
    infer_fallback_bases,
    infer_import_fallback_bases,
)
from atpath.semantic.heuristics.file_names import is_text_document
from atpath.semantic.model import AgentFileBinding, BaseDirectories


def create_binding(
    snapshot: Snapshot,
    agent: Agent,
    file_pattern: FilePattern,
    path: str,
    search_directory: str | None = None,
) -> AgentFileBinding:
    """Return the binding of `agent` to the file at `path`, which it finds through `file_pattern`.

    `search_directory` is the directory in which the pattern matched, or None if that is unknown.
    """
    dialect = file_pattern.dialect
    target = snapshot.resolve_path(path)
    base_directories = _compute_base_directories(
        snapshot, file_pattern, dialect.bases, path, target.real_path, search_directory
    )
    return AgentFileBinding(
        agent=agent,
        file_pattern=file_pattern,
        path=path,
        real_path=target.real_path,
        base_directories=base_directories,
        format=dialect.format,
        search_directory=search_directory or snapshot.project.root,
    )


@project_query
def create_import_binding(
    snapshot: Snapshot, importer: AgentFileBinding, target: ResolvedPath
) -> AgentFileBinding:
    """Return the binding of the file `target`, as the file of `importer` imports it."""
    base_kinds = importer.dialect.import_bases or importer.dialect.bases
    base_directories = _compute_base_directories(
        snapshot, importer.file_pattern, base_kinds, target.path, target.real_path, None
    )
    fallback = infer_import_fallback_bases(base_directories, importer.base_directories)
    return importer._replace(
        path=target.path,
        real_path=target.real_path,
        base_directories=base_directories._replace(fallback=fallback),
        format="markdown" if is_text_document(target.real_path) else "source",
    )


def _compute_base_directories(
    snapshot: Snapshot,
    file_pattern: FilePattern,
    base_kinds: tuple[BaseDirectoryKind, ...],
    path: str,
    real_path: str,
    search_directory: str | None,
) -> BaseDirectories:
    """Return the base directories of the file at `path`. `base_kinds` select the primary ones.

    `search_directory` is None if it is unknown, and then defaults to the working directory.
    `real_path` is `path` with symlinks resolved.
    """
    root = snapshot.project.root
    file_directory = os.path.dirname(path)
    # For `pkg/.claude/commands/a.md`, this is `pkg`.
    agent_directory_parent = find_parent_of_component(file_directory, AGENT_DIRECTORIES)
    is_in_home = (
        agent_directory_parent is not None
        and snapshot.resolve_symlinks(agent_directory_parent) == snapshot.home_directory
    )
    is_plugin = bool(file_pattern.plugin_marker)

    # No agent is started in a plugin or for a file of the home directory, so those use the root.
    working_directory = agent_directory_parent
    if search_directory and not is_plugin:
        working_directory = search_directory
    if not working_directory or is_in_home or not is_within(working_directory, root):
        working_directory = root

    directories: dict[BaseDirectoryKind, str] = {
        "file directory": file_directory,
        "real file directory": os.path.dirname(real_path),
        "search directory": search_directory or working_directory,
        "working directory": working_directory,
        "root": root,
    }
    primary = tuple(directories[kind] for kind in base_kinds)
    return BaseDirectories(
        primary=primary,
        fallback=infer_fallback_bases(directories, primary),
        variables=tuple(
            (variable.name, directories[variable.directory_kind])
            for variable in file_pattern.variables
        ),
        bundled_variables=tuple(
            variable.name
            for variable in file_pattern.variables
            if variable.directory_kind != "working directory"
        ),
        is_portable=is_in_home or is_plugin,
    )
