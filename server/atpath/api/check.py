"""The library function `atpath.check`."""

import os
from collections.abc import Iterable
from typing import Unpack

from atpath.api.diagnostics import Diagnostic, create_records, list_severities
from atpath.api.options import (
    ApiOptions,
    PathArgument,
    create_revision,
    get_text_path,
    to_file_content,
    to_path_list,
)
from atpath.base.errors import AtpathError
from atpath.lint.check_runner import CheckRunner
from atpath.lint.severity import Severity
from atpath.lint.violation import Violation


def check(
    paths: PathArgument | Iterable[PathArgument] = (),
    *,
    text: str | None = None,
    since: str | None = None,
    min_severity: Severity = "hint",
    **options: Unpack[ApiOptions],
) -> list[Diagnostic]:
    """Return the diagnostics of the files and directories in `paths`, or of the current project.

    `text` is checked instead of the content of the first path. Diagnostics below `min_severity`
    are omitted, as are those that the commit `since` already had. Raise AtpathError for a missing
    path or an invalid config.
    """
    path_list = to_path_list(paths)
    contents = {}
    if text is not None:
        text_path = get_text_path(path_list[0] if path_list else None, options)
        contents[text_path] = to_file_content(text)
        path_list = [text_path]
    runner = CheckRunner(create_revision(options, contents))
    runner.load_paths(path_list)
    if runner.config_errors:
        raise AtpathError(next(iter(runner.config_errors)))
    violations = select_reported_violations(runner, since, min_severity)
    return [
        record._replace(path=runner.index.get_reported_path(record.real_path)).to_diagnostic(
            os.getcwd()
        )
        for record in create_records(violations)
    ]


def select_reported_violations(
    runner: CheckRunner,
    since: str | None,
    min_severity: Severity,
    real_paths: list[str] | None = None,
) -> list[Violation]:
    """Return the violations in `runner` of at least `min_severity` that are new after `since`.

    `real_paths` are the files to look at. None stands for all files in scope.
    """
    severities = list_severities(min_severity)
    violations = [
        violation
        for violation in runner.get_all_violations(real_paths)
        if violation.severity in severities
    ]
    if since is None:
        return violations
    from atpath.lint.baseline import filter_new_violations

    return filter_new_violations(runner, violations, since)
