"""Matches a file's path against the file patterns of all agents."""

import os
import re
from typing import NamedTuple

from atpath.agents import AGENTS, STANDARD_AGENT
from atpath.agents.model import Agent, FilePattern
from atpath.agents.pattern_matching import (
    AGENT_DIRECTORIES,
    find_search_directories,
    get_required_substring,
)
from atpath.base.paths import (
    find_parent_of_component,
    is_within,
    join_path,
    to_posix_path,
    to_relative_path,
)
from atpath.db.project_queries import project_query
from atpath.db.snapshot import Snapshot
from atpath.semantic.agent_settings import get_file_patterns
from atpath.semantic.agent_usage import is_agent_in_use
from atpath.semantic.file_search import find_corrected_path

# An agent directory itself, such as `.claude`, or one of its subdirectories of prompts
_PROMPT_DIRECTORY = r"[^/]+(/(commands|skills|agents|rules)\b|$)"


class PatternMatch(NamedTuple):
    """How an agent would find one file, if the agent were in use."""

    agent: Agent
    file_pattern: FilePattern
    search_directory: str


class AgentPattern(NamedTuple):
    """One file pattern of one agent."""

    agent: Agent
    file_pattern: FilePattern
    required_substring: str  # occurs in the lowercase form of every path that matches


@project_query
def find_pattern_matches(snapshot: Snapshot, path: str) -> dict[Agent, PatternMatch]:
    """Return the first file pattern that matches `path`, for each agent that has one.

    A pattern for misnamed files counts only if its agent is in use and the correct path is free.
    """
    matches: dict[Agent, PatternMatch] = {}
    lowercase_path = to_posix_path(path).lower()
    for pattern in list_agent_patterns(snapshot):
        if pattern.required_substring not in lowercase_path or pattern.agent in matches:
            continue
        search_directory = _find_search_directory(snapshot, pattern.file_pattern, path)
        if search_directory is None:
            continue
        match = PatternMatch(pattern.agent, pattern.file_pattern, search_directory)
        if not pattern.file_pattern.correct_path or _is_misnamed(snapshot, match, path):
            matches[pattern.agent] = match
    return matches


@project_query
def list_agent_patterns(snapshot: Snapshot) -> list[AgentPattern]:
    """Return the file patterns of all agents, including their patterns for misnamed files."""
    patterns = []
    for agent in (*AGENTS.values(), STANDARD_AGENT):
        file_patterns = get_file_patterns(snapshot, agent, snapshot.project.root)
        for file_pattern in (*file_patterns, *agent.misnamed_patterns):
            required_substring = get_required_substring(file_pattern.glob)
            patterns.append(AgentPattern(agent, file_pattern, required_substring))
    return patterns


def _is_misnamed(snapshot: Snapshot, match: PatternMatch, path: str) -> bool:
    """Return whether the agent of `match` is in use, and would find `path` if it were renamed."""
    corrected_path = find_corrected_path(
        snapshot, match.agent, match.file_pattern, path, match.search_directory
    )
    return bool(corrected_path) and is_agent_in_use(snapshot, match.agent, path)


def _find_search_directory(snapshot: Snapshot, file_pattern: FilePattern, path: str) -> str | None:
    """Return the innermost valid directory in which `file_pattern` matches `path`, or None."""
    posix_path = path if os.sep == "/" else to_posix_path(path)
    for posix_directory in find_search_directories(file_pattern, posix_path):
        directory = path[: len(posix_directory)] or os.sep
        if _is_valid_search_directory(snapshot, file_pattern, path, directory):
            return directory
    return None


def _is_valid_search_directory(
    snapshot: Snapshot, file_pattern: FilePattern, path: str, directory: str
) -> bool:
    """Return whether `directory`, in which the glob matches `path`, suits all of `file_pattern`."""
    root = snapshot.project.root
    is_above_project = not is_within(directory, root) and is_within(path, root)
    if is_above_project and directory != _find_enclosing_search_directory(snapshot):
        return False
    if file_pattern.depth not in ("any", "root" if directory == root else "below root"):
        return False
    if file_pattern.is_borrowed and os.path.basename(directory) in AGENT_DIRECTORIES:
        return False
    if file_pattern.plugin_marker:
        return snapshot.resolve_path(join_path(directory, file_pattern.plugin_marker)).exists
    return True


@project_query
def _find_enclosing_search_directory(snapshot: Snapshot) -> str | None:
    """Return the only directory above the project root in which a file pattern may match.

    That is `~` if the root is, for example, `~/.claude` or in `~/.claude/skills`. Return None if
    the root is not in an agent's prompt directory.
    """
    root = snapshot.project.root
    directory = find_parent_of_component(root, AGENT_DIRECTORIES)
    if directory and re.match(_PROMPT_DIRECTORY, to_relative_path(root, directory)):
        return directory
    return None
