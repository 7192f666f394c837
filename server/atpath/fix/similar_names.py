"""Finds the existing name that a missing file's name is probably a typo or a variant of."""

import os
import re
from bisect import bisect_left

from atpath.db.project_queries import project_query
from atpath.db.snapshot import ResolvedPath, Snapshot

_MAX_NEIGHBORS = 12  # on each side of a name, in sorted order
_MIN_SIMILARITY = 0.8
_WORD = r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+|\d+"


def find_similar_path(snapshot: Snapshot, missing: ResolvedPath) -> str | None:
    """Return the display path of the entry next to `missing` whose name is the most similar.

    Return None if no name in that directory is similar enough.
    """
    from difflib import get_close_matches

    directory, name = os.path.split(missing.path)
    # A typo leaves either the start or the end of a name intact.
    neighbors = set(_get_neighbors(_list_sorted_names(snapshot, directory), name))
    reversed_neighbors = _get_neighbors(_list_reversed_names(snapshot, directory), name[::-1])
    neighbors.update(neighbor[::-1] for neighbor in reversed_neighbors)
    candidates = [neighbor for neighbor in neighbors if _has_similar_words(name, neighbor)]
    matches = get_close_matches(name, candidates, n=1, cutoff=_MIN_SIMILARITY)
    if not matches:
        return None
    return snapshot.resolve_path(os.path.join(directory, matches[0])).display_path.rstrip("/")


def _get_neighbors(sorted_names: list[str], name: str) -> list[str]:
    """Return the `sorted_names` that are nearest to where `name` would be inserted."""
    index = bisect_left(sorted_names, name)
    return sorted_names[max(0, index - _MAX_NEIGHBORS) : index + _MAX_NEIGHBORS]


def _has_similar_words(name: str, other_name: str) -> bool:
    """Return whether `name` and `other_name` differ only by words or a typo, not in a number."""
    from difflib import SequenceMatcher

    words = re.findall(_WORD, os.path.splitext(name)[0])
    other_words = re.findall(_WORD, os.path.splitext(other_name)[0])
    removed = "".join(word for word in words if word not in other_words).lower()
    added = "".join(word for word in other_words if word not in words).lower()
    if re.search(r"\d", removed + added):
        return False
    if not removed or not added:
        return True
    return SequenceMatcher(None, removed, added).ratio() >= _MIN_SIMILARITY


@project_query
def _list_sorted_names(snapshot: Snapshot, directory: str) -> list[str]:
    """Return the sorted names of the entries in `directory`, without trailing slashes."""
    names = snapshot.list_names(snapshot.resolve_path(directory))
    return sorted(name.rstrip("/") for name in names)


@project_query
def _list_reversed_names(snapshot: Snapshot, directory: str) -> list[str]:
    """Return the names of the entries in `directory`, each spelled backwards, in sorted order."""
    return sorted(name[::-1] for name in _list_sorted_names(snapshot, directory))
