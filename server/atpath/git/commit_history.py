"""Reads diffs, object ids and blobs from the history of one commit.

That history is immutable, so results are cached. Starting git costs more than most queries do, so
the methods take their inputs in batches.
"""

import io
import threading
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from atpath.base import disk
from atpath.base.disk import FileContent
from atpath.git.log import BEFORE_FIRST_INDEX, Commit, CommitLog
from atpath.git.repository import SAFE_DIFF_OPTIONS, Repository

STAGED = Commit("", "")  # stands for the staged changes where a commit is expected
RENAME_OPTIONS = "-M", "--raw", "--no-abbrev"
_DIFF_TREE_OPTIONS = "--stdin", "-r", *SAFE_DIFF_OPTIONS, *RENAME_OPTIONS, "--no-show-signature"
_MAX_CACHED_BLOB_BYTES = 1024 * 1024
# The header of an `ls-tree` row is "<mode> <type> <object id>".
_TYPE_OFFSET = len("100644 ")
_BLOB_ID_OFFSET = len("100644 blob ")


class FileVersion(NamedTuple):
    """A file or directory as one revision has it."""

    revision: str
    path: str


class PathPeriod(NamedTuple):
    """A path that a file had during part of its history."""

    path: str
    after_index: int  # the `log_index` of the commit that renamed `path`, or BEFORE_FIRST_INDEX


class Rename(NamedTuple):
    """A deleted file and an added file that git pairs by their similarity."""

    parent: str  # the revision before the rename
    old_path: str
    new_path: str
    old_blob: str
    new_blob: str
    percent: int  # git's similarity index


class CommitDiff(NamedTuple):
    """The changes of one commit, or the staged changes."""

    parent: str  # the revision before the changes
    renames: dict[str, Rename]  # by the old path
    written: dict[str, str]  # the new blob id of each added or modified file
    deleted: dict[str, str]  # the old blob id of each deleted file


class CommitHistory:
    """The commit `head` and its ancestors. Thread-safe.

    Paths are relative to `Repository.directory`.
    """

    def __init__(self, repository: Repository, head: str) -> None:
        self.head = head
        self.is_shallow = repository.is_shallow
        self.log = CommitLog(repository, head)
        self._repository = repository
        self._diffs: dict[str, CommitDiff] = {}  # by commit id
        self._object_ids: dict[FileVersion, str] = {}
        self._blob_contents: dict[str, FileContent] = {}  # by blob id
        self._large_object_ids: set[str] = set()
        self._lock = threading.Lock()

    def get_diffs(self, commits: Collection[Commit]) -> dict[Commit, CommitDiff]:
        """Return the diff of each of `commits`. Detecting renames is slow in a large commit."""
        with self._lock:
            if uncached_ids := {commit.id for commit in commits if commit.id not in self._diffs}:
                self._diffs |= self._read_diffs(uncached_ids)
            return {commit: self._diffs[commit.id] for commit in commits}

    def list_blobs(self, revision: str) -> dict[str, str]:
        """Return the blob id of each file in `revision`, by path."""
        blob_ids = {}
        for row in self._repository.run_for_fields("ls-tree", "-rz", revision) or ():
            header, _, path = row.partition("\t")
            if header.startswith("blob", _TYPE_OFFSET):
                blob_ids[path] = header[_BLOB_ID_OFFSET:]
        return blob_ids

    def iter_path_periods(self, path: str) -> Iterator[PathPeriod]:
        """Yield `path`, then each path that the file had before a rename, the latest first."""
        after_index = BEFORE_FIRST_INDEX
        while path:
            yield PathPeriod(path, after_index)
            addition = self.log.find_addition(path, after_index)
            if not addition or not self.log.can_be_rename_target(path, addition):
                return
            renames = self.get_diffs([addition])[addition].renames.values()
            path = next((rename.old_path for rename in renames if rename.new_path == path), "")
            after_index = addition.log_index

    def get_object_id(self, version: FileVersion) -> str | None:
        """Return the object id of `version`, "" if it does not exist, or None if git fails."""
        return self.get_object_ids([version]).get(version)

    def get_object_ids(self, versions: Collection[FileVersion]) -> dict[FileVersion, str]:
        """Return the object id of each of `versions`, or "" for one that does not exist.

        Returns an empty dict if git fails, as it does when a partial clone lacks an object.
        """
        with self._lock:
            uncached = list({version for version in versions if version not in self._object_ids})
            if uncached:
                object_ids = self._read_object_ids(uncached)
                if len(object_ids) != len(uncached):
                    return {}
                self._object_ids.update(zip(uncached, object_ids, strict=True))
            return {version: self._object_ids[version] for version in versions}

    def get_blob_contents(self, object_ids: Collection[str]) -> dict[str, FileContent]:
        """Return the content of each readable blob in `object_ids`. Only small ones are cached."""
        self.prefetch_blobs(object_ids)
        contents = dict(self.read_blobs(self._large_object_ids.intersection(object_ids)))
        return {
            object_id: content
            for object_id in object_ids
            if (content := contents.get(object_id) or self._blob_contents.get(object_id))
        }

    def prefetch_blobs(self, object_ids: Collection[str]) -> None:
        """Read and cache the small blobs among `object_ids`, which `get_object_ids` returned."""
        uncached_ids = {
            object_id for object_id in object_ids if object_id not in self._blob_contents
        }
        self._blob_contents.update(self.read_blobs(uncached_ids - self._large_object_ids))

    def read_blobs(self, object_ids: Collection[str]) -> Iterator[tuple[str, FileContent]]:
        """Yield the id and content of each of `object_ids` that is a readable blob, uncached."""
        if not object_ids:
            return
        stdin = _join_lines(object_ids)
        output = self._repository.run_for_bytes("cat-file", "--batch", stdin=stdin)
        stream = io.BytesIO(output or b"")
        while header := stream.readline().decode().split():
            if not header[-1].isdigit():  # "<object id> missing"
                continue
            object_id, object_type, size = header
            data = stream.read(int(size) + 1)[:-1]  # a newline follows each object
            if object_type == "blob":
                yield object_id, disk.read_stream(io.BytesIO(data))

    def _read_diffs(self, commit_ids: set[str]) -> dict[str, CommitDiff]:
        """Run git once and return the diff of each of `commit_ids`, empty if git prints none."""
        stdin = _join_lines(commit_ids)
        fields = self._repository.run_for_fields("diff-tree", *_DIFF_TREE_OPTIONS, stdin=stdin)
        fields = fields or []
        starts = [index for index, field in enumerate(fields) if field in commit_ids]
        fields_by_commit = {
            fields[start]: fields[start + 1 : end]
            for start, end in pairwise([*starts, len(fields)])
        }
        return {
            commit_id: parse_diff(fields_by_commit.get(commit_id, []), f"{commit_id}^")
            for commit_id in commit_ids
        }

    def _read_object_ids(self, versions: list[FileVersion]) -> list[str]:
        """Run git once and return the object id, or "", of each of `versions` that it answers."""
        stdin = _join_lines(f"{version.revision}:./{version.path}" for version in versions)
        fields = self._repository.run_for_fields(
            "cat-file", "--batch-check=%(objectname) %(objectsize)", stdin=stdin
        )
        object_ids = []
        for row in "".join(fields or ()).split("\n")[:-1]:
            object_id, _, size = row.rpartition(" ")
            is_found = object_id.isalnum() and size.isdigit()
            object_ids.append(object_id if is_found else "")
            if is_found and int(size) > _MAX_CACHED_BLOB_BYTES:
                self._large_object_ids.add(object_id)
        return object_ids


def parse_renames(fields: list[str]) -> dict[str, Rename]:
    """Return the renames, by old path, in the `fields` that git prints with `RENAME_OPTIONS`."""
    return parse_diff(fields, "").renames


def parse_diff(fields: list[str], parent: str) -> CommitDiff:
    """Parse the `fields` that git prints with `RENAME_OPTIONS` for a diff against `parent`."""
    diff = CommitDiff(parent, renames={}, written={}, deleted={})
    remaining_fields = iter(fields)
    for header in remaining_fields:
        _old_mode, _new_mode, old_blob, new_blob, status = header.split()
        path = next(remaining_fields)
        if status[0] == "R":
            diff.renames[path] = Rename(
                parent=parent,
                old_path=path,
                new_path=next(remaining_fields),
                old_blob=old_blob,
                new_blob=new_blob,
                percent=int(status[1:]),
            )
        elif status == "D":
            diff.deleted[path] = old_blob
        elif status in "AM":
            diff.written[path] = new_blob
    return diff


def _join_lines(lines: Iterable[str]) -> str:
    """Return `lines` as one string, with a newline after each."""
    return "".join(f"{line}\n" for line in lines)
