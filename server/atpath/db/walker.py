"""Lists a project's files and directories that are not ignored, with incremental refreshes."""

import os
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

from atpath.base import disk, limits
from atpath.base.errors import AtpathError
from atpath.base.paths import (
    collect_parent_directories,
    get_name,
    get_parent,
    iter_parent_directories,
    join_path,
    to_posix_path,
    to_real_path,
)
from atpath.base.yielding import YieldCallback, skip_yield
from atpath.db.directory_scan import scan_directory
from atpath.db.files import TIMESTAMP_GRANULARITY_NS
from atpath.git.ignore import IgnoreMatcher
from atpath.git.sorted_paths import find_directory_slice

# Dependencies, caches and VCS data, which are skipped even if no rule ignores them.
EXCLUDED_DIRECTORY_NAMES = frozenset(
    {".git", ".hg", ".svn", "node_modules", "__pycache__", ".venv"}
)
# Replaces an mtime that is too recent to reveal another change, so the directory is scanned again.
_UNRELIABLE_MTIME = -1
_MAX_GIT_FILE_BYTES = 4096

# Maps each tracked path to itself, so that the walker can reuse git's string objects.
_TrackedPaths = Mapping[str, str]


class PathChanges(NamedTuple):
    """The paths that entered and left the file list."""

    added: list[str]
    removed: list[str]


class _DirectoryScan(NamedTuple):
    """The entries of one directory, as root-relative paths."""

    mtime_ns: int
    listed: tuple[str, ...] = ()  # the entries that are not known to be ignored
    ignored: tuple[str, ...] = ()


_NOT_SCANNED = _DirectoryScan(0)


class FileWalker:
    """The directory tree below `root`. Symlinks are listed, but never followed.

    Paths are relative to `root`. A directory's path ends with `/`, and the root's is "".
    `list_names` reads one absolute directory, as `scan_directory` does.
    """

    def __init__(
        self,
        root: str,
        ignore_matcher: IgnoreMatcher,
        yield_callback: YieldCallback = skip_yield,
        list_names: Callable[[str], list[str]] = scan_directory,
    ) -> None:
        self._root = os.path.join(root, "")  # with a final separator
        self._ignore_matcher = ignore_matcher
        self._yield_callback = yield_callback
        self._list_names = list_names
        self._scans: dict[str, _DirectoryScan] = {}  # by directory
        self._rule_signatures: dict[str, disk.FileSignature] = {}  # by absolute path
        self._path_count = 0

    def list_tracked_paths(self) -> list[str]:
        """Return git's tracked files and their directories, except `EXCLUDED_DIRECTORY_NAMES`.

        This approximates a walk, and is much faster. Raises AtpathError if there are too many.
        """
        repository = self._ignore_matcher.repository
        files = repository.list_tracked_files().files.copy() if repository else []
        self._check_path_count(len(files))
        directories = collect_parent_directories(files)
        excluded_names = tuple(f"{name}/" for name in EXCLUDED_DIRECTORY_NAMES)
        excluded_directories = [
            directory
            for directory in directories
            if directory.endswith(excluded_names) and get_name(directory) in excluded_names
        ]
        for excluded in excluded_directories:
            indexes = find_directory_slice(files, excluded[:-1])
            parents = collect_parent_directories(files[indexes])
            directories.difference_update(path for path in parents if path.startswith(excluded))
            del files[indexes]
        return [*files, *directories]

    @property
    def directory_count(self) -> int:
        """The number of directories found so far that are not ignored, including the root."""
        return len(self._scans)

    def list_entries(self, directory: str) -> tuple[str, ...]:
        """Return the paths in `directory` that are not ignored, or none if it is not scanned."""
        return self._scans.get(directory, _NOT_SCANNED).listed

    def list_ignored_entries(self, directory: str) -> tuple[str, ...] | None:
        """Return the ignored paths in `directory`.

        Returns None if `directory` has not been scanned, for example because it is ignored itself.
        """
        scan = self._scans.get(directory, _NOT_SCANNED)
        return None if scan is _NOT_SCANNED else scan.ignored

    def list_ignored(self) -> list[str]:
        """Return the ignored paths whose parent directory is not ignored. Thread-safe."""
        scans = list(self._scans.values())  # a copy, because another thread may be refreshing
        return [path for scan in scans for path in scan.ignored]

    def is_ignored(self, path: str) -> bool:
        """Return whether `path`, or a directory above it, was found to be ignored."""
        while (ignored_paths := self.list_ignored_entries(get_parent(path))) is None and path:
            path = get_parent(path)
        return path in (ignored_paths or ())

    def list_rule_files(self) -> list[str]:
        """Return the absolute paths of the files that have decided which paths are ignored."""
        return list(self._rule_signatures)

    def refresh(self, tracked_paths: list[str] | None = None) -> PathChanges:
        """Update the tree from the disk, and return the changes since the previous call.

        The first call returns the changes relative to `tracked_paths`, a result of
        `list_tracked_paths`, or else every path. If nothing changed, a later call costs one `stat`
        per directory. Raises AtpathError if the project has too many paths.
        """
        if not self._scans:
            return self._walk_from_root(tracked_paths)
        changes = PathChanges([], [])
        self._walk_directories(self._find_modified_directories(), changes, None)
        if directories := self._poll_rule_files():
            tracked = {path: path for path in self.list_tracked_paths()}
            self._walk_directories(directories, changes, tracked)
        added = set(changes.added)
        removed = set(changes.removed)
        return PathChanges(list(added - removed), list(removed - added))

    def _walk_from_root(self, tracked_paths: list[str] | None) -> PathChanges:
        """Do the first walk. Return its differences from `tracked_paths`, or all paths if None."""
        self._watch_rule_files(*self._ignore_matcher.list_rule_files(""))
        tracked = {
            path: path
            for path in (self.list_tracked_paths() if tracked_paths is None else tracked_paths)
        }
        changes = PathChanges([], [])
        self._walk_directories([""], changes, tracked)
        if tracked_paths is None:
            return changes
        # After these pops, `tracked` has only the paths that the walk did not find.
        untracked_paths = [path for path in changes.added if not tracked.pop(path, None)]
        return PathChanges(added=untracked_paths, removed=list(tracked))

    def _poll_rule_files(self) -> list[str]:
        """Return the outermost directories whose ignore rules changed since the previous call."""
        self._watch_rule_files(*self._ignore_matcher.list_rule_files(""))
        directories = set()
        for path, old_signature in list(self._rule_signatures.items()):
            signature = disk.read_signature(path)
            if signature == old_signature:
                continue
            self._rule_signatures[path] = signature
            if path.startswith(self._root) and path.endswith(f"{os.sep}.gitignore"):
                directories.add(get_parent(to_posix_path(path[len(self._root) :])))
            else:
                directories.add("")
        return [
            directory
            for directory in directories
            if directory in self._scans
            and directories.isdisjoint(iter_parent_directories(directory))
        ]

    def _watch_rule_files(self, *paths: str) -> None:
        """Record the signature of each new one of the absolute `paths`, for `_poll_rule_files`."""
        for path in paths:
            self._rule_signatures.setdefault(path, disk.read_signature(path))

    def _find_modified_directories(self) -> list[str]:
        """Return the known directories whose mtime differs from the recorded one."""
        return [
            directory
            for directory, scan in self._scans.items()
            if self._read_mtime(directory) != scan.mtime_ns
        ]

    def _read_mtime(self, directory: str) -> int:
        """Return the mtime of `directory` in nanoseconds, or 0 if `stat` fails."""
        self._yield_callback()
        try:
            return os.stat(self._root + directory).st_mtime_ns
        except OSError:
            return 0

    def _walk_directories(
        self, directories: list[str], changes: PathChanges, tracked: _TrackedPaths | None
    ) -> None:
        """Scan `directories` breadth-first, store the scans, and append to `changes`.

        With `tracked`, every subdirectory is entered and every untracked path is checked against
        the ignore rules. With None, only new paths are. Git is queried once per level.
        """
        is_full_walk = tracked is not None
        while directories:
            scans = {path: self._scan_directory(path, tracked) for path in directories}
            ignored_paths = self._ignore_matcher.filter_ignored(
                path
                for directory, scan in scans.items()
                for path in self._select_unchecked_paths(directory, scan, tracked)
            )
            directories = []
            for directory, scan in scans.items():
                if directory and directory not in self._scans:
                    continue  # removed with its parent, earlier in this level
                new_paths = self._store_scan(
                    directory, scan, ignored_paths, changes, is_full_walk=is_full_walk
                )
                children = self._scans[directory].listed if is_full_walk else new_paths
                directories += [path for path in children if path[-1] == "/"]
                self._check_path_count(self._path_count)

    def _scan_directory(self, directory: str, tracked: _TrackedPaths | None) -> _DirectoryScan:
        """Return a scan of `directory` with every entry in `listed`, and watch its .gitignore.

        The entries are reused if the mtime is unchanged. `tracked` is None in an incremental walk.
        """
        mtime_ns = self._read_mtime(directory)
        previous = self._scans.get(directory)
        if previous and previous.mtime_ns == mtime_ns:
            paths = [*previous.listed, *previous.ignored]
        else:
            paths = self._read_entry_paths(directory)
        if f"{directory}.gitignore" in paths:
            rule_file = join_path(self._root, f"{directory}.gitignore")
            if tracked is None and previous and previous.mtime_ns:
                # If the file is new, this makes the next poll check the existing entries again.
                self._rule_signatures.setdefault(rule_file, None)
            self._watch_rule_files(rule_file)
        if time.time_ns() - mtime_ns < TIMESTAMP_GRANULARITY_NS:
            mtime_ns = _UNRELIABLE_MTIME
        # Sharing git's strings halves the memory.
        return _DirectoryScan(mtime_ns, tuple(map(tracked.get, paths, paths) if tracked else paths))

    def _read_entry_paths(self, directory: str) -> list[str]:
        """Return the paths in `directory` on disk, except `EXCLUDED_DIRECTORY_NAMES`.

        Returns no paths if `directory` is unreadable or a linked worktree of this repository. If
        it is another repository, its rule files are watched.
        """
        paths = []
        absolute_directory = join_path(self._root, directory)
        for entry in self._list_names(absolute_directory):
            name = entry.partition("/")[0]
            if name not in EXCLUDED_DIRECTORY_NAMES:
                paths.append(directory + (entry if entry[-1] == "/" else name))
            elif name == ".git" and directory:
                if self._is_linked_worktree(os.path.join(absolute_directory, name)):
                    return []  # it holds only copies of the project's files
                self._watch_rule_files(*self._ignore_matcher.list_rule_files(directory))
        return paths

    def _is_linked_worktree(self, git_path: str) -> bool:
        """Return whether `git_path`, a `.git` entry, marks a worktree of the root's repository."""
        try:
            text = disk.read_file(git_path, _MAX_GIT_FILE_BYTES).text
        except OSError:
            return False
        git_directory = join_path(os.path.dirname(git_path), text.removeprefix("gitdir:").strip())
        parent = os.path.dirname(to_real_path(git_directory))
        return parent == join_path(self._root, ".git/worktrees")

    def _select_unchecked_paths(
        self, directory: str, scan: _DirectoryScan, tracked: _TrackedPaths | None
    ) -> list[str]:
        """Return the paths in `scan` that must be checked against the ignore rules.

        These are the paths that `tracked` lacks or, if it is None, that are new in `directory`.
        """
        previous = self._scans.get(directory, _NOT_SCANNED)
        checked_paths = {*previous.listed, *previous.ignored} if tracked is None else tracked
        return [path for path in scan.listed if path not in checked_paths]

    def _store_scan(
        self,
        directory: str,
        scan: _DirectoryScan,
        ignored_paths: set[str],
        changes: PathChanges,
        *,
        is_full_walk: bool,
    ) -> list[str]:
        """Store `scan` for `directory`, append to `changes`, and return the newly listed paths.

        The entries in `ignored_paths` are stored as ignored. Unless `is_full_walk`, so are those
        that were ignored before.
        """
        self._yield_callback()
        previous = self._scans.get(directory, _NOT_SCANNED)
        ignored_entries = ignored_paths.intersection(scan.listed)
        if not is_full_walk:
            ignored_entries.update(previous.ignored)
        if ignored_entries:
            scan = _DirectoryScan(
                scan.mtime_ns,
                listed=tuple(path for path in scan.listed if path not in ignored_entries),
                ignored=tuple(path for path in scan.listed if path in ignored_entries),
            )
        old_paths = {path: path for path in previous.listed}
        new_paths = [path for path in scan.listed if path not in old_paths]
        if old_paths:
            # Reuse the old string objects, which the callers still hold.
            scan = scan._replace(listed=tuple(map(old_paths.get, scan.listed, scan.listed)))
            self._remove_paths(list(old_paths.keys() - set(scan.listed)), changes)
        self._scans[directory] = scan
        self._scans.update((path, _NOT_SCANNED) for path in new_paths if path[-1] == "/")
        self._path_count += len(new_paths)
        changes.added.extend(new_paths)
        return new_paths

    def _remove_paths(self, paths: list[str], changes: PathChanges) -> None:
        """Remove `paths` and their descendants from the tree, and add them to `changes.removed`."""
        for path in paths:  # grows by the entries of each removed directory
            paths += self._scans.pop(path, _NOT_SCANNED).listed
        self._path_count -= len(paths)
        changes.removed.extend(paths)

    def _check_path_count(self, path_count: int) -> None:
        """Raise AtpathError if `path_count` exceeds the limit for one project."""
        if path_count > limits.MAX_PROJECT_PATHS:
            raise AtpathError(
                f"{self._root} has more than {limits.MAX_PROJECT_PATHS:,} files and directories. "
                "Ignore some in .gitignore, or create an atpath.toml in the subdirectory that you "
                "work in."
            )
