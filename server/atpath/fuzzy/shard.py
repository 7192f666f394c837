"""Defines the shard: a few thousand paths of adjacent rank, searched and rebuilt as a unit."""

from collections.abc import Callable
from functools import cached_property, partial

from atpath.base.yielding import YieldCallback, skip_yield
from atpath.fuzzy.automata import Automaton, State
from atpath.fuzzy.bitset_index import BitsetIndex, IndexedField
from atpath.fuzzy.patterns import Pattern
from atpath.fuzzy.query import Query
from atpath.fuzzy.ranking import get_weighted_length
from atpath.fuzzy.shard_summary import ShardSummary
from atpath.fuzzy.tiers import MAX_SHORT_LENGTH

SHARD_SIZE = 4096
_NO_MATCH: State = ()
_FIELD_EXTRACTORS: dict[IndexedField, Callable[[list[str]], list[str]]] = {
    "names": lambda paths: [path.rstrip("/").rpartition("/")[2] for path in paths],
    "paths": lambda paths: [path.rstrip("/") for path in paths],
}


class Shard:
    """A list of `paths`, best first, with indexes for them that are built on first use."""

    def __init__(self, paths: list[str]) -> None:
        self.paths = paths
        self._short_path_shard: Shard | None = None
        self._bitset_indexes: dict[IndexedField, BitsetIndex] = {}
        # Each automaton's last input and state, so that a keystroke resumes from there.
        self._states: dict[Automaton, tuple[str, State]] = {}

    def get_cursors(self, pattern: Pattern, query: Query) -> int | None:
        """Return a mask with a cursor after each match of `query` under `pattern`, or 0 if none.

        Return None instead of 0 if no query that extends `query` without a `/` can match either.
        """
        if pattern.check_summary and not pattern.check_summary(self.summary, query):
            return 0
        if pattern.precondition and not (cursors := self.get_cursors(pattern.precondition, query)):
            return cursors
        automaton = pattern.automaton
        state = self._run_automaton(automaton, automaton.get_input(query))
        if not state:
            return None
        cursors = state[0]
        if cursors and pattern.filter_ends:
            return pattern.filter_ends(self._bitset_indexes[automaton.field], cursors)
        return cursors

    def get_bitset_index(
        self, field: IndexedField, yield_callback: YieldCallback = skip_yield
    ) -> BitsetIndex:
        """Return the bitset index of `field`, the names or the paths. It is built on first use."""
        if field not in self._bitset_indexes:
            self._bitset_indexes[field] = BitsetIndex(
                partial(_FIELD_EXTRACTORS[field], self.paths), yield_callback
            )
        return self._bitset_indexes[field]

    @cached_property
    def summary(self) -> ShardSummary:
        """Return the summary of the directory names and stems in this shard."""
        return ShardSummary(self.paths)

    def get_short_path_shard(self) -> "Shard | None":
        """Return a shard of only the paths within `MAX_SHORT_LENGTH`, or None if there are none."""
        if len(self._short_paths) == len(self.paths):
            return self  # not cached, because a reference cycle would delay freeing the masks
        if self._short_paths and self._short_path_shard is None:
            self._short_path_shard = Shard(self._short_paths)
        return self._short_path_shard

    @cached_property
    def _short_paths(self) -> list[str]:
        """Return the paths whose weighted length is at most `MAX_SHORT_LENGTH`."""
        return [
            path
            for path in self.paths
            if len(path) <= MAX_SHORT_LENGTH and get_weighted_length(path) <= MAX_SHORT_LENGTH
        ]

    def _run_automaton(self, automaton: Automaton, text: str) -> State:
        """Return the state of `automaton` after `text`, or an empty state if nothing can match.

        Resume from the cached state if `text` extends the previous input.
        """
        cached = self._states.get(automaton)
        if cached and text.startswith(cached[0]):
            consumed, state = cached
            if not state:
                return state
        elif automaton.first_segment_automaton:
            consumed = text.partition("/")[0]
            state = self._run_automaton(automaton.first_segment_automaton, consumed)
        else:
            consumed = ""
            state = (automaton.get_starts(self.get_bitset_index(automaton.field)),)
        bitsets = self._bitset_indexes[automaton.field]
        for character in text[len(consumed) :]:
            if not state:
                break
            state = automaton.advance_state(bitsets, state, consumed, character)
            consumed += character
            if not any(state):
                state = _NO_MATCH
        self._states[automaton] = consumed, state
        return state
