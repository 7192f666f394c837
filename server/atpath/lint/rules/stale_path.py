"""`stale-path`: a plain path refers to a file that has been moved or deleted."""

from atpath.git.renames import PathHistory
from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic.reasons import Reason

RULE = Rule(
    "stale-path",
    summary="A plain path refers to a file that has been moved or deleted.",
    help="Correct the path, or remove it.",
)


class PathRemoved(Reason):
    """The target existed when the line was committed. `history` says what happened to it."""

    history: PathHistory


class PathUnverified(Reason):
    """The target does not exist, and the clone lacks the history to show whether it ever did."""


def format_removal(history: PathHistory) -> str:
    """Return `history` as a phrase, such as "moved to b.md on 2026-01-31"."""
    change = f"moved to {history.new_path}" if history.new_path else "deleted"
    return f"{change} on {history.date}" if history.date else f"{change} since the last commit"


@RULE.report(PathRemoved)
def _describe_path_removed(reason: PathRemoved, context: MessageContext) -> Message:
    return Message(f"{context.path} was {format_removal(reason.history)}", help=RULE.help)


@RULE.report(PathUnverified)
def _describe_path_unverified(reason: PathUnverified, context: MessageContext) -> Message:
    return Message(
        f"{context.path} does not exist. This clone lacks part of git's history",
        "atpath cannot tell whether it was moved",
        "Check the path, or fetch the full history.",
        "information",
    )
