"""`outside-project`: a mention refers to a file outside the project."""

from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic import reasons

RULE = Rule(
    "outside-project",
    summary="A mention refers to a file outside the project.",
    help="Move the file into the project.",
)


@RULE.report(reasons.OutsideProject)
def _describe_outside_project(reason: reasons.OutsideProject, context: MessageContext) -> Message:
    return Message(
        f"{context.path} is outside the project", "teammates will not have it", RULE.help
    )


@RULE.report(reasons.OutsideProjectRefused)
def _describe_outside_project_refused(
    reason: reasons.OutsideProjectRefused, context: MessageContext
) -> Message:
    return Message(
        f"{context.path} is outside the project",
        f"{context.format_agents('refuse')} to load it",
        RULE.help,
    )


@RULE.report(reasons.InHomeDirectory)
def _describe_in_home_directory(
    reason: reasons.InHomeDirectory, context: MessageContext
) -> Message:
    return Message(
        f"{context.path} is in your home directory",
        "teammates will not have it",
        "To share it, move it into the project. To preview it, use --allow-outside.",
        "information",
    )
