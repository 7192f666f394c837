"""Describes each supported agent: which files it reads, and how it treats `@` in them.

To add an agent, write a module that defines `AGENT`, and add the module to `AGENTS` below. The
fields are documented in `model` and `front_matter`, and `codex` is a short example.
"""

from atpath.agents import claude, codex, copilot, cursor, gemini, opencode, qwen, standard, vscode
from atpath.agents.model import Agent

# By name, in the order in which messages list them
AGENTS: dict[str, Agent] = {
    module.AGENT.name: module.AGENT
    for module in (claude, gemini, qwen, copilot, opencode, codex, vscode, cursor)
}
# atpath itself, for the prompts that belong to no agent
STANDARD_AGENT = standard.AGENT

# The agent of each dialect, by the name that `--dialect` and the `prompts` setting accept
AGENTS_BY_DIALECT: dict[str, Agent] = {
    file_pattern.dialect.name: agent
    for agent in (*AGENTS.values(), STANDARD_AGENT)
    for file_pattern in agent.file_patterns
    if file_pattern.dialect.name
}
