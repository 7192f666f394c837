"""The fixes of `atpath check`: written by `--fix`, or printed by `--diff`."""

import os
import signal
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from atpath.base.atomic_write import AtomicFileWriter
from atpath.base.formatting import escape_unprintable
from atpath.base.paths import to_relative_path
from atpath.cli.diff import compute_diff, print_diff
from atpath.cli.terminal import print_notice
from atpath.db import files
from atpath.fix.apply import fix_files
from atpath.fix.model import Applicability
from atpath.lint.check_runner import CheckRunner
from atpath.lint.violation import Violation

_TERMINATING_SIGNALS = "SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK"


def write_fixes(
    runner: CheckRunner, violations: list[Violation], allowed: Collection[Applicability]
) -> bool:
    """Write the `allowed` fixes for `violations`, and return whether every write succeeded.

    Nothing is printed until all files are written, so that a closed pipe cannot stop it halfway.
    """
    writers, errors = _prepare_writers(runner, violations, allowed)
    with _defer_signals():
        for real_path, writer in writers.items():
            try:
                writer.write()
            except OSError as error:
                errors[real_path] = error
    for real_path in writers:
        if real_path not in errors:
            print(f"Fixed {escape_unprintable(_get_display_path(real_path))}", file=sys.stderr)
    _print_errors(errors)
    return not errors


def print_diffs(
    runner: CheckRunner, violations: list[Violation], allowed: Collection[Applicability]
) -> bool:
    """Print the `allowed` fixes for `violations` as a diff, and return whether there are any.

    The diff is in each file's own encoding, so that it can be applied.
    """
    stdin_contents = dict(runner.revision.environment.overlays)
    writers, errors = _prepare_writers(runner, violations, allowed)
    _print_errors(errors)
    old_and_new_data = {
        path: (writer.old_data, writer.new_data)
        for real_path, writer in writers.items()
        for path in (real_path, *runner.index.find_hard_links(real_path))
    }
    for real_path, content in stdin_contents.items():
        encoding = "utf-8-sig" if content.has_bom else "utf-8"
        new_text = runner.revision.environment.overlays[real_path].text
        old_and_new_data[real_path] = content.text.encode(encoding), new_text.encode(encoding)
    lines = [
        line
        for real_path, (old_data, new_data) in sorted(old_and_new_data.items())
        for line in compute_diff(_get_display_path(real_path), old_data, new_data)
    ]
    print_diff(lines)
    return bool(lines)


def _prepare_writers(
    runner: CheckRunner, violations: list[Violation], allowed: Collection[Applicability]
) -> tuple[dict[str, AtomicFileWriter], dict[str, OSError]]:
    """Compute the `allowed` fixes for `violations`, without writing them.

    Return, by real path, a writer for each file that can be fixed and the error of each other one.
    """
    stdin_paths = set(runner.revision.environment.overlays)
    old_revision = runner.revision
    writers, errors = {}, {}
    for real_path in fix_files(runner, violations, allowed):
        if real_path in stdin_paths:
            continue
        try:
            new_text = runner.revision.environment.overlays[real_path].text
            old_content = files.read_file(old_revision, real_path)
            old_text = "" if isinstance(old_content, str) else old_content.text
            writers[real_path] = AtomicFileWriter(real_path, old_text, new_text)
        except OSError as error:
            errors[real_path] = error
    return writers, errors


def _print_errors(errors: dict[str, OSError]) -> None:
    """Say on standard error why each real path in `errors` is not fixed."""
    for real_path, error in errors.items():
        print_notice(f"{_get_display_path(real_path)} is not fixed: {error.strerror}")


@contextmanager
def _defer_signals() -> Iterator[None]:
    """Deliver any signal that would end the process only after the `with` block has run."""
    received: list[int] = []
    numbers = [getattr(signal, name) for name in _TERMINATING_SIGNALS if hasattr(signal, name)]
    previous_handlers = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in numbers
    }
    try:
        yield
    finally:
        for number, handler in previous_handlers.items():
            signal.signal(number, handler)
        for number in received:
            signal.raise_signal(number)


def _get_display_path(real_path: str) -> str:
    """Return `real_path` relative to the working directory."""
    return to_relative_path(real_path, os.getcwd())
