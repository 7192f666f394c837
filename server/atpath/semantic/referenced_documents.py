"""Finds the text documents that a prompt mentions, and that its agent does not scan.

The model still reads such a document and may follow the paths in it, so those are checked too.
"""

from collections.abc import Iterator

from atpath.agents.model import POINTER_DIALECT, FilePattern
from atpath.base.disk import FileContent
from atpath.base.errors import PromptError
from atpath.db.snapshot import ResolvedPath, Snapshot
from atpath.semantic.discovery import is_prompt
from atpath.semantic.heuristics.base_directories import infer_document_bases
from atpath.semantic.heuristics.file_names import is_text_document
from atpath.semantic.mention_resolver import resolve_mentions
from atpath.semantic.model import AgentFileBinding, LoadGraphNode
from atpath.semantic.prompt_content import parse_prompt_content

_DOCUMENT_PATTERN = FilePattern("", "document", POINTER_DIALECT)
_MAX_DOCUMENT_DEPTH = 3


def find_referenced_documents(
    snapshot: Snapshot, nodes: list[LoadGraphNode]
) -> list[LoadGraphNode]:
    """Return a node for each text document within `_MAX_DOCUMENT_DEPTH` mentions of `nodes`.

    The new nodes have mention resolutions only. Prompts and the files of `nodes` are omitted.
    """
    documents: list[LoadGraphNode] = []
    seen_paths = {node.binding.real_path for node in nodes}
    level = nodes
    for _ in range(_MAX_DOCUMENT_DEPTH):
        level = list(_iter_mentioned_documents(snapshot, level, seen_paths))
        documents += level
    return documents


def create_document_binding(referrer: AgentFileBinding, target: ResolvedPath) -> AgentFileBinding:
    """Return the binding of the document `target`, which the file of `referrer` mentions."""
    base_directories = referrer.base_directories._replace(
        primary=infer_document_bases(referrer, target), fallback=()
    )
    return referrer._replace(
        file_pattern=_DOCUMENT_PATTERN,
        path=target.path,
        real_path=target.real_path,
        base_directories=base_directories,
        format="markdown",
    )


def _iter_mentioned_documents(
    snapshot: Snapshot, nodes: list[LoadGraphNode], seen_paths: set[str]
) -> Iterator[LoadGraphNode]:
    """Yield a node for each text document that `nodes` load or point to.

    Real paths in `seen_paths` are skipped, and each new one is added to it.
    """
    for node in nodes:
        for resolution in node.mention_resolutions:
            target = resolution.target
            if resolution.kind not in ("loads", "pointer") or target.kind != "file":
                continue
            if target.real_path in seen_paths or not is_text_document(target.real_path):
                continue
            seen_paths.add(target.real_path)
            if document_node := _build_document_node(snapshot, node.binding, target):
                yield document_node


def _build_document_node(
    snapshot: Snapshot, referrer: AgentFileBinding, target: ResolvedPath
) -> LoadGraphNode | None:
    """Return the node for the text file `target`, which is mentioned in `referrer.path`.

    Return None if `target` is itself a prompt, or cannot be read or parsed.
    """
    content = snapshot.read_content(target)
    if not isinstance(content, FileContent) or is_prompt(snapshot, target.path):
        return None
    binding = create_document_binding(referrer, target)
    try:
        document = parse_prompt_content(content, binding.format)
        resolutions = tuple(resolve_mentions(snapshot, binding, document))
    except PromptError:
        return None
    return LoadGraphNode(binding, document, resolutions)
