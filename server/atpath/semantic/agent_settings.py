"""Reads the agents' settings files, which change what they find and what they may read."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from typing import NamedTuple

from atpath.agents.model import Agent, AgentSettings, FilePattern
from atpath.base.gitignore import GitignoreSpec
from atpath.base.globs import GlobSet
from atpath.base.paths import is_within, join_path, to_posix_path, to_relative_path
from atpath.db.project_queries import project_query
from atpath.db.snapshot import ResolvedPath, Snapshot
from atpath.semantic.model import AgentFileBinding
from atpath.semantic.reasons import DeniedBySettings, ExcludedBySettings, Reason
from atpath.semantic.search_scopes import list_search_directories

# The modules that can parse each format, the fastest first
_PARSER_MODULES = {"json": ["json"], "jsonc": ["json", "json5"], "toml": ["tomllib"]}
_MAX_SETTINGS_CHARACTERS = 100_000  # the parser for JSON with comments is slow


class _PathFilters(NamedTuple):
    """The paths that an agent's settings restrict. A field is None if it has no patterns."""

    denied: GitignoreSpec | None  # for lowercase paths relative to the start directory
    excluded: GlobSet | None  # for absolute paths of instruction files


@project_query
def get_file_patterns(
    snapshot: Snapshot, agent: Agent, start_directory: str
) -> Sequence[FilePattern]:
    """Return the file patterns of `agent`, as its settings for `start_directory` change them."""
    file_patterns = agent.file_patterns
    if agent.apply_settings:
        for settings in _iter_settings(snapshot, agent, start_directory):
            file_patterns = agent.apply_settings(file_patterns, settings)
    return file_patterns


def get_size_limit(snapshot: Snapshot, agent: Agent, start_directory: str) -> int | None:
    """Return how many bytes of instructions `agent` reads in total, or None if it has no limit.

    The innermost valid setting for `start_directory` overrides the agent's default.
    """
    if not agent.size_limit:
        return None
    max_bytes = agent.size_limit.default_bytes
    for settings in _iter_settings(snapshot, agent, start_directory):
        value = settings.get(agent.size_limit.setting_key)
        if type(value) is int and value >= 0:  # `isinstance` would accept a bool
            max_bytes = value
    return max_bytes


def find_settings_restriction(
    snapshot: Snapshot, binding: AgentFileBinding, target: ResolvedPath
) -> Reason | None:
    """Return why the settings of the agent of `binding` forbid `target`, or None if they do not."""
    start_directory = binding.start_directory or snapshot.project.root
    filters = _build_path_filters(snapshot, binding.agent, start_directory)
    paths = (target.path, target.real_path)
    if filters.denied and any(
        to_relative_path(path, start_directory).lower() in filters.denied
        for path in paths
        if is_within(path, start_directory)
    ):
        return DeniedBySettings()
    if (
        filters.excluded
        and binding.dialect.max_import_depth
        and any(filters.excluded.matches(to_posix_path(path)) for path in paths)
    ):
        return ExcludedBySettings()
    return None


@project_query
def _build_path_filters(snapshot: Snapshot, agent: Agent, start_directory: str) -> _PathFilters:
    """Return the deny and exclude patterns in the settings of `agent` for `start_directory`."""

    def collect_patterns(getter: Callable[[AgentSettings], Sequence[str]] | None) -> list[str]:
        """Return the patterns that `getter` extracts from all settings files."""
        if getter is None:
            return []
        all_settings = _iter_settings(snapshot, agent, start_directory)
        return [pattern for settings in all_settings for pattern in getter(settings)]

    deny_patterns = tuple(pattern.lower() for pattern in collect_patterns(agent.get_deny_patterns))
    exclude_globs = tuple(collect_patterns(agent.get_exclude_globs))
    return _PathFilters(
        denied=_compile_deny_patterns(deny_patterns) if deny_patterns else None,
        excluded=GlobSet(exclude_globs) if exclude_globs else None,
    )


def _iter_settings(
    snapshot: Snapshot, agent: Agent, start_directory: str
) -> Iterator[AgentSettings]:
    """Yield each valid settings file of `agent` for `start_directory`, the innermost last."""
    for directory in list_search_directories(snapshot, agent.settings_scope, start_directory):
        for name, format in agent.settings_files.items():
            settings = _read_settings_file(snapshot, directory, name, format)
            if settings is not None:
                yield settings


def _read_settings_file(
    snapshot: Snapshot, directory: str, name: str, format: str
) -> AgentSettings | None:
    """Return the settings in the file `name` in `directory`, or None if it has none.

    For a file that is too long or is not valid `format`, also add a notice for the user.
    """
    text = snapshot.read_unguarded_text(directory, name)
    if not text.strip():
        return None
    if len(text) > _MAX_SETTINGS_CHARACTERS:
        problem = f"is longer than {_MAX_SETTINGS_CHARACTERS:,} characters"
    elif (settings := _parse_settings(text, format)) is not None:
        return settings
    else:
        problem = "is not valid TOML" if format == "toml" else "is not valid JSON"
    snapshot.add_notice(f"{join_path(directory, name)} {problem}, so atpath ignores it")
    return None


@lru_cache(maxsize=32)
def _parse_settings(text: str, format: str) -> AgentSettings | None:
    """Return `text` parsed as `format`, or None if it is invalid or is not a mapping."""
    for module_name in _PARSER_MODULES[format]:
        with suppress(ValueError, RecursionError):
            settings = import_module(module_name).loads(text)
            return settings if isinstance(settings, dict) else None
    return None


@lru_cache(maxsize=32)
def _compile_deny_patterns(patterns: tuple[str, ...]) -> GitignoreSpec:
    """Return a matcher for the gitignore `patterns`, which is cached across snapshots."""
    return GitignoreSpec(patterns)
