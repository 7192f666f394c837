"""The command `atpath context`. If its output is cached, it prints that without the analysis."""

import sys
from argparse import Namespace

from atpath.cli.cached_run import open_cached_revision
from atpath.cli.terminal import print_notice, supports_color
from atpath.db.database import Revision, persistent_query
from atpath.db.git_state import list_notices


def run_command(arguments: Namespace) -> int:
    """Print the context of each agent that `arguments` select, and return the exit status 0."""
    with open_cached_revision(arguments) as revision:
        options = arguments.directory, tuple(arguments.reads), arguments.format
        if arguments.expand:  # this output has the files' contents, which must not be stored
            sys.stdout.write(_build_output(revision, *options, expand=True))
        else:
            sys.stdout.write(_load_output(revision, *options, supports_color()))
        sys.stdout.flush()
        for message in list_notices(revision):
            print_notice(message)
    return 0


@persistent_query
def _load_output(
    revision: Revision,
    directory: str | None,
    read_paths: tuple[str, ...],
    format_name: str,
    _has_color: bool,
) -> str:
    """Return `_build_output` without the texts. `_has_color` only distinguishes two memos."""
    return _build_output(revision, directory, read_paths, format_name, expand=False)


def _build_output(
    revision: Revision,
    directory: str | None,
    read_paths: tuple[str, ...],
    format_name: str,
    *,
    expand: bool,
) -> str:
    """Return the contexts in `directory` after reading `read_paths`, in the format `format_name`.

    With `expand`, they include their texts.
    """
    from atpath.api.context import build_context_reports
    from atpath.cli.context_format import format_reports

    reports = build_context_reports(revision, directory, list(read_paths), expand=expand)
    return format_reports(reports, format_name, expand=expand)
