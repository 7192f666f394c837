"""One file with the resolutions of all its bindings, grouped by reference."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from atpath.agents import AGENTS, STANDARD_AGENT
from atpath.base.lazy import cached_property
from atpath.base.paths import is_within, to_relative_path
from atpath.db.projects import Project
from atpath.db.snapshot import ResolvedPath
from atpath.semantic.model import AgentFileBinding, LoadGraphNode, Resolution
from atpath.semantic.reasons import Example
from atpath.syntax.document import Document
from atpath.syntax.reference import Reference

_AGENT_INDEXES = {agent: index for index, agent in enumerate((STANDARD_AGENT, *AGENTS.values()))}


class AgentResolution(NamedTuple):
    """The resolution of one reference, with the binding that it is for."""

    binding: AgentFileBinding
    resolution: Resolution


class ResolvedReference(NamedTuple):
    """One reference with its resolution for each binding."""

    reference: Reference
    target: ResolvedPath
    agent_resolutions: list[AgentResolution]  # that of the primary node is first

    @property
    def is_example(self) -> bool:
        """Return whether the reference is an inert example, as in a code block, for all agents."""
        return all(
            entry.resolution.kind == "inert" and isinstance(entry.resolution.reasons[0], Example)
            for entry in self.agent_resolutions
        )


class BindingSortKey(NamedTuple):
    """The criteria that order a file's bindings, the most significant first."""

    is_unread: bool
    is_secondary: bool
    is_pointer_only: bool  # the agent expands no mentions
    agent_index: int


class PromptFile:
    """A prompt, or a file that a prompt refers to, with its node in each load graph."""

    def __init__(
        self,
        project: Project,
        nodes: Iterable[LoadGraphNode],
        root_bindings: Sequence[AgentFileBinding],
        ignored_paths: set[str],
    ) -> None:
        self.project = project
        self.nodes = sorted(nodes, key=_get_node_sort_key)
        self.root_bindings = root_bindings  # of the prompts whose load graphs contain this file
        self.ignored_paths = ignored_paths  # those of `iter_ignore_candidates` that git ignores

    @property
    def primary_node(self) -> LoadGraphNode:
        """Return the node to display in a view that shows only one agent."""
        return self.nodes[0]

    @property
    def real_path(self) -> str:
        """Return the file's absolute path, with symlinks resolved."""
        return self.primary_node.binding.real_path

    @property
    def document(self) -> Document:
        """Return the file's text, as parsed for the primary node."""
        return self.primary_node.document

    @cached_property
    def bindings(self) -> list[AgentFileBinding]:
        """Return the distinct bindings of the file's nodes, the primary one first."""
        return list(dict.fromkeys(node.binding for node in self.nodes))

    @cached_property
    def mentions(self) -> list[ResolvedReference]:
        """Return the file's mentions and skill references, in document order."""
        return _group_by_reference(
            AgentResolution(node.binding, resolution)
            for node in self.nodes
            for resolution in node.mention_resolutions
        )

    @cached_property
    def references(self) -> list[ResolvedReference]:
        """Return the file's resolved references of all kinds, in document order."""
        return _group_by_reference(
            AgentResolution(node.binding, resolution)
            for node in self.nodes
            for resolution in (*node.mention_resolutions, *node.path_resolutions)
        )

    def find_reference_at(self, offset: int) -> ResolvedReference | None:
        """Return the reference that contains `offset` or ends there, or None if there is none."""
        references = self.references
        index = bisect_right(references, offset, key=lambda resolved: resolved.reference.start) - 1
        if index >= 0 and offset <= references[index].reference.end:
            return references[index]
        return None


def iter_ignore_candidates(
    project: Project, prompt_path: str, nodes: Sequence[LoadGraphNode]
) -> Iterator[str]:
    """Yield the root-relative paths for which the rules need to know whether git ignores them.

    These are the loaded and the missing targets in `nodes` and their imports and, if any target
    loads, the real path `prompt_path` of the prompt that contains `nodes`. A path can repeat.
    """
    root = project.root
    for node in (imported for importer in nodes for imported in importer.walk()):
        for resolution in (*node.mention_resolutions, *node.path_resolutions):
            target = resolution.target
            if resolution.kind == "pointer":
                continue
            if target.real_path == root or not is_within(target.real_path, root):
                continue
            if resolution.kind == "loads":
                yield target.display_path
                if is_within(prompt_path, root):
                    yield to_relative_path(prompt_path, root)
            elif target.kind == "missing" and resolution.is_failure:
                trailing_slash = "/" if resolution.reference.path.endswith("/") else ""
                yield target.display_path + trailing_slash


def get_binding_sort_key(binding: AgentFileBinding) -> BindingSortKey:
    """Return a key that sorts `binding` early if its agent reads the file and expands mentions."""
    return BindingSortKey(
        is_unread=bool(binding.unread_reason),
        is_secondary=binding.is_secondary,
        is_pointer_only=not binding.dialect.grammar,
        agent_index=_AGENT_INDEXES[binding.agent],
    )


def _get_node_sort_key(node: LoadGraphNode) -> tuple[int, ...]:
    """Return a key that sorts `node` by its binding, and prefers root nodes and real paths."""
    key = get_binding_sort_key(node.binding)
    is_symlink = node.binding.path != node.binding.real_path
    return (
        key.is_unread,
        key.is_secondary,
        key.is_pointer_only,
        not node.is_root,
        key.agent_index,
        is_symlink,
    )


def _group_by_reference(agent_resolutions: Iterable[AgentResolution]) -> list[ResolvedReference]:
    """Return `agent_resolutions` grouped by their reference's start offset, in document order."""
    groups: dict[int, list[AgentResolution]] = defaultdict(list)
    for entry in agent_resolutions:
        groups[entry.resolution.reference.start].append(entry)
    return [_create_resolved_reference(groups[start]) for start in sorted(groups)]


def _create_resolved_reference(agent_resolutions: list[AgentResolution]) -> ResolvedReference:
    """Combine the `agent_resolutions` of one reference, preferring a target that exists."""
    resolutions = [entry.resolution for entry in agent_resolutions]
    existing = (resolution for resolution in resolutions if resolution.target.exists)
    preferred = next(existing, resolutions[0])
    return ResolvedReference(preferred.reference, preferred.target, agent_resolutions)
