"""Finds the path that an author intends by a reference, whether or not any agent finds it."""

import os
import sys
from collections.abc import Iterable

from atpath.base.paths import is_within, join_path, to_relative_path
from atpath.db.snapshot import ResolvedPath, Snapshot
from atpath.semantic.model import BaseDirectories, IntendedTarget
from atpath.semantic.targets import expand_variables, resolve_written_path
from atpath.syntax.reference import Reference

# On these systems a path usually resolves in any letter case, so its case needs a separate check.
_IS_FILE_SYSTEM_CASE_INSENSITIVE = sys.platform in ("darwin", "win32")


def find_intended_target(
    snapshot: Snapshot, base_directories: BaseDirectories, candidates: Iterable[Reference]
) -> IntendedTarget | None:
    """Return the most plausible of `candidates`, the possible parses of one reference.

    In order of preference, that is the first one that names a file, names a directory, or resolves
    from a fallback base or in another case. Otherwise the result has a target that does not exist.
    Return None if there are no `candidates`.
    """
    attempts: list[IntendedTarget] = []
    for reference in candidates:
        target = resolve_written_path(snapshot, base_directories, reference.path)
        attempt = IntendedTarget(reference, target)
        if target.exists and target.kind != "directory":
            return _apply_actual_case(snapshot, attempt)
        attempts.append(attempt)
    if not attempts:
        return None
    for attempt in attempts:
        if attempt.target.exists:
            return _apply_actual_case(snapshot, attempt)

    # The later bare candidates only end the path elsewhere, which is too speculative to search for.
    plausible_attempts = [attempts[0]]
    plausible_attempts += (attempt for attempt in attempts[1:] if attempt.reference.form != "bare")
    for attempt in plausible_attempts:
        if mismatched := _find_mismatched_target(snapshot, base_directories, attempt.reference):
            return mismatched
    for attempt in plausible_attempts:
        if attempt.reference.form == "backslash":
            return attempt
    return attempts[0]


def _find_mismatched_target(
    snapshot: Snapshot, base_directories: BaseDirectories, reference: Reference
) -> IntendedTarget | None:
    """Return the target of `reference` from a fallback base or in another letter case, or None."""
    path = reference.path
    is_single_word = "." not in path and "/" not in path  # it could match by coincidence
    if is_single_word or path.startswith("~/"):
        return None
    has_leading_slash = path.startswith("/")
    fallback_bases = (snapshot.project.root,) if has_leading_slash else base_directories.fallback
    for base in fallback_bases:
        target = snapshot.resolve_path(join_path(base, path.lstrip("/")))
        if target.exists and not (has_leading_slash and target.kind == "directory"):
            return IntendedTarget(reference, target, "base")
    expanded_path = expand_variables(base_directories, path)
    for base in dict.fromkeys(base_directories.primary):
        if actual_target := _find_ignoring_case(snapshot, join_path(base, expanded_path)):
            return IntendedTarget(reference, actual_target, "case")
    return None


def _apply_actual_case(snapshot: Snapshot, intended: IntendedTarget) -> IntendedTarget:
    """Return `intended`, or a "case" mismatch if its target's actual name is spelled differently.

    The difference can be in letter case or in Unicode normalization form.
    """
    if not _IS_FILE_SYSTEM_CASE_INSENSITIVE and intended.reference.path.isascii():
        return intended
    actual_target = _find_ignoring_case(snapshot, intended.target.path)
    root_length = len(snapshot.project.root)
    if actual_target and actual_target.path[root_length:] != intended.target.path[root_length:]:
        return IntendedTarget(intended.reference, actual_target, "case")
    return intended


def _find_ignoring_case(snapshot: Snapshot, path: str) -> ResolvedPath | None:
    """Return the existing project path that equals `path` apart from case and Unicode form.

    Return None if there is none.
    """
    root = snapshot.project.root
    if not is_within(path, root):
        return None
    target = snapshot.resolve_path(root)
    for component in to_relative_path(path, root).split("/"):
        actual_name = snapshot.find_actual_name(target, component)
        if actual_name is None:
            return None
        target = snapshot.resolve_path(os.path.join(target.path, actual_name))
    return target if target.exists else None
