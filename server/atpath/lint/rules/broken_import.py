"""`broken-import`: an imported file contains a mention that does not load."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from atpath.base.formatting import escape_unprintable, format_count
from atpath.base.paths import to_relative_path
from atpath.lint.checker import FileChecker
from atpath.lint.message import Message
from atpath.lint.rule import Rule
from atpath.lint.severity import FAILING_SEVERITIES
from atpath.lint.suppression import parse_suppressions
from atpath.lint.violation import Violation
from atpath.semantic.model import AgentFileBinding, LoadGraphNode
from atpath.syntax.reference import Reference

RULE = Rule(
    "broken-import",
    summary="An imported file contains a mention that does not load.",
    help="Correct the mention in the imported file.",
)

_MAX_RELATED = 20


class _BrokenImport(NamedTuple):
    """The `failures` in the file that `reference` imports for `binding`."""

    binding: AgentFileBinding
    reference: Reference
    failures: list[Violation]


@RULE.add_file_check
def check_imports(checker: FileChecker) -> Iterator[Violation]:
    """Yield a violation for each mention whose import leads to an error or a warning."""
    imports_by_start: dict[int, list[_BrokenImport]] = defaultdict(list)
    for node in checker.file.nodes:
        for resolution in node.mention_resolutions:
            imported_node, reference = resolution.imported_node, resolution.reference
            if imported_node and (failures := _find_failures(checker, imported_node)):
                broken = _BrokenImport(node.binding, reference, failures)
                imports_by_start[reference.start].append(broken)
    for imports in imports_by_start.values():
        # Where several agents fail at one position, the first agent's violation is kept.
        distinct = {
            (failure.real_path, failure.start, failure.code): failure
            for broken in reversed(imports)
            for failure in broken.failures
        }
        related = [distinct[key] for key in sorted(distinct)]
        reference = imports[0].reference
        yield from checker.report(
            RULE,
            (reference.start, reference.end),
            _build_message(checker.file.project.root, reference, related),
            [broken.binding for broken in imports],
            related=related[:_MAX_RELATED],
        )


def _find_failures(checker: FileChecker, node: LoadGraphNode) -> list[Violation]:
    """Return the unsuppressed errors and warnings in `node` and in the files that it imports."""
    if not node.mention_resolutions or node.binding.is_secondary:
        return []
    suppressions = parse_suppressions(node.document)
    failures = [
        violation
        for violation in checker.check_references([node])
        if violation.severity in FAILING_SEVERITIES
        and not suppressions.is_suppressed(violation.start, violation.code)
    ]
    for resolution in node.mention_resolutions:
        imported_node, start = resolution.imported_node, resolution.reference.start
        if imported_node and not suppressions.is_suppressed(start, RULE.code):
            failures += _find_failures(checker, imported_node)
    return failures


def _build_message(root: str, reference: Reference, related: list[Violation]) -> Message:
    """Return the message for `reference`, which ends with the message of `related[0]`.

    `root` is the project root.
    """
    path = to_relative_path(related[0].real_path, root)
    others = f" ({format_count(len(related) - 1, 'more problem')})" if len(related) > 1 else ""
    problem = f"{reference.path} loads, but a mention in {path} fails{others}"
    return Message(escape_unprintable(problem), help=related[0].message)
