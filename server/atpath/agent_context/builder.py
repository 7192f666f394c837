"""Builds the context of an agent that starts in a directory and then reads some files."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from atpath.agent_context.deduplication import (
    apply_listing_limit,
    merge_repeated_entries,
    remove_duplicate_names,
)
from atpath.agent_context.entries import (
    AT_START,
    ContextEntry,
    LoadCondition,
    OmittedFile,
    build_context_entries,
)
from atpath.agent_context.reasons import OtherStartDirectory
from atpath.agents.model import Agent, FilePattern
from atpath.base.paths import is_within, iter_ancestors, to_relative_path
from atpath.base.tokens import estimate_tokens
from atpath.db.project_queries import project_query
from atpath.db.snapshot import Snapshot
from atpath.semantic.agent_settings import get_file_patterns
from atpath.semantic.discovery import find_agents_in_use
from atpath.semantic.file_search import (
    find_bindings_in_directory,
    find_matching_files,
    find_startup_bindings,
)
from atpath.semantic.model import AgentFileBinding
from atpath.semantic.search_scopes import find_repository_root, list_search_directories


class AgentContext(NamedTuple):
    """The files that `agent` has, gets later, and never gets. Each list has a real path once."""

    agent: Agent
    loaded: list[ContextEntry]  # in the order in which they reach the model
    deferred: list[ContextEntry]
    omitted: list[OmittedFile]


def build_contexts(
    snapshot: Snapshot,
    start_directory: str,
    prompt_paths: tuple[str, ...],
    read_paths: Sequence[str],
    agent_names: tuple[str, ...] = (),
) -> list[AgentContext]:
    """Return the context of each agent that starts in `start_directory` and reads `read_paths`.

    `prompt_paths` are the files that may be prompts. A non-empty `agent_names` selects the agents
    instead of detecting them.
    """
    directories_by_agent = find_agents_in_use(snapshot, start_directory, prompt_paths, agent_names)
    return [
        ContextBuilder(snapshot, agent, start_directory).build_context(read_paths, directories)
        for agent, directories in directories_by_agent.items()
    ]


class ContextBuilder:
    """Builds contexts for `agent` in `start_directory`."""

    def __init__(self, snapshot: Snapshot, agent: Agent, start_directory: str) -> None:
        self._snapshot = snapshot
        self._agent = agent
        self._start_directory = start_directory
        self._file_patterns = get_context_patterns(snapshot, agent, start_directory)
        self._start_ancestors = set(iter_ancestors(start_directory))
        # Reading a file adds to the context only below this directory.
        self._boundary = start_directory
        if agent.loads_outside_start:
            self._boundary = find_repository_root(snapshot, start_directory)

    def build_context(
        self, read_paths: Sequence[str] = (), search_directories: Iterable[str] = ()
    ) -> AgentContext:
        """Return the agent's context after it has read the files at `read_paths`.

        `search_directories` are the other directories that have prompts for the agent. Their
        prompts are listed as deferred.
        """
        read_paths = [path for path in read_paths if is_within(path, self._boundary)]
        visited_directories = self._filter_nested_directories(
            directory for path in read_paths for directory in iter_ancestors(os.path.dirname(path))
        )
        arguments = self._snapshot, self._agent, self._start_directory
        results = list(_build_startup_results(*arguments))
        for directory in self._filter_nested_directories(
            [*visited_directories, *search_directories]
        ):
            results += _build_directory_results(*arguments, directory)
        entries = [result for result in results if isinstance(result, ContextEntry)]
        entries = remove_duplicate_names(entries, self._file_patterns)
        entries = apply_listing_limit(entries, self._agent)

        conditional = [entry for entry in entries if entry.condition != AT_START]
        loaded = [entry for entry in entries if entry.condition == AT_START]
        loaded += (
            entry
            for entry in conditional
            if any(map(entry.condition.is_met_by_reading, read_paths))
        )
        loaded_paths = {entry.real_path for entry in loaded}
        deferred = _select_deferred_entries(conditional, loaded_paths)

        reachable_paths = loaded_paths | {entry.real_path for entry in deferred}
        omitted = [result for result in results if isinstance(result, OmittedFile)]
        omitted += self._find_skipped_instructions(visited_directories)
        omitted_by_path = {
            file.real_path: file for file in omitted if file.real_path not in reachable_paths
        }
        return AgentContext(
            agent=self._agent,
            loaded=merge_repeated_entries(loaded, self._agent),
            deferred=deferred,
            omitted=list(omitted_by_path.values()),
        )

    def _filter_nested_directories(self, directories: Iterable[str]) -> list[str]:
        """Return, sorted, the `directories` that the agent can search only after its start."""
        return sorted(
            {
                directory
                for directory in directories
                if directory not in self._start_ancestors and is_within(directory, self._boundary)
            }
        )

    def _find_skipped_instructions(self, directories: list[str]) -> Iterator[OmittedFile]:
        """Yield the instruction files in `directories` that load only if the agent starts there."""
        snapshot = self._snapshot
        for file_pattern in self._file_patterns:
            if file_pattern.role != "instructions" or file_pattern.loads_on_read:
                continue
            for directory in directories:
                if directory in list_search_directories(
                    snapshot, file_pattern.search_scope, directory
                ):
                    relative_directory = to_relative_path(directory, snapshot.project.root)
                    reason = OtherStartDirectory(directory=relative_directory)
                    for path in find_matching_files(snapshot, file_pattern, directory):
                        yield OmittedFile(snapshot.resolve_path(path).real_path, reason)


def count_entry_tokens(entries: Iterable[ContextEntry]) -> int:
    """Return the estimated tokens of `entries`, counting each as often as it is sent."""
    return sum(estimate_tokens(entry.size * entry.send_count) for entry in entries)


@project_query
def get_context_patterns(
    snapshot: Snapshot, agent: Agent, start_directory: str
) -> list[FilePattern]:
    """Return the file patterns whose files, or their descriptions, `agent` sends by itself.

    The agent's settings are those that apply in `start_directory`.
    """
    file_patterns = (
        *get_file_patterns(snapshot, agent, start_directory),
        *agent.context_only_patterns,
    )
    return [
        file_pattern
        for file_pattern in file_patterns
        if file_pattern.listing_spec or file_pattern.role in ("instructions", "rule")
    ]


@project_query
def _build_startup_results(
    snapshot: Snapshot, agent: Agent, start_directory: str
) -> list[ContextEntry | OmittedFile]:
    """Return what `agent` finds when it starts in `start_directory`."""
    file_patterns = [
        *get_context_patterns(snapshot, agent, start_directory),
        *agent.misnamed_patterns,
    ]
    bindings = find_startup_bindings(snapshot, agent, start_directory, file_patterns)
    return _build_entries(snapshot, bindings, AT_START)


@project_query
def _build_directory_results(
    snapshot: Snapshot, agent: Agent, start_directory: str, directory: str
) -> list[ContextEntry | OmittedFile]:
    """Return what `agent`, started in `start_directory`, finds when it reads below `directory`."""
    listing = snapshot.list_names(snapshot.resolve_path(directory))
    names = {name.rstrip("/").lower() for name in listing}
    bindings = (
        binding
        for file_pattern in get_context_patterns(snapshot, agent, start_directory)
        if file_pattern.loads_on_read and file_pattern.glob.partition("/")[0].lower() in names
        for binding in find_bindings_in_directory(
            snapshot, agent, file_pattern, directory, start_directory
        )
    )
    return _build_entries(snapshot, bindings, LoadCondition(directory))


def _build_entries(
    snapshot: Snapshot, bindings: Iterable[AgentFileBinding], condition: LoadCondition
) -> list[ContextEntry | OmittedFile]:
    """Return the entries and omitted files of all `bindings`, which load on `condition`."""
    return [
        result
        for binding in bindings
        for result in build_context_entries(snapshot, binding, condition)
    ]


def _select_deferred_entries(
    conditional: Iterable[ContextEntry], loaded_paths: set[str]
) -> list[ContextEntry]:
    """Return one of the `conditional` entries for each file that can still add to the context.

    A skill in `loaded_paths` has sent only its description, so its body is still deferred.
    """
    entries_by_path = {
        entry.real_path: entry
        for entry in conditional
        if entry.real_path not in loaded_paths or entry.kind == "skill"
    }
    return [
        entry
        for entry in entries_by_path.values()
        if entry.condition.requires_call or entry.real_path not in loaded_paths
    ]
