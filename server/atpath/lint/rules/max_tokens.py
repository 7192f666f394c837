"""`max-tokens`: the expanded prompt is larger than the max-tokens setting."""

from collections.abc import Iterator

from atpath.base.formatting import format_tokens
from atpath.base.tokens import BYTES_PER_TOKEN
from atpath.base.unicode import count_utf8_bytes
from atpath.lint.checker import FileChecker
from atpath.lint.excess import LimitExcess
from atpath.lint.message import Message
from atpath.lint.rule import Rule
from atpath.lint.violation import Violation
from atpath.semantic.model import LoadGraphNode

RULE = Rule(
    "max-tokens",
    summary="The expanded prompt is larger than the max-tokens setting.",
    help="Attach less, or raise max-tokens.",
)

_MAX_MARKED_CHARACTERS = 200


@RULE.add_file_check
def check_expansion_size(checker: FileChecker) -> Iterator[Violation]:
    """Yield a violation on the first line if the prompt expands to more than `max-tokens`."""
    file = checker.file
    if not (max_tokens := file.project.config.max_tokens):
        return
    if not (nodes := [node for node in checker.root_nodes if node.token_count > max_tokens]):
        return
    size = format_tokens(max(node.token_count for node in nodes))
    problem = f"The prompt expands to {size}, which is over max-tokens ({max_tokens:,})"
    first_line = file.document.text[:_MAX_MARKED_CHARACTERS].partition("\n")[0].rstrip()
    yield from checker.report(
        RULE,
        (0, len(first_line)),
        Message(problem, help=RULE.help),
        [node.binding for node in nodes],
        excesses=[_measure_excess(node, max_tokens, file.ignored_paths) for node in nodes],
    )


def _measure_excess(node: LoadGraphNode, max_tokens: int, ignored_paths: set[str]) -> LimitExcess:
    """Return how far `node`, with its attachments but for `ignored_paths`, is over `max_tokens`."""
    attached_bytes = sum(
        attachment.size
        for attachment in node.attachments
        if attachment.display_path not in ignored_paths
    )
    total_bytes = count_utf8_bytes(node.document.text) + attached_bytes
    return LimitExcess(node.binding.agent, total_bytes - max_tokens * BYTES_PER_TOKEN)
