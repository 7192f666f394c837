"""The messages for the reasons that no rule reports. Hover and the context views show them."""

from atpath.agent_context import reasons as context_reasons
from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic import reasons
from atpath.syntax.regions import Region

UNREPORTED = Rule(code="", summary="", help="")

REGION_NAMES: dict[Region, str] = {
    "text": "text",
    "html": "an HTML block",
    "tag": "an HTML tag",
    "link": "a link",
    "code span": "code",
    "code block": "code",
    "comment": "a comment",
    "front matter": "front matter",
    "command": "a shell command",
    "source": "source code",
}


@UNREPORTED.report(reasons.Example)
def _describe_example(reason: reasons.Example, context: MessageContext) -> Message:
    return Message(f"It is in {REGION_NAMES[reason.region]}", "it is not read as a mention")


@UNREPORTED.report(reasons.NotCheckedOut)
def _describe_not_checked_out(reason: reasons.NotCheckedOut, context: MessageContext) -> Message:
    return Message("Git tracks it, but it is not in this checkout")


@UNREPORTED.report(reasons.ResolvedFromOtherBase)
def _describe_other_base(reason: reasons.ResolvedFromOtherBase, context: MessageContext) -> Message:
    return Message("The path is not relative to this file's directory")


@UNREPORTED.report(reasons.Overridden)
def _describe_overridden(reason: reasons.Overridden, context: MessageContext) -> Message:
    agents_read = context.format_agents("read", with_evidence=True)
    return Message(f"{agents_read} {reason.overriding_path} instead of this file")


@UNREPORTED.report(reasons.AgentNotInUse)
def _describe_agent_not_in_use(reason: reasons.AgentNotInUse, context: MessageContext) -> Message:
    return Message(f"{context.format_agents()} would read this file, but is not in use here")


@UNREPORTED.report(reasons.NeedsApproval)
def _describe_needs_approval(reason: reasons.NeedsApproval, context: MessageContext) -> Message:
    return Message(
        f"{context.path} is outside the directory where {context.format_agents('start')}",
        "it loads only after you approve it",
    )


@UNREPORTED.report(context_reasons.OptedOut)
def _describe_opted_out(reason: context_reasons.OptedOut, context: MessageContext) -> Message:
    return Message(f"Its front matter excludes {context.format_agents()}")


@UNREPORTED.report(context_reasons.OtherStartDirectory)
def _describe_other_start_directory(
    reason: context_reasons.OtherStartDirectory, context: MessageContext
) -> Message:
    agents_read = context.format_agents("read", with_evidence=True)
    return Message(f"{agents_read} it only when started in {reason.directory}/ or below")


@UNREPORTED.report(context_reasons.PastSizeLimit)
def _describe_past_size_limit(
    reason: context_reasons.PastSizeLimit, context: MessageContext
) -> Message:
    return Message(
        f"{context.format_agents('read')} at most {reason.limit_bytes:,} bytes of instructions. "
        "The files in parent directories use all of them",
        "this file is skipped",
    )
