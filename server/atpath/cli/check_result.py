"""Computes what `atpath check` reports, from a persistent query for each file."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

from atpath.api.check import select_reported_violations
from atpath.api.diagnostics import ViolationRecord, create_records, list_severities
from atpath.cli.formats.report import MAX_SHOWN_FIXES, CheckResult, FixPreview
from atpath.cli.parallel_check import schedule_prompts
from atpath.db.database import Revision, persistent_query
from atpath.db.snapshot import open_snapshot
from atpath.lint.check_runner import CheckRunner
from atpath.lint.prompt_analysis import PromptKey, find_violations
from atpath.lint.prompt_set import PromptSet
from atpath.lint.severity import FAILING_SEVERITIES, Severity

_RecordFields = tuple[object, ...]
_ViolationKey = tuple[int, str, str]  # its start, its rule code and its message


def load_prompts(
    revision: Revision, paths: Sequence[str], stop_threads: Callable[[], None], *, shows_fixes: bool
) -> CheckRunner:
    """Return a runner that has loaded `paths`, in several processes if they are many.

    `stop_threads` is called before a fork. With `shows_fixes`, the workers also find fixes.
    """
    runner = CheckRunner(revision)
    check_partition = partial(_check_partition, shows_fixes=shows_fixes)
    runner.load_paths(paths, partial(schedule_prompts, runner, check_partition, stop_threads))
    return runner


def build_result(
    runner: CheckRunner, since: str | None, min_severity: Severity, *, shows_fixes: bool
) -> CheckResult:
    """Return the violations in `runner` of at least `min_severity` that are new after `since`.

    With `shows_fixes`, the result has the best fix for the first errors and warnings.
    """
    severities = list_severities(min_severity)
    records = _list_records(runner, runner.list_files_in_scope())
    records = [record for record in records if record.severity in severities]
    if since is not None:
        real_paths = list(dict.fromkeys(record.real_path for record in records))
        records = create_records(
            select_reported_violations(runner, since, min_severity, real_paths)
        )
    failures = [record for record in records if record.severity in FAILING_SEVERITIES]
    fixes = []
    if shows_fixes and failures:
        runner.load_selected_projects()
        fixes = _list_fixes(runner, failures[:MAX_SHOWN_FIXES])
    return CheckResult(
        records=[
            tuple(record._replace(path=runner.index.get_reported_path(record.real_path)))
            for record in records
        ],
        fixes=fixes,
        prompt_count=len(set(map(runner.get_real_path, runner.selected_paths))),
        config_errors=list(runner.config_errors),
    )


def _check_partition(prompts: PromptSet, *, shows_fixes: bool) -> None:
    """Run the queries for the files of `prompts`. With `shows_fixes`, include some of the fixes."""
    records = _list_records(prompts, prompts.index.list_files())
    if shows_fixes:
        failures = [record for record in records if record.severity in FAILING_SEVERITIES]
        _list_fixes(prompts, failures[: MAX_SHOWN_FIXES // 2])


def _list_records(prompts: PromptSet, real_paths: Sequence[str]) -> list[ViolationRecord]:
    """Return the violations that `prompts` have in the files at `real_paths`, in order."""
    revision = prompts.revision
    keys_by_file = {
        path: keys for path in real_paths if (keys := prompts.list_keys(path, only_checked=True))
    }
    prompts.prefetch_git_results(
        path
        for path, keys in keys_by_file.items()
        if not revision.is_cached(_load_records, path, keys)
    )
    return [
        ViolationRecord._make(fields)
        for path, keys in keys_by_file.items()
        for fields in _load_records(revision, path, keys)
    ]


def _list_fixes(prompts: PromptSet, records: list[ViolationRecord]) -> list[FixPreview]:
    """Return the safest fix for each of `records`, which is verified against all `prompts`."""
    fixes: list[FixPreview] = []
    for real_path, group in groupby(records, lambda record: record.real_path):
        real_paths = real_path, *prompts.index.find_hard_links(real_path)
        keys = tuple(key for path in real_paths for key in prompts.list_keys(path))
        violation_keys = tuple((record.start, record.code, record.message) for record in group)
        fixes += _load_fixes(prompts.revision, real_path, keys, violation_keys)
    return fixes


@persistent_query
def _load_records(
    revision: Revision, real_path: str, keys: tuple[PromptKey, ...]
) -> list[_RecordFields]:
    """Return the fields of each `ViolationRecord` of `real_path`, for the prompts `keys`."""
    first_path, _, _ = keys[0]
    violations = find_violations(open_snapshot(revision, first_path), real_path, keys, False)
    return list(map(tuple, create_records(violations)))


@persistent_query
def _load_fixes(
    revision: Revision,
    real_path: str,
    keys: tuple[PromptKey, ...],
    violation_keys: tuple[_ViolationKey, ...],
) -> list[FixPreview]:
    """Return the safest fix for each of `violation_keys` in `real_path`, for the prompts `keys`."""
    from atpath.fix.edit_context import create_edit_context
    from atpath.fix.fixer import Fixer

    prompts = PromptSet(revision)
    for path, dialect, _ in keys:
        prompts.index.set_entry(path, prompts.create_entry(path, dialect))
    violations_by_key = {
        (violation.start, violation.code, violation.message): violation
        for violation in prompts.get_violations(real_path)
    }
    found_keys = [key for key in violation_keys if key in violations_by_key]
    file = prompts.get_prompt_file(real_path)
    if not file:
        return [None] * len(violation_keys)
    fixer = Fixer(create_edit_context(prompts, file))
    fixes = fixer.find_best_fixes([violations_by_key[key] for key in found_keys])
    previews = {
        key: (fix.title, fix.applicability)
        for key, fix in zip(found_keys, fixes, strict=True)
        if fix
    }
    return [previews.get(key) for key in violation_keys]
