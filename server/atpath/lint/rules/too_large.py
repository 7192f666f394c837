"""`too-large`: a file is over a size limit, so the model gets only part of it, or nothing."""

from collections.abc import Iterator

from atpath.agent_context.size_limit import find_truncation
from atpath.base import limits
from atpath.base.formatting import format_count, format_tokens
from atpath.base.lines import find_line_span
from atpath.base.tokens import estimate_tokens
from atpath.base.unicode import count_utf8_bytes
from atpath.db.git_file_modes import is_symlink_placeholder
from atpath.db.snapshot import Snapshot
from atpath.lint.excess import LimitExcess, OverLimit
from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic import reasons
from atpath.semantic.model import FileIssue, LoadGraphNode

RULE = Rule(
    "too-large",
    summary="A file is over a size limit, so the model gets only part of it, or nothing.",
    help="Mention a line range or a smaller file.",
)


class InstructionsTruncated(OverLimit):
    """The agent reads `limit_bytes` of instructions in total, and drops the rest of this file."""

    limit_bytes: int
    used_bytes: int  # by the instruction files in parent directories
    lost_tokens: int


@RULE.add_prompt_check
def check_total_size(snapshot: Snapshot, graph: LoadGraphNode) -> Iterator[FileIssue]:
    """Yield an issue on the first line of `graph` that is past its agent's total size limit."""
    binding, text = graph.binding, graph.document.text
    if not binding.agent.size_limit or binding.unread_reason:
        return
    truncation = find_truncation(snapshot, binding, graph.document)
    if not truncation or is_symlink_placeholder(snapshot, binding.real_path):
        return
    lost_text = text[truncation.offset :]
    start = len(text) - len(lost_text.lstrip())
    _, end = find_line_span(text, start)
    reason = InstructionsTruncated(
        limit_bytes=truncation.limit_bytes,
        used_bytes=truncation.used_bytes,
        lost_tokens=estimate_tokens(count_utf8_bytes(lost_text)),
        excess=LimitExcess(binding.agent, count_utf8_bytes(lost_text.rstrip())),
    )
    yield FileIssue((start, end), reason)


@RULE.report(InstructionsTruncated)
def _describe_instructions_truncated(
    reason: InstructionsTruncated, context: MessageContext
) -> Message:
    agents_read = context.format_agents("read", with_evidence=True)
    problem = f"{agents_read} at most {reason.limit_bytes:,} bytes of instructions"
    effect = f"this file is not sent from here on ({format_tokens(reason.lost_tokens)})"
    if not reason.used_bytes:
        return Message(problem, effect, "Move some text to another file, and give its path here.")
    return Message(
        f"{problem}. When it starts in this directory, "
        f"the files in parent directories use {reason.used_bytes:,}",
        effect,
        "Shorten those files or this one.",
    )


@RULE.report(reasons.OverMaxBytes)
def _describe_over_max_bytes(reason: reasons.OverMaxBytes, context: MessageContext) -> Message:
    return Message(
        f"{context.path} is over the limit of {reason.max_bytes // 1024:,} KiB",
        f"{context.format_agents('load')} nothing from it",
        "Split the file.",
    )


@RULE.report(reasons.TruncatedAtLines)
def _describe_truncated_at_lines(
    reason: reasons.TruncatedAtLines, context: MessageContext
) -> Message:
    return _build_truncation_message(context, format_count(reason.max_lines, "line"))


@RULE.report(reasons.TruncatedAtBytes)
def _describe_truncated_at_bytes(
    reason: reasons.TruncatedAtBytes, context: MessageContext
) -> Message:
    return _build_truncation_message(context, f"{reason.max_bytes // 1024:,} KiB")


@RULE.report(reasons.TruncatedAtCharacters)
def _describe_truncated_at_characters(
    reason: reasons.TruncatedAtCharacters, context: MessageContext
) -> Message:
    return _build_truncation_message(context, format_count(reason.max_characters, "character"))


@RULE.report(reasons.LongLinesTruncated)
def _describe_long_lines_truncated(
    reason: reasons.LongLinesTruncated, context: MessageContext
) -> Message:
    return Message(
        f"{context.format_agents('truncate')} the lines of {context.path} "
        f"after {reason.max_length:,} characters",
        help="Wrap the long lines.",
    )


@RULE.report(reasons.RangeBeyondReadLimit)
def _describe_range_beyond_read_limit(
    reason: reasons.RangeBeyondReadLimit, context: MessageContext
) -> Message:
    limit_mib = limits.MAX_BYTES_PER_FILE // limits.MIB
    return Message(
        f"atpath reads only the first {limit_mib} MiB of {context.path}",
        "it cannot find these lines",
        "Copy them to a smaller file.",
    )


@RULE.report(reasons.TooLargeToScan)
def _describe_too_large_to_scan(reason: reasons.TooLargeToScan, context: MessageContext) -> Message:
    return Message(
        f"{context.path} is too large", "atpath does not check its mentions", "Split the file."
    )


def _build_truncation_message(context: MessageContext, size: str) -> Message:
    """Return the message for a file that the agents of `context` truncate after `size`."""
    problem = f"{context.format_agents('truncate')} {context.path} after {size}"
    return Message(problem, help=RULE.help)
