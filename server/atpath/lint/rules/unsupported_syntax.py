"""`unsupported-syntax`: the file exists, but an agent does not support how its path is written."""

from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic import reasons
from atpath.syntax.reference import MentionForm

RULE = Rule(
    "unsupported-syntax",
    summary="The file exists, but an agent does not support how its path is written.",
    help="Write the path in a form that the agent supports.",
)

_FORM_NAMES: dict[MentionForm, str] = {
    "bare": "a path without braces",
    "escaped": "a backslash escape",
    "quoted": "quotes",
    "braced": "braces",
    "unclosed": "an unclosed brace",
    "fancy": "these quotes",
    "spaced": "an unescaped space",
    "percent": "%-escapes",
    "backslash": "backslashes as separators",
}


@RULE.report(reasons.AbsolutePath, suggests_reformatting=True)
def _describe_absolute_path(reason: reasons.AbsolutePath, context: MessageContext) -> Message:
    return context.build_not_loaded_message("accept", "only relative paths")


@RULE.report(reasons.UnsupportedForm, suggests_reformatting=True)
def _describe_unsupported_form(reason: reasons.UnsupportedForm, context: MessageContext) -> Message:
    return context.build_not_loaded_message("do", f"not support {_FORM_NAMES[reason.form]} here")


@RULE.report(reasons.SuffixInName, suggests_reformatting=True)
def _describe_suffix_in_name(reason: reasons.SuffixInName, context: MessageContext) -> Message:
    return context.build_not_loaded_message("read", f"{reason.suffix} as part of the name")


@RULE.report(reasons.HashInPath, suggests_reformatting=True)
def _describe_hash_in_path(reason: reasons.HashInPath, context: MessageContext) -> Message:
    return context.build_not_loaded_message("end", "a path at #")


@RULE.report(reasons.UnsupportedFirstCharacter, suggests_reformatting=True)
def _describe_unsupported_first_character(
    reason: reasons.UnsupportedFirstCharacter, context: MessageContext
) -> Message:
    return context.build_not_loaded_message(
        "ignore", f"a path that starts with {reason.character!r}"
    )


@RULE.report(reasons.BareWord, suggests_reformatting=True)
def _describe_bare_word(reason: reasons.BareWord, context: MessageContext) -> Message:
    return context.build_not_loaded_message("ignore", "a name with no dot or slash")


@RULE.report(reasons.NameEndsEarly, suggests_reformatting=True)
def _describe_name_ends_early(reason: reasons.NameEndsEarly, context: MessageContext) -> Message:
    return context.build_not_loaded_message("read", "only the first part of this name")


@RULE.report(reasons.RangeIgnored, suggests_reformatting=True)
def _describe_range_ignored(reason: reasons.RangeIgnored, context: MessageContext) -> Message:
    return Message(
        f"{context.format_agents('ignore')} all or part of {reason.suffix} after {context.path}"
    )


@RULE.report(reasons.WindowsPath)
def _describe_windows_path(reason: reasons.WindowsPath, context: MessageContext) -> Message:
    return Message(
        f"{context.format_agents('end')} a path at a backslash or an unescaped space",
        "nothing loads",
        "Write the path with forward slashes.",
    )


@RULE.report(reasons.UnexpandedGlob)
def _describe_unexpanded_glob(reason: reasons.UnexpandedGlob, context: MessageContext) -> Message:
    return Message(
        f"{context.format_agents('do')} not expand *", "nothing loads", "Mention each file."
    )


@RULE.report(reasons.UnclosedBrace)
def _describe_unclosed_brace(reason: reasons.UnclosedBrace, context: MessageContext) -> Message:
    return Message(
        "This @{ is not closed",
        f"{context.format_agents('reject')} the whole command",
        "Add the }.",
    )


@RULE.report(reasons.TakenLiterally)
def _describe_taken_literally(reason: reasons.TakenLiterally, context: MessageContext) -> Message:
    agents_read = context.format_agents("read", with_evidence=True)
    return Message(
        f"{agents_read} {reason.suffix or '%-escapes'} as part of the name",
        "nothing is attached",
        "To attach the file, write only its exact name.",
        "information",
    )
