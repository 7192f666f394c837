"""`hidden-by-markup`: HTML, a table or emphasis hides a mention from an agent."""

from atpath.lint.message import ADD_SPACE_HELP, Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic import reasons

RULE = Rule(
    "hidden-by-markup",
    summary="HTML, a table or emphasis hides a mention from an agent.",
    help="Move the mention out of the markup.",
)


@RULE.report(reasons.NameParsedAsMarkdown, suggests_reformatting=True)
def _describe_name_parsed_as_markdown(
    reason: reasons.NameParsedAsMarkdown, context: MessageContext
) -> Message:
    return context.build_not_loaded_message("read", "part of this name as Markdown")


@RULE.report(reasons.TouchingEmphasis)
def _describe_touching_emphasis(
    reason: reasons.TouchingEmphasis, context: MessageContext
) -> Message:
    return context.build_not_loaded_message(
        "ignore", "a mention next to an emphasis marker", "Move the mention out of the emphasis."
    )


@RULE.report(reasons.TouchingTableBorder)
def _describe_touching_table_border(
    reason: reasons.TouchingTableBorder, context: MessageContext
) -> Message:
    return context.build_not_loaded_message(
        "ignore", "a mention next to a table's |", ADD_SPACE_HELP
    )


@RULE.report(reasons.InsideHtml)
def _describe_inside_html(reason: reasons.InsideHtml, context: MessageContext) -> Message:
    return context.build_not_loaded_message("skip", "HTML", "Put blank lines around the mention.")


@RULE.report(reasons.InsideLink)
def _describe_inside_link(reason: reasons.InsideLink, context: MessageContext) -> Message:
    return context.build_not_loaded_message(
        "skip", "link targets and images", "Move the mention out of the link."
    )


@RULE.report(reasons.ParsedAsCode)
def _describe_parsed_as_code(reason: reasons.ParsedAsCode, context: MessageContext) -> Message:
    return context.build_not_loaded_message(
        "read", "this text as code", "Remove or close the unmatched backtick or fence before it."
    )
