"""Selects the binding whose expansion is shown for a file.

In each function, `agent_name` is the agent that the user asked for, or None for the default.
"""

from atpath.agents import AGENTS, STANDARD_AGENT
from atpath.db.snapshot import Snapshot
from atpath.semantic.bindings import create_binding
from atpath.semantic.discovery import create_dialect_binding, find_bindings, find_default_binding
from atpath.semantic.model import AgentFileBinding
from atpath.semantic.prompt_file import PromptFile


def select_binding_by_path(
    snapshot: Snapshot, path: str, agent_name: str | None
) -> AgentFileBinding | None:
    """Return the binding of `agent_name` if it finds `path` as a prompt, or else None.

    The user's `dialect` option takes precedence.
    """
    if dialect := snapshot.project.options.dialect:
        return create_dialect_binding(snapshot, dialect, path)
    if agent_name is None:
        return find_default_binding(snapshot, path)
    bindings = find_bindings(snapshot, path)
    return next((binding for binding in bindings if binding.agent.name == agent_name), None)


def select_binding_by_importer(
    file: PromptFile | None, agent_name: str | None
) -> AgentFileBinding | None:
    """Return the binding by which `agent_name` reaches `file` through an import or a symlink.

    Return None if there is none.
    """
    for binding in file.bindings if file else ():
        if binding.unread_reason or binding.file_pattern.role == "document":
            continue
        if binding.agent.name == agent_name or (
            agent_name is None and binding.file_pattern.is_default
        ):
            return binding
    return None


def create_fallback_binding(
    snapshot: Snapshot, path: str, agent_name: str | None
) -> AgentFileBinding:
    """Return a binding for `path`, which no agent finds, as instructions for `agent_name`.

    Without `agent_name`, the binding has the standard dialect.
    """
    if agent_name is None:
        return create_dialect_binding(snapshot, STANDARD_AGENT.name, path)
    agent = AGENTS[agent_name]
    file_pattern = next(
        pattern for pattern in agent.file_patterns if pattern.role == "instructions"
    )
    return create_binding(snapshot, agent, file_pattern, path)
