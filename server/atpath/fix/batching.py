"""Selects candidates that pass the verifier, many at a time so that the cost stays linear."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from atpath.fix.candidates import EditCandidate
from atpath.fix.verifier import Verifier


def select_verified_candidate(
    verifier: Verifier, candidates: Iterable[EditCandidate]
) -> EditCandidate | None:
    """Return the first of `candidates` that passes `verifier`, or None if none does."""
    first_batch = next(iter_verified_batches(verifier, [candidates]), {})
    return first_batch.get(0)


def iter_verified_batches(
    verifier: Verifier, candidate_lists: Sequence[Iterable[EditCandidate]]
) -> Iterator[dict[int, EditCandidate]]:
    """Yield the first passing candidate of each of `candidate_lists`, by the index of its list.

    The candidates in one batch are safe to apply together. Each batch applies to the original text,
    so two batches may conflict. A list in which no candidate passes is in no batch.
    """
    if not verifier.is_editable:
        return
    untried = [filter(verifier.is_in_editable_region, candidates) for candidates in candidate_lists]
    deferred: dict[int, EditCandidate] = {}
    for index, candidates in enumerate(untried):
        if first_candidate := next(candidates, None):
            deferred[index] = first_candidate
    while deferred:
        batch = deferred
        deferred = {}
        while batch:
            for index in _find_overlapping_indexes(batch):
                deferred[index] = batch.pop(index)
            result = verifier.verify_batch(batch)
            if result.is_accepted:
                yield batch
                break
            if result.has_collateral_damage and len(batch) > 1:
                # Bisect, since it is unknown which candidate does the damage.
                for index in sorted(batch)[len(batch) // 2 :]:
                    deferred[index] = batch.pop(index)
                continue
            for index in result.failed_indexes or list(batch):
                del batch[index]
                if next_candidate := next(untried[index], None):
                    batch[index] = next_candidate


def _find_overlapping_indexes(batch: Mapping[int, EditCandidate]) -> list[int]:
    """Return the keys to remove from `batch` so that no candidate touches an earlier one."""
    overlapping_indexes = []
    previous_end = -1
    for index in sorted(batch, key=lambda index: batch[index].reference.start):
        start, end = batch[index].span
        if start <= previous_end:
            overlapping_indexes.append(index)
        else:
            previous_end = end
    return overlapping_indexes
