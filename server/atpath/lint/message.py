"""The parts of a diagnostic's text, and the values that a rule builds them from."""

from collections.abc import Iterable
from typing import NamedTuple

from atpath.agents.model import Agent
from atpath.base.formatting import join_words
from atpath.lint.severity import Severity

# Several rules share these. Reasons on one reference that have the same help give one violation.
ADD_SPACE_HELP = "Add a space between them."
PLAIN_PATH_HELP = "Write the path without @, so that the model can open the file if it needs to."


class Message(NamedTuple):
    """What is wrong and what to do. It reads "`problem`, so `effect`. `help`"."""

    problem: str  # a clause without a final period
    effect: str = ""
    help: str = ""  # whole sentences
    severity: Severity = "warning"  # unless the config sets one for the rule

    @property
    def statement(self) -> str:
        """The problem and its effect, as one sentence."""
        return f"{self.problem}, so {self.effect}." if self.effect else f"{self.problem}."

    @property
    def text(self) -> str:
        """The statement, followed by the help."""
        return f"{self.statement} {self.help}".rstrip()


class MessageContext(NamedTuple):
    """The path and the agents that a message is about."""

    path: str
    agents: tuple[Agent, ...]
    is_pointer_only: bool = False  # it is a mention, and none of `agents` expands mentions

    def format_agents(self, verb: str = "", *, with_evidence: bool = False) -> str:
        """Return the agents' titles, followed by `verb` in the form that agrees with them.

        `verb` is an infinitive: "skip" gives "Codex skips" or "Codex and Cursor skip".
        `with_evidence` names the source of each agent whose behavior is not recorded.
        """
        titles = [
            agent.title_with_evidence if with_evidence else agent.title for agent in self.agents
        ]
        if verb and len(titles) == 1:
            verb += "es" if verb.endswith(("o", "s", "ch")) else "s"
        return f"{join_words(titles)} {verb}".rstrip()

    def build_not_loaded_message(self, verb: str, complement: str, help: str = "") -> Message:
        """Return the message "<agents> `verb` `complement`, so <path> does not load. `help`"."""
        problem = f"{self.format_agents(verb)} {complement}"
        return Message(problem, f"{self.path} does not load", help)


def merge_statements(messages: Iterable[Message]) -> list[str]:
    """Return one sentence for each distinct problem in `messages`, with all of its effects."""
    effects_by_problem: dict[str, dict[str, None]] = {}
    for message in messages:
        effects_by_problem.setdefault(message.problem, {})[message.effect] = None
    return [
        Message(problem, join_words(list(filter(None, effects)))).statement
        for problem, effects in effects_by_problem.items()
    ]
