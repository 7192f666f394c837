"""The command `atpath expand`."""

import sys
from argparse import Namespace
from collections.abc import Iterator

from atpath.api.expand import expand
from atpath.base import disk
from atpath.base.formatting import escape_unprintable, format_count, format_tokens
from atpath.cli.arguments import get_api_options
from atpath.ide.expansion import AttachedFile, Expansion


def run_command(arguments: Namespace) -> int:
    """Print the expansion that `arguments` ask for, with a summary on standard error.

    Return the exit status, which is 1 if `--strict` is set and the expansion is incomplete.
    """
    is_stdin = arguments.file == "-"
    expansion = expand(
        arguments.stdin_filename if is_stdin else arguments.file,
        text=disk.read_stream(sys.stdin.buffer) if is_stdin else None,
        format="xml" if arguments.format == "xml" else "text",
        **get_api_options(arguments),
    )
    if arguments.format == "json":
        import json

        print(json.dumps(expansion.as_json(), indent=2))
    else:
        sys.stdout.write(expansion.prompt)
    sys.stdout.flush()
    sys.stderr.write(
        "".join(f"{escape_unprintable(line)}\n" for line in _format_summary(expansion))
    )
    is_truncated = any(file.truncated for file in expansion.files)
    is_incomplete = expansion.skipped or expansion.warnings or is_truncated
    return 1 if arguments.strict and is_incomplete else 0


def _format_summary(expansion: Expansion) -> Iterator[str]:
    """Yield one line for each file that `expansion` mentions, and then its total cost."""
    for file in expansion.files:
        yield f"attached {file.path} ({_format_size(file)})"
    for path in expansion.pointers:
        yield f"path only {path}"
    for skipped in expansion.skipped:
        yield f"skipped {skipped.path} ({skipped.reason}): {skipped.message}"
    for warning in expansion.warnings:
        yield f"warning {warning.path} ({warning.reason}): {warning.message}"
    yield f"{format_tokens(expansion.tokens)} in all"


def _format_size(file: AttachedFile) -> str:
    """Return the number of attached lines or entries of `file`, such as "3 lines, truncated"."""
    if file.kind == "directory":
        size = format_count(file.lines, "entry", "entries")
    else:
        size = format_count(file.lines, "line")
    return f"{size}, truncated" if file.truncated else size
