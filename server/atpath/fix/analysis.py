"""The analyses that `Verifier` runs on a text, before and after editing it."""

from collections import Counter
from typing import NamedTuple

from atpath.base.errors import PromptError
from atpath.db.snapshot import Snapshot
from atpath.fix.candidates import FileImported
from atpath.fix.edit_context import EditContext
from atpath.lint.runner import check_prompt
from atpath.semantic.discovery import find_bindings
from atpath.semantic.load_graph import build_load_graph
from atpath.semantic.mention_resolver import resolve_mentions
from atpath.semantic.model import AgentFileBinding, Resolution
from atpath.semantic.path_resolver import resolve_path_references
from atpath.semantic.reasons import Reason, SentAgain
from atpath.semantic.skills import resolve_skill_references
from atpath.syntax.document import Document, parse_document

# For each binding, its resolutions by the start offset of their reference
ResolutionsByBinding = dict[AgentFileBinding, dict[int, Resolution]]


class LoadedFile(NamedTuple):
    """A file that one prompt loads, directly or through imports."""

    root_binding: AgentFileBinding
    display_path: str


class LoadSummary(NamedTuple):
    """What a set of prompts loads."""

    files: set[LoadedFile]
    duplicate_count: int  # the mentions whose content the agent sends a second time


class IssueKey(NamedTuple):
    """Identifies a file issue without its span, which edits shift."""

    binding: AgentFileBinding
    reason_type: type[Reason]


def parse_for_bindings(edit_context: EditContext, text: str) -> dict[AgentFileBinding, Document]:
    """Return `text` parsed in the format of each binding of `edit_context`."""
    has_bom = edit_context.document.has_bom
    return {
        binding: parse_document(text, binding.format, has_bom=has_bom)
        for binding in edit_context.bindings
    }


def resolve_all_references(
    snapshot: Snapshot, documents: dict[AgentFileBinding, Document]
) -> ResolutionsByBinding:
    """Return the resolutions of the paths, mentions and skills in each binding's document."""
    snapshot.read_budget.reset()  # each version of the text gets the whole read budget
    resolutions_by_binding: ResolutionsByBinding = {}
    for binding, document in documents.items():
        resolutions = (
            *resolve_path_references(snapshot, binding, document).resolutions,
            *resolve_mentions(snapshot, binding, document),
            *resolve_skill_references(snapshot, binding, document),
        )
        resolutions_by_binding[binding] = {
            resolution.reference.start: resolution for resolution in resolutions
        }
    return resolutions_by_binding


def summarize_loads(edit_context: EditContext, text: str) -> LoadSummary:
    """Return what the root prompts of `edit_context` would load if its file contained `text`."""
    snapshot = edit_context.create_edited_snapshot(text)
    files: set[LoadedFile] = set()
    duplicate_count = 0
    for root_binding in edit_context.root_bindings:
        if not root_binding.dialect.grammar:
            continue
        graph = build_load_graph(snapshot, root_binding)
        for attachment in graph.attachments:
            files.add(LoadedFile(graph.binding, attachment.display_path))
        for node in graph.walk():
            for resolution in node.mention_resolutions:
                if SentAgain() in resolution.reasons:
                    duplicate_count += 1
    return LoadSummary(files, duplicate_count)


def count_file_issues(edit_context: EditContext, text: str) -> Counter[IssueKey]:
    """Return the issues that the file of `edit_context` would have as a prompt with `text`."""
    snapshot = edit_context.create_edited_snapshot(text)
    issue_counts: Counter[IssueKey] = Counter()
    for binding in edit_context.bindings:
        if binding in edit_context.root_bindings:
            graph = check_prompt(snapshot, binding)
            issue_counts.update(
                IssueKey(graph.binding, type(issue.reason)) for issue in graph.issues
            )
    return issue_counts


def count_imported_tokens(edit_context: EditContext, text: str, expected: FileImported) -> int:
    """Return the tokens that the `expected` import would load if the importer contained `text`.

    `edit_context` describes the importing file. Return 0 if the import would not load.
    """
    snapshot = edit_context.create_edited_snapshot(text)
    try:
        graphs = [
            build_load_graph(snapshot, binding)
            for binding in find_bindings(snapshot, expected.importer_path)
            if binding.agent is expected.binding.agent
        ]
    except PromptError:
        return 0
    return sum(
        resolution.token_count
        for graph in graphs
        for resolution in graph.mention_resolutions
        if resolution.target.real_path == expected.binding.real_path
    )
