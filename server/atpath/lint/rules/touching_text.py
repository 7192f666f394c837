"""`touching-text`: text that is adjacent to a mention prevents it from loading."""

from atpath.lint.message import ADD_SPACE_HELP, Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic import reasons

RULE = Rule(
    "touching-text",
    summary="Text that is adjacent to a mention prevents it from loading.",
    help="Add a space between the mention and that text.",
)


@RULE.report(reasons.TextBefore)
def _describe_text_before(reason: reasons.TextBefore, context: MessageContext) -> Message:
    return context.build_not_loaded_message(
        "ignore", f"an @ directly after {reason.character!r}", ADD_SPACE_HELP
    )


@RULE.report(reasons.TextAfter)
def _describe_text_after(reason: reasons.TextAfter, context: MessageContext) -> Message:
    return context.build_not_loaded_message(
        "read", f"the {reason.character!r} as part of the name", ADD_SPACE_HELP
    )


@RULE.report(reasons.BomBeforeMention)
def _describe_bom_before_mention(
    reason: reasons.BomBeforeMention, context: MessageContext
) -> Message:
    return context.build_not_loaded_message(
        "ignore", "an @ directly after the file's byte order mark", "Add a space before the @."
    )
