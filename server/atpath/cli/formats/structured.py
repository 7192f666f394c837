"""The output formats for programs: `json`, `github` and `sarif`."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

from atpath import __version__
from atpath.api.diagnostics import Diagnostic
from atpath.base.formatting import escape_unprintable
from atpath.cli.formats.report import CheckReport
from atpath.lint.severity import FAILING_SEVERITIES

if TYPE_CHECKING:
    from atpath.lint.rule import Rule

_SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def format_json(report: CheckReport) -> Iterator[str]:
    """Yield one JSON array of the diagnostics in `report`."""
    yield json.dumps([diagnostic._asdict() for diagnostic in report.diagnostics], indent=2)


def format_github(report: CheckReport) -> Iterator[str]:
    """Yield a GitHub Actions workflow command for each diagnostic in `report`."""
    for diagnostic in report.diagnostics:
        level = diagnostic.severity if diagnostic.severity in FAILING_SEVERITIES else "notice"
        file = _escape_workflow_data(diagnostic.path).replace(":", "%3A").replace(",", "%2C")
        # The log shows only the message, so that repeats the location.
        location = f"{escape_unprintable(diagnostic.path)}:{diagnostic.line}:{diagnostic.column}"
        message = _escape_workflow_data(f"{location}: {diagnostic.message}")
        yield (
            f"::{level} file={file},line={diagnostic.line},col={diagnostic.column},"
            f"endLine={diagnostic.end_line},endColumn={diagnostic.end_column},"
            f"title=atpath ({diagnostic.code})::{message}"
        )


def format_sarif(report: CheckReport) -> Iterator[str]:
    """Yield one SARIF 2.1.0 document with all rules, and the diagnostics in `report`."""
    from atpath.lint.registry import RULES

    rules = [_build_sarif_rule(rule) for rule in RULES.values()]
    run = {
        "tool": {"driver": {"name": "atpath", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_build_sarif_result(diagnostic) for diagnostic in report.diagnostics],
    }
    yield json.dumps({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _escape_workflow_data(text: str) -> str:
    """Return `text` escaped so that it cannot end a workflow command or start another."""
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _build_sarif_rule(rule: "Rule") -> dict[str, object]:
    """Return the SARIF `reportingDescriptor` of `rule`."""
    from atpath.lint.suppression import format_ignore_comment

    suppression_help = f"To suppress one, add {format_ignore_comment(rule.code)} to its line."
    return {
        "id": rule.code,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.summary},
        "help": {"text": f"{rule.summary} {rule.help} {suppression_help}"},
    }


def _build_sarif_result(diagnostic: Diagnostic) -> dict[str, object]:
    """Return the SARIF `result` of `diagnostic`."""
    from urllib.parse import quote

    location = {
        "artifactLocation": {"uri": quote(diagnostic.path, errors="surrogateescape")},
        "region": {
            "startLine": diagnostic.line,
            "startColumn": diagnostic.column,
            "endLine": diagnostic.end_line,
            "endColumn": diagnostic.end_column,
        },
    }
    # In SARIF, brackets start a link and braces start a placeholder.
    text = diagnostic.message.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {
        "ruleId": diagnostic.code,
        "level": diagnostic.severity if diagnostic.severity in FAILING_SEVERITIES else "note",
        "message": {"text": text.replace("{", "{{").replace("}", "}}")},
        "locations": [{"physicalLocation": location}],
    }
