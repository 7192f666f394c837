"""Applies the fixes for a given set of violations, to one text or to the files of a run."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from atpath.base.disk import FileContent
from atpath.base.edits import apply_edits, create_offset_mapper
from atpath.fix.edit_context import create_edit_context
from atpath.fix.fixer import Fixer
from atpath.fix.model import Applicability
from atpath.lint.check_runner import CheckRunner
from atpath.lint.prompt_set import PromptSet
from atpath.lint.runner import check_file
from atpath.lint.severity import FAILING_SEVERITIES
from atpath.lint.violation import Violation


def fix_text(
    prompts: PromptSet,
    real_path: str,
    content: FileContent,
    reported: Iterable[Violation],
    allowed: Collection[Applicability],
) -> FileContent:
    """Return `content`, the text of `real_path`, with the `allowed` fixes for `reported` applied.

    Only violations with a failing severity are fixed. Overlapping fixes take several passes. A
    violation that a fix introduces is not fixed.
    """
    pending_keys = {
        (violation.start, violation.code)
        for violation in reported
        if violation.severity in FAILING_SEVERITIES
    }
    seen_texts: set[str] = set()  # two unsafe fixes may undo each other
    while pending_keys and content.text not in seen_texts:
        seen_texts.add(content.text)
        file = prompts.get_prompt_file(real_path, content)
        if not file:
            break
        violations = [
            violation
            for violation in check_file(file)
            if (violation.start, violation.code) in pending_keys
        ]
        if not violations:
            break
        edits = Fixer(create_edit_context(prompts, file)).compute_edits(violations, allowed)
        if not edits:
            break
        content = content.with_text(apply_edits(content.text, edits))
        map_offset = create_offset_mapper(edits)
        pending_keys = {(map_offset(violation.start), violation.code) for violation in violations}
    return content


def fix_files(
    runner: CheckRunner, reported: Iterable[Violation], allowed: Collection[Applicability]
) -> list[str]:
    """Apply the `allowed` fixes for `reported`, and return the real paths of the changed files.

    The fixed texts become overlays in `runner.revision`. Nothing is written to disk.
    """
    violations_by_file: dict[str, list[Violation]] = defaultdict(list)
    for violation in reported:
        if violation.severity in FAILING_SEVERITIES:
            violations_by_file[violation.real_path].append(violation)
    if not violations_by_file:
        return []
    runner.load_selected_projects()
    runner.load_unchecked_prompts()

    changed_paths = []
    for real_path, violations in violations_by_file.items():
        content = _get_current_content(runner, real_path)
        # The texts differ if the file was already fixed through a hard link.
        if not content or content.text != violations[0].text:
            continue
        fixed_content = fix_text(runner, real_path, content, violations, allowed)
        if fixed_content != content:
            runner.replace_content(real_path, fixed_content)
            changed_paths.append(real_path)
    for real_path, violations in violations_by_file.items():
        changed_paths += _apply_cross_file_fixes(runner, real_path, violations, allowed)
    return list(dict.fromkeys(changed_paths))


def _apply_cross_file_fixes(
    runner: CheckRunner,
    real_path: str,
    reported: list[Violation],
    allowed: Collection[Applicability],
) -> list[str]:
    """Apply the `allowed` fixes that edit another file in scope, and return the edited real paths.

    The fixes are for the file issues of `real_path` that have a rule code in `reported`.
    """
    codes = {violation.code for violation in reported if violation.issues}
    if not codes:
        return []
    violations = [
        violation
        for violation in runner.get_violations(real_path)
        if violation.issues and violation.code in codes
    ]
    file = runner.get_prompt_file(real_path) if violations else None
    if not file:
        return []
    changed_paths = []
    for fix in Fixer(create_edit_context(runner, file)).find_best_fixes(violations):
        if not fix or not fix.target_file or fix.applicability not in allowed:
            continue
        target_path = fix.target_file.path
        if target_path not in runner.list_files_in_scope():
            continue
        content = _get_current_content(runner, target_path)
        if content and content.text == fix.target_file.text:
            fixed_content = content.with_text(apply_edits(content.text, fix.edits))
            runner.replace_content(target_path, fixed_content)
            changed_paths.append(target_path)
    return changed_paths


def _get_current_content(runner: CheckRunner, real_path: str) -> FileContent | None:
    """Return the overlay or else the loaded text of `real_path`, or None if it is not loaded."""
    file = runner.get_prompt_file(real_path)
    if not file:
        return None
    if overlay := runner.revision.environment.overlays.get(real_path):
        return overlay
    return FileContent(file.document.text, 0, has_bom=file.document.has_bom)
