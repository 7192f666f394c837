"""`unreadable`: a file cannot be read, or an agent's settings forbid reading it."""

from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic import reasons

RULE = Rule(
    "unreadable",
    summary="A file cannot be read, or an agent's settings forbid reading it.",
    help="Make the file readable, or remove the mention.",
)


@RULE.report(reasons.Unreadable)
def _describe_unreadable(reason: reasons.Unreadable, context: MessageContext) -> Message:
    return Message(f"{context.path} cannot be read: {reason.problem}", help=RULE.help)


@RULE.report(reasons.DeniedBySettings)
def _describe_denied_by_settings(
    reason: reasons.DeniedBySettings, context: MessageContext
) -> Message:
    return Message(
        f"A deny rule in the settings of {context.format_agents()} forbids reading {context.path}",
        "it does not load",
        "Remove the mention, or change the deny rule.",
    )


@RULE.report(reasons.ExcludedBySettings)
def _describe_excluded_by_settings(
    reason: reasons.ExcludedBySettings, context: MessageContext
) -> Message:
    return Message(
        f"The settings of {context.format_agents()} exclude {context.path}",
        "it does not load",
        "Remove the mention, or change the setting.",
    )
