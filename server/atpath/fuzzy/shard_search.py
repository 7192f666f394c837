"""Searches a sequence of shards, one tier at a time."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from heapq import merge

from atpath.fuzzy.query import Query
from atpath.fuzzy.shard import Shard
from atpath.fuzzy.tiers import Tier


class ShardSearch:
    """Searches `shards` in rank order, and caches which ones a tier can skip as a query grows."""

    def __init__(self, shards: Sequence[Shard]) -> None:
        self._shards = shards
        # By tier and `short_only`: the last query text, and the shards in which a query that
        # extends that text may still match.
        self._candidates: dict[tuple[Tier, bool], tuple[str, Sequence[Shard]]] = {}

    @cached_property
    def short_path_shards(self) -> list[Shard]:
        """Return shards of only the paths whose weighted length is within `MAX_SHORT_LENGTH`."""
        return list(filter(None, map(Shard.get_short_path_shard, self._shards)))

    def search_tier(self, tier: Tier, query: Query, short_only: bool) -> Iterator[str]:
        """Yield the paths that match `query` in `tier`, best first and possibly repeated.

        With `short_only`, search only `short_path_shards`.
        """
        last_text, shards = self._candidates.get((tier, short_only), ("", ()))
        if (
            not last_text
            or not query.text.startswith(last_text)
            or "/" in query.text[len(last_text) :]
        ):
            shards = self.short_path_shards if short_only else self._shards
        candidates = []
        for shard in shards:
            index_iterators = []
            is_candidate = False
            for pattern in tier.patterns:
                cursors = shard.get_cursors(pattern, query)
                is_candidate = is_candidate or cursors is not None
                if cursors:
                    bitsets = shard.get_bitset_index(pattern.automaton.field)
                    index_iterators.append(bitsets.find_strings(cursors))
            if is_candidate:
                candidates.append(shard)
            if index_iterators:
                indexes = (
                    merge(*index_iterators) if len(index_iterators) > 1 else index_iterators[0]
                )
                yield from map(shard.paths.__getitem__, indexes)
        self._candidates[tier, short_only] = query.text, candidates
