"""`accidental-import`: an agent imports text that was probably not intended as a mention."""

from atpath.lint.explanations import REGION_NAMES
from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic import reasons

RULE = Rule(
    "accidental-import",
    summary="An agent imports text that was probably not intended as a mention.",
    help="Remove the @, or wrap the text in backticks.",
)


@RULE.report(reasons.AccidentalImport)
def _describe_accidental_import(
    reason: reasons.AccidentalImport, context: MessageContext
) -> Message:
    return Message(
        f"{context.format_agents('load')} {context.path}, "
        f"although the mention is in {REGION_NAMES[reason.region]}",
        help="If it should not load, remove the @.",
        severity="information",
    )


@RULE.report(reasons.ReplacedWithError)
def _describe_replaced_with_error(
    reason: reasons.ReplacedWithError, context: MessageContext
) -> Message:
    return Message(
        f"{context.format_agents('fail')} to import @{reason.parsed_path}",
        "the model gets an error comment instead of this text",
        "Wrap it in backticks.",
    )


@RULE.report(reasons.ExampleReplacedWithError)
def _describe_example_replaced_with_error(
    reason: reasons.ExampleReplacedWithError, context: MessageContext
) -> Message:
    return Message(
        f"{context.format_agents('fail')} to import @{reason.parsed_path}",
        "the model gets an error comment instead of this text",
        "If the text matters, write it without the @.",
        "information",
    )
