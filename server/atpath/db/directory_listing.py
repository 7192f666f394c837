"""The queries that list a directory. They apply no guards: use them through `Snapshot`."""

import os
from collections.abc import Iterable
from zlib import crc32

from atpath.base.lazy import cached_property
from atpath.base.unicode import fold_case
from atpath.db import files
from atpath.db.database import Revision, persistent_query, query
from atpath.db.directory_scan import SYMLINK_SUFFIX, scan_directory

NameHashes = tuple[int, ...]  # sorted; the disk cache is slow to store a frozenset


class DirectoryListing:
    """The entry names of one directory."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = sorted(names)  # a directory's name ends with `/`

    def find_names(self, name_hashes: NameHashes) -> tuple[str, ...]:
        """Return the sorted names, without a final `/`, whose `hash_name` is in `name_hashes`."""
        groups = self._names_by_hash
        return tuple(sorted(name for key in groups.keys() & name_hashes for name in groups[key]))

    @cached_property
    def _names_by_hash(self) -> dict[int, list[str]]:
        """The entry names without a final `/`, grouped by `hash_name`."""
        groups: dict[int, list[str]] = {}
        for entry in self.names:
            name = entry.rstrip("/")
            groups.setdefault(hash_name(name), []).append(name)
        return groups


def hash_name(name: str) -> int:
    """Return a hash of `name` that ignores case and Unicode form.

    Queries take these instead of the words of a prompt, which the disk cache must not hold.
    """
    folded_name = name.lower() if name.isascii() else fold_case(name)
    return crc32(folded_name.encode("utf-8", "surrogatepass"))


def hash_names(names: Iterable[str]) -> NameHashes:
    """Return the `hash_name` of each of `names`, as an argument for a query."""
    return tuple(sorted(set(map(hash_name, names))))


def list_scanned_names(revision: Revision, directory: str) -> list[str]:
    """Return what `scan_directory` returns for `directory` in `revision`."""
    joined_names = _scan_directory(revision, directory)
    return joined_names.split("\0") if joined_names else []


@query
def list_directory(revision: Revision, directory: str) -> DirectoryListing:
    """Return the entries of `directory` except `.git`. A symlink to a directory ends with `/`."""
    names = []
    for name in list_scanned_names(revision, directory):
        if name.endswith(SYMLINK_SUFFIX):
            name = name.removesuffix(SYMLINK_SUFFIX)
            name += "/" if files.is_directory(revision, os.path.join(directory, name)) else ""
        if name not in (".git", ".git/"):
            names.append(name)
    return DirectoryListing(names)


@persistent_query
def find_names(revision: Revision, directory: str, name_hashes: NameHashes) -> tuple[str, ...]:
    """Return the names in `directory` with one of `name_hashes`. Other entries do not affect it."""
    return list_directory(revision, directory).find_names(name_hashes)


@persistent_query
def list_subdirectories(revision: Revision, directory: str) -> tuple[str, ...]:
    """Return the sorted names of the directories in `directory`, each with a final `/`."""
    return tuple(name for name in list_directory(revision, directory).names if name[-1] == "/")


@persistent_query
def _scan_directory(revision: Revision, directory: str) -> str:
    """Return the sorted result of `scan_directory` as one string, which loads faster than many."""
    files.get_signature(revision, directory)
    return "\0".join(sorted(scan_directory(directory)))
