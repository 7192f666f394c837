"""Automata that read a query one character at a time, for all strings of an index at once.

A shard caches each automaton's last state, so a keystroke usually costs one transition.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

from atpath.fuzzy.bitset_index import Bitmask, BitsetIndex, IndexedField
from atpath.fuzzy.query import SEPARATORS, Query
from atpath.fuzzy.steps import Step, match_first, match_literal, move_to_ends, skip_separators

# The first mask holds the cursors after each match. An automaton may keep more masks after it.
# Once all are zero, no extension of the query can match. This is a plain tuple, because one is
# created for each shard on each keystroke.
State = tuple[Bitmask, ...]


@dataclass(frozen=True, eq=False)
class Automaton(ABC):
    """A state machine that matches a query against the names or paths of a shard, by `field`."""

    field: IndexedField
    get_input: Callable[[Query], str]  # returns the form of the query to read
    get_starts: Callable[[BitsetIndex], Bitmask]  # returns the positions at which a match may start
    _: KW_ONLY
    # An automaton with the same states up to the query's first `/`, so that they are shared.
    first_segment_automaton: "Automaton | None" = None

    @abstractmethod
    def advance_state(
        self, bitsets: BitsetIndex, state: State, consumed: str, character: str
    ) -> State:
        """Return the state after `character`, given the `state` after the input `consumed`.

        The initial state, for an empty `consumed`, holds only the result of `get_starts`.
        """


@dataclass(frozen=True, eq=False)
class StepAutomaton(Automaton):
    """Applies `first_step` to the first character and `step` to the others."""

    step: Step
    first_step: Step = match_first

    def advance_state(
        self, bitsets: BitsetIndex, state: State, consumed: str, character: str
    ) -> State:
        """Return the cursors of `state` after one step over `character`.

        `consumed` is the input before `character`.
        """
        step = self.step if consumed else self.first_step
        return (step(bitsets, state[0], character),)


class TypoAutomaton(Automaton):
    """Matches consecutive letters, allowing one insertion, omission, substitution or transposition.

    Its input has no separators, and it skips those of the text.
    """

    def advance_state(
        self, bitsets: BitsetIndex, state: State, consumed: str, character: str
    ) -> State:
        """Return the state after `character`, which tracks matches with no typo and with one.

        `consumed` is the input before `character`.
        """
        # `exact` follows `consumed` with no typo, and `mistyped` with one. `previous` is on the
        # letter that the last character of `consumed` had to match.
        separators = bitsets.separators
        mask = bitsets.get_mask(character)
        if consumed:
            _, mistyped, exact, previous = state
            current = exact and (exact + separators) & (bitsets.inside ^ separators)
        else:
            mistyped = exact = previous = 0
            current = skip_separators(bitsets, state[0]) & bitsets.inside

        matched = mistyped and (mistyped + separators) & mask
        if after_insertion := previous & mask:
            second_of_pair = (after_insertion << 1) + separators
            transposed = second_of_pair & bitsets.get_mask(consumed[-1])
            matched |= after_insertion | transposed
        if current:
            after_omission = ((current << 1) + separators) & mask
            matched |= after_omission | current  # `current` takes any character: a substitution
        mistyped = matched << 1
        # The old `exact` is a match if `character` is the inserted one.
        return mistyped | exact, mistyped, (current & mask) << 1, current


class AnyOrderAutomaton(Automaton):
    """Matches each word of the query at a start position, in any order."""

    def advance_state(
        self, bitsets: BitsetIndex, state: State, consumed: str, character: str
    ) -> State:
        """Return the state after `character`, which continues a word or starts the next.

        `consumed` is the input before `character`.
        """
        # `candidates` marks the end of each string that has all the words before the current one.
        if consumed:
            matches, cursors, candidates = state
        else:
            cursors = state[0]
            matches = candidates = move_to_ends(bitsets, bitsets.inside)
        if character in SEPARATORS:
            return matches, matches and self.get_starts(bitsets), matches
        cursors = match_literal(bitsets, cursors, character)
        matches = cursors and move_to_ends(bitsets, cursors) & candidates
        return (matches, cursors, candidates) if matches else (0, 0, 0)
