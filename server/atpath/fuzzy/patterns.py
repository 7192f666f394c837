"""Defines the patterns by which a query can match a name or a path."""

from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from atpath.fuzzy import steps
from atpath.fuzzy.automata import AnyOrderAutomaton, Automaton, StepAutomaton, TypoAutomaton
from atpath.fuzzy.bitset_index import Bitmask, BitsetIndex, IndexedField
from atpath.fuzzy.query import Query
from atpath.fuzzy.shard_summary import ShardSummary


class Pattern(NamedTuple):
    """One way for a query to match: an automaton, and a condition on where the match ends."""

    automaton: Automaton
    # Returns the cursors that are at a position where a match may end.
    filter_ends: Callable[[BitsetIndex, Bitmask], Bitmask] | None = None
    # These two only skip shards cheaply. They must not change the results.
    precondition: "Pattern | None" = None  # a pattern that every match also satisfies
    check_summary: Callable[[ShardSummary, Query], bool] | None = None


def _filter_at_end(bitsets: BitsetIndex, cursors: Bitmask) -> Bitmask:
    """Return the `cursors` that are at the end of a string in `bitsets`."""
    return cursors ^ cursors & bitsets.inside


def _filter_at_stem_end(bitsets: BitsetIndex, cursors: Bitmask) -> Bitmask:
    """Return the `cursors` that are on a `.` or at the end of a string in `bitsets`."""
    return _filter_at_end(bitsets, cursors) | cursors & bitsets.get_mask(".")


def _filter_in_name(bitsets: BitsetIndex, cursors: Bitmask) -> Bitmask:
    """Return the `cursors` that are after the last `/` of a path in `bitsets`."""
    return cursors & bitsets.in_name


def _filter_at_stem_end_in_name(bitsets: BitsetIndex, cursors: Bitmask) -> Bitmask:
    """Return the `cursors` that are on a `.` in the name of a path, or at the end of the path."""
    return _filter_at_stem_end(bitsets, _filter_in_name(bitsets, cursors))


# Getters for the form of a `Query` that an automaton reads.
_LITERAL = attrgetter("literal")
_WORDS = attrgetter("words")
_LETTERS = attrgetter("letters")
_LITERAL_NAME = attrgetter("literal_name")
_NAME_LETTERS = attrgetter("name_letters")

# Getters for the mask of a `BitsetIndex` at which a match may start.
_START = attrgetter("starts")
_SEGMENT_START = attrgetter("segment_starts")
_WORD_START = attrgetter("word_starts")
_ANYWHERE = attrgetter("inside")


def _create_pattern(
    field: IndexedField,
    get_starts: Callable[[BitsetIndex], Bitmask],
    step: steps.Step,
    first_step: steps.Step = steps.match_first,
    get_input: Callable[[Query], str] = _WORDS,
) -> Pattern:
    """Return a pattern that matches the query form `get_input` in `field`, from `get_starts`.

    It applies `first_step` to the first character and `step` to the others.
    """
    return Pattern(StepAutomaton(field, get_input, get_starts, step, first_step))


# Patterns for a name. Those that derive from one pattern share its automaton and cached state.

LITERAL_PREFIX = _create_pattern(
    "names", _START, steps.match_literal, steps.match_literal, _LITERAL_NAME
)
LITERAL_NAME = LITERAL_PREFIX._replace(
    filter_ends=_filter_at_end, check_summary=ShardSummary.may_contain_name
)
LETTERS_PREFIX = _create_pattern("names", _START, steps.match_letters, steps.match_first_of_name)
WHOLE_STEM = LETTERS_PREFIX._replace(
    filter_ends=_filter_at_stem_end, check_summary=ShardSummary.may_equal_stem
)
WORDS_PREFIX = _create_pattern(
    "names", _START, steps.match_words, steps.match_first_of_name
)._replace(precondition=LETTERS_PREFIX)
SUBSTRING = _create_pattern("names", _ANYWHERE, steps.match_letters)
INNER_WORDS = _create_pattern("names", _WORD_START, steps.match_words)._replace(
    precondition=SUBSTRING
)
ABBREVIATION = _create_pattern("names", _WORD_START, steps.match_abbreviation)
ANCHORED_ABBREVIATION = _create_pattern(
    "names", _START, steps.match_abbreviation, steps.match_first_of_name
)._replace(precondition=ABBREVIATION)
ANY_ORDER = Pattern(AnyOrderAutomaton("names", _WORDS, _WORD_START))
INNER_TYPO = Pattern(TypoAutomaton("names", _LETTERS, _WORD_START))
PREFIX_TYPO = Pattern(TypoAutomaton("names", _LETTERS, _START), precondition=INNER_TYPO)
WHOLE_STEM_TYPO = PREFIX_TYPO._replace(filter_ends=_filter_at_stem_end)
ANCHORED_SUBSEQUENCE = _create_pattern(
    "names", _START, steps.match_subsequence, steps.match_literal
)
SUBSEQUENCE = _create_pattern("names", _START, steps.match_subsequence, steps.match_subsequence)

# Patterns for a whole path.

# These two may miss a match that lies within the name, so LETTERS_PREFIX and WHOLE_STEM, which
# find those, must rank at least as high.
DIRECTORY_AND_PREFIX = _create_pattern(
    "paths", _SEGMENT_START, steps.match_letters, steps.match_first_of_name
)._replace(filter_ends=_filter_in_name, check_summary=ShardSummary.may_start_with_directory)
DIRECTORY_AND_STEM = DIRECTORY_AND_PREFIX._replace(
    filter_ends=_filter_at_stem_end_in_name, check_summary=ShardSummary.may_end_with_stem
)
LITERAL_PATH = _create_pattern(
    "paths", _SEGMENT_START, steps.match_literal, steps.match_literal, _LITERAL
)._replace(filter_ends=_filter_at_end, precondition=LITERAL_NAME)
SEGMENT_STARTS = _create_pattern("paths", _WORD_START, steps.match_segment_starts)
SEGMENT_STARTS_TO_NAME = SEGMENT_STARTS._replace(filter_ends=_filter_in_name)
PATH_ABBREVIATION = _create_pattern("paths", _WORD_START, steps.match_abbreviation)._replace(
    filter_ends=_filter_in_name
)
PATH_ANY_ORDER = Pattern(AnyOrderAutomaton("paths", _WORDS, _WORD_START))
PATH_TYPO = Pattern(TypoAutomaton("paths", _LETTERS, _WORD_START), _filter_in_name)
PATH_SUBSEQUENCE = _create_pattern(
    "paths", _START, steps.match_subsequence, steps.match_subsequence
)
PATH_SUBSEQUENCE_TO_NAME = PATH_SUBSEQUENCE._replace(filter_ends=_filter_in_name)

# Patterns for `directory/name`. Names are a quarter of the text, so they are checked first.

_LAST_SEGMENT = _create_pattern(
    "names", _START, steps.match_letters, steps.match_first_of_name, _NAME_LETTERS
)
_FIRST_SEGMENT = StepAutomaton(
    "paths", _WORDS, _WORD_START, steps.match_adjacent_segments, steps.match_first_of_segment
)
# This may miss a match in the name, so INNER_WORDS, which finds those, must rank higher.
DIRECTORY_WORDS = Pattern(_FIRST_SEGMENT, check_summary=ShardSummary.may_contain_first_segment)


def _create_segments_pattern(step: steps.Step) -> Pattern:
    """Return a pattern for `directory/name` that applies `step` from the query's first `/` on."""
    return Pattern(
        automaton=replace(_FIRST_SEGMENT, step=step, first_segment_automaton=_FIRST_SEGMENT),
        filter_ends=_filter_in_name,
        precondition=_LAST_SEGMENT,
        check_summary=ShardSummary.may_contain_first_segment,
    )


ADJACENT_SEGMENTS = _create_segments_pattern(steps.match_adjacent_segments)
SEGMENT_PREFIXES = _create_segments_pattern(steps.match_segment_prefixes)
ANY_SEGMENTS = _create_segments_pattern(steps.match_any_segments)
