"""A view of a project as one commit has it, read through git without a checkout."""

import errno
import io
import os
import stat
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from atpath.base import disk
from atpath.base.disk import FileContent
from atpath.base.errors import AtpathError
from atpath.base.globs import GlobSet
from atpath.base.paths import get_name, get_parent, is_within, join_path, to_relative_path
from atpath.db import files
from atpath.db.file_list import FileList
from atpath.db.files import PathStatus
from atpath.db.move_overlay import VirtualSnapshot
from atpath.db.snapshot import ResolvedPath, Snapshot
from atpath.git.checkout import Blob, Checkout
from atpath.git.repository import SUBMODULE_MODE, Repository

_NO_SIZE = "-"  # what `ls-tree -l` prints for a directory or a submodule


class TreeEntry(NamedTuple):
    """A file, symlink, directory or submodule in a commit."""

    mode: int
    object_id: str
    size: int  # in bytes, and 0 for a directory or a submodule


class CommitTree:
    """The entries of `commit`, with paths relative to `Repository.directory`.

    The constructor raises AtpathError if git cannot list every entry with its size.
    """

    def __init__(self, repository: Repository, commit: str) -> None:
        self._repository = repository
        self.entries = {".": TreeEntry(stat.S_IFDIR, "", 0)}  # by path, without a final `/`
        # The entry names of each directory. Here a directory ends with `/`, and the root is "".
        self.children: dict[str, list[str]] = defaultdict(list)
        rows = repository.run_for_fields("ls-tree", "-r", "-t", "-l", "-z", commit)
        if rows is None:
            raise _build_missing_objects_error(commit)
        for row in rows:
            header, _, path = row.partition("\t")
            mode, _object_type, object_id, size = header.split()
            is_directory = size == _NO_SIZE
            if not is_directory and not size.isdigit():
                raise _build_missing_objects_error(commit)
            if path.endswith("/"):  # `./` or `../`, listed if the root is below the top level
                continue
            self.entries[path] = TreeEntry(
                int(mode, 8), object_id, 0 if is_directory else int(size)
            )
            self.children[get_parent(path)].append(get_name(path) + ("/" if is_directory else ""))

    def list_paths(self) -> list[str]:
        """Return the path of every entry. That of a directory or a submodule ends with `/`."""
        return [directory + name for directory, names in self.children.items() for name in names]

    def list_submodules(self) -> list[str]:
        """Return the path of every submodule, with a final `/`."""
        submodule_mode = int(SUBMODULE_MODE, 8)
        return [f"{path}/" for path, entry in self.entries.items() if entry.mode == submodule_mode]

    def get_blob(self, path: str) -> Blob:
        """Return the object id and size of the file or symlink at `path`, which must exist."""
        entry = self.entries[path]
        return Blob(path, entry.object_id, entry.size)

    def read_blob(self, path: str) -> bytes:
        """Return the committed bytes of the file or symlink at `path`. Raises OSError."""
        data = self._repository.run_for_bytes("cat-file", "blob", self.entries[path].object_id)
        if data is None:
            raise OSError(errno.EIO, "git cannot read it")
        return data


class CommitSnapshot(VirtualSnapshot):
    """The project of `base` at `commit`, which has `tree`.

    Paths in a submodule or outside the project come from the disk.
    """

    def __init__(self, base: Snapshot, commit: str, tree: CommitTree, checkout: Checkout) -> None:
        super().__init__(base)
        self.commit = commit
        self._tree = tree
        self._checkout = checkout
        self._submodules = tuple(tree.list_submodules())
        self._file_list = FileList(tree.list_paths())
        self._contents: dict[str, FileContent | str] = {}

    def resolve_path(self, path: str) -> ResolvedPath:
        """Return what is at `path` in the commit, with the size that a file has when checked out.

        Finding that size can take a read, so it happens after the guards have passed.
        """
        target = super().resolve_path(path)
        tree_path = self._to_tree_path(target.real_path) if target.kind == "file" else None
        if tree_path is None:
            return target
        return target._replace(size=self._checkout.get_size(self._tree.get_blob(tree_path)))

    def get_overlay(self, real_path: str) -> FileContent | None:
        """Return None for any `real_path`, because a commit has no unsaved text."""
        return None

    def get_file_list(self) -> FileList:
        """Return the paths in the commit, of which none is ignored."""
        return self._file_list

    def has_extension(self, extension: str) -> bool:
        """Return whether a file in the commit has `extension`."""
        return extension in self._file_list.extensions

    def has_glob_match(self, globs: GlobSet) -> bool:
        """Return whether a file in the commit matches `globs`."""
        return any(self._file_list.filter_matching(globs))

    def add_notice(self, message: str) -> None:
        """Discard `message`, because the user cannot change a commit."""

    def read_status(self, path: str, *, follow_symlinks: bool = False) -> PathStatus:
        """Return the committed status of `path`. `follow_symlinks` applies only on disk."""
        tree_path = self._to_tree_path(path)
        if tree_path is None:
            return super().read_status(path, follow_symlinks=follow_symlinks)
        entry = self._tree.entries.get(tree_path)
        if entry is None:
            return files.MISSING_STATUS
        if stat.S_ISDIR(entry.mode):
            return files.DIRECTORY_STATUS
        if stat.S_ISLNK(entry.mode) and not self._checkout.is_symlink_placeholder(
            self._tree.get_blob(tree_path)
        ):
            return files.SYMLINK_STATUS
        return "file", entry.size, None, ""

    def _to_tree_path(self, path: str) -> str | None:
        """Return `path` relative to the root, or None if it is in a submodule or outside."""
        if not is_within(path, self.project.root):
            return None
        tree_path = to_relative_path(path, self.project.root)
        return None if f"{tree_path}/".startswith(self._submodules) else tree_path

    def _read_symlink(self, symlink: str) -> str:
        tree_path = self._to_tree_path(symlink)
        if tree_path is None:
            return os.readlink(symlink)
        return os.fsdecode(self._tree.read_blob(tree_path))

    def _iter_entry_names(self, directory: str) -> Iterator[str]:
        tree_path = self._to_tree_path(directory)
        if tree_path is None:
            yield from super()._iter_entry_names(directory)
            return
        for name in self._tree.children.get(f"{tree_path}/".removeprefix("./"), []):
            # The base class's method suffices, because a listing needs no sizes.
            kind = super().resolve_path(join_path(directory, name)).kind
            yield f"{name.rstrip('/')}/" if kind == "directory" else name

    def _read_file(self, real_path: str) -> FileContent | str:
        tree_path = self._to_tree_path(real_path)
        if tree_path is None:
            return super()._read_file(real_path)
        if tree_path not in self._contents:
            try:
                data = self._checkout.read_bytes(self._tree.get_blob(tree_path))
                self._contents[tree_path] = disk.read_stream(io.BytesIO(data))
            except OSError as error:
                self._contents[tree_path] = files.describe_os_error(error)
        return self._contents[tree_path]


def _build_missing_objects_error(commit: str) -> AtpathError:
    """Return the error for a `commit` whose files are not all in the clone."""
    return AtpathError(
        f"git cannot read all files of commit {commit[:12]}. "
        "If this is a partial clone, clone the repository again without --filter."
    )
