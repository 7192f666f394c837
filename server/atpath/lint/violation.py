"""One rule's result at one span of a file. With lines and columns, it becomes a diagnostic."""

from collections.abc import Sequence
from typing import NamedTuple

from atpath.agents import STANDARD_AGENT
from atpath.lint.excess import LimitExcess
from atpath.lint.severity import Severity
from atpath.semantic.model import AgentFileBinding, FileIssue, Resolution
from atpath.semantic.reasons import Reason


class Violation(NamedTuple):
    """A problem between the offsets `start` and `end` of `text`, for all agents that have it."""

    real_path: str
    text: str
    start: int
    end: int
    code: str
    severity: Severity
    message: str
    bindings: Sequence[AgentFileBinding] = ()
    reason_types: frozenset[type[Reason]] = frozenset()  # if it is about a reference
    resolution: Resolution | None = None  # if it is about a reference: that of `bindings[0]`
    issues: Sequence[FileIssue] = ()  # if it is about the file itself
    related: Sequence["Violation"] = ()  # the failing mentions in an imported file
    excesses: Sequence[LimitExcess] = ()  # if it is about a limit

    @property
    def agent_names(self) -> list[str]:
        """The distinct agents of `bindings`, without atpath's own standard dialect."""
        agents = dict.fromkeys(binding.agent for binding in self.bindings)
        return [agent.name for agent in agents if agent is not STANDARD_AGENT]

    @property
    def is_file_level(self) -> bool:
        """Whether an ignore comment anywhere in the file suppresses it.

        That holds where no comment can be put on its line, as in front matter.
        """
        is_in_scope = self.resolution and self.resolution.reference.kind == "scope pattern"
        return bool(self.issues or is_in_scope)

    @property
    def marks_truncation(self) -> bool:
        """Whether an agent drops all text of the file from `start` on."""
        return bool(self.issues) and self.code == "too-large"
