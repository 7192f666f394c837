"""Terminal output: color, tables, notices and progress."""

import os
import re
import sys
import time
from collections.abc import Iterator, Sequence
from typing import Literal

from atpath.base.formatting import escape_unprintable
from atpath.lint.severity import Severity

Style = Literal["bold", "dim", "fix"] | Severity
_SGR_CODES: dict[Style, str] = {
    "bold": "1",
    "dim": "2",
    "fix": "32",
    "error": "1;31",
    "warning": "1;33",
    "information": "1;34",
    "hint": "1;36",
}
_SGR_SEQUENCE = "\x1b[^m]*m"
# ASCII and the characters that atpath draws. Importing wcwidth for them would take about 50 ms.
_SINGLE_CELL_TEXT = "[ -~█└─├│…]*"
_MAX_BAR_WIDTH = 16
_PROGRESS_DELAY_SECONDS = 0.5
_PROGRESS_INTERVAL_SECONDS = 0.1


def supports_color() -> bool:
    """Return whether standard output is a terminal with color."""
    return sys.stdout.isatty() and not (
        os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    )


def colorize(text: str, style: Style) -> str:
    """Return `text` in `style`, or unchanged unless standard output is a terminal with color."""
    if not supports_color():
        return text
    return f"\x1b[{_SGR_CODES[style]}m{text}\x1b[0m"


def measure_width(text: str) -> int:
    """Return the number of terminal cells that the printable `text` takes."""
    if text.isascii() or re.fullmatch(_SINGLE_CELL_TEXT, text):
        return len(text)
    from wcwidth import wcswidth

    return max(0, wcswidth(text))


def format_bar(value: int, max_value: int) -> str:
    """Return a horizontal bar for `value`, which has its full width at `max_value`."""
    return "█" * -(-_MAX_BAR_WIDTH * value // max(max_value, 1))


def format_table(rows: Sequence[Sequence[str]], alignments: str, indent: int = 0) -> list[str]:
    """Return `rows` as lines with aligned columns, each after `indent` spaces.

    `alignments` has a `<` or a `>` for each column. Cells may be colorized.
    """
    cell_widths = [[measure_width(re.sub(_SGR_SEQUENCE, "", cell)) for cell in row] for row in rows]
    column_widths = [max(column) for column in zip(*cell_widths, strict=True)]
    lines = []
    for row, widths in zip(rows, cell_widths, strict=True):
        cells = []
        for index, cell in enumerate(row):
            padding = " " * (column_widths[index] - widths[index])
            cells.append(cell + padding if alignments[index] == "<" else padding + cell)
        lines.append((" " * indent + "  ".join(cells)).rstrip())
    return lines


def print_notice(message: str) -> None:
    """Print `message` on one line of standard error, after the program's name."""
    print(f"atpath: {escape_unprintable(message)}", file=sys.stderr)


def iter_with_progress(prompt_paths: Sequence[str]) -> Iterator[str]:
    """Yield `prompt_paths`, and show a count if standard error is a terminal.

    The count appears after `_PROGRESS_DELAY_SECONDS`.
    """
    next_update, status = time.monotonic() + _PROGRESS_DELAY_SECONDS, ""
    for number, prompt in enumerate(prompt_paths, 1):
        if time.monotonic() > next_update and sys.stderr.isatty():
            next_update = time.monotonic() + _PROGRESS_INTERVAL_SECONDS
            status = f"Reading prompt {number:,} of {len(prompt_paths):,}"
            print(f"\r{status}", end="", file=sys.stderr, flush=True)
        yield prompt
    if status:
        print(f"\r{' ' * len(status)}\r", end="", file=sys.stderr, flush=True)
