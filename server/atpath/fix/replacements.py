"""Finds the existing files that a reference to a missing file may be intended for."""

import os
import posixpath
from itertools import product
from typing import NamedTuple

from atpath.base.paths import get_name, get_parent, join_path, to_relative_path
from atpath.db.project_history import PathAtCommit
from atpath.db.snapshot import ResolvedPath, Snapshot
from atpath.fix.model import Applicability
from atpath.fix.similar_names import find_similar_path
from atpath.git.renames import PathHistory
from atpath.lint.rules.bad_scope import PatternTargetRemoved
from atpath.lint.rules.missing_file import TargetRemoved
from atpath.lint.rules.stale_path import PathRemoved
from atpath.lint.rules.stale_range import RangeChanged, RangeMoved
from atpath.semantic.model import AgentFileBinding, Resolution
from atpath.semantic.path_resolver import can_refer_to_repository
from atpath.semantic.reference_versions import find_reference_versions
from atpath.syntax.document import Document

_REMOVAL_REASONS = TargetRemoved, PathRemoved, PatternTargetRemoved
_STALE_RANGE_REASONS = RangeMoved, RangeChanged


class Replacement(NamedTuple):
    """An existing file or directory that a reference could name instead of its missing target."""

    target: ResolvedPath
    applicability: Applicability
    title_suffix: str = ""  # appended to the title of the fix


class _OriginalTarget(NamedTuple):
    """The path that a reference named in the commit that wrote it, and what became of that path."""

    path_at_commit: PathAtCommit
    history: PathHistory


class ReplacementFinder:
    """Finds replacements for the `missing` target of a reference in `document`, for `binding`."""

    def __init__(
        self, snapshot: Snapshot, document: Document, binding: AgentFileBinding, missing: Resolution
    ) -> None:
        self._snapshot = snapshot
        self._binding = binding
        self._missing = missing
        self._missing_path = missing.target.display_path
        self._prompt_path = to_relative_path(binding.real_path, snapshot.project.root)
        self._can_have_history = not os.path.isabs(self._missing_path) and can_refer_to_repository(
            snapshot, binding, missing.reference, missing.target.path
        )
        self._original = self._find_original_target(document) if self._can_have_history else None

    def find_renamed(self) -> Replacement | None:
        """Return the existing file that git's renames lead to, or None if there is none."""
        if not self._can_have_history:
            return None
        original = self._original
        history = (
            original.history if original else self._snapshot.history.trace_path(self._missing_path)
        )
        if history.similar_path:
            title_suffix = ", which git shows as similar"
            return self._create_replacement(history.similar_path, "unsafe", title_suffix)
        new_path = history.new_path
        if original and not new_path and not history.date:  # only the prompt has moved
            new_path = original.path_at_commit.path
        if not new_path:
            return None
        applicability: Applicability = "safe" if self._is_rename_safe() else "unsafe"
        return self._create_replacement(new_path, applicability, ", as renamed in git")

    def find_suggestions(self) -> list[Replacement]:
        """Return up to two replacements that are guessed from the missing file's name.

        The first has a similar name in the same directory. The second has the same name elsewhere.
        """
        similar_path = find_similar_path(self._snapshot, self._missing.target)
        paths = [path for path in (similar_path, self._find_same_name()) if path is not None]
        if self._original and paths:
            # Two files that existed at the same time are different files.
            commit = self._original.path_at_commit.commit
            coexisting_paths = self._snapshot.history.filter_existing(paths, commit)
            paths = [path for path in paths if path not in coexisting_paths]
        suggestions = []
        for path in paths:
            replacement = self._create_replacement(path, "suggestion")
            if replacement and replacement.target.real_path != self._binding.real_path:
                suggestions.append(replacement)
        return suggestions

    def _is_rename_safe(self) -> bool:
        """Return whether following git's rename certainly keeps the meaning of the reference."""
        if not self._original:
            return False
        if self._missing.reference.kind not in ("mention", "link", "file variable"):
            return False
        # A new path would make the line look newly written, and so hide its stale range.
        if any(isinstance(reason, _STALE_RANGE_REASONS) for reason in self._missing.reasons):
            return False
        if not self._original.history.new_path:
            return True  # only the prompt has moved
        return self._snapshot.history.is_rename_certain(self._original.path_at_commit)

    def _find_original_target(self, document: Document) -> _OriginalTarget | None:
        """Return what the reference in `document` named when it was written, or None if unknown.

        That is the missing path, if it was removed since. If the prompt has moved, it may be the
        path that the reference led to from the prompt's old directory.
        """
        history = self._snapshot.history
        binding = self._binding
        reference = self._missing.reference
        was_removed = any(isinstance(reason, _REMOVAL_REASONS) for reason in self._missing.reasons)
        is_file_relative = (
            reference.kind == "link"
            or os.path.dirname(binding.path) in binding.base_directories.primary
        )
        may_have_moved = is_file_relative and not was_removed
        old_prompt_paths = history.find_old_paths(self._prompt_path) if may_have_moved else []
        if not was_removed and not old_prompt_paths:
            return None
        versions = find_reference_versions(self._snapshot, document, binding.real_path, reference)
        queries = []
        if was_removed:
            for version in versions:
                queries.append(PathAtCommit(version.commit, self._missing_path, has_range=False))
        for old_prompt_path, version in product(old_prompt_paths, versions):
            path = posixpath.normpath(get_parent(old_prompt_path) + reference.path)
            is_in_project = not path.startswith(("../", "/"))
            if is_in_project and history.filter_existing([old_prompt_path], version.commit):
                queries.append(PathAtCommit(version.commit, path, has_range=False))
        return self._find_first_with_history(queries)

    def _find_first_with_history(self, queries: list[PathAtCommit]) -> _OriginalTarget | None:
        """Return the first of `queries` for which git has a path history, or None if none has."""
        if not queries:
            return None
        histories = self._snapshot.history.get_path_histories(queries) or {}
        for query in queries:
            history = histories.get(query)
            if isinstance(history, PathHistory):
                return _OriginalTarget(query, history)
        return None

    def _find_same_name(self) -> str | None:
        """Return the project path with the missing file's name and most of its directory names.

        Return None if no file has that name, or if the best ones are tied.
        """
        matches = self._snapshot.find_by_name(get_name(self._missing_path))
        paths = [path.rstrip("/") for path in matches]
        prompt_directory = get_parent(self._prompt_path)
        is_skill = get_name(self._prompt_path) == "SKILL.md"
        if is_skill and self._missing_path.startswith(prompt_directory):
            # A skill's own file is not replaced with one from outside the skill.
            paths = [path for path in paths if path.startswith(prompt_directory)]
        components = self._missing_path.split("/")
        if len(paths) > 1:  # a common name, such as SKILL.md, means something only in its directory
            parent_and_name = "/" + "/".join(components[-2:])
            paths = [path for path in paths if f"/{path}".endswith(parent_and_name)]
        scores = {path: len(set(components).intersection(path.split("/"))) for path in paths}
        best_score = max(scores.values(), default=0)
        best_paths = [path for path, score in scores.items() if score == best_score]
        return best_paths[0] if len(best_paths) == 1 else None

    def _create_replacement(
        self, relative_path: str, applicability: Applicability, title_suffix: str = ""
    ) -> Replacement | None:
        """Return a replacement for the project's `relative_path`, or None if nothing is there.

        `title_suffix` is appended to the label of the fix.
        """
        target = self._snapshot.resolve_path(join_path(self._snapshot.project.root, relative_path))
        if target.kind not in ("file", "directory"):
            return None
        return Replacement(target, applicability, title_suffix)
