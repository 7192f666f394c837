"""Finds the files that a prompt reaches, without the cost of plain paths and git history."""

from collections.abc import Iterable
from contextlib import suppress

from atpath.base.errors import PromptError
from atpath.db.database import Revision, persistent_query
from atpath.db.snapshot import open_snapshot
from atpath.semantic.discovery import find_bindings
from atpath.semantic.load_graph import build_load_graph
from atpath.semantic.referenced_documents import find_referenced_documents


def find_reached_files(revision: Revision, prompt_paths: Iterable[str]) -> set[str]:
    """Return the real paths of the prompts at `prompt_paths` and of all files that they reach."""
    return set().union(*(_list_reached_files(revision, path) for path in prompt_paths))


def find_referrers(
    revision: Revision, prompt_paths: Iterable[str], real_paths: set[str]
) -> list[str]:
    """Return the `prompt_paths` whose prompt is, or reaches, one of `real_paths`."""
    if not real_paths:
        return []
    return [path for path in prompt_paths if real_paths & _list_reached_files(revision, path)]


@persistent_query
def _list_reached_files(revision: Revision, path: str) -> set[str]:
    """Return the real paths of the prompt at `path` and of all that it imports or points to."""
    snapshot = open_snapshot(revision, path)
    real_paths = {snapshot.resolve_path(path).real_path}
    may_have_mentions = "@" in snapshot.read_unguarded_text(snapshot.project.root, path)
    bindings = [
        binding
        for binding in find_bindings(snapshot, path)
        if may_have_mentions or binding.dialect.supports_skills
    ]
    with suppress(PromptError):
        nodes = [
            node for binding in bindings for node in build_load_graph(snapshot, binding).walk()
        ]
        documents = find_referenced_documents(snapshot, nodes)
        real_paths.update(node.binding.real_path for node in (*nodes, *documents))
    return real_paths
