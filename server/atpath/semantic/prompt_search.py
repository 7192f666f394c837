"""The queries that find which of a project's files are prompts. Results are absolute paths."""

import os
from collections.abc import Iterable, Iterator

from atpath.agents import AGENTS
from atpath.agents.pattern_matching import AGENT_DIRECTORIES
from atpath.base.errors import AtpathError
from atpath.base.paths import get_parent, is_within, iter_ancestors, join_path
from atpath.db.database import Revision, persistent_query, query
from atpath.db.project_queries import project_query
from atpath.db.projects import load_project, locate_directory
from atpath.db.snapshot import Snapshot
from atpath.project.root import CONFIG_FILE_NAME
from atpath.semantic.agent_settings import get_file_patterns
from atpath.semantic.discovery import create_prompt_prefilter, is_prompt
from atpath.semantic.file_search import find_matching_files, walk_following_symlinks

# The sorted prompts; and the error of each invalid nested config, with one path in its project
_SearchResult = tuple[tuple[str, ...], dict[str, str]]


@persistent_query
def find_checked_prompts(revision: Revision, root: str) -> _SearchResult:
    """Return the prompts of the project at `root` that are neither ignored nor excluded."""
    return _select_prompts(revision, root, list_candidates(revision, root), is_excluded=False)


@query
def find_unchecked_prompts(revision: Revision, root: str) -> tuple[str, ...]:
    """Return the excluded and the ignored prompts below `root`, which agents still read."""
    from atpath.db.ignored_files import iter_ignored_files

    snapshot = Snapshot(revision, load_project(revision, root))
    outermost_ignored = snapshot.get_file_list().ignored_paths
    ignored_files = iter_ignored_files(revision, root, outermost_ignored, AGENT_DIRECTORIES)
    ignored_candidates = _select_candidates(snapshot, ignored_files)
    ignored_prompts, _ = _select_prompts(revision, root, ignored_candidates, is_excluded=None)
    candidates = list_candidates(revision, root)
    excluded_prompts, _ = _select_prompts(revision, root, candidates, is_excluded=True)
    return excluded_prompts + ignored_prompts


@persistent_query
def list_candidates(revision: Revision, root: str) -> tuple[str, ...]:
    """Return the sorted files below `root` that may be prompts by their names, excluded or not."""
    snapshot = Snapshot(revision, load_project(revision, root))
    return _select_candidates(snapshot, snapshot.get_file_list().paths)


def find_ancestor_importers(snapshot: Snapshot, directory: str) -> Iterator[str]:
    """Yield the absolute paths of the prompts that can import other files.

    These are the files that match an agent's patterns in the absolute `directory`, or in one of its
    ancestors up to the project root. A path may be yielded more than once.
    """
    root = snapshot.project.root
    for ancestor in iter_ancestors(directory):
        if not is_within(ancestor, root):
            continue
        for agent in AGENTS.values():
            for file_pattern in get_file_patterns(snapshot, agent, root):
                if file_pattern.dialect.max_import_depth:
                    yield from find_matching_files(snapshot, file_pattern, ancestor)


def _select_candidates(snapshot: Snapshot, relative_paths: Iterable[str]) -> tuple[str, ...]:
    """Return the sorted project files among `relative_paths` whose names may be prompt names.

    A symlink to a directory is listed as a file, but agents follow it, so the files in that
    directory replace it.
    """
    project = snapshot.project
    may_be_prompt = create_prompt_prefilter(snapshot)
    unfiltered_directories = _list_configurable_directories(snapshot)
    paths: list[str] = []
    for relative_path in relative_paths:
        may_be_symlink = _may_be_agent_symlink(relative_path)
        if (
            may_be_symlink
            or may_be_prompt(f"/{relative_path}".lower())
            or (relative_path[-1] != "/" and relative_path.startswith(unfiltered_directories))
        ):
            path = join_path(project.root, relative_path)
            is_directory = may_be_symlink and snapshot.resolve_path(path).kind == "directory"
            paths += walk_following_symlinks(snapshot, path) if is_directory else (path,)
    return tuple(sorted(filter(project.is_project_file, paths)))


@project_query
def _list_configurable_directories(snapshot: Snapshot) -> tuple[str, ...]:
    """Return the relative directories in which a `prompts` setting can make any file a prompt."""
    if snapshot.project.config.prompts:
        return ("",)
    suffix = f"/{CONFIG_FILE_NAME}"
    paths = snapshot.get_file_list().paths
    return tuple(sorted(get_parent(path) for path in paths if path.endswith(suffix)))


def _select_prompts(
    revision: Revision, root: str, candidates: Iterable[str], *, is_excluded: bool | None
) -> _SearchResult:
    """Return the `candidates` below `root` that are prompts in their innermost project.

    `is_excluded` selects only the excluded prompts (True), only the others (False), or all (None).
    A candidate whose project has an invalid config is skipped.
    """
    project = load_project(revision, root)
    prompt_paths = []
    config_errors = {}
    for path in candidates:
        is_path_excluded = project.is_excluded(path)
        if is_path_excluded and is_excluded is False:
            continue  # before its nested config is read, which may be invalid
        try:
            inner_project = locate_directory(revision, os.path.dirname(path)).project
        except AtpathError as error:
            config_errors[str(error)] = path
            continue
        if not is_path_excluded and inner_project is not project:
            is_path_excluded = inner_project.is_excluded(path)
        is_selected = is_excluded is None or is_excluded == is_path_excluded
        if is_selected and is_prompt(Snapshot(revision, inner_project), path):
            prompt_paths.append(path)
    return tuple(prompt_paths), config_errors


def _may_be_agent_symlink(relative_path: str) -> bool:
    """Return whether `relative_path` may be a symlink to a directory that an agent searches.

    That is so if it is listed as a file, has no extension, and is or is inside an agent directory
    such as `.claude`.
    """
    if relative_path[0] != "." and "/." not in relative_path:
        return False
    segments = relative_path.split("/")
    has_extension = "." in segments[-1][1:]
    return bool(segments[-1]) and not has_extension and not AGENT_DIRECTORIES.isdisjoint(segments)
