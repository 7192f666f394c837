"""What a rule's file check works with."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from atpath.lint.excess import LimitExcess
from atpath.lint.message import Message
from atpath.lint.reference_violations import build_reference_violations
from atpath.lint.rule import Rule, RuleSet
from atpath.lint.severity import get_configured_severity
from atpath.lint.violation import Violation
from atpath.semantic.model import AgentFileBinding, LoadGraphNode
from atpath.semantic.prompt_file import PromptFile
from atpath.syntax.reference import Span


class FileChecker(NamedTuple):
    """One `file` that is being checked against `rule_set`."""

    file: PromptFile
    rule_set: RuleSet

    @property
    def root_nodes(self) -> list[LoadGraphNode]:
        """The nodes of the agents that read the file as a prompt, and not as an import."""
        nodes = self.file.nodes
        return [node for node in nodes if node.is_root and not node.binding.unread_reason]

    def check_references(self, nodes: Sequence[LoadGraphNode]) -> Iterator[Violation]:
        """Yield the violations of the references in `nodes`, ignoring suppression comments."""
        return build_reference_violations(self.rule_set, self.file, nodes)

    def report(
        self,
        rule: Rule,
        span: Span,
        message: Message,
        bindings: Sequence[AgentFileBinding],
        *,
        related: Sequence[Violation] = (),
        excesses: Sequence[LimitExcess] = (),
    ) -> Iterator[Violation]:
        """Yield the violation of `rule` at `span` for `bindings`, unless the rule is off."""
        severity = get_configured_severity(
            self.file.project.config,
            rule.code,
            message.severity,
            is_secondary=all(binding.is_secondary for binding in bindings),
        )
        if severity:
            start, end = span
            yield Violation(
                real_path=self.file.real_path,
                text=self.file.document.text,
                start=start,
                end=end,
                code=rule.code,
                severity=severity,
                message=message.text,
                bindings=bindings,
                related=related,
                excesses=excesses,
            )
