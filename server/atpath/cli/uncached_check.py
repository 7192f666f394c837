"""`atpath check` with `--fix`, `--diff` or standard input, which never use the disk cache."""

import sys
from argparse import Namespace

from atpath.api.check import select_reported_violations
from atpath.api.options import create_revision, get_text_path
from atpath.base import disk
from atpath.base.disk import FileContent
from atpath.base.errors import AtpathError
from atpath.cli.arguments import get_api_options
from atpath.cli.check import finish_check, print_report
from atpath.cli.check_result import build_result
from atpath.cli.fix import print_diffs, write_fixes
from atpath.cli.terminal import iter_with_progress
from atpath.db.database import Revision
from atpath.fix.model import Applicability
from atpath.lint.check_runner import CheckRunner


def run_uncached_check(arguments: Namespace) -> int:
    """Check and fix as `arguments` say, and return the exit status of `atpath check`."""
    paths, contents = _read_input(arguments)
    runner = CheckRunner(create_revision(get_api_options(arguments), contents))
    runner.load_paths(paths, iter_with_progress)
    since, min_severity = arguments.since, arguments.min_severity
    allowed: list[Applicability] = ["safe", "unsafe"] if arguments.unsafe_fixes else ["safe"]
    if arguments.diff:
        violations = select_reported_violations(runner, since, min_severity)
        revision = runner.revision
        result = build_result(runner, since, min_severity, shows_fixes=False)
        has_diff = print_diffs(runner, violations, allowed)
        return max(finish_check(revision, result), int(has_diff))
    is_complete = True
    if arguments.fix:
        first_revision = runner.revision
        violations = select_reported_violations(runner, since, min_severity)
        is_complete = write_fixes(runner, violations, allowed)
        if runner.revision is not first_revision:  # some files were fixed, so report what remains
            runner = CheckRunner(Revision(first_revision.database, first_revision.environment))
            runner.load_paths(paths, iter_with_progress)
    result = build_result(
        runner, since, min_severity, shows_fixes=arguments.output_format == "full"
    )
    print_report(runner.revision, result, arguments.output_format)
    status = finish_check(runner.revision, result)
    return status if is_complete else 2


def _read_input(arguments: Namespace) -> tuple[list[str], dict[str, FileContent]]:
    """Return the paths to check for `arguments`, and the content of standard input by its path."""
    if not arguments.stdin_filename and "-" not in arguments.paths:
        return arguments.paths, {}
    if arguments.fix:
        raise AtpathError("--fix cannot write to standard input; use --diff")
    if len(arguments.paths) > 1:
        raise AtpathError("standard input is checked alone; remove the other paths")
    path = get_text_path(arguments.stdin_filename, get_api_options(arguments))
    return [path], {path: disk.read_stream(sys.stdin.buffer)}
