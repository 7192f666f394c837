"""`bad-encoding`: a file is not valid UTF-8, so some characters are replaced."""

from collections.abc import Iterator

from atpath.lint.checker import FileChecker
from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule
from atpath.lint.violation import Violation
from atpath.semantic import reasons

RULE = Rule(
    "bad-encoding",
    summary="A file is not valid UTF-8, so some characters are replaced.",
    help="Save the file as UTF-8.",
)


@RULE.add_file_check
def check_prompt_encoding(checker: FileChecker) -> Iterator[Violation]:
    """Yield a violation at the first character of the prompt that could not be decoded."""
    nodes = checker.root_nodes
    if not nodes or not nodes[0].has_decode_errors:
        return
    offset = checker.file.document.text.find("\ufffd")
    if offset >= 0:
        message = Message(
            "This prompt is not valid UTF-8", "some characters are lost", "Save it as UTF-8."
        )
        bindings = [node.binding for node in nodes]
        yield from checker.report(RULE, (offset, offset + 1), message, bindings)


@RULE.report(reasons.DecodeErrors)
def _describe_decode_errors(reason: reasons.DecodeErrors, context: MessageContext) -> Message:
    return Message(
        f"{context.path} is not valid UTF-8", "some characters are replaced", "Save it as UTF-8."
    )


@RULE.report(reasons.InvalidBytesInPath)
def _describe_invalid_bytes_in_path(
    reason: reasons.InvalidBytesInPath, context: MessageContext
) -> Message:
    return Message(f"{context.path} has bytes that are not UTF-8", help="Save the prompt as UTF-8.")
