"""The step functions. Each moves all cursors in a `BitsetIndex` past one character of the query.

A step returns the new cursors, and drops each one that cannot move. To jump, it adds a mask of the
positions that may be skipped: the carry then runs from each cursor to the first one that may not.

`cursors + bitsets.separators` skips separators in one operation, provided that no carry reaches
another cursor. That holds when every cursor follows a letter, and when none is on a separator.
Each step that relies on it leaves the cursors in one of these two states. "Letter" means any
character but a separator.
"""

from collections.abc import Callable

from atpath.fuzzy.bitset_index import Bitmask, BitsetIndex
from atpath.fuzzy.query import SEPARATORS

Step = Callable[[BitsetIndex, Bitmask, str], Bitmask]


def match_literal(bitsets: BitsetIndex, cursors: Bitmask, character: str) -> Bitmask:
    """Return the `cursors` that are on `character`, each advanced by one position."""
    return (cursors & bitsets.get_mask(character)) << 1


def match_first(bitsets: BitsetIndex, cursors: Bitmask, character: str) -> Bitmask:
    """Return `cursors` advanced past `character`, the first character of the query.

    A leading separator, as in `.env`, must match literally.
    """
    if character in SEPARATORS:
        return skip_separators(bitsets, match_literal(bitsets, cursors, character))
    return match_literal(bitsets, cursors, character)


def match_first_of_name(bitsets: BitsetIndex, cursors: Bitmask, character: str) -> Bitmask:
    """Return `cursors` advanced past `character`, the first character of the query.

    A letter may follow leading separators in the text, so `init` matches `__init__.py`.
    """
    if character not in SEPARATORS:
        cursors = skip_separators(bitsets, cursors)
    return match_first(bitsets, cursors, character)


def match_letters(bitsets: BitsetIndex, cursors: Bitmask, character: str) -> Bitmask:
    """Return `cursors` advanced past `character`, ignoring separators in the query and the text."""
    if character in SEPARATORS:
        return skip_separators(bitsets, cursors)
    return match_literal(bitsets, cursors + bitsets.separators, character)


def match_words(bitsets: BitsetIndex, cursors: Bitmask, character: str) -> Bitmask:
    """Return `cursors` advanced past `character`, ignoring separators in the text.

    If `character` is a separator, it matches a word boundary of any kind.
    """
    if character in SEPARATORS:
        cursors &= bitsets.word_starts
    return match_letters(bitsets, cursors, character)


def match_adjacent_segments(bitsets: BitsetIndex, cursors: Bitmask, character: str) -> Bitmask:
    """Return `cursors` advanced past `character`, for consecutive segments such as `docs/api`.

    This is like `match_words`, but a `/` in the query or the text matches only a `/`.
    """
    if character == "/":
        return match_literal(bitsets, cursors, character)
    if character in SEPARATORS:
        return _skip_positions(cursors & bitsets.word_starts, bitsets.separators_but_slash)
    return match_literal(bitsets, cursors + bitsets.separators_but_slash, character)


def match_first_of_segment(bitsets: BitsetIndex, cursors: Bitmask, character: str) -> Bitmask:
    """Return `cursors` advanced past `character`, the first of the query, never skipping a `/`."""
    cursors = match_literal(bitsets, cursors, character)
    if character in SEPARATORS:
        return _skip_positions(cursors, bitsets.separators_but_slash)
    return cursors


def match_segment_prefixes(bitsets: BitsetIndex, cursors: Bitmask, character: str) -> Bitmask:
    """Return `cursors` advanced past `character`, where a `/` skips the rest of a directory name.

    For example, `doc/api` matches `docs/api`.
    """
    if character == "/":
        cursors = _extend_cursors(cursors, bitsets.inside ^ bitsets.get_mask("/"))
    return match_adjacent_segments(bitsets, cursors, character)


def match_any_segments(bitsets: BitsetIndex, cursors: Bitmask, character: str) -> Bitmask:
    """Return `cursors` advanced past `character`, where a `/` skips any number of directories.

    For example, `doc/user` matches `docs/api/user`.
    """
    if character == "/":
        cursors = _extend_cursors(cursors, bitsets.inside)
    return match_adjacent_segments(bitsets, cursors, character)


def match_segment_starts(bitsets: BitsetIndex, cursors: Bitmask, character: str) -> Bitmask:
    """Return `cursors` advanced past `character`, at the cursor or the start of a later segment.

    For example, `docuser` matches `docs/api/user`. Separators match as in `match_words`.
    """
    segment_starts = (_extend_cursors(cursors, bitsets.inside) & bitsets.get_mask("/")) << 1
    if character in SEPARATORS:
        return match_words(bitsets, cursors | segment_starts, character)
    return match_literal(bitsets, cursors + bitsets.separators | segment_starts, character)


def match_abbreviation(bitsets: BitsetIndex, cursors: Bitmask, character: str) -> Bitmask:
    """Return `cursors` advanced past `character`, at the cursor or the start of any later word.

    A separator other than `/` only moves the cursors to the word starts.
    """
    word_starts = _extend_cursors(cursors, bitsets.inside) & bitsets.word_starts
    if character in SEPARATORS and character != "/":
        return word_starts
    return match_literal(bitsets, cursors | word_starts, character)


def match_subsequence(bitsets: BitsetIndex, cursors: Bitmask, character: str) -> Bitmask:
    """Return `cursors`, one for each string, advanced past the next occurrence of `character`.

    A separator other than `/` moves each cursor to the next word start instead.
    """
    is_boundary = character in SEPARATORS and character != "/"
    targets = bitsets.word_starts if is_boundary else bitsets.get_mask(character)
    reached = (cursors + (bitsets.inside ^ targets)) & targets
    return reached if is_boundary else reached << 1


def skip_separators(bitsets: BitsetIndex, cursors: Bitmask) -> Bitmask:
    """Return `cursors` with each one that is on a separator moved to the next non-separator."""
    return _skip_positions(cursors, bitsets.separators)


def move_to_ends(bitsets: BitsetIndex, cursors: Bitmask) -> Bitmask:
    """Return a mask of the end position of each string that contains one of `cursors`."""
    return _skip_positions(cursors, bitsets.inside)


def _skip_positions(cursors: Bitmask, skippable: Bitmask) -> Bitmask:
    """Return `cursors`, each moved to the first position at or after it that is not `skippable`."""
    movable = cursors & skippable
    if not movable:
        return cursors
    moved = movable + skippable | cursors
    return moved ^ moved & skippable


def _extend_cursors(cursors: Bitmask, skippable: Bitmask) -> Bitmask:
    """Return `cursors` and every position that they reach by skipping `skippable` positions."""
    return ((cursors & skippable) + skippable) ^ skippable | cursors
