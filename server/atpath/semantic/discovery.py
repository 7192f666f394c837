"""Finds the agents that read a file, given its path. `file_search` goes the other way."""

import os
import re
from collections import defaultdict
from collections.abc import Callable

from atpath.agents import AGENTS, AGENTS_BY_DIALECT, STANDARD_AGENT
from atpath.agents.model import Agent
from atpath.agents.pattern_matching import get_required_suffix
from atpath.base.paths import is_within, to_relative_path
from atpath.db.project_queries import project_query
from atpath.db.snapshot import Snapshot
from atpath.semantic.agent_usage import is_agent_in_use
from atpath.semantic.bindings import create_binding
from atpath.semantic.file_search import add_unread_reason
from atpath.semantic.heuristics.sample_directories import is_working_directory
from atpath.semantic.model import AgentFileBinding
from atpath.semantic.pattern_matches import PatternMatch, find_pattern_matches, list_agent_patterns
from atpath.semantic.prompt_file import get_binding_sort_key
from atpath.semantic.reasons import AgentNotInUse


@project_query
def find_bindings(snapshot: Snapshot, path: str) -> list[AgentFileBinding]:
    """Return a binding for each agent that finds the file at `path`, the primary one first.

    Imports do not count, so the result is empty for a file that is not itself a prompt.
    """
    if dialect_name := _get_configured_dialect(snapshot, path):
        return [create_dialect_binding(snapshot, dialect_name, path)]
    bindings = _find_pattern_bindings(snapshot, path)
    return sorted(
        (add_unread_reason(snapshot, binding) for binding in bindings), key=get_binding_sort_key
    )


def find_default_binding(snapshot: Snapshot, path: str) -> AgentFileBinding | None:
    """Return the binding that `expand` uses for `path` by default, whichever agents are in use.

    Return None if neither the `prompts` setting nor a default file pattern matches `path`.
    """
    if dialect_name := _get_configured_dialect(snapshot, path):
        return create_dialect_binding(snapshot, dialect_name, path)
    for match in find_pattern_matches(snapshot, path).values():
        if match.file_pattern.is_default or match.agent is STANDARD_AGENT:
            return _create_match_binding(snapshot, match, path)
    return None


def create_dialect_binding(snapshot: Snapshot, dialect_name: str, path: str) -> AgentFileBinding:
    """Return a binding that reads `path` in the dialect `dialect_name`, whatever its name is."""
    agent = AGENTS_BY_DIALECT[dialect_name]
    match = find_pattern_matches(snapshot, path).get(agent)
    if match and match.file_pattern.dialect.name == dialect_name:
        return _create_match_binding(snapshot, match, path)
    file_pattern = next(
        pattern for pattern in agent.file_patterns if pattern.dialect.name == dialect_name
    )
    return create_binding(snapshot, agent, file_pattern, path)


def is_prompt(snapshot: Snapshot, path: str) -> bool:
    """Return whether the `prompts` setting or any agent's file pattern matches `path`.

    A case-insensitive pattern counts only if its agent is in use, because `docs/agents.md` is
    otherwise an ordinary page.
    """
    if _get_configured_dialect(snapshot, path):
        return True
    return any(
        not match.file_pattern.ignores_case or is_agent_in_use(snapshot, match.agent, path)
        for match in find_pattern_matches(snapshot, path).values()
    )


def create_prompt_prefilter(snapshot: Snapshot) -> Callable[[str], object]:
    """Return a fast predicate for a lowercase path, which is false if no file pattern can match it.

    The `prompts` setting can still select a path that the predicate rejects.
    """
    patterns = list_agent_patterns(snapshot)
    substrings = sorted({pattern.required_substring for pattern in patterns})
    suffixes = tuple({get_required_suffix(pattern.file_pattern.glob) for pattern in patterns})
    search_substrings = re.compile("|".join(map(re.escape, substrings))).search
    return lambda path: path.endswith(suffixes) and search_substrings(path)


@project_query
def find_agents_in_use(
    snapshot: Snapshot,
    start_directory: str,
    prompt_paths: tuple[str, ...],
    agent_names: tuple[str, ...],
) -> dict[Agent, set[str]]:
    """Map each agent in use in `start_directory` to the search directories of its `prompt_paths`.

    A non-empty `agent_names` selects the agents instead. Plugins and directories in which no agent
    is started are omitted from the search directories.
    """
    search_directories: dict[Agent, set[str]] = defaultdict(set)
    any_file = os.path.join(start_directory, "*")
    agents = {agent for agent in AGENTS.values() if is_agent_in_use(snapshot, agent, any_file)}
    for path in prompt_paths:
        if not is_within(path, snapshot.project.root):
            continue
        for agent, match in find_pattern_matches(snapshot, path).items():
            directory = match.search_directory
            if not is_working_directory(snapshot, directory) or match.file_pattern.plugin_marker:
                continue
            search_directories[agent].add(directory)
            if agent in agents or not is_within(directory, start_directory):
                continue
            if is_agent_in_use(snapshot, agent, path):
                agents.add(agent)
    if agent_names:
        agents = {AGENTS[name] for name in agent_names}
    return {agent: search_directories[agent] for agent in AGENTS.values() if agent in agents}


def _find_pattern_bindings(snapshot: Snapshot, path: str) -> list[AgentFileBinding]:
    """Return a binding for each agent in use that has a file pattern that matches `path`.

    If the `agents` setting excludes all that match, return the first as an unread binding. The
    standard dialect applies only if no agent in use finds the file under its current name.
    """
    configured_agents = snapshot.project.config.agents
    all_matches = find_pattern_matches(snapshot, path)
    agent_matches = [match for match in all_matches.values() if match.agent is not STANDARD_AGENT]
    matches = [match for match in agent_matches if is_agent_in_use(snapshot, match.agent, path)]
    if agent_matches and not matches and configured_agents:
        binding = _create_match_binding(snapshot, agent_matches[0], path)
        return [binding._replace(unread_reason=AgentNotInUse())]
    if STANDARD_AGENT in all_matches and all(match.file_pattern.correct_path for match in matches):
        matches.append(all_matches[STANDARD_AGENT])
    bindings = []
    for match in matches:
        binding = _create_match_binding(snapshot, match, path)
        if match.file_pattern.is_borrowed and configured_agents is None:
            binding = binding._replace(is_secondary=True)
        bindings.append(binding)
    return bindings


def _get_configured_dialect(snapshot: Snapshot, path: str) -> str | None:
    """Return the name of the dialect that the `prompts` setting assigns to `path`, or None."""
    project = snapshot.project
    if not project.config.prompts or not is_within(path, project.root):
        return None
    relative_path = to_relative_path(path, project.root)
    for entry in project.config.prompts:
        if relative_path in entry.pattern:
            return entry.dialect
    return None


def _create_match_binding(snapshot: Snapshot, match: PatternMatch, path: str) -> AgentFileBinding:
    """Return the binding of `path` with the agent, pattern and search directory of `match`."""
    return create_binding(snapshot, match.agent, match.file_pattern, path, match.search_directory)
