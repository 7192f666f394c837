"""Concatenates many strings into bitsets, so that one integer operation applies to all of them.

Each character is one bit position. A *mask* is an integer with a 1 wherever a condition holds: this
is an `a`, or a word starts here. Each string is followed by one position that ends it.

    text           c a r t . t s ␀ a r t ␀
    get_mask("a")  . 1 . . . . . . 1 . . .
    word_starts    1 . . . 1 1 . . 1 . . .
    separators     . . . . 1 . . . . . . .
    inside         1 1 1 1 1 1 1 . 1 1 1 .

A search is a mask too, of *cursors*: the positions where the next typed character may be.
steps.py moves every cursor at once. Text runs from low bits to high ones, so `<< 1` advances by one
character, and the carry of an addition runs forwards through a string until its end stops it.
"""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, reduce
from itertools import accumulate, combinations
from operator import or_
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Literal

from atpath.base.unicode import fold_case
from atpath.base.yielding import YieldCallback
from atpath.fuzzy.query import SEPARATORS, remove_accents

IndexedField = Literal["names", "paths"]
Bitmask = int  # one bit for each text position, with the first position in the lowest bit

# A mask for each character would take five times the memory. Each common one is instead marked in
# three of eight planes, and no other character shares all three.
_PLANES = range(8)
_PLANE_CODES = dict(
    zip(ascii_lowercase + digits + "/._- @+$()[]", combinations(_PLANES, 3), strict=False)
)
_MAX_RARE_MASKS = 32


class BitsetIndex:
    """The masks for the strings that `get_strings` returns, best first.

    The best string takes the highest bits, where `find_strings` starts. To save memory, the strings
    are not stored, and `get_strings` is called again when they are needed.
    """

    def __init__(
        self, get_strings: Callable[[], Sequence[str]], yield_callback: YieldCallback
    ) -> None:
        self._get_strings = get_strings
        text = self._join_strings()
        folded = fold_case(text)
        # The position after each string's terminator, and one extra entry at the end.
        self._offsets = array("I", accumulate(len(string) + 1 for string in text.split("\0")))
        self._rare_characters = _find_rare_characters(folded)
        self._rare_masks: dict[str, Bitmask] = {}
        # `int` reads the highest bit first, so the text goes in backwards.
        folded_bytes = folded.encode("ascii", "replace")[::-1]
        cased_bytes = text.encode("ascii", "replace")[::-1]
        self._planes = [_build_mask(folded_bytes, table, yield_callback) for table in _PLANE_TABLES]
        ends = _build_mask(cased_bytes, _TERMINATOR_TABLE, yield_callback)
        upper = _build_mask(cased_bytes, _UPPERCASE_TABLE, yield_callback)
        lower = _build_mask(cased_bytes, _LOWERCASE_TABLE, yield_callback)
        digit = _build_mask(cased_bytes, _DIGIT_TABLE, yield_callback)
        self.separators = reduce(or_, map(self.get_mask, SEPARATORS))
        slashes = self.get_mask("/")
        self.separators_but_slash = self.separators ^ slashes if slashes else self.separators
        self.inside = (1 << len(text)) - 1 ^ ends  # every position but the terminators
        letter = upper | lower
        self.word_starts = (
            self.inside & ~(letter | digit)  # a separator is a word of its own
            | letter & ~(letter << 1)
            | digit & ~(digit << 1)
            | upper & (lower << 1 | lower >> 1)  # camelCase and HTTPServer
        )

    def get_mask(self, character: str) -> Bitmask:
        """Return the mask of the positions that hold `character`, which must be case-folded."""
        if code := _PLANE_CODES.get(character):
            return self._planes[code[0]] & self._planes[code[1]] & self._planes[code[2]]
        if character not in self._rare_characters:
            return 0
        if character not in self._rare_masks:
            if len(self._rare_masks) == _MAX_RARE_MASKS:
                self._rare_masks.clear()
            gaps = fold_case(self._join_strings()).split(character)
            self._rare_masks[character] = int("1".join("0" * len(gap) for gap in gaps)[::-1], 2)
        return self._rare_masks[character]

    @property
    def starts(self) -> Bitmask:
        """Return the mask of the first position of each non-empty string."""
        return (self.inside ^ self.inside << 1) & self.inside

    @property
    def segment_starts(self) -> Bitmask:
        """Return the mask of the positions that start a string or follow a `/`."""
        return self.starts | self.get_mask("/") << 1

    @cached_property
    def in_name(self) -> Bitmask:
        """Return the mask of the positions after each string's last `/`, up to its end."""
        strings = self._join_strings().split("\0")[-2::-1]
        bit_strings = (
            ("1" * (len(string) - string.rfind("/"))).ljust(len(string) + 1, "0")
            for string in strings
        )
        return int("".join(bit_strings), 2)

    def find_strings(self, cursors: Bitmask) -> Iterator[int]:
        """Yield the indexes of the strings that contain one of `cursors`, best first."""
        offsets = self._offsets
        while cursors:
            reverse_index = bisect_right(offsets, cursors.bit_length() - 1)
            yield len(offsets) - 2 - reverse_index
            start = offsets[reverse_index - 1] if reverse_index else 0
            cursors ^= cursors >> start << start

    def _join_strings(self) -> str:
        """Return the strings in reverse order and without accents, each terminated by a NUL."""
        return remove_accents("\0".join(reversed(self._get_strings())) + "\0")


def _build_mask(reversed_text: bytes, table: bytes, yield_callback: YieldCallback) -> Bitmask:
    """Return the mask of the bytes in `reversed_text` that `table` maps to `1`.

    Call `yield_callback` first, because building many masks is slow.
    """
    yield_callback()
    return int(reversed_text.translate(table), 2)


def _find_rare_characters(folded: str) -> set[str]:
    """Return the characters of the case-folded text `folded` that have no plane code."""
    if folded.isascii():
        return set(folded.encode().translate(None, _COMMON_CHARACTERS).decode())
    return set(folded) - set(_COMMON_CHARACTERS.decode())


def _build_translation_table(characters: str) -> bytes:
    """Return a `bytes.translate` table that maps `characters` to `1` and all others to `0`."""
    return bytes(ord("1" if chr(byte) in characters else "0") for byte in range(256))


_COMMON_CHARACTERS = "".join((*_PLANE_CODES, "\0")).encode()
_PLANE_TABLES = [
    _build_translation_table(
        "".join(character for character, code in _PLANE_CODES.items() if plane in code)
    )
    for plane in _PLANES
]
_TERMINATOR_TABLE = _build_translation_table("\0")
_UPPERCASE_TABLE = _build_translation_table(ascii_uppercase)
_LOWERCASE_TABLE = _build_translation_table(ascii_lowercase)
_DIGIT_TABLE = _build_translation_table(digits)
