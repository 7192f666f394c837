"""`wrong-base`: a path is relative to another directory than the one that the agent uses."""

from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic import reasons

RULE = Rule(
    "wrong-base",
    summary="A path is relative to another directory than the one that the agent uses.",
    help="Write the path relative to the directory that the agent uses.",
)

_DIRECTORY_NAMES = {"./": "the project root", "/": "the file system root"}


@RULE.report(reasons.WrongBase, suggests_reformatting=True)
def _describe_wrong_base(reason: reasons.WrongBase, context: MessageContext) -> Message:
    directory = _DIRECTORY_NAMES.get(reason.base_directory, reason.base_directory)
    agents_look = context.format_agents("look")
    return Message(f"{agents_look} for {context.path} in {directory}, where it does not exist")
