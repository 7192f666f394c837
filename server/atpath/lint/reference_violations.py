"""Merges the reasons that all agents have for one reference into as few violations as possible."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from atpath.agents.model import Agent
from atpath.base.formatting import escape_unprintable
from atpath.lint.excess import get_mention_excess
from atpath.lint.message import MessageContext, merge_statements
from atpath.lint.reformatting_help import format_reformatting_help
from atpath.lint.rule import ReasonReport, RuleSet
from atpath.lint.severity import SEVERITIES, Severity, get_configured_severity
from atpath.lint.violation import Violation
from atpath.semantic.model import LoadGraphNode, Resolution
from atpath.semantic.prompt_file import AgentResolution, PromptFile
from atpath.semantic.reasons import Reason


class _AgentProblem(NamedTuple):
    """One reason that one agent has for one reference."""

    node: LoadGraphNode
    resolution: Resolution
    reason: Reason
    report: ReasonReport
    severity: Severity
    help: str


def build_reference_violations(
    rule_set: RuleSet, file: PromptFile, nodes: Sequence[LoadGraphNode]
) -> Iterator[Violation]:
    """Yield the violations of the references in `nodes`, which are `file` or an import of it."""
    problems = (problem for node in nodes for problem in _find_problems(rule_set, file, node))
    for group in _group_problems(problems):
        first = group[0]
        excesses = (
            get_mention_excess(problem.node.binding, problem.resolution, problem.reason)
            for problem in group
        )
        yield Violation(
            real_path=first.node.binding.real_path,
            text=first.node.document.text,
            start=first.resolution.reference.start,
            end=first.resolution.reference.end,
            code=first.report.code,
            severity=first.severity,
            message=_format_message(file, group),
            bindings=list(dict.fromkeys(problem.node.binding for problem in group)),
            reason_types=frozenset(type(problem.reason) for problem in group),
            resolution=first.resolution,
            excesses=list(filter(None, excesses)),
        )


def _find_problems(
    rule_set: RuleSet, file: PromptFile, node: LoadGraphNode
) -> Iterator[_AgentProblem]:
    """Yield each reason in `node` that an enabled rule reports."""
    binding = node.binding
    if binding.unread_reason:
        return
    for resolution in (*node.mention_resolutions, *node.path_resolutions):
        reasons: Sequence[Reason] = resolution.reasons
        for check in rule_set.resolution_checks:
            reasons = check(file, resolution, reasons)
        for reason in reasons:
            report = rule_set.get_report(reason)
            if not report.code or (report.is_root_only and not node.is_root):
                continue
            context = MessageContext(resolution.reference.path, (binding.agent,))
            message = report.describe(reason, context)
            severity = get_configured_severity(
                file.project.config,
                report.code,
                message.severity,
                is_secondary=binding.is_secondary and not report.includes_secondary_agents,
            )
            if severity:
                severity = message.severity if report.is_severity_fixed else severity
                yield _AgentProblem(node, resolution, reason, report, severity, message.help)


def _group_problems(problems: Iterable[_AgentProblem]) -> Iterator[list[_AgentProblem]]:
    """Yield the `problems` of each violation, the most severe first."""
    by_reason_type: dict[tuple[int, type[Reason]], list[_AgentProblem]] = defaultdict(list)
    for problem in problems:
        by_reason_type[problem.resolution.reference.start, type(problem.reason)].append(problem)
    batches = [sorted(batch, key=_get_severity_rank) for batch in by_reason_type.values()]
    groups_by_start: dict[int, list[list[_AgentProblem]]] = defaultdict(list)
    for batch in sorted(batches, key=lambda batch: _get_severity_rank(batch[0])):
        groups = groups_by_start[batch[0].resolution.reference.start]
        if group := next((group for group in groups if _can_merge(group[0], batch[0])), None):
            group += batch
        else:
            groups.append(batch)
    for groups in groups_by_start.values():
        yield from groups


def _get_severity_rank(problem: _AgentProblem) -> int:
    """Return the index of the severity of `problem`, which is 0 for an error."""
    return SEVERITIES.index(problem.severity)


def _can_merge(first: _AgentProblem, second: _AgentProblem) -> bool:
    """Return whether two problems of one reference have the same rule or the same help."""
    is_same_rule = first.report.code == second.report.code
    if first.report.suggests_reformatting or second.report.suggests_reformatting:
        # The suggested spelling must suit all agents of a violation, so a secondary agent, which
        # has a lower severity, stays separate.
        return is_same_rule and first.severity == second.severity
    return is_same_rule or first.help == second.help


def _format_message(file: PromptFile, group: list[_AgentProblem]) -> str:
    """Return a statement for each distinct reason in `group`, and the help of the first."""
    first = group[0]
    reference = first.resolution.reference
    agents_by_reason: dict[Reason, dict[Agent, None]] = defaultdict(dict)
    for problem in group:
        agents_by_reason[problem.reason][problem.node.binding.agent] = None
    reports = {problem.reason: problem.report for problem in group}
    is_expanded = any(problem.node.binding.dialect.grammar for problem in group)
    is_pointer_only = reference.kind == "mention" and not is_expanded
    messages = [
        reports[reason].describe(
            reason, MessageContext(reference.path, tuple(agents), is_pointer_only)
        )
        for reason, agents in agents_by_reason.items()
    ]
    help_text = messages[0].help
    if first.report.suggests_reformatting:
        # A spelling must suit all agents of the mention's own file, which are known only there.
        is_in_file = first.node.binding.real_path == file.real_path
        failing = [AgentResolution(problem.node.binding, problem.resolution) for problem in group]
        help_text = format_reformatting_help(file, failing) if is_in_file else "Correct it there."
    return escape_unprintable(" ".join([*merge_statements(messages), help_text]))
