"""The queries that analyze a prompt, and combine the prompts that contain a file to check it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from atpath.base.errors import AtpathError, PromptError
from atpath.db.project_queries import project_query
from atpath.db.projects import Project
from atpath.db.snapshot import Snapshot
from atpath.lint.history.stale_references import apply_git_history, prefetch_history
from atpath.lint.runner import check_file, check_prompt, report_prompt_error
from atpath.lint.violation import Violation
from atpath.semantic.discovery import create_dialect_binding, find_bindings
from atpath.semantic.load_graph import build_load_graph
from atpath.semantic.model import LoadGraphNode
from atpath.semantic.path_resolver import add_path_resolutions
from atpath.semantic.prompt_file import PromptFile, iter_ignore_candidates
from atpath.semantic.referenced_documents import find_referenced_documents

# A prompt's path; the dialect to read it in, or "" for the agents that find it; and whether to
# check it. Without checking, only mentions are resolved. It is a plain tuple, for the disk cache.
PromptKey = tuple[str, str, bool]


class PromptAnalysis(NamedTuple):
    """The load graphs of one prompt. They have only the resolutions of mentions."""

    project: Project
    real_path: str
    graphs: Sequence[LoadGraphNode]  # the root node for each binding
    error: PromptError | None  # why `graphs` is empty
    # The nodes of the graphs and of the referenced documents, by real path. The first key is the
    # prompt's own.
    nodes_by_file: dict[str, list[LoadGraphNode]]


def analyze_prompt(snapshot: Snapshot, key: PromptKey) -> PromptAnalysis | None:
    """Return the analysis of the prompt `key` in its own project, or None if no agent finds it."""
    path, _, _ = key
    return _analyze_prompt(snapshot.open_project_of(path), key)


@project_query
def build_prompt_file(
    snapshot: Snapshot, real_path: str, keys: tuple[PromptKey, ...]
) -> PromptFile | None:
    """Return the file at `real_path` with its nodes from the prompts `keys`, or None without any.

    If the prompts are checked, the nodes also have the other resolutions that the rules need.
    """
    analyses = _list_containing(snapshot, real_path, keys)
    is_checking = any(is_checking for _, _, is_checking in keys)
    nodes = []
    candidates_by_project: dict[Project, set[str]] = defaultdict(set)
    for analysis in analyses:
        file_nodes = analysis.nodes_by_file[real_path]
        if is_checking:
            project_snapshot = snapshot.with_project(analysis.project)
            file_nodes = [apply_git_history(project_snapshot, node) for node in file_nodes]
            candidates_by_project[analysis.project].update(
                iter_ignore_candidates(analysis.project, analysis.real_path, file_nodes)
            )
        nodes += file_nodes
    if not nodes:
        return None
    ignored_paths: set[str] = set()
    for project, candidates in candidates_by_project.items():
        ignored_paths |= snapshot.with_project(project).filter_ignored(sorted(candidates))
    root_bindings = [graph.binding for analysis in analyses for graph in analysis.graphs]
    primary_nodes = _select_primary_nodes(nodes)
    return PromptFile(analyses[0].project, primary_nodes, root_bindings, ignored_paths)


@project_query
def build_complete_file(
    snapshot: Snapshot, real_path: str, keys: tuple[PromptKey, ...]
) -> PromptFile | None:
    """Return `build_prompt_file` for `real_path` and `keys`, with all plain paths resolved."""
    file = build_prompt_file(snapshot, real_path, keys)
    if not file or not any(is_checking for _, _, is_checking in keys):
        return file
    file_snapshot = snapshot.with_project(file.project)
    nodes = (
        add_path_resolutions(file_snapshot, node, includes_plain_paths=True) for node in file.nodes
    )
    return PromptFile(file.project, nodes, file.root_bindings, file.ignored_paths)


@project_query
def find_violations(
    snapshot: Snapshot, real_path: str, keys: tuple[PromptKey, ...], is_open: bool
) -> list[Violation]:
    """Return the violations of the file at `real_path`, as the prompts `keys` load it.

    A file that is not one of those prompts has none if it is excluded or, unless it `is_open` in
    the editor, if it has no references.
    """
    analyses = _list_containing(snapshot, real_path, keys)
    own_analysis = next((item for item in analyses if item.real_path == real_path), None)
    if own_analysis and own_analysis.error:
        return report_prompt_error(own_analysis.project.config, real_path, own_analysis.error)
    if not own_analysis and all(item.project.is_excluded(real_path) for item in analyses):
        return []
    file = build_prompt_file(snapshot, real_path, keys)
    if not file or not (own_analysis or is_open or has_resolutions(file.nodes)):
        return []
    return check_file(file)


def prefetch_git_results(
    snapshot: Snapshot, files: Iterable[tuple[str, tuple[PromptKey, ...]]]
) -> None:
    """Run git in batches, for later calls of `build_prompt_file` with each of `files`."""
    items_by_project: dict[Project, list[tuple[str, LoadGraphNode]]] = defaultdict(list)
    for real_path, keys in files:
        for analysis in _list_containing(snapshot, real_path, keys):
            nodes = analysis.nodes_by_file[real_path]
            items_by_project[analysis.project] += ((analysis.real_path, node) for node in nodes)
    for project, items in items_by_project.items():
        project_snapshot = snapshot.with_project(project)
        prefetch_history(project_snapshot, [node for _, node in items])
        candidates: set[str] = set()
        for prompt_path, node in items:
            nodes = [apply_git_history(project_snapshot, node)]
            candidates.update(iter_ignore_candidates(project, prompt_path, nodes))
        project_snapshot.filter_ignored(candidates)


def has_resolutions(nodes: Iterable[LoadGraphNode]) -> bool:
    """Return whether any of `nodes` has a resolution for a mention or another reference."""
    return any(node.mention_resolutions or node.path_resolutions for node in nodes)


@project_query
def _analyze_prompt(snapshot: Snapshot, key: PromptKey) -> PromptAnalysis | None:
    """Return the analysis of the prompt `key`, which is in the project of `snapshot`."""
    path, dialect, is_checking = key
    if dialect:
        bindings = [create_dialect_binding(snapshot, dialect, path)]
    elif not (bindings := find_bindings(snapshot, path)):
        return None
    real_path = bindings[0].real_path
    nodes_by_file: dict[str, list[LoadGraphNode]] = {real_path: []}
    build_graph = check_prompt if is_checking else build_load_graph
    try:
        graphs = [build_graph(snapshot, binding) for binding in bindings]
        nodes = [node for graph in graphs for node in graph.walk()]
        if is_checking:
            nodes += find_referenced_documents(snapshot, nodes)
    except Exception as error:
        prompt_error = _convert_error(snapshot, path, error)
        return PromptAnalysis(snapshot.project, real_path, (), prompt_error, nodes_by_file)
    for node in nodes:
        nodes_by_file.setdefault(node.binding.real_path, []).append(node)
    return PromptAnalysis(snapshot.project, real_path, graphs, None, nodes_by_file)


def _convert_error(snapshot: Snapshot, path: str, error: Exception) -> PromptError:
    """Return `error`, from loading the prompt at `path`, as a PromptError.

    A command raises any other error again. The server logs it, and continues with other prompts.
    """
    if isinstance(error, PromptError):
        return error.with_traceback(None)
    if not snapshot.revision.environment.server:
        raise error
    if not isinstance(error, AtpathError):
        import logging

        logging.getLogger(__name__).exception("Loading %s failed", path)
    return PromptError("unreadable", f"internal error ({error!r})", "Please report this bug.")


def _list_containing(
    snapshot: Snapshot, real_path: str, keys: Iterable[PromptKey]
) -> list[PromptAnalysis]:
    """Return the analyses of the prompts `keys` that contain the file at `real_path`."""
    analyses = (analyze_prompt(snapshot, key) for key in keys)
    return [analysis for analysis in analyses if analysis and real_path in analysis.nodes_by_file]


def _select_primary_nodes(nodes: list[LoadGraphNode]) -> list[LoadGraphNode]:
    """Return the `nodes` that an agent parses for mentions, or else one node for each binding."""
    parsed_nodes = [node for node in nodes if node.binding.file_pattern.role != "document"]
    return parsed_nodes or list({node.binding: node for node in nodes}.values())
