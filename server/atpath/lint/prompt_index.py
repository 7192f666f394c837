"""Which files each of a set of prompts contains, and the reverse."""

from collections.abc import Mapping
from typing import NamedTuple


class PromptEntry(NamedTuple):
    """One prompt in an index."""

    dialect: str  # "" if it is read by the agents that find it
    is_checked: bool  # if false, it has no violations, but edits are verified against it
    real_paths: tuple[str, ...]  # its own, then those of its imports and referenced documents
    inodes: Mapping[str, tuple[int, int]]  # of the `real_paths` that have several hard links
    has_error: bool  # it cannot be read


class PromptIndex:
    """A set of prompts by path, with symlinks unresolved. A copy is cheap, and is independent."""

    def __init__(self) -> None:
        self.entries: dict[str, PromptEntry] = {}
        self._paths_by_file: dict[str, set[str]] = {}
        self._unshared_files: set[str] = set()  # whose set in `_paths_by_file` no copy has
        self._inodes: dict[str, tuple[int, int]] = {}

    def copy(self) -> "PromptIndex":
        """Return a copy, which another thread may use."""
        other = PromptIndex()
        other.entries = self.entries.copy()
        other._paths_by_file = self._paths_by_file.copy()
        other._inodes = self._inodes.copy()
        self._unshared_files = set()
        return other

    def set_entry(self, path: str, entry: PromptEntry | None) -> set[str]:
        """Add or replace the prompt at `path`, or remove it if `entry` is None.

        Return the real paths of the files that it contains or contained, or none if it is equal.
        """
        previous = self.entries.get(path)
        if entry == previous:
            return set()
        old_files = set(previous.real_paths if previous else ())
        new_files = set(entry.real_paths if entry else ())
        for real_path in old_files - new_files:
            self._get_unshared_paths(real_path).remove(path)
            if not self._paths_by_file[real_path]:
                del self._paths_by_file[real_path]
                self._unshared_files.remove(real_path)
                self._inodes.pop(real_path, None)
        for real_path in new_files - old_files:
            self._get_unshared_paths(real_path).add(path)
        if entry:
            self.entries[path] = entry
            self._inodes.update(entry.inodes)
        else:
            del self.entries[path]
        return old_files | new_files

    def list_files(self) -> list[str]:
        """Return the real paths of the files that any prompt contains."""
        return list(self._paths_by_file)

    def find_dependent_prompts(self, real_path: str) -> list[str]:
        """Return the sorted paths of the prompts that contain the file at `real_path`."""
        return sorted(self._paths_by_file.get(real_path, ()))

    def find_hard_links(self, real_path: str) -> list[str]:
        """Return the real paths of the other contained files with the inode of `real_path`."""
        inode = self._inodes.get(real_path)
        if inode is None:
            return []
        return [
            path for path, other in self._inodes.items() if other == inode and path != real_path
        ]

    def get_reported_path(self, real_path: str) -> str:
        """Return the path at which to report the violations of the file at `real_path`.

        That is `real_path`, unless the file is an unreadable prompt that was found as a symlink.
        """
        paths = self.find_dependent_prompts(real_path)
        return next((path for path in paths if self.entries[path].has_error), real_path)

    def _get_unshared_paths(self, real_path: str) -> set[str]:
        """Return the set of the prompts that contain `real_path`, for modification."""
        if real_path not in self._unshared_files:
            self._unshared_files.add(real_path)
            self._paths_by_file[real_path] = set(self._paths_by_file.get(real_path, ()))
        return self._paths_by_file[real_path]
