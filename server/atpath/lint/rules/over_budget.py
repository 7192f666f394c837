"""`over-budget`: earlier attachments have used up a limit of the prompt."""

from atpath.base import limits
from atpath.base.formatting import format_count
from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic import reasons

RULE = Rule(
    "over-budget",
    summary="Earlier attachments have used up a limit of the prompt.",
    help="Mention fewer files, or raise max-total-bytes.",
)


@RULE.report(reasons.OverBudget, is_root_only=True)
def _describe_over_budget(reason: reasons.OverBudget, context: MessageContext) -> Message:
    return Message(
        f"{context.path} is larger than the {reason.remaining_bytes:,} bytes that remain of "
        "max-total-bytes",
        "it is not attached",
        "Mention a line range, or raise max-total-bytes.",
    )


@RULE.report(reasons.DirectoryOverBudget)
def _describe_directory_over_budget(
    reason: reasons.DirectoryOverBudget, context: MessageContext
) -> Message:
    return Message(
        f"max-total-bytes is used up after {format_count(reason.file_count, 'file')} "
        f"of {context.path}",
        f"{reason.first_omitted_path} and later files are not attached",
        RULE.help,
    )


@RULE.report(reasons.OverMaxFiles)
def _describe_over_max_files(reason: reasons.OverMaxFiles, context: MessageContext) -> Message:
    return context.build_not_loaded_message(
        "attach", f"at most {reason.max_files} files", "Mention fewer files."
    )


@RULE.report(reasons.OverReadLimit)
def _describe_over_read_limit(reason: reasons.OverReadLimit, context: MessageContext) -> Message:
    return Message(
        f"The prompt mentions more than {limits.MAX_BYTES_PER_PROMPT // limits.MIB} MiB",
        f"atpath does not read {context.path}",
        "Mention fewer or smaller files.",
    )
