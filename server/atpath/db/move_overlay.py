"""A view of the disk as it will be after files and directories have been moved."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from atpath.base.disk import FileContent
from atpath.base.paths import is_within, join_path
from atpath.db import files
from atpath.db.directory_listing import DirectoryListing, NameHashes
from atpath.db.files import PathStatus
from atpath.db.snapshot import ResolvedPath, Snapshot

_MAX_SYMLINK_DEPTH = 40


class Move(NamedTuple):
    """The absolute paths of a file or directory before and after it is moved."""

    old_path: str
    new_path: str


def apply_moves(path: str, moves: Iterable[Move]) -> str:
    """Return `path` after the first of `moves` that affects it, or unchanged if none does."""
    for move in moves:
        if is_within(path, move.old_path):
            return move.new_path + path[len(move.old_path) :]
    return path


class VirtualSnapshot(Snapshot):
    """A base for snapshots whose directories differ from the disk's, and so also their symlinks."""

    def __init__(self, base: Snapshot) -> None:
        super().__init__(base.revision, base.project)
        self.local_results = {}
        self._listings: dict[str, DirectoryListing] = {}
        self._symlink_depth = 0

    def follow_symlink(self, symlink: str) -> str:
        """Return the real path that `symlink` leads to here, or `symlink` if that is unknown.

        A moved symlink keeps its target text, which may then resolve to another file.
        """
        if self._symlink_depth == _MAX_SYMLINK_DEPTH or self.read_status(symlink)[0] != "symlink":
            return symlink
        self._symlink_depth += 1
        try:
            target_path = join_path(os.path.dirname(symlink), self._read_symlink(symlink))
            return self.resolve_symlinks(target_path)
        except OSError:
            return symlink
        finally:
            self._symlink_depth -= 1

    def _read_directory(self, directory: str) -> DirectoryListing:
        if directory not in self._listings:
            self._listings[directory] = DirectoryListing(self._iter_entry_names(directory))
        return self._listings[directory]

    def _find_names(self, directory: ResolvedPath, name_hashes: NameHashes) -> tuple[str, ...]:
        if directory.kind != "directory":
            return ()
        return self._read_directory(directory.real_path).find_names(name_hashes)

    def _iter_entry_names(self, directory: str) -> Iterable[str]:
        """Return the entry names of the real path `directory`. A directory's ends with `/`."""
        return super()._read_directory(directory).names

    def _read_symlink(self, symlink: str) -> str:
        """Return the unresolved target path that `symlink` stores. Raises OSError."""
        return os.readlink(symlink)


class MovedSnapshot(VirtualSnapshot):
    """The snapshot `before` as it will be after `moves`. Nothing on disk is changed."""

    def __init__(self, before: Snapshot, moves: Sequence[Move]) -> None:
        super().__init__(before)
        self._before = before
        self._moves = moves
        self._inverse_moves = [
            Move(old_path=move.new_path, new_path=move.old_path) for move in moves
        ]

    def get_overlay(self, real_path: str) -> FileContent | None:
        """Return the overlay of the file that will be at `real_path`, or None if it has none."""
        current_path = self._find_current_path(real_path)
        return self._before.get_overlay(current_path) if current_path else None

    def read_status(self, path: str, *, follow_symlinks: bool = False) -> PathStatus:
        """Return the status that `path` will have. `follow_symlinks` is as in the base class."""
        current_path = self._find_current_path(path)
        if not current_path:
            return files.MISSING_STATUS
        # The disk cannot follow a moved symlink. On Windows, other reparse points remain to follow.
        follow_symlinks = follow_symlinks and os.name == "nt"
        status = self._before.read_status(current_path, follow_symlinks=follow_symlinks)
        if status == files.MISSING_STATUS and any(
            is_within(move.new_path, path) and move.new_path != path for move in self._moves
        ):
            return files.DIRECTORY_STATUS  # a move will create this directory
        return status

    def _find_current_path(self, path: str) -> str | None:
        """Return the path of what will be at `path`, or None if the moves leave nothing there."""
        current_path = apply_moves(path, self._inverse_moves)
        return current_path if apply_moves(current_path, self._moves) == path else None

    def _read_file(self, real_path: str) -> FileContent | str:
        return super()._read_file(apply_moves(real_path, self._inverse_moves))

    def _read_symlink(self, symlink: str) -> str:
        return os.readlink(apply_moves(symlink, self._inverse_moves))

    def _iter_entry_names(self, directory: str) -> Iterator[str]:
        current_names = super()._iter_entry_names(apply_moves(directory, self._inverse_moves))
        candidates = {name.rstrip("/") for name in current_names}
        for move in self._moves:
            relative_path = move.new_path[len(directory) + 1 :]
            if relative_path and is_within(move.new_path, directory):
                candidates.add(relative_path.partition(os.sep)[0])
        for name in candidates:
            kind = self.resolve_path(os.path.join(directory, name)).kind
            if kind != "missing":
                yield f"{name}/" if kind == "directory" else name
