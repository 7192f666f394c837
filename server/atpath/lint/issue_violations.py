"""Merges the file issues of all agents into one violation for each span and rule."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from atpath.agents.model import Agent
from atpath.base.formatting import escape_unprintable
from atpath.lint.excess import OverLimit
from atpath.lint.message import Message, MessageContext, merge_statements
from atpath.lint.rule import ReasonReport, RuleSet
from atpath.lint.severity import SEVERITIES, get_configured_severity
from atpath.lint.violation import Violation
from atpath.semantic.model import AgentFileBinding, FileIssue
from atpath.semantic.prompt_file import PromptFile
from atpath.syntax.reference import Span

# A change that suits a secondary agent may break the file for its primary agent.
_SECONDARY_AGENT_HELP = "Set `agents` in atpath.toml to say which agents you use."


class _SharedIssue(NamedTuple):
    """One issue, with all `bindings` that have it."""

    issue: FileIssue
    report: ReasonReport
    bindings: list[AgentFileBinding]

    @property
    def is_secondary(self) -> bool:
        """Whether it affects only secondary agents, and is less severe for that reason."""
        is_borrowed = all(binding.is_secondary for binding in self.bindings)
        return is_borrowed and not self.report.includes_secondary_agents

    def build_message(self) -> Message:
        """Return the message for the agents of `bindings`."""
        agents: dict[Agent, None] = dict.fromkeys(binding.agent for binding in self.bindings)
        return self.report.describe(self.issue.reason, MessageContext("", tuple(agents)))


def build_issue_violations(rule_set: RuleSet, file: PromptFile) -> Iterator[Violation]:
    """Yield the violations for the issues that the prompt checks found in `file`."""
    for ((start, end), code), group in _group_issues(rule_set, file).items():
        messages = [shared.build_message() for shared in group]
        severities = {
            get_configured_severity(
                file.project.config, code, message.severity, is_secondary=shared.is_secondary
            )
            for shared, message in zip(group, messages, strict=True)
        }
        if severity := next((level for level in SEVERITIES if level in severities), None):
            issues = [shared.issue for shared in group]
            yield Violation(
                real_path=file.real_path,
                text=file.document.text,
                start=start,
                end=end,
                code=code,
                severity=severity,
                message=_format_message(group, messages),
                bindings=[binding for shared in group for binding in shared.bindings],
                issues=issues,
                excesses=[
                    issue.reason.excess for issue in issues if isinstance(issue.reason, OverLimit)
                ],
            )


def _group_issues(
    rule_set: RuleSet, file: PromptFile
) -> dict[tuple[Span, str], list[_SharedIssue]]:
    """Return the issues of `file` by span and rule code."""
    reading_agents = {node.binding.agent for node in file.nodes if not node.binding.unread_reason}
    bindings_by_issue: dict[FileIssue, list[AgentFileBinding]] = defaultdict(list)
    for node in file.nodes:
        # A file that the agent also reaches by another path, such as an import, is not unread.
        if not (node.binding.unread_reason and node.binding.agent in reading_agents):
            for issue in node.issues:
                bindings_by_issue[issue].append(node.binding)
    groups: dict[tuple[Span, str], list[_SharedIssue]] = defaultdict(list)
    for issue, bindings in bindings_by_issue.items():
        report = rule_set.get_report(issue.reason)
        groups[issue.span, report.code].append(_SharedIssue(issue, report, bindings))
    return groups


def _format_message(group: list[_SharedIssue], messages: list[Message]) -> str:
    """Return the statements of `messages`, and the help of those that affect a primary agent."""
    helps = dict.fromkeys(
        message.help
        for shared, message in zip(group, messages, strict=True)
        if not shared.is_secondary
    )
    sentences = [*merge_statements(messages), *(helps or [_SECONDARY_AGENT_HELP])]
    return escape_unprintable(" ".join(sentences))
