"""`binary-file`: a mention refers to a binary file, which a model cannot read as text."""

from atpath.lint.message import PLAIN_PATH_HELP, Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic import reasons

RULE = Rule(
    "binary-file",
    summary="A mention refers to a binary file, which a model cannot read as text.",
    help="Write the path without @.",
)


@RULE.report(reasons.BinaryFile)
def _describe_binary_file(reason: reasons.BinaryFile, context: MessageContext) -> Message:
    return Message(
        f"{context.path} is a binary file", "the model cannot read it as text", PLAIN_PATH_HELP
    )


@RULE.report(reasons.AttachedAsImage)
def _describe_attached_as_image(
    reason: reasons.AttachedAsImage, context: MessageContext
) -> Message:
    return Message(
        f"{context.format_agents('attach')} {context.path} as an image",
        "the expansion does not show it",
        "No change is needed if you want to send the image.",
        "information",
    )
