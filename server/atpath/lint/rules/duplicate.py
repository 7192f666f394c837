"""`duplicate`: the same file and line range is already attached."""

from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic import reasons

RULE = Rule(
    "duplicate",
    summary="The same file and line range is already attached.",
    help="Remove the second mention.",
)


@RULE.report(reasons.AlreadyAttached, is_root_only=True)
def _describe_already_attached(reason: reasons.AlreadyAttached, context: MessageContext) -> Message:
    return Message(
        f"{context.path} is already attached", help="You can remove this mention.", severity="hint"
    )


@RULE.report(reasons.SentAgain, is_root_only=True)
def _describe_sent_again(reason: reasons.SentAgain, context: MessageContext) -> Message:
    return Message(
        f"{context.path} is already attached, and {context.format_agents('send')} it again",
        help="Remove this mention to save tokens.",
        severity="hint",
    )
