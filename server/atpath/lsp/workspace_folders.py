"""The client's workspace folders, and which of them the user is working in."""

import os
from collections.abc import Iterable

from atpath.base.paths import is_within, to_real_path, to_relative_path


class WorkspaceFolders:
    """The open workspace folders, and the directory of the active file."""

    def __init__(self) -> None:
        # Maps the real path of each workspace folder to the path at which the client opened it.
        self.client_paths: dict[str, str] = {}
        self._active_file_directory: str | None = None  # a real path, at any depth

    def set_paths(self, client_paths: Iterable[str]) -> None:
        """Replace the workspace folders with those at `client_paths`."""
        self.client_paths = {to_real_path(path): path for path in client_paths}

    def find_containing(self, real_path: str) -> str | None:
        """Return the real path of the innermost workspace folder around `real_path`, or None."""
        ancestors = (
            directory for directory in self.client_paths if is_within(real_path, directory)
        )
        return max(ancestors, key=len, default=None)

    def set_active_file(self, path: str) -> None:
        """Make `path` the active file, unless workspace folders exist and it is outside them."""
        directory = to_real_path(os.path.dirname(path))
        if self.find_containing(directory) or not self.client_paths:
            self._active_file_directory = directory

    def get_active_directory(self) -> str | None:
        """Return the client's path of the active file's workspace folder, or else of the first one.

        Without workspace folders, return the active file's directory, or None if no file is active.
        """
        if not self.client_paths:
            return self._active_file_directory
        if self._active_file_directory:
            real_path = self.find_containing(self._active_file_directory)
            if real_path:
                return self.client_paths[real_path]
        return next(iter(self.client_paths.values()))

    def format_display_path(self, path: str, project_root: str) -> str:
        """Return `path` relative to the workspace folder that contains it.

        A path outside all of them is relative to the first one inside `project_root`, or else to
        `project_root`. With several workspace folders, the base directory's name is prepended.
        """
        directories_in_project = (
            directory for directory in self.client_paths if is_within(directory, project_root)
        )
        base_directory = self.find_containing(path) or next(directories_in_project, project_root)
        relative_path = to_relative_path(path, base_directory)
        if len(self.client_paths) > 1:
            return f"{os.path.basename(base_directory)}/{relative_path}"
        return relative_path
