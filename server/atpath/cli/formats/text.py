"""The output formats for people: `full` and `concise`."""

from collections import Counter
from collections.abc import Iterator

from atpath.api.diagnostics import Diagnostic, ViolationRecord
from atpath.base.formatting import escape_unprintable, format_count
from atpath.cli.formats.report import MAX_SHOWN_FIXES, CheckReport, FixPreview
from atpath.cli.terminal import colorize, measure_width
from atpath.lint.severity import FAILING_SEVERITIES, SEVERITIES

_CONTEXT_CHARACTERS = 60  # shown on each side of the marked text

_FIX_LABELS = {
    "safe": "fix",
    "unsafe": "unsafe fix",
    "suggestion": "suggestion",
}
_FIX_FLAGS = {"safe": "--fix", "unsafe": "--fix --unsafe-fixes"}


def format_full_report(report: CheckReport) -> Iterator[str]:
    """Yield each diagnostic in `report` with its source line and its fix, and then a summary."""
    remaining_fixes = iter(report.fixes)
    for violation, diagnostic in zip(report.records, report.diagnostics, strict=True):
        yield _format_headline(diagnostic)
        gutter = " " * len(str(diagnostic.line))
        if violation.end > violation.start:
            before, marked, after = _split_source_line(
                report.read_text(violation.real_path), violation
            )
            yield colorize(f" {diagnostic.line} | ", "dim") + before + marked + after
            carets = colorize("^" * measure_width(marked), diagnostic.severity)
            yield colorize(f" {gutter} | ", "dim") + " " * measure_width(before) + carets
        if violation.severity in FAILING_SEVERITIES and (fix := next(remaining_fixes, None)):
            title, applicability = fix
            label = colorize(f"= {_FIX_LABELS[applicability]}:", "fix")
            yield f" {gutter} {label} {escape_unprintable(title)}"
        yield ""
    failure_count = sum(record.severity in FAILING_SEVERITIES for record in report.records)
    fix_counts = _format_fix_counts(report.fixes, is_partial=failure_count > MAX_SHOWN_FIXES)
    yield " ".join([_format_totals(report), *fix_counts])


def format_concise_report(report: CheckReport) -> Iterator[str]:
    """Yield one line for each diagnostic in `report`."""
    return map(_format_headline, report.diagnostics)


def _format_headline(diagnostic: Diagnostic) -> str:
    """Return `diagnostic` as "path:line:column: severity[code] message"."""
    location = f"{escape_unprintable(diagnostic.path)}:{diagnostic.line}:{diagnostic.column}:"
    label = colorize(f"{diagnostic.severity}[{diagnostic.code}]", diagnostic.severity)
    return f"{colorize(location, 'bold')} {label} {diagnostic.message}"


def _split_source_line(text: str, violation: ViolationRecord) -> list[str]:
    """Return the `text` before, in and after `violation` on its line, shortened and escaped."""
    start, end, column = violation.start, violation.end, violation.column
    before = text[start - min(column - 1, _CONTEXT_CHARACTERS) : start]
    if column - 1 > _CONTEXT_CHARACTERS:
        before = f"…{before}"
    after = text[end : end + _CONTEXT_CHARACTERS + 1].partition("\n")[0].partition("\r")[0]
    if len(after) > _CONTEXT_CHARACTERS:
        after = f"{after[:_CONTEXT_CHARACTERS]}…"
    return [
        escape_unprintable(part.replace("\t", " ")) for part in (before, text[start:end], after)
    ]


def _format_totals(report: CheckReport) -> str:
    """Return the sentence that counts the prompts in `report`, and its diagnostics by severity."""
    counts = Counter(diagnostic.severity for diagnostic in report.diagnostics)
    totals = ", ".join(
        format_count(counts[severity], severity, severity if severity == "information" else "")
        for severity in SEVERITIES
        if counts[severity]
    )
    return f"Checked {format_count(report.prompt_count, 'prompt')}: {totals or 'no problems'}."


def _format_fix_counts(fixes: list[FixPreview], *, is_partial: bool) -> Iterator[str]:
    """Yield a sentence for each flag that applies some of `fixes`.

    With `is_partial`, the fixes of some violations were not computed.
    """
    counts = Counter(applicability for _, applicability in filter(None, fixes))
    for applicability, flags in _FIX_FLAGS.items():
        if counts[applicability]:
            count = format_count(
                counts[applicability], f"{applicability} fix", f"{applicability} fixes"
            )
            yield f"{flags} applies {count}{' or more' if is_partial else ''}."
