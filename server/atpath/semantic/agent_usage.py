"""Decides whether a project uses an agent, by the `agents` setting or the agent's marker files."""

import os

from atpath.agents.model import Agent
from atpath.agents.pattern_matching import is_draft_path
from atpath.base.paths import is_within, join_path, to_posix_path, to_relative_path
from atpath.db.project_queries import project_query
from atpath.db.snapshot import Snapshot


def is_agent_in_use(snapshot: Snapshot, agent: Agent, path: str) -> bool:
    """Return whether `agent` is in use for the file at `path`.

    The `agents` setting decides if it is set. Otherwise the agent is in use if `path` is a draft,
    is or is inside one of its marker files, or has one in a directory above it in the project.
    """
    project = snapshot.project
    if project.config.agents is not None:
        return agent.name in project.config.agents
    posix_path = to_posix_path(path)
    path_with_slash = f"{posix_path}/"
    if any(f"/{marker}/" in path_with_slash for marker in agent.marker_files):
        return True
    if is_draft_path(posix_path):
        return True
    # In the root, a marker file counts for itself in any letter case.
    if to_relative_path(path, project.root).lower() in map(str.lower, agent.marker_files):
        return True
    return is_within(path, project.root) and _has_marker(snapshot, agent, os.path.dirname(path))


@project_query
def _has_marker(snapshot: Snapshot, agent: Agent, directory: str) -> bool:
    """Return whether `directory`, or an ancestor up to the root, has a marker file of `agent`."""
    is_root = directory == snapshot.project.root
    if not is_root and _has_marker(snapshot, agent, os.path.dirname(directory)):
        return True
    return any(_contains_path(snapshot, directory, marker) for marker in agent.marker_files)


def _contains_path(snapshot: Snapshot, directory: str, relative_path: str) -> bool:
    """Return whether `relative_path` exists in `directory`."""
    # One cached lookup of the first component rules out all markers in `.github/` at once.
    first_component, _, _ = relative_path.partition("/")
    if not snapshot.has_entry(join_path(directory, first_component)):
        return False
    return snapshot.has_entry(join_path(directory, relative_path))
