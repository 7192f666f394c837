"""Defines the tiers of match quality. A path ranks by its first matching tier, then by weight."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from atpath.fuzzy import patterns
from atpath.fuzzy.patterns import Pattern
from atpath.fuzzy.query import SEPARATORS, Query

MIN_LETTERS_FOR_TYPO = 4
# Scattered letters in a long path are mostly a coincidence, and long paths are slow to scan.
MAX_SHORT_LENGTH = 40
# With more paths, it is too slow to look for typos in a query that matches as it is spelled.
MAX_PATHS_FOR_FULL_SEARCH = 20_000


class TierKind(Enum):
    """Says when a tier searches only the paths of weighted length up to `MAX_SHORT_LENGTH`."""

    WORDS = auto()  # never; these tiers come first
    PARTIAL = auto()  # never
    FUZZY = auto()  # above `MAX_PATHS_FOR_FULL_SEARCH`, once a `WORDS` tier has matched
    SEGMENTS = auto()  # above `MAX_PATHS_FOR_FULL_SEARCH`, once any tier has matched
    LOOSE = auto()  # once any tier has matched


@dataclass(frozen=True, eq=False)
class Tier:
    """A group of patterns whose matches rank equally."""

    kind: TierKind
    patterns: list[Pattern]  # a path must match one of them
    applies_to: Callable[[Query], bool] | None = None  # None means every query


def select_tiers(query: Query) -> list[Tier]:
    """Return the tiers that apply to `query`, best first."""
    if not query.letters:
        return [_LITERAL_NAME_TIER, _LITERAL_PREFIX_TIER]
    tiers = _PATH_TIERS if "/" in query.literal else _NAME_TIERS
    return [tier for tier in tiers if tier.applies_to is None or tier.applies_to(query)]


def _ends_with_separator(query: Query) -> bool:
    """Return whether the last character of `query` is one of the word `SEPARATORS`."""
    return query.literal[-1] in SEPARATORS


def _has_name(query: Query) -> bool:
    """Return whether `query` has any text after its last `/`."""
    return bool(query.literal_name)


def _has_separator(query: Query) -> bool:
    """Return whether `query` contains a separator or a camelCase boundary."""
    return query.words != query.letters


def _has_no_separator(query: Query) -> bool:
    """Return whether `query` contains neither a separator nor a camelCase boundary."""
    return not _has_separator(query)


def _has_several_words(query: Query) -> bool:
    """Return whether `query` has a separator or a camelCase boundary between two words."""
    return any(character in SEPARATORS for character in query.words.strip(SEPARATORS))


def _allows_typo(query: Query) -> bool:
    """Return whether `query` has enough letters to be matched with a typo."""
    return len(query.letters) >= MIN_LETTERS_FOR_TYPO


_LITERAL_NAME_TIER = Tier(TierKind.WORDS, [patterns.LITERAL_NAME])
_LITERAL_PREFIX_TIER = Tier(TierKind.WORDS, [patterns.LITERAL_PREFIX], _ends_with_separator)

# Each comment is a query that finds docs/api/UserService.md in the tier below it.
_NAME_TIERS = (
    # userservice.md
    _LITERAL_NAME_TIER,
    # user-service, api_user_service
    Tier(TierKind.WORDS, [patterns.WHOLE_STEM, patterns.DIRECTORY_AND_STEM]),
    # userservice.
    _LITERAL_PREFIX_TIER,
    # user-s
    Tier(TierKind.WORDS, [patterns.WORDS_PREFIX], _has_separator),
    # users
    Tier(TierKind.WORDS, [patterns.LETTERS_PREFIX], _has_no_separator),
    # serv
    Tier(TierKind.WORDS, [patterns.INNER_WORDS]),
    # us-ers, api-user
    Tier(TierKind.WORDS, [patterns.LETTERS_PREFIX, patterns.DIRECTORY_AND_PREFIX], _has_separator),
    # apiuser
    Tier(TierKind.FUZZY, [patterns.DIRECTORY_AND_PREFIX], _has_no_separator),
    # usreservice
    Tier(TierKind.FUZZY, [patterns.WHOLE_STEM_TYPO], _allows_typo),
    # useserv
    Tier(TierKind.PARTIAL, [patterns.ANCHORED_ABBREVIATION]),
    # sermd
    Tier(TierKind.PARTIAL, [patterns.ABBREVIATION]),
    # vice
    Tier(TierKind.PARTIAL, [patterns.SUBSTRING]),
    # service-user
    Tier(TierKind.FUZZY, [patterns.ANY_ORDER], _has_several_words),
    # usreserv
    Tier(TierKind.FUZZY, [patterns.PREFIX_TYPO], _allows_typo),
    # sevrice
    Tier(TierKind.FUZZY, [patterns.INNER_TYPO], _allows_typo),
    # usrsvc
    Tier(TierKind.FUZZY, [patterns.ANCHORED_SUBSEQUENCE]),
    # docuser
    Tier(TierKind.SEGMENTS, [patterns.SEGMENT_STARTS_TO_NAME]),
    # api
    Tier(TierKind.PARTIAL, [patterns.DIRECTORY_WORDS]),
    # docapi
    Tier(TierKind.LOOSE, [patterns.SEGMENT_STARTS]),
    # service-api
    Tier(TierKind.SEGMENTS, [patterns.PATH_ANY_ORDER], _has_several_words),
    # aip-user
    Tier(TierKind.LOOSE, [patterns.PATH_TYPO], _allows_typo),
    # rsvc
    Tier(TierKind.LOOSE, [patterns.SUBSEQUENCE]),
    # dpsvc
    Tier(TierKind.LOOSE, [patterns.PATH_SUBSEQUENCE]),
)
_PATH_TIERS = (
    # api/userservice.md
    Tier(TierKind.WORDS, [patterns.LITERAL_PATH]),
    # api/user-service, user/service
    Tier(TierKind.WORDS, [patterns.WHOLE_STEM, patterns.DIRECTORY_AND_STEM], _has_name),
    # api/user
    Tier(TierKind.WORDS, [patterns.ADJACENT_SEGMENTS]),
    # ap/user
    Tier(TierKind.WORDS, [patterns.SEGMENT_PREFIXES]),
    # user/serv
    Tier(TierKind.WORDS, [patterns.INNER_WORDS], _has_name),
    # doc/user
    Tier(TierKind.PARTIAL, [patterns.ANY_SEGMENTS]),
    # doc/serv
    Tier(TierKind.LOOSE, [patterns.PATH_ABBREVIATION]),
    # api/usre
    Tier(TierKind.LOOSE, [patterns.PATH_TYPO], _allows_typo),
    # dcs/svc
    Tier(TierKind.LOOSE, [patterns.PATH_SUBSEQUENCE_TO_NAME]),
    # dcs/ap
    Tier(TierKind.LOOSE, [patterns.PATH_SUBSEQUENCE]),
)
