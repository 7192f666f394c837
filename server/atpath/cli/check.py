"""The command `atpath check`. If its report is cached, it prints that without the analysis."""

import os
import sys
from argparse import Namespace
from contextlib import ExitStack

from atpath.api.diagnostics import ViolationRecord
from atpath.base.paths import iter_ancestors
from atpath.cli.cached_run import open_cached_revision
from atpath.cli.formats import OUTPUT_FORMATS, REPOSITORY_RELATIVE_FORMATS
from atpath.cli.formats.report import CheckReport, CheckResult
from atpath.cli.terminal import print_notice
from atpath.db import files, roots
from atpath.db.database import Revision, persistent_query
from atpath.db.git_state import list_notices
from atpath.db.memo_table import StoredRevision
from atpath.lint.severity import FAILING_SEVERITIES, Severity


def run_command(arguments: Namespace) -> int:
    """Check and fix as `arguments` say, and return the exit status.

    It is 1 if an error or a warning remains or a diff is printed, and 2 if a config is invalid
    or a fix cannot be written.
    """
    if arguments.fix or arguments.diff or arguments.stdin_filename or "-" in arguments.paths:
        from atpath.cli.uncached_check import run_uncached_check

        return run_uncached_check(arguments)
    with open_cached_revision(arguments) as revision:
        shows_fixes = arguments.output_format == "full"
        options = tuple(arguments.paths), arguments.min_severity, shows_fixes
        if arguments.since is None:
            fields = _load_result(revision, *options)
        else:  # the baseline is not an input, so only the results for each file are cached
            fields = _compute_result(revision, *options, arguments.since)
        result = CheckResult._make(fields)
        print_report(revision, result, arguments.output_format)
        return finish_check(revision, result)


def print_report(revision: Revision, result: CheckResult, format_name: str) -> None:
    """Print `result`, which is from `revision`, in the output format `format_name`."""
    directory = os.getcwd()
    if format_name in REPOSITORY_RELATIVE_FORMATS:
        repositories = (
            path for path in iter_ancestors(directory) if os.path.lexists(f"{path}/.git")
        )
        directory = next(repositories, directory)

    def read_text(real_path: str) -> str:
        content = files.get_overlay(revision, real_path) or files.read_file(revision, real_path)
        return "" if isinstance(content, str) else content.text

    records = list(map(ViolationRecord._make, result.records))
    diagnostics = [record.to_diagnostic(directory) for record in records]
    report = CheckReport(records, diagnostics, result.prompt_count, result.fixes, read_text)
    sys.stdout.writelines(f"{line}\n" for line in OUTPUT_FORMATS[format_name](report))


def finish_check(revision: Revision, result: CheckResult) -> int:
    """Print the errors of `result` and the notices of `revision`, and return the exit status."""
    sys.stdout.flush()
    for message in (*result.config_errors, *list_notices(revision)):
        print_notice(message)
    if result.config_errors:
        return 2
    records = map(ViolationRecord._make, result.records)
    return 1 if any(record.severity in FAILING_SEVERITIES for record in records) else 0


@persistent_query
def _load_result(
    revision: Revision, paths: tuple[str, ...], min_severity: Severity, shows_fixes: bool
) -> tuple[object, ...]:
    """Return `_compute_result` for `paths`, `min_severity` and `shows_fixes`."""
    return _compute_result(revision, paths, min_severity, shows_fixes, None)


def _compute_result(
    revision: Revision,
    paths: tuple[str, ...],
    min_severity: Severity,
    shows_fixes: bool,
    since: str | None,
) -> tuple[object, ...]:
    """Return the fields of the `CheckResult` for `paths`. See `build_result` for the options."""
    with ExitStack() as log_prefetch:
        # Without a cache, git's log is nearly always needed, and is often the slowest part.
        is_whole_project = not paths or os.curdir in paths
        if is_whole_project and isinstance(revision, StoredRevision) and not revision.table:
            revision.call_untracked(_start_log_prefetch, revision, log_prefetch)
        from atpath.cli.check_result import build_result, load_prompts

        runner = load_prompts(revision, paths, log_prefetch.close, shows_fixes=shows_fixes)
        return tuple(build_result(runner, since, min_severity, shows_fixes=shows_fixes))


def _start_log_prefetch(revision: Revision, scope: ExitStack) -> None:
    """Run `git log` for the current project of `revision` in the background, until `scope` ends."""
    from atpath.db.project_history import ProjectHistory

    root, _ = roots.find_project_root(revision, revision.environment.workspace_folders[0])
    scope.enter_context(ProjectHistory(revision, root).prefetch_log())
