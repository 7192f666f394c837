"""The output of `atpath context`."""

import json
from collections import defaultdict
from collections.abc import Sequence

from atpath.base.formatting import escape_unprintable, format_compact_number, format_count
from atpath.cli.terminal import colorize, format_bar, format_table
from atpath.ide.context import (
    Context,
    DeferredFile,
    SentFile,
    UnreadFile,
    format_context_texts,
    format_context_title,
)

_MAX_UNGROUPED_DESCRIPTIONS = 3
_MAX_DEFERRED_ROWS = 12
_DESCRIPTIONS_LABEL = "skill descriptions"  # those of commands and subagents count as well


def format_reports(reports: list[Context], format_name: str, *, expand: bool) -> str:
    """Return `reports` in the format `format_name`. With `expand`, text shows their full texts."""
    if format_name == "json":
        return json.dumps([report.as_json() for report in reports], indent=2) + "\n"
    if not reports:
        return "No agent is in use here. Name one with --agent.\n"
    if expand:
        return format_context_texts(reports)
    sections = [_format_report(report) for report in reports]
    if len(reports) > 1:
        sections.append(_format_comparison(reports))
    return "\n\n".join("\n".join(lines) for lines in sections) + "\n"


def _format_report(report: Context) -> list[str]:
    """Return the lines that list the loaded, deferred and unread files of `report`."""
    lines = [colorize(format_context_title(report), "bold"), *_format_sent_files(report.files)]
    if report.later:
        lines += colorize("  Later", "bold"), *_format_deferred_files(report.later)
    if report.unread:
        lines += colorize("  Not loaded", "bold"), *map(_format_unread_file, report.unread)
    return lines


def _format_sent_files(files: Sequence[SentFile]) -> list[str]:
    """Return a table of `files` with a bar for each cost, the largest first."""
    files = sorted(
        _group_descriptions(files, _MAX_UNGROUPED_DESCRIPTIONS), key=lambda file: -file.tokens
    )
    max_tokens = max((file.tokens for file in files), default=0)
    rows = [
        (
            format_compact_number(file.tokens),
            format_bar(file.tokens, max_tokens),
            escape_unprintable(file.path),
            _format_notes(file),
        )
        for file in files
    ]
    return format_table(rows, "><<<", indent=2)


def _format_deferred_files(files: Sequence[DeferredFile]) -> list[str]:
    """Return a table of the largest of `files` with their triggers, and one row for the rest."""
    files = sorted(files, key=lambda file: -file.tokens)
    rows = [
        (
            format_compact_number(file.tokens),
            escape_unprintable(file.path),
            _format_dimmed(file.trigger),
        )
        for file in files[:_MAX_DEFERRED_ROWS]
    ]
    if others := files[_MAX_DEFERRED_ROWS:]:
        tokens = format_compact_number(sum(file.tokens for file in others))
        rows.append(
            (
                tokens,
                format_count(len(others), "more file"),
                _format_dimmed("--format json lists them"),
            )
        )
    return format_table(rows, "><<", indent=2)


def _format_unread_file(file: UnreadFile) -> str:
    """Return the line that says why `file` does not load."""
    reason = colorize(f"({file.reason})", "warning")
    return f"    {escape_unprintable(file.path)} {reason} {_format_dimmed(file.message)}"


def _group_descriptions(files: Sequence[SentFile], max_ungrouped: int) -> list[SentFile]:
    """Return `files`, with one row for all skills if there are more than `max_ungrouped`."""
    skills = [file for file in files if file.kind == "skill"]
    if len(skills) <= max_ungrouped:
        return list(files)
    group = SentFile(
        path=f"{len(skills):,} {_DESCRIPTIONS_LABEL}",
        kind="skill",
        when="start",
        tokens=sum(skill.tokens for skill in skills),
        truncated=any(skill.truncated for skill in skills),
        via=None,
    )
    return [*(file for file in files if file.kind != "skill"), group]


def _format_notes(file: SentFile) -> str:
    """Return the last column for `file`: how and when it loads, and whether it is truncated."""
    notes = [
        "description only" if file.kind == "skill" else "",
        f"via {file.via}" if file.via else "",
        "after a read" if file.when == "read" else "",
    ]
    warning = colorize("truncated ", "warning") if file.truncated else ""
    return warning + _format_dimmed(", ".join(filter(None, notes)))


def _format_comparison(reports: Sequence[Context]) -> list[str]:
    """Return a table with a column for each of `reports`, and a row for each loaded file."""
    cells: dict[str, dict[str, str]] = defaultdict(dict)  # by path, and then by agent
    max_tokens: dict[str, int] = defaultdict(int)
    for report in reports:
        for file in _group_descriptions(report.files, max_ungrouped=0):
            path = _DESCRIPTIONS_LABEL if file.kind == "skill" else file.path
            suffix = " truncated" if file.truncated else ""
            cells[path][report.agent] = format_compact_number(file.tokens) + suffix
            max_tokens[path] = max(max_tokens[path], file.tokens)
    for report in reports:
        states = {file.path: "later" for file in report.later}
        states |= {file.path: file.reason for file in report.unread}
        for path in states.keys() & cells.keys():
            cells[path].setdefault(report.agent, _format_dimmed(states[path]))
    header = ["Tokens", *(report.agent for report in reports)]
    totals = ["Total", *(format_compact_number(report.tokens) for report in reports)]
    rows = [[colorize(text, "bold") for text in header]]
    for path in sorted(cells, key=lambda path: -max_tokens[path]):
        agent_cells = (cells[path].get(report.agent, _format_dimmed("-")) for report in reports)
        rows.append([escape_unprintable(path), *agent_cells])
    rows.append([colorize(text, "bold") for text in totals])
    return format_table(rows, "<" + ">" * len(reports))


def _format_dimmed(text: str) -> str:
    """Return `text` escaped for a terminal and in a dim color, or "" if it is empty."""
    return colorize(escape_unprintable(text), "dim") if text else ""
