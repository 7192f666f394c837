"""How far a violation is over its limit, so that `--since` can detect growth."""

from typing import NamedTuple

from atpath.agents.model import Agent
from atpath.semantic import reasons
from atpath.semantic.model import AgentFileBinding, Resolution
from atpath.semantic.reasons import Reason

_TRUNCATION_REASONS = (
    reasons.TruncatedAtLines,
    reasons.TruncatedAtBytes,
    reasons.TruncatedAtCharacters,
    reasons.LongLinesTruncated,
    reasons.OverMaxBytes,
    reasons.OverBudget,
)


class LimitExcess(NamedTuple):
    """The bytes by which one agent is over a limit. Files that git ignores do not count."""

    agent: Agent
    byte_count: int
    start_directory: str | None = None  # if the limit is on a whole context, and not on one file


class OverLimit(Reason):
    """The base class of the reasons for a prompt or a context that is too large as a whole."""

    excess: LimitExcess


def get_mention_excess(
    binding: AgentFileBinding, resolution: Resolution, reason: Reason
) -> LimitExcess | None:
    """Return the bytes of the target of `resolution` that the limit in `reason` omits.

    Return None if `reason` is no limit, and for a range or a directory, whose attached size is
    not comparable with the size of its target.
    """
    is_whole_file = resolution.target.kind == "file" and not resolution.reference.line_ranges
    if not isinstance(reason, _TRUNCATION_REASONS) or not is_whole_file:
        return None
    attached_bytes = sum(attachment.size for attachment in resolution.attachments)
    # The marker on a truncated line can be longer than the text that it replaces.
    return LimitExcess(binding.agent, max(1, resolution.target.size - attached_bytes))
