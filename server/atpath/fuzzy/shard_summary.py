"""Summarizes the names in a shard, so that a search can skip the shard without using its masks."""

import sys
from itertools import accumulate

from atpath.base.unicode import fold_case
from atpath.fuzzy.query import SEPARATORS, Query, remove_accents

_FILTER_BITS = 1 << 18  # about 1% false positives for a full shard


class ShardSummary:
    """The directory names and the stems in `paths`, case-folded and without separators.

    A stem is a whole name, or the part of a name before any of its dots. Stems are kept in a Bloom
    filter with one hash function, because a set of them would be about as large as all the masks.
    """

    def __init__(self, paths: list[str]) -> None:
        split_paths = [path.rstrip("/").rpartition("/") for path in paths]
        directories = set("/".join({parent for parent, _, _ in split_paths}).split("/")) - {""}
        directory_text = _normalize_names(directories).replace(".", "")
        self._directories = frozenset(map(sys.intern, directory_text.split("/")[:-1]))
        self._directory_text = directory_text
        # The last segment that `may_contain_first_segment` searched for, and whether it was found.
        self._last_first_segment = "", True
        names = _normalize_names({name for _, _, name in split_paths}).split("/")[:-1]
        self._stem_filter = stem_filter = bytearray(_FILTER_BITS // 8)
        for name in names:
            for stem in accumulate(name.split(".")):
                bit = hash(stem) % _FILTER_BITS
                stem_filter[bit >> 3] |= 1 << (bit & 7)

    def may_contain_name(self, query: Query) -> bool:
        """Return whether the text after the last `/` of `query` may be a name in the shard."""
        return self._may_have_stem(query.name_letters)

    def may_equal_stem(self, query: Query) -> bool:
        """Return whether the whole of `query` may be a stem in the shard."""
        return self._may_have_stem(query.letters)

    def may_end_with_stem(self, query: Query) -> bool:
        """Return whether `query` may consist of whole directory names and then a stem."""
        prefixes = self._directories & query.letter_prefixes
        if not prefixes:
            return False
        letters = query.letters
        # An empty stem, which every dotfile has, can only match after a trailing separator.
        last_start = len(letters) if letters in query.letter_prefixes else len(letters) - 1
        for start in range(min(map(len, prefixes)), last_start + 1):
            if self._may_have_stem(letters[start:]):
                parent_names = (letters[index:start] for index in range(start + 1))
                if not self._directories.isdisjoint(parent_names):
                    return True
        return False

    def may_start_with_directory(self, query: Query) -> bool:
        """Return whether `query` starts with a whole directory name and continues after it."""
        return not self._directories.isdisjoint(query.letter_prefixes)

    def may_contain_first_segment(self, query: Query) -> bool:
        """Return whether a directory name contains the text before the first `/` of `query`."""
        segment, is_contained = self._last_first_segment
        is_known_absent = not is_contained and query.first_segment_letters.startswith(segment)
        if segment != query.first_segment_letters and not is_known_absent:
            segment = query.first_segment_letters
            is_contained = segment in self._directory_text
            self._last_first_segment = segment, is_contained
        return is_contained

    def _may_have_stem(self, letters: str) -> bool:
        """Return whether the Bloom filter contains `letters`. True may be a false positive."""
        bit = hash(letters) % _FILTER_BITS
        return self._stem_filter[bit >> 3] >> (bit & 7) & 1 == 1


def _normalize_names(names: set[str]) -> str:
    """Return `names` case-folded and joined, each followed by `/`, with no separator but `.`."""
    text = fold_case(remove_accents("/".join([*names, ""])))
    for separator in set(SEPARATORS) - set("./"):
        text = text.replace(separator, "")
    return text
