"""A sorted list of file paths that supports directory queries by binary search."""

from bisect import bisect_left
from collections.abc import Iterable


class SortedPaths:
    """Relative file paths, and the directories that they imply. No path ends with `/`."""

    def __init__(self, files: Iterable[str] = ()) -> None:
        self.files = sorted(files)
        self._entry_names: dict[str, set[str]] = {}  # by directory

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, SortedPaths) and self.files == other.files)

    def contains(self, path: str) -> bool:
        """Return whether `path` is one of the files, or a directory that contains one."""
        index = bisect_left(self.files, path)
        if index == len(self.files) or not self.files[index].startswith(path):
            return False
        return self.files[index] == path or self.has_directory(path)

    def has_directory(self, path: str) -> bool:
        """Return whether any file is below `path`."""
        indexes = find_directory_slice(self.files, path)
        return bool(indexes.start < indexes.stop)

    def list_files_below(self, directory: str) -> list[str]:
        """Return the files below `directory`, at any depth."""
        return self.files[find_directory_slice(self.files, directory)]

    def list_entry_names(self, directory: str) -> set[str]:
        """Return the names of the entries in the root-relative `directory`. The root is `.`."""
        if directory not in self._entry_names:
            self._entry_names[directory] = self._collect_entry_names(directory)
        return self._entry_names[directory]

    def _collect_entry_names(self, directory: str) -> set[str]:
        """Return the same as `list_entry_names(directory)`, without using the cache."""
        if directory == ".":
            prefix = ""
            indexes = slice(0, len(self.files))
        else:
            prefix = f"{directory}/"
            indexes = find_directory_slice(self.files, directory)
        names = set()
        index = indexes.start
        while index < indexes.stop:
            name, slash, _ = self.files[index][len(prefix) :].partition("/")
            names.add(name)
            index = find_directory_slice(self.files, prefix + name).stop if slash else index + 1
        return names


def find_directory_slice(sorted_files: list[str], directory: str) -> slice:
    """Return the slice of `sorted_files` that is below `directory`, which has no final `/`."""
    start = bisect_left(sorted_files, f"{directory}/")
    stop = bisect_left(sorted_files, f"{directory}0")  # `0` is the character after `/`
    return slice(start, stop)
