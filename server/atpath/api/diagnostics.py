"""Violations with lines and columns, as the library and the CLI report them."""

from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from atpath.base.errors import AtpathError
from atpath.base.paths import to_relative_path
from atpath.lint.severity import SEVERITIES, Severity

if TYPE_CHECKING:
    from atpath.lint.violation import Violation


class Diagnostic(NamedTuple):
    """One reported problem. Lines and columns count from 1, and the end is exclusive.

    Columns count characters. The fields are the keys of `atpath check --output-format json`.
    """

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    code: str
    severity: Severity
    message: str
    agents: list[str]


class ViolationRecord(NamedTuple):
    """A violation without its text and its resolutions, so that the disk cache can store it."""

    real_path: str
    start: int  # an offset in the file's text
    end: int
    # The remaining fields are those of `Diagnostic`, except that `path` is absolute.
    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    code: str
    severity: Severity
    message: str
    agents: list[str]

    def to_diagnostic(self, directory: str) -> Diagnostic:
        """Return the diagnostic for this violation, with its path relative to `directory`."""
        diagnostic = Diagnostic._make(getattr(self, name) for name in Diagnostic._fields)
        return diagnostic._replace(path=to_relative_path(self.path, directory))


def create_records(violations: Iterable["Violation"]) -> list[ViolationRecord]:
    """Return a record for each of `violations`, in order. Its `path` is the file's real path."""
    from atpath.base.lines import LineIndex

    records = []
    for real_path, group in groupby(violations, lambda violation: violation.real_path):
        file_violations = list(group)
        line_index = LineIndex(file_violations[0].text)
        for violation in file_violations:
            line, column = line_index.get_position(violation.start)
            end_line, end_column = line_index.get_position(violation.end)
            record = ViolationRecord(
                real_path=real_path,
                start=violation.start,
                end=violation.end,
                path=real_path,
                line=line + 1,
                column=column + 1,
                end_line=end_line + 1,
                end_column=end_column + 1,
                code=violation.code,
                severity=violation.severity,
                message=violation.message,
                agents=violation.agent_names,
            )
            records.append(record)
    return records


def list_severities(min_severity: Severity) -> tuple[Severity, ...]:
    """Return `min_severity` and the higher severities. Raise AtpathError if it is unknown."""
    if min_severity not in SEVERITIES:
        raise AtpathError(f"unknown severity '{min_severity}'; use one of {', '.join(SEVERITIES)}")
    return SEVERITIES[: SEVERITIES.index(min_severity) + 1]
