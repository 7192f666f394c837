"""Memos as rows of a table, which `marshal` can serialize and which holds no file's content.

Only the memos of inputs and of persistent queries keep their keys and values. Any other memo is
reduced to its dependencies, which are the indexes of earlier rows. Rows are only appended, so a
command serializes only what it has added.
"""

import marshal
from collections.abc import Iterable
from itertools import count, islice, repeat
from typing import Any

from atpath.db.database import (
    REPEATABLE_INPUTS,
    TRANSIENT_QUERY_NAMES,
    Database,
    Key,
    Memo,
    Revision,
)
from atpath.db.environment import Environment

_Dependencies = tuple[int, ...] | None  # None for an input
_Columns = tuple[list[Key | None], list[Any], list[_Dependencies]]

# Outdated rows are removed only beyond one of these limits, because that is slow.
_MAX_SEGMENTS = 30
_MAX_GROWTH_FACTOR = 1.4


class MemoTable:
    """The rows in the serialized `segments`, and those of one revision."""

    def __init__(self, segments: Iterable[bytes] = ()) -> None:
        self._segments = list(segments)
        self._keys: list[Key | None] = []
        self._values: list[Any] = []
        self._dependencies: list[_Dependencies] = []
        self._segment_lengths = [self._extend(marshal.loads(data)) for data in self._segments]
        self._memos: list[Memo] = []  # by row; it keeps the ids below in use
        self._stale_memos: dict[int, Memo] = {}  # by row
        self._indexes_by_id: dict[int, int] = {}  # of the valid memos that have a row
        self._added_count = 0  # how many of the revision's memos `add_memos` has seen

    def __len__(self) -> int:
        return len(self._keys)

    def create_revision(self, environment: Environment) -> "StoredRevision":
        """Return a revision for `environment` that starts with the stored memos. Call it once.

        The memos with no changed input below them are accepted at once, which is several times
        faster than verifying each. The revision verifies the others when it needs them.
        """
        revision = StoredRevision(self, environment)
        stale_indexes = self._find_stale_rows(revision)
        memos = self._memos = list(zip(self._keys, self._values, repeat(())))
        valid_memos = revision.memos
        valid_memos.update({memo[0]: memo for memo in memos if memo[0]})
        for index in stale_indexes:
            key = self._keys[index]
            if key and valid_memos.get(key) is memos[index]:  # else a later row has replaced it
                del valid_memos[key]
                revision.database.memos[key] = self._load_memo(index, stale_indexes)
        self._added_count = len(valid_memos)
        return revision

    def add_memos(self, revision: Revision) -> None:
        """Append the persistent memos that `revision` has computed or verified."""
        indexes_by_id = self._indexes_by_id
        if not indexes_by_id:  # the first call; a command that stores nothing never needs these
            indexes_by_id.update(zip(map(id, self._memos), count(), strict=False))
        get_index = indexes_by_id.get
        keys, values, dependency_lists = self._keys, self._values, self._dependencies
        current_memos = revision.memos

        def add_memo(memo: Memo) -> int:
            key, value, dependencies = memo
            if key and key[0] in TRANSIENT_QUERY_NAMES:
                key = value = None
            elif key and current_memos[key] is not memo:  # an outdated memo with the same value
                return find_or_add(current_memos[key])
            indexes = None if dependencies is None else tuple(map(find_or_add, dependencies))
            if not key and indexes and len(indexes) == 1:
                index = indexes[0]
            else:
                index = len(keys)
                keys.append(key)
                values.append(value if key else None)
                dependency_lists.append(indexes)
            indexes_by_id[id(memo)] = index
            return index

        def find_or_add(memo: Memo) -> int:
            index = get_index(id(memo))
            return add_memo(memo) if index is None else index

        for key, memo in islice(current_memos.items(), self._added_count, None):
            if key[0] not in TRANSIENT_QUERY_NAMES and id(memo) not in indexes_by_id:
                add_memo(memo)
        self._added_count = len(current_memos)

    def serialize_rows(self, start: int) -> bytes:
        """Return the rows from the index `start` on."""
        return marshal.dumps((self._keys[start:], self._values[start:], self._dependencies[start:]))

    def adopt_rows(self, revision: Revision, data: bytes, start: int) -> None:
        """Add to `revision` the `data` from `serialize_rows(start)` in a fork of this table."""
        self.add_memos(revision)
        keys, values, dependency_lists = marshal.loads(data)
        new_indexes = range(len(self), len(self) + len(keys))
        map_index = [*range(start), *new_indexes].__getitem__
        dependency_lists = [item and tuple(map(map_index, item)) for item in dependency_lists]
        self._extend((keys, values, dependency_lists))
        for index, memo in zip(new_indexes, zip(keys, values, repeat(())), strict=True):
            if memo[0] and revision.memos.setdefault(memo[0], memo) is memo:
                self._indexes_by_id[id(memo)] = index
        self._added_count = len(revision.memos)
        revision.has_changes = True

    def list_segments(self, revision: Revision) -> list[bytes]:
        """Return the table, with the memos of `revision` added, as arguments for a new table.

        If it has grown much or often, the result has only what is valid in `revision`.
        """
        self.add_memos(revision)
        lengths = self._segment_lengths
        if lengths and (
            len(self) > _MAX_GROWTH_FACTOR * lengths[0] or len(lengths) >= _MAX_SEGMENTS
        ):
            return [marshal.dumps(self._select_live_rows(revision))]
        return [*self._segments, self.serialize_rows(sum(lengths))]

    def _extend(self, columns: _Columns) -> int:
        """Append the rows in `columns`, and return their number."""
        keys, values, dependency_lists = columns
        self._keys += keys
        self._values += values
        self._dependencies += dependency_lists
        return len(keys)

    def _find_stale_rows(self, revision: Revision) -> set[int]:
        """Return the inputs that have another value in `revision`, and all that depend on them."""
        stale_indexes: set[int] = set()
        for index, key, dependencies in zip(count(), self._keys, self._dependencies):
            if dependencies is not None:
                if stale_indexes and not stale_indexes.isdisjoint(dependencies):
                    stale_indexes.add(index)
            elif key:
                read_input = REPEATABLE_INPUTS.get(key[0])
                if not read_input or read_input(revision, *key[1:]) != self._values[index]:
                    stale_indexes.add(index)
        return stale_indexes

    def _load_memo(self, index: int, stale_indexes: set[int]) -> Memo:
        """Return the row `index` as a memo. If it is in `stale_indexes`, it can be verified."""
        if index not in stale_indexes:
            return self._memos[index]
        if index not in self._stale_memos:
            indexes = self._dependencies[index]
            memos = tuple([self._load_memo(item, stale_indexes) for item in indexes or ()])
            dependencies = None if indexes is None else memos
            self._stale_memos[index] = self._keys[index], self._values[index], dependencies
        return self._stale_memos[index]

    def _select_live_rows(self, revision: Revision) -> _Columns:
        """Return the rows of the queries that are valid in `revision`, and their dependencies."""
        indexes = map(self._indexes_by_id.get, map(id, revision.memos.values()))
        live_indexes = {index for index in indexes if index and self._dependencies[index]}
        for index in reversed(range(len(self))):
            if index in live_indexes:
                live_indexes.update(self._dependencies[index] or ())
        new_indexes = dict(zip(sorted(live_indexes), count(), strict=False))
        dependency_lists = map(self._dependencies.__getitem__, new_indexes)
        return (
            [self._keys[index] for index in new_indexes],
            [self._values[index] for index in new_indexes],
            [item and tuple(map(new_indexes.__getitem__, item)) for item in dependency_lists],
        )


class StoredRevision(Revision):
    """The revision of a command, whose memos come from `table` and can be added to it.

    A valid memo from `table` lists no dependencies, so no later revision may use `database`.
    """

    def __init__(self, table: MemoTable, environment: Environment) -> None:
        super().__init__(Database(), environment)
        self.table = table
