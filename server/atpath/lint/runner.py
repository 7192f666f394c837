"""Runs all rules: first on each prompt for one agent, then on each file for all agents."""

from atpath.base.errors import PromptError
from atpath.db.snapshot import Snapshot
from atpath.lint.checker import FileChecker
from atpath.lint.issue_violations import build_issue_violations
from atpath.lint.registry import RULE_SET
from atpath.lint.severity import SEVERITIES, get_configured_severity
from atpath.lint.suppression import parse_suppressions
from atpath.lint.violation import Violation
from atpath.project.config import Config
from atpath.semantic.heuristics.sample_directories import is_working_directory
from atpath.semantic.load_graph import build_load_graph
from atpath.semantic.model import AgentFileBinding, LoadGraphNode
from atpath.semantic.prompt_file import PromptFile


def check_prompt(snapshot: Snapshot, binding: AgentFileBinding) -> LoadGraphNode:
    """Return the load graph of `binding`, with the issues that the prompt checks find in it.

    Raise PromptError if the prompt cannot be read.
    """
    graph = build_load_graph(snapshot, binding)
    if not is_working_directory(snapshot, binding.search_directory):
        return graph
    issues = tuple(issue for check in RULE_SET.prompt_checks for issue in check(snapshot, graph))
    return graph._replace(issues=issues) if issues else graph


def check_file(file: PromptFile) -> list[Violation]:
    """Return the violations in `file` that no comment suppresses, in the order of the text."""
    checker = FileChecker(file, RULE_SET)
    violations = [
        *(violation for check in RULE_SET.file_checks for violation in check(checker)),
        *checker.check_references(file.nodes),
        *build_issue_violations(RULE_SET, file),
    ]
    if not violations:
        return []
    suppressions = parse_suppressions(file.document)

    def is_suppressed(violation: Violation) -> bool:
        if violation.is_file_level and suppressions.has_code(violation.code):
            return True
        return suppressions.is_suppressed(violation.start, violation.code)

    return sorted(
        (violation for violation in violations if not is_suppressed(violation)),
        key=lambda violation: (
            violation.start,
            violation.code,
            SEVERITIES.index(violation.severity),
        ),
    )


def report_prompt_error(config: Config, real_path: str, error: PromptError) -> list[Violation]:
    """Return the violation for the unreadable prompt at `real_path`, unless its rule is off."""
    severity = get_configured_severity(config, error.code, "warning")
    if not severity:
        return []
    message = f"atpath cannot check this prompt: {error}"
    return [Violation(real_path, "", 0, 0, error.code, severity, message)]
