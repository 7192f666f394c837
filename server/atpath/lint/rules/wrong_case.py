"""`wrong-case`: a path differs from the file's name in letter case or Unicode form."""

from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic import reasons

RULE = Rule(
    "wrong-case",
    summary="A path differs from the file's name in letter case or Unicode form.",
    help="Write the path exactly as it is on disk.",
)


@RULE.report(reasons.WrongCase, suggests_reformatting=True)
def _describe_wrong_case(reason: reasons.WrongCase, context: MessageContext) -> Message:
    return Message(
        f"{context.path} is spelled {reason.actual_path} on disk",
        "it is found only on some operating systems",
    )
