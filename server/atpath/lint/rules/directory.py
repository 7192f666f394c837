"""`directory`: a mention refers to a directory."""

from atpath.base.formatting import format_count
from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic import reasons

RULE = Rule(
    "directory",
    summary="A mention refers to a directory.",
    help="Mention a file in the directory.",
)


@RULE.report(reasons.DirectorySkipped)
def _describe_directory_skipped(
    reason: reasons.DirectorySkipped, context: MessageContext
) -> Message:
    problem = f"{context.path} is a directory, and {context.format_agents('skip')} directories"
    return Message(problem, help="Mention a file in it.")


@RULE.report(reasons.DirectoriesDisabled)
def _describe_directories_disabled(
    reason: reasons.DirectoriesDisabled, context: MessageContext
) -> Message:
    problem = f"{context.path} is a directory, and the `directories` setting is `ignore`"
    return Message(problem, help="Mention a file in it.")


@RULE.report(reasons.DirectoryListed)
def _describe_directory_listed(reason: reasons.DirectoryListed, context: MessageContext) -> Message:
    return Message(
        f"{context.path} is a directory",
        f"the model gets only a list of {format_count(reason.name_count, 'name')}",
        "To attach a file's content, mention that file.",
        "information",
    )


@RULE.report(reasons.DirectoryRead)
def _describe_directory_read(reason: reasons.DirectoryRead, context: MessageContext) -> Message:
    return Message(
        f"{context.path} is a directory",
        f"the model gets the text of {format_count(reason.file_count, 'file')} in it",
        "To attach less, mention single files.",
        "information",
    )
