"""What a module in `rules/` declares: a code, its checks, and a message for each reason."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from atpath.db.snapshot import Snapshot
from atpath.lint.message import Message, MessageContext
from atpath.lint.violation import Violation
from atpath.semantic.model import FileIssue, LoadGraphNode, Resolution
from atpath.semantic.prompt_file import PromptFile
from atpath.semantic.reasons import Reason

if TYPE_CHECKING:
    from atpath.lint.checker import FileChecker

_Reason = TypeVar("_Reason", bound=Reason)
Describer = Callable[[_Reason, MessageContext], Message]

# Runs once for each agent that finds a prompt. It may read other files through the snapshot.
PromptCheck = Callable[[Snapshot, LoadGraphNode], Iterable[FileIssue]]
# Takes the reasons to report for one resolution so far, and returns those to report instead.
ResolutionCheck = Callable[[PromptFile, Resolution, Sequence[Reason]], Sequence[Reason]]
# Runs once for each file, with the results of all agents.
FileCheck = Callable[["FileChecker"], Iterable[Violation]]


class ReasonReport(NamedTuple):
    """How one class of reasons is reported."""

    code: str
    describe: Describer[Any]
    suggests_reformatting: bool  # the help is another spelling, chosen for all agents of the file
    is_root_only: bool  # it depends on the importer, so it is not reported in an imported file
    is_severity_fixed: bool  # the config can turn it off, but cannot change its severity
    includes_secondary_agents: bool  # its severity is not lowered for a secondary agent


class Rule:
    """A rule `code`. `summary` and `help` describe it in SARIF; docs/rules.md has its page."""

    def __init__(self, code: str, summary: str, help: str) -> None:
        self.code = code
        self.summary = summary
        self.help = help
        self.reports: dict[type[Reason], ReasonReport] = {}
        self.prompt_checks: list[PromptCheck] = []
        self.resolution_checks: list[ResolutionCheck] = []
        self.file_checks: list[FileCheck] = []

    def report(
        self,
        *reason_types: type[_Reason],
        suggests_reformatting: bool = False,
        is_root_only: bool = False,
        is_severity_fixed: bool = False,
        includes_secondary_agents: bool = False,
    ) -> Callable[[Describer[_Reason]], Describer[_Reason]]:
        """Return a decorator for the function that builds the message of `reason_types`.

        The keywords are the fields of `ReasonReport`.
        """

        def register_describer(describe: Describer[_Reason]) -> Describer[_Reason]:
            report = ReasonReport(
                code=self.code,
                describe=describe,
                suggests_reformatting=suggests_reformatting,
                is_root_only=is_root_only,
                is_severity_fixed=is_severity_fixed,
                includes_secondary_agents=includes_secondary_agents,
            )
            self.reports.update(dict.fromkeys(reason_types, report))
            return describe

        return register_describer

    def add_prompt_check(self, check: PromptCheck) -> PromptCheck:
        """Register `check` to run on each prompt's load graph, and return it."""
        self.prompt_checks.append(check)
        return check

    def add_resolution_check(self, check: ResolutionCheck) -> ResolutionCheck:
        """Register `check` to run on each resolution, and return it."""
        self.resolution_checks.append(check)
        return check

    def add_file_check(self, check: FileCheck) -> FileCheck:
        """Register `check` to run on each checked file, and return it."""
        self.file_checks.append(check)
        return check


class RuleSet:
    """The reports and checks of several `rules`, indexed for lookup."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.prompt_checks = [check for rule in rules for check in rule.prompt_checks]
        self.resolution_checks = [check for rule in rules for check in rule.resolution_checks]
        self.file_checks = [check for rule in rules for check in rule.file_checks]
        self._reports = {key: report for rule in rules for key, report in rule.reports.items()}

    def get_report(self, reason: Reason) -> ReasonReport:
        """Return how `reason` is reported. Its `code` is empty if no rule reports it."""
        return self._reports[type(reason)]
