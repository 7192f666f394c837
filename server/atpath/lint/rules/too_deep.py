"""`too-deep`: an import is nested deeper than the agent follows."""

from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic import reasons

RULE = Rule(
    "too-deep",
    summary="An import is nested deeper than the agent follows.",
    help="Import the file from the prompt itself, or from a less nested file.",
)


@RULE.report(reasons.TooDeep)
def _describe_too_deep(reason: reasons.TooDeep, context: MessageContext) -> Message:
    return context.build_not_loaded_message(
        "follow", f"imports only {reason.max_depth} levels deep", RULE.help
    )
