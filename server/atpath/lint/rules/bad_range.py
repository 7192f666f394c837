"""`bad-range`: a line range is reversed, starts at 0, or is past the end of the file."""

from atpath.base.formatting import format_count
from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic import reasons

RULE = Rule(
    "bad-range",
    summary="A line range is reversed, starts at 0, or is past the end of the file.",
    help="Correct the range.",
)


@RULE.report(reasons.RangeFromZero)
def _describe_range_from_zero(reason: reasons.RangeFromZero, context: MessageContext) -> Message:
    return Message("The range starts at line 0, but the first line is 1", help=RULE.help)


@RULE.report(reasons.RangeReversed)
def _describe_range_reversed(reason: reasons.RangeReversed, context: MessageContext) -> Message:
    return Message("The range ends before it starts", help=f"Write {reason.corrected_range}.")


@RULE.report(reasons.RangePastEnd)
def _describe_range_past_end(reason: reasons.RangePastEnd, context: MessageContext) -> Message:
    return Message(
        f"{context.path} has {format_count(reason.line_count, 'line')}",
        f"line {reason.first_line} does not exist",
        RULE.help,
    )


@RULE.report(reasons.RangeClamped)
def _describe_range_clamped(reason: reasons.RangeClamped, context: MessageContext) -> Message:
    return Message(
        f"{context.path} has only {format_count(reason.line_count, 'line')}",
        "the range ends there",
        "Correct the end of the range.",
        "information",
    )
