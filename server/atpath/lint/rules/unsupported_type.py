"""`unsupported-type`: an agent does not import files with this extension."""

from atpath.lint.message import PLAIN_PATH_HELP, Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic import reasons

RULE = Rule(
    "unsupported-type",
    summary="An agent does not import files with this extension.",
    help="Write the path without @.",
)


@RULE.report(reasons.UnsupportedType)
def _describe_unsupported_type(reason: reasons.UnsupportedType, context: MessageContext) -> Message:
    return context.build_not_loaded_message(
        "do", f"not import .{reason.extension} files", PLAIN_PATH_HELP
    )
