"""Snapshots that differ from another in what a file contains."""

from atpath.base.disk import FileContent
from atpath.db import files, guards
from atpath.db.directory_listing import NameHashes
from atpath.db.files import PathStatus
from atpath.db.snapshot import ResolvedPath, Snapshot

_SHORT_READ_BYTES = 4096


class EditedSnapshot(Snapshot):
    """The snapshot `base`, but with `content` in the file at `real_path`, which need not exist."""

    def __init__(self, base: Snapshot, real_path: str, content: FileContent) -> None:
        super().__init__(base.revision, base.project)
        self.local_results = {}
        self.commit = base.commit
        self._base = base
        self._real_path = real_path
        self._content = content
        self._is_new_file = not base.has_entry(real_path)

    def resolve_path(self, path: str) -> ResolvedPath:
        """Return what is at `path`, from the memos of the base unless the edit creates a file."""
        return super().resolve_path(path) if self._is_new_file else self._base.resolve_path(path)

    def read_content(self, target: ResolvedPath) -> FileContent | ResolvedPath:
        """Return the guarded content of `target`, from the base unless it is the edited file."""
        if target.real_path == self._real_path:
            return super().read_content(target)
        return self._base.read_content(target)

    def read_unguarded_content(self, real_path: str) -> FileContent | str:
        """Return the content of the file at `real_path`, or why it is unreadable."""
        return self.get_overlay(real_path) or self._base.read_unguarded_content(real_path)

    def get_overlay(self, real_path: str) -> FileContent | None:
        """Return the edited content if `real_path` is the edited file, else the base's overlay."""
        return self._content if real_path == self._real_path else self._base.get_overlay(real_path)

    def list_names(self, directory: ResolvedPath) -> list[str]:
        """Return the entry names that `directory` has in the base."""
        return self._base.list_names(directory)

    def read_status(self, path: str, *, follow_symlinks: bool = False) -> PathStatus:
        """Return the status of `path` in the base, or that of an empty file if it is new."""
        if self._is_new_file and path == self._real_path:
            return files.EMPTY_FILE_STATUS
        return self._base.read_status(path, follow_symlinks=follow_symlinks)

    def follow_symlink(self, symlink: str) -> str:
        """Return the real path that `symlink` leads to in the base."""
        return self._base.follow_symlink(symlink)

    def _find_names(self, directory: ResolvedPath, name_hashes: NameHashes) -> tuple[str, ...]:
        return self._base._find_names(directory, name_hashes)


class ShortReadSnapshot(Snapshot):
    """A snapshot that reads only enough of a file to detect a binary or a secret.

    Those reads are not recorded as dependencies, so no query may use this class.
    """

    def __init__(self, base: Snapshot) -> None:
        super().__init__(base.revision, base.project)
        self._contents: dict[ResolvedPath, FileContent | ResolvedPath] = {}
        self._targets: dict[str, ResolvedPath] = {}

    def resolve_path(self, path: str) -> ResolvedPath:
        """Return what is at `path`. Most paths are asked for once, so the database is bypassed."""
        if path not in self._targets:
            self._targets[path] = guards.resolve_path(self, path)
        return self._targets[path]

    def read_content(self, target: ResolvedPath) -> FileContent | ResolvedPath:
        """Return the start of the file `target`, or else a ResolvedPath that says why not."""
        if target.kind != "file" or target.real_path in self.revision.environment.overlays:
            return super().read_content(target)
        if target not in self._contents:
            content = files.try_read_file(target.real_path, _SHORT_READ_BYTES)
            self._contents[target] = guards.apply_content_guard(self.project, target, content)
        return self._contents[target]
