"""The result of a check, and the input of every output format."""

from collections.abc import Callable
from typing import NamedTuple

from atpath.api.diagnostics import Diagnostic, ViolationRecord

MAX_SHOWN_FIXES = 200  # each one is verified before it is shown, which takes time

FixPreview = tuple[str, str] | None  # the title and the applicability; None if there is no fix


class CheckResult(NamedTuple):
    """The results of one check. The fields have only built-in types, for the disk cache."""

    records: list[tuple[object, ...]]  # the fields of each `ViolationRecord`
    fixes: list[FixPreview]  # for the first errors and warnings in `records`, if they are shown
    prompt_count: int
    config_errors: list[str]  # of nested projects


class CheckReport(NamedTuple):
    """A `CheckResult` that is ready to print."""

    records: list[ViolationRecord]
    diagnostics: list[Diagnostic]  # the same, in the same order, with relative paths
    prompt_count: int
    fixes: list[FixPreview]
    read_text: Callable[[str], str]  # returns the checked text of the file at a real path
