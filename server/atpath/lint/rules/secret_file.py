"""`secret-file`: a mention refers to a file that probably contains a secret."""

from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic import reasons

RULE = Rule(
    "secret-file",
    summary="A mention refers to a file that probably contains a secret.",
    help="Remove the mention.",
)


@RULE.report(reasons.Secret)
def _describe_secret(reason: reasons.Secret, context: MessageContext) -> Message:
    return Message(
        f"{context.path} looks like a secret ({reason.evidence})", "it is not attached", RULE.help
    )


@RULE.report(reasons.SecretSent)
def _describe_secret_sent(reason: reasons.SecretSent, context: MessageContext) -> Message:
    return Message(
        f"{context.path} looks like a secret ({reason.evidence}), "
        f"and {context.format_agents('send')} it to the model",
        help=RULE.help,
    )
