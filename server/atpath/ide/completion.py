"""The items to offer after `@`, `$` or `#file:`."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Literal, NamedTuple

from atpath.base.paths import get_name, join_path, to_posix_path, to_relative_path
from atpath.base.unicode import fold_case
from atpath.db.snapshot import ResolvedPath, Snapshot
from atpath.db.walker import EXCLUDED_DIRECTORY_NAMES
from atpath.fix.file_variable_insertion import FileVariableInsertionPoint
from atpath.fix.mention_insertion import CompletionEdit, InsertionPoint
from atpath.fuzzy.live_index import LiveIndex
from atpath.fuzzy.ranking import get_rank_key
from atpath.ide.completion_context import CompletionContext
from atpath.ide.completion_notices import describe_load_failure, describe_size_limit
from atpath.semantic.attachments import list_unignored_names
from atpath.semantic.mention_formatting import PathSuffix
from atpath.semantic.model import AgentFileBinding, BaseDirectories
from atpath.semantic.skills import find_skill, list_skill_names
from atpath.semantic.targets import resolve_written_path

# Each item is resolved at the cursor on every keystroke, and typing is faster than scrolling.
_MAX_MATCHES = 24  # two pages of VS Code's list
_MAX_LARGE_PROJECT_MATCHES = 12  # one page, because most items there change with each keystroke
_MAX_LISTED = 50  # entries of one directory, or skills
_LEADING_DIRECTORIES = re.compile(r"\A(?:\.\.?/|\$\{\w+\}/|/)+")  # `./`, `../`, `${NAME}/` or `/`


class Completion(NamedTuple):
    """One item of the completion list."""

    kind: Literal["file", "directory", "skill"]
    display_path: str  # relative to the project root
    edit: CompletionEdit
    notice: str = ""  # a short form of the diagnostic that the mention would get


class CompletionProvider:
    """Completes one mention at `insertion_point`, whose range or fragment is `suffix`.

    It caches its items, because most of a list is the same after the next keystroke.
    """

    def __init__(
        self,
        insertion_point: InsertionPoint | FileVariableInsertionPoint,
        bindings: Sequence[AgentFileBinding],
        suffix: str,
    ) -> None:
        self._insertion_point = insertion_point
        self._bindings = bindings
        self._suffix = PathSuffix(suffix)
        self._completions_by_path: dict[str, Completion] = {}

    def get_completions(
        self,
        snapshot: Snapshot,
        context: CompletionContext,
        index: LiveIndex,
        preferred_paths: Iterable[str],
    ) -> list[Completion]:
        """Return the items in `index` that match the query of `context`, the best first.

        Among equal matches, `preferred_paths` come first, in their order. They are relative to the
        project root.
        """
        project, insertion_point = snapshot.project, self._insertion_point
        if project.is_home_directory and not project.options.allow_outside:
            return []
        if context.kind == "skill" and isinstance(insertion_point, InsertionPoint):
            return _complete_skills(snapshot, insertion_point, context.query)
        paths = self._search_paths(snapshot, context, index, tuple(preferred_paths))
        if any(binding.dialect.skips_ignored_files for binding in self._bindings):
            insertion_point.snapshot.filter_ignored(paths)  # one git query for all items
        return list(map(self._get_path_completion, paths))

    def _search_paths(
        self,
        snapshot: Snapshot,
        context: CompletionContext,
        index: LiveIndex,
        preferred_paths: tuple[str, ...],
    ) -> list[str]:
        """Return the paths for `context`: those in a typed directory, then the fuzzy matches."""
        root = snapshot.project.root
        query = _LEADING_DIRECTORIES.sub("", context.query.removeprefix(to_posix_path(root)))
        base_directories = self._insertion_point.base_directories
        listed = _list_typed_directory(snapshot, base_directories, context.query, index)
        matcher = index.matcher
        match_count = _MAX_LARGE_PROJECT_MATCHES if matcher.is_large and query else _MAX_MATCHES
        matches = matcher.search(query, match_count + 1, preferred_paths)
        # Neither the prompt itself nor a directory that is already typed is useful.
        excluded = {to_relative_path(self._bindings[0].real_path, root)}
        if query.endswith("/"):
            excluded.add(query)
        candidates = (
            path for path in dict.fromkeys(chain(listed, matches)) if path not in excluded
        )
        paths = list(islice(candidates, max(len(listed), match_count)))
        if context.resolved and context.resolved.kind != "directory":
            # The query already names a file, so a list helps only if other paths contain it too.
            resolved_path = context.resolved.display_path
            other_paths = [path for path in paths if query in path and path != resolved_path]
            return [resolved_path, *other_paths] if other_paths else []
        return paths

    def _get_path_completion(self, path: str) -> Completion:
        """Return the cached item for `path`, which ends with `/` if it is a directory."""
        if path not in self._completions_by_path:
            self._completions_by_path[path] = self._build_path_completion(path)
        return self._completions_by_path[path]

    def _build_path_completion(self, path: str) -> Completion:
        """Return the item that inserts `path`, with a notice if it would not load completely."""
        insertion_point = self._insertion_point
        snapshot = insertion_point.snapshot
        absolute_path = join_path(snapshot.project.root, path)
        if path.endswith("/"):
            edit = insertion_point.build_path_edit(absolute_path + os.sep, self._suffix)
            return Completion("directory", path, edit, describe_load_failure(edit))
        edit = insertion_point.build_path_edit(absolute_path, self._suffix)
        notice = describe_load_failure(edit)
        is_whole_file = not self._suffix.attached and isinstance(insertion_point, InsertionPoint)
        if not notice and is_whole_file:
            target = snapshot.resolve_path(absolute_path)
            notice = describe_size_limit(snapshot.project.config, self._bindings, target)
        return Completion("file", path, edit, notice)


def _complete_skills(
    snapshot: Snapshot, insertion_point: InsertionPoint, query: str
) -> list[Completion]:
    """Return the items for the skills that have a word that starts with `query`.

    Matching is not fuzzy, because text such as `$HOME` and `$5` must not open a list.
    """
    skill_names = list_skill_names(snapshot)
    prefix_matches = [name for name in skill_names if name.startswith(query)]
    word_matches = [name for name in skill_names if f"-{query}" in f"-{name.lower()}"]
    completions = []
    for name in islice(dict.fromkeys(prefix_matches + word_matches), _MAX_LISTED):
        if target := find_skill(snapshot, name):
            edit = insertion_point.build_skill_edit(name, target)
            completions.append(
                Completion("skill", target.display_path, edit, describe_load_failure(edit))
            )
    return completions


def _list_typed_directory(
    snapshot: Snapshot, base_directories: BaseDirectories, query: str, index: LiveIndex
) -> list[str]:
    """Return the paths in the directory of `query` whose name contains the text after its last `/`.

    They are read from the disk, so that an ignored directory can be listed too.
    """
    written_directory, slash, typed_name = query.rpartition("/")
    if not slash:
        return []
    directory = resolve_written_path(snapshot, base_directories, written_directory + slash)
    if directory.kind != "directory":
        return []
    typed_name = fold_case(typed_name)

    def get_sort_key(name: str) -> tuple[bool, int, int, str, str]:
        folded_name = fold_case(name)
        category, _ = get_rank_key(name)
        # With nothing typed, dotfiles come last. Otherwise a shorter name is a closer match.
        distance = len(name) if typed_name else name.startswith(".")
        return not folded_name.startswith(typed_name), category, distance, folded_name, name

    names = _list_visible_names(snapshot, directory, index)
    matches = sorted((name for name in names if typed_name in fold_case(name)), key=get_sort_key)
    root = snapshot.project.root
    prefix = f"{to_relative_path(directory.path, root)}/" if directory.path != root else ""
    return [prefix + name for name in matches[:_MAX_LISTED]]


def _list_visible_names(snapshot: Snapshot, directory: ResolvedPath, index: LiveIndex) -> list[str]:
    """Return the names in `directory` that are not ignored, without git if `index` has read it."""
    ignored_paths = index.walker.list_ignored_entries(directory.display_path.removeprefix("./"))
    if ignored_paths is None:
        return list_unignored_names(snapshot, directory)
    hidden_names = {
        *map(get_name, ignored_paths),
        *(f"{name}/" for name in EXCLUDED_DIRECTORY_NAMES),
    }
    return [name for name in snapshot.list_names(directory) if name not in hidden_names]
