"""Normalizes a query into the forms that the patterns read."""

import re
from itertools import pairwise
from typing import NamedTuple

from atpath.base.unicode import fold_case, to_nfc, to_nfd

SEPARATORS = "-_./ "
_MAX_NAME_LENGTH = 255  # the longest directory name that file systems allow
_LATIN_ACCENTS = re.compile("[\u0300-\u036f](?<=[A-Za-z].)[\u0300-\u036f]*")
_WITHOUT_SEPARATORS = str.maketrans("", "", SEPARATORS)


class Query(NamedTuple):
    """The normalized forms of a query. Each comment shows the field for `API/userService.md`."""

    text: str  # API/userService.md
    literal: str  # api/userservice.md
    words: str  # api/user-service.md
    letters: str  # apiuserservicemd
    literal_name: str  # userservice.md
    name_letters: str  # userservicemd
    first_segment_letters: str  # api
    letter_prefixes: frozenset[str]  # of the letters that more text follows: a, ap, api, ...


def parse_query(text: str) -> Query:
    """Return the normalized forms of `text`. In `words`, a camelCase boundary becomes a `-`."""
    text = remove_accents(text).replace("\\", "/")
    literal = fold_case(text)
    words = fold_case(
        "".join(
            f"-{current}" if previous.islower() and current.isupper() else current
            for previous, current in pairwise(f" {text}")
        )
    )
    letters = remove_separators(literal)
    literal_name = literal.rpartition("/")[2]
    prefix_count = len(letters) + literal.endswith(tuple(SEPARATORS))
    return Query(
        text=text,
        literal=literal,
        words=words,
        letters=letters,
        literal_name=literal_name,
        name_letters=remove_separators(literal_name),
        first_segment_letters=remove_separators(literal.partition("/")[0]),
        letter_prefixes=frozenset(
            letters[:end] for end in range(min(prefix_count, _MAX_NAME_LENGTH + 1))
        ),
    )


def remove_separators(text: str) -> str:
    """Return `text` without any of the characters in `SEPARATORS`."""
    return text.translate(_WITHOUT_SEPARATORS)


def remove_accents(text: str) -> str:
    """Return `text` in NFC, with each accented Latin letter replaced by its ASCII base letter."""
    if text.isascii():
        return text
    return to_nfc(_LATIN_ACCENTS.sub("", to_nfd(text)))
