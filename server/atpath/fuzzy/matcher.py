"""Fuzzy search over a fixed set of paths. bitset_index.py explains the algorithm."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

from atpath.base.yielding import YieldCallback, skip_yield
from atpath.fuzzy import shard as shard_module
from atpath.fuzzy.bitset_index import IndexedField
from atpath.fuzzy.query import Query, parse_query
from atpath.fuzzy.ranking import Category, get_rank_key
from atpath.fuzzy.shard import Shard
from atpath.fuzzy.shard_search import ShardSearch
from atpath.fuzzy.tiers import MAX_PATHS_FOR_FULL_SEARCH, TierKind, select_tiers


class Matcher:
    """A searchable set of paths, stored as `shards` in rank order.

    The set is immutable, so one thread can search it while another prepares its replacement.
    """

    def __init__(self, shards: Sequence[Shard] = ()) -> None:
        self.shards = shards
        self._shard_search = ShardSearch(shards)

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(shard.paths for shard in self.shards)

    @property
    def is_large(self) -> bool:
        """Whether there are so many paths that a search must skip some to stay fast."""
        return sum(len(shard.paths) for shard in self.shards) > MAX_PATHS_FOR_FULL_SEARCH

    def search(
        self, query: str, limit: int = 50, preferred_paths: tuple[str, ...] = ()
    ) -> list[str]:
        """Return up to `limit` paths that match `query`, best first.

        Within a tier, the matching `preferred_paths` come first, in the order given.
        """
        matches: dict[str, None] = {}
        for path in self._find_matches(parse_query(query), preferred_paths, matches):
            matches[path] = None
            if len(matches) == limit:
                break
        return list(matches)

    def build_indexes(
        self, field: IndexedField, yield_callback: YieldCallback = skip_yield
    ) -> None:
        """Build the indexes for `field` in every shard now, instead of during the first search."""
        for shard in (*self.shards, *self._shard_search.short_path_shards):
            bitsets = shard.get_bitset_index(field, yield_callback)
            yield_callback()
            _ = bitsets.in_name if field == "paths" else shard.summary  # cached properties

    def with_changes(self, added: Collection[str], removed: Collection[str] = ()) -> "Matcher":
        """Return a matcher with `added` and without `removed` that shares the unaffected shards."""
        if not self.shards:
            return Matcher(_build_shards(added))
        if not added and not removed:
            return self
        first_keys = [_get_sort_key(shard.paths[0]) for shard in self.shards[1:]]
        added_by_shard: dict[int, list[str]] = defaultdict(list)
        for path in added:
            added_by_shard[bisect_right(first_keys, _get_sort_key(path))].append(path)
        removed = set(removed)
        affected_indexes = {bisect_right(first_keys, _get_sort_key(path)) for path in removed}
        affected_indexes |= added_by_shard.keys()
        shards: list[Shard] = []
        for index, shard in enumerate(self.shards):
            if index in affected_indexes:
                remaining_paths = (path for path in shard.paths if path not in removed)
                shards += _build_shards({*remaining_paths, *added_by_shard[index]})
            else:
                shards.append(shard)
        return Matcher(shards)

    def _find_matches(
        self, query: Query, preferred_paths: tuple[str, ...], matches: Collection[str]
    ) -> Iterator[str]:
        """Yield the paths that match `query`, best first and with duplicates.

        The caller must add each path to `matches`, which decides if later tiers skip long paths.
        """
        if not query.literal:
            yield from chain(preferred_paths, self)
            return
        shard_searches = [self._shard_search]
        if preferred_paths:
            shard_searches.insert(0, _get_preferred_path_search(preferred_paths))
        is_large = self.is_large
        has_word_match = False
        for tier in select_tiers(query):
            short_only = (
                (tier.kind is TierKind.FUZZY and is_large and has_word_match)
                or (tier.kind is TierKind.SEGMENTS and is_large and bool(matches))
                or (tier.kind is TierKind.LOOSE and bool(matches))
            )
            for shard_search in shard_searches:
                yield from shard_search.search_tier(tier, query, short_only)
            if tier.kind is TierKind.WORDS:
                has_word_match = bool(matches)


def _get_sort_key(path: str) -> tuple[tuple[Category, int], str]:
    """Return the key by which `path` is ordered within and across shards."""
    return get_rank_key(path), path


def _build_shards(paths: Iterable[str]) -> list[Shard]:
    """Return `paths` in rank order, split into shards of `SHARD_SIZE` unless they are few."""
    # Many small sorts, because a long one would block every other thread.
    paths_by_weight = defaultdict(list)
    for path in paths:
        paths_by_weight[get_rank_key(path)].append(path)
    ranked_paths = [
        path for weight in sorted(paths_by_weight) for path in sorted(paths_by_weight[weight])
    ]
    size = shard_module.SHARD_SIZE
    if len(ranked_paths) <= 2 * size:
        size *= 2  # so that adding a path to a full shard does not split it
    return [
        Shard(ranked_paths[start : start + size]) for start in range(0, len(ranked_paths), size)
    ]


@lru_cache(maxsize=4)
def _get_preferred_path_search(preferred_paths: tuple[str, ...]) -> ShardSearch:
    """Return a search over only `preferred_paths`, which the caller wants ranked first.

    It is cached, so that successive queries reuse the matches of their common prefix.
    """
    return ShardSearch([Shard(list(preferred_paths))])
