"""Finds the files that an agent reads from a directory, and why it skips some of them."""

import os
from collections.abc import Iterable, Iterator

from atpath.agents.model import Agent, FilePattern
from atpath.agents.pattern_matching import find_search_directories
from atpath.base.paths import is_within, join_path, to_posix_path, to_relative_path
from atpath.db.snapshot import Snapshot
from atpath.semantic.agent_settings import find_settings_restriction, get_file_patterns
from atpath.semantic.bindings import create_binding
from atpath.semantic.heuristics.file_names import is_readme
from atpath.semantic.model import AgentFileBinding
from atpath.semantic.reasons import (
    Miscased,
    Misnamed,
    NeedsApproval,
    Overridden,
    Reason,
    SymlinkNotFollowed,
)
from atpath.semantic.search_scopes import list_search_directories
from atpath.semantic.targets import is_file_or_secret
from atpath.syntax.document import parse_document

_MAX_DIRECTORY_DEPTH = 20


def find_startup_bindings(
    snapshot: Snapshot, agent: Agent, start_directory: str, file_patterns: Iterable[FilePattern]
) -> list[AgentFileBinding]:
    """Return a binding for each file that `agent` finds by `file_patterns` when it is started.

    Files in the home directory are first, followed by files in the outermost directory.
    `start_directory` is where the agent is started.
    """
    bindings: list[AgentFileBinding] = []
    for file_pattern in file_patterns:
        is_root_only = file_pattern.depth == "root" and file_pattern.correct_path is not None
        directories = list_search_directories(snapshot, file_pattern.search_scope, start_directory)
        for directory in directories:
            if is_root_only and directory != snapshot.project.root:
                continue
            bindings += find_bindings_in_directory(
                snapshot, agent, file_pattern, directory, start_directory
            )
    return sorted(bindings, key=_get_load_order)


def find_bindings_in_directory(
    snapshot: Snapshot,
    agent: Agent,
    file_pattern: FilePattern,
    directory: str,
    start_directory: str,
) -> list[AgentFileBinding]:
    """Return a binding of `agent` for each file that `file_pattern` matches in `directory`.

    A file that the agent skips when it is started in `start_directory` has an `unread_reason`.
    """
    paths = list(find_matching_files(snapshot, file_pattern, directory))
    if file_pattern.correct_path:
        paths = [
            path
            for path in paths
            if find_corrected_path(snapshot, agent, file_pattern, path, directory)
        ]
    elif file_pattern.ignores_case and "*" not in file_pattern.glob:
        # Of several names that differ only in case, the agent reads one, and prefers the exact one.
        exact_path = join_path(directory, file_pattern.glob)
        paths = [exact_path] if exact_path in paths else paths[:1]
    bindings = []
    for path in paths:
        binding = create_binding(snapshot, agent, file_pattern, path, directory)
        binding = binding._replace(start_directory=start_directory)
        bindings.append(add_unread_reason(snapshot, binding))
    return bindings


def find_matching_files(
    snapshot: Snapshot, file_pattern: FilePattern, directory: str
) -> Iterator[str]:
    """Yield the files that `file_pattern` matches in `directory`, including git-ignored ones."""
    for path in _iter_matching_paths(snapshot, file_pattern, directory):
        if is_file_or_secret(snapshot.resolve_path(path)):
            yield path


def walk_following_symlinks(
    snapshot: Snapshot,
    directory: str,
    max_depth: int = _MAX_DIRECTORY_DEPTH,
    ancestor_real_paths: tuple[str, ...] = (),
) -> Iterator[str]:
    """Yield the path of each file up to `max_depth` levels below `directory`, except dependencies.

    Symlinks are followed as an agent follows them, as far as the snapshot's guards allow. The
    recursive calls pass `ancestor_real_paths` to detect symlink cycles.
    """
    target = snapshot.resolve_path(directory)
    if any(is_within(ancestor, target.real_path) for ancestor in ancestor_real_paths):
        return
    for name in snapshot.list_names(target):
        path = os.path.join(directory, name.rstrip("/"))
        if not name.endswith("/"):
            yield path
        elif max_depth > 1 and not snapshot.project.is_dependency(os.path.join(path, "*")):
            yield from walk_following_symlinks(
                snapshot, path, max_depth - 1, (*ancestor_real_paths, target.real_path)
            )


def add_unread_reason(snapshot: Snapshot, binding: AgentFileBinding) -> AgentFileBinding:
    """Return `binding` with `unread_reason` set if its agent skips the file, or else unchanged."""
    reason = binding.unread_reason or _find_unread_reason(snapshot, binding)
    return binding._replace(unread_reason=reason) if reason else binding


def find_overriding_files(snapshot: Snapshot, binding: AgentFileBinding) -> Iterator[str]:
    """Yield the files that the agent reads instead of the file of `binding`, the nearest first."""
    file_pattern = binding.file_pattern
    rule = file_pattern.override_rule
    if not rule:
        return
    start_directory = binding.start_directory or snapshot.project.root
    scope_directories = list_search_directories(
        snapshot, file_pattern.search_scope, start_directory
    )
    directories = [binding.search_directory]
    if rule.extent == "session" or (
        rule.extent == "start" and binding.search_directory in scope_directories
    ):
        directories += reversed(scope_directories)
    for directory in dict.fromkeys(directories):
        for name in rule.names:
            target = snapshot.resolve_path(join_path(directory, name))
            if target.kind != "file" or _is_user_level_file(snapshot, binding, directory, name):
                continue
            if find_settings_restriction(snapshot, binding, target):
                continue
            if not (rule.ignores_blank_files and _is_blank_file(snapshot, directory, name)):
                yield target.path


def find_corrected_path(
    snapshot: Snapshot, agent: Agent, file_pattern: FilePattern, path: str, search_directory: str
) -> str | None:
    """Return the path at which `agent` would find the misnamed file at `path`.

    Return None if `file_pattern` is not a pattern for misnamed files, if the file is a README or
    the agent already finds it, or if the corrected path exists.
    `search_directory` is the directory in which `file_pattern` matched.
    """
    if not file_pattern.correct_path or is_readme(path):
        return None
    regular_patterns = get_file_patterns(snapshot, agent, snapshot.project.root)
    if any(find_search_directories(pattern, to_posix_path(path)) for pattern in regular_patterns):
        return None
    relative_path = to_relative_path(path, search_directory)
    corrected_path = join_path(search_directory, file_pattern.correct_path(relative_path))
    directory, name = os.path.split(corrected_path)
    is_taken = snapshot.find_actual_name(snapshot.resolve_path(directory), name) == name
    return None if is_taken else corrected_path


def _get_load_order(binding: AgentFileBinding) -> tuple[bool, int]:
    """Return a sort key that puts home directory files first, then the outermost directories."""
    return binding.file_pattern.search_scope != "home", len(binding.search_directory)


def _iter_matching_paths(
    snapshot: Snapshot, file_pattern: FilePattern, directory: str
) -> Iterator[str]:
    """Yield the paths that `file_pattern` matches in `directory`. A literal one need not exist."""
    literal_prefix, star, glob_rest = file_pattern.glob.partition("*")
    if not star and not file_pattern.ignores_case:
        yield join_path(directory, literal_prefix)
        return
    max_depth = _MAX_DIRECTORY_DEPTH if "**" in file_pattern.glob else glob_rest.count("/") + 1
    walk_root = join_path(directory, os.path.dirname(literal_prefix))
    posix_directory = to_posix_path(directory).rstrip("/")
    for path in walk_following_symlinks(snapshot, walk_root, max_depth):
        if posix_directory in find_search_directories(file_pattern, to_posix_path(path)):
            yield path


def _is_user_level_file(
    snapshot: Snapshot, binding: AgentFileBinding, directory: str, name: str
) -> bool:
    """Return whether `name` in `directory` is a user's file, while `binding` is a project's file.

    A user's file, such as `~/.claude/CLAUDE.md`, does not override the files of a project.
    """
    if "/" not in name or binding.file_pattern.search_scope == "home":
        return False
    return directory == snapshot.home_directory


def _is_blank_file(snapshot: Snapshot, directory: str, name: str) -> bool:
    """Return whether `name` in `directory` has only white space, front matter and comments."""
    document = parse_document(snapshot.read_unguarded_text(directory, name))
    return not document.text_without_metadata.strip()


def _find_unread_reason(snapshot: Snapshot, binding: AgentFileBinding) -> Reason | None:
    """Return why the agent of `binding` skips its file, or None if it reads the file."""
    root = snapshot.project.root
    if overriding_path := next(find_overriding_files(snapshot, binding), None):
        return Overridden(overriding_path=to_relative_path(overriding_path, root))
    corrected_path = find_corrected_path(
        snapshot, binding.agent, binding.file_pattern, binding.path, binding.search_directory
    )
    if corrected_path:
        reason_type = Miscased if corrected_path.lower() == binding.path.lower() else Misnamed
        return reason_type(correct_path=to_relative_path(corrected_path, root))
    if reason := _find_symlink_restriction(snapshot, binding):
        return reason
    if binding.dialect.max_import_depth:
        return find_settings_restriction(snapshot, binding, snapshot.resolve_path(binding.path))
    return None


def _find_symlink_restriction(snapshot: Snapshot, binding: AgentFileBinding) -> Reason | None:
    """Return why the agent does not follow a symlink in the path of `binding`, or None."""
    if binding.real_path == binding.path:
        return None
    file_pattern = binding.file_pattern
    if (
        file_pattern.symlinks_need_approval
        and binding.start_directory
        and not is_within(binding.real_path, binding.start_directory)
    ):
        return NeedsApproval()
    # The agent follows symlinks up to `glob_root`, but none between that and `checked_path`.
    literal_prefix, _, _ = file_pattern.glob.partition("*")
    glob_root = join_path(binding.search_directory, literal_prefix)
    checked_path = {
        "all": glob_root,
        "to files": os.path.dirname(binding.path),
        "none": binding.path,
    }[file_pattern.followed_symlinks]
    real_path = snapshot.resolve_symlinks(checked_path)
    path_without_symlinks = join_path(
        snapshot.resolve_symlinks(glob_root), to_relative_path(checked_path, glob_root)
    )
    return None if real_path == path_without_symlinks else SymlinkNotFollowed()
