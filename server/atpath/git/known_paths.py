"""The paths that git tracks, or has tracked recently enough to matter for one prompt."""

from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from atpath.git.sorted_paths import SortedPaths


class DeletedFiles(NamedTuple):
    """The files that some of the latest commits have deleted."""

    paths: SortedPaths
    log_indexes: Mapping[str, int]  # of the latest commit that deleted each


class KnownPaths(NamedTuple):
    """The `current_paths`, and those that were deleted in the latest `commit_count` commits.

    The methods take paths relative to a project root, which `prefix` leads to in the repository.
    """

    prefix: str
    current_paths: Sequence[SortedPaths]
    deleted_files: DeletedFiles  # it may cover more commits
    commit_count: int
    is_complete: bool  # False if the clone is shallow, or reading the log failed

    def filter_entry_names(self, directory: str, names: Set[str]) -> set[str]:
        """Return the `names` that may be known entries of `directory`, which is "." for the root.

        This is a fast test, which may also return names that were deleted in older commits.
        """
        full_directory = (self.prefix + directory).removesuffix("/.")
        path_sets = *self.current_paths, self.deleted_files.paths
        return set().union(*(paths.list_entry_names(full_directory) & names for paths in path_sets))

    def contains(self, path: str) -> bool:
        """Return whether `path` is a known file, or a directory that contains one."""
        path = self.prefix + path
        if any(paths.contains(path) for paths in self.current_paths):
            return True
        deleted_paths, log_indexes = self.deleted_files
        return deleted_paths.contains(path) and any(
            log_indexes.get(file, self.commit_count) < self.commit_count
            for file in (path, *deleted_paths.list_files_below(path))
        )
