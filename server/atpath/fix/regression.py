"""Decides whether one resolution of a reference is worse than another."""

from collections.abc import Collection

from atpath.semantic.model import Resolution
from atpath.semantic.reasons import Reason, ReplacedWithError


def is_regression(
    before: Resolution | None,
    after: Resolution | None,
    tolerated_reasons: Collection[type[Reason]] = (),
) -> bool:
    """Return whether the resolution `after` is worse than `before`, or has an unintended effect.

    None means that the agent sees no reference there. A reason that only `after` has is a
    regression unless its type is in `tolerated_reasons`.
    """
    if before is None or not _has_effect(before):
        if after is None or not _has_effect(after):
            return False
        # A new link or plain path that resolves loads nothing, so it is harmless.
        return after.is_failure or after.reference.is_mention
    if after is None or after.target.real_path != before.target.real_path:
        return before.kind != "inert"
    if before.kind not in ("loads", "pointer"):
        return before.is_failure and after.kind == "inert"
    if after.kind != before.kind or after.line_ranges != before.line_ranges:
        return True
    allowed_types = {type(reason) for reason in before.reasons}.union(tolerated_reasons)
    return any(type(reason) not in allowed_types for reason in after.reasons)


def _has_effect(resolution: Resolution) -> bool:
    """Return whether `resolution` is not inert, or makes the agent put an error in the text."""
    return resolution.kind != "inert" or isinstance(resolution.reasons[0], ReplacedWithError)
