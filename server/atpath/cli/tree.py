"""The command `atpath tree`."""

import json
import os
from argparse import Namespace
from collections.abc import Iterator

from atpath.agents import AGENTS
from atpath.agents.model import Agent
from atpath.api.options import create_revision
from atpath.base.formatting import escape_unprintable, format_count, format_tokens
from atpath.base.paths import to_relative_path
from atpath.cli.arguments import get_api_options
from atpath.cli.terminal import colorize, format_bar, format_table, iter_with_progress, print_notice
from atpath.db.git_state import list_notices
from atpath.db.snapshot import Snapshot
from atpath.ide.tree import TreeRow, build_tree
from atpath.lint.check_runner import CheckRunner
from atpath.semantic.load_graph import build_load_graph
from atpath.semantic.model import LoadGraphNode


def run_command(arguments: Namespace) -> int:
    """Print the tree of each prompt that `arguments` select, the largest first.

    Return the exit status, which is 2 if a config is invalid.
    """
    runner = CheckRunner(create_revision(get_api_options(arguments)), is_checking=False)
    runner.load_paths(arguments.paths, iter_with_progress)
    # A file sorts before the symlinks to it, so that it is shown under its own name.
    paths_by_real_path: dict[str, str] = {}
    for path in sorted(runner.selected_paths, key=lambda path: path != runner.get_real_path(path)):
        paths_by_real_path.setdefault(runner.get_real_path(path), path)
    trees = [
        tree
        for path in paths_by_real_path.values()
        for tree in _build_prompt_trees(runner, path, for_each_agent=bool(arguments.agent))
    ]
    trees.sort(key=lambda tree: -tree.tokens)
    if arguments.format == "json":
        print(json.dumps([tree.as_json() for tree in trees], indent=2))
    else:
        print("\n".join(_format_trees(trees)) or "No prompts.")
    for message in (*runner.config_errors, *list_notices(runner.revision)):
        print_notice(message)
    return 2 if runner.config_errors else 0


def _build_prompt_trees(runner: CheckRunner, path: str, *, for_each_agent: bool) -> list[TreeRow]:
    """Return the tree of the prompt at `path` for its first agent, or one `for_each_agent`."""
    display_path = to_relative_path(path, os.getcwd())
    prompt = runner.get_analysis(path) if path in runner.index.entries else None
    if prompt and (error := prompt.error):
        return [
            TreeRow(
                display_path,
                None,
                reason=error.code,
                message=str(error),
                dropped=True,
                outcome="blocked",
            )
        ]
    if not (file := runner.get_prompt_file(runner.get_real_path(path))):
        return []
    nodes_by_agent: dict[Agent, LoadGraphNode] = {}
    for node in file.nodes:
        if not node.binding.unread_reason:
            nodes_by_agent.setdefault(node.binding.agent, node)
    nodes = list(nodes_by_agent.values())[: None if for_each_agent else 1]
    snapshot = Snapshot(runner.revision, file.project)
    graphs = (node if node.is_root else build_load_graph(snapshot, node.binding) for node in nodes)
    return [build_tree(graph, display_path) for graph in graphs]


def _format_trees(trees: list[TreeRow]) -> list[str]:
    """Return `trees`, which are sorted by cost, as one table whose bars share a scale."""
    labelled_rows = [labelled for tree in trees for labelled in _iter_labelled_rows(tree, "", "")]
    max_tokens = trees[0].tokens if len(labelled_rows) > 1 else 0
    table = [(label, *_format_cost_cells(row, max_tokens)) for label, row in labelled_rows]
    return format_table(table, "<>><")


def _iter_labelled_rows(
    row: TreeRow, prefix: str, child_prefix: str
) -> Iterator[tuple[str, TreeRow]]:
    """Yield `row` and its descendants, each with a label that draws its branch of the tree.

    `prefix` starts the label of `row`, and `child_prefix` starts the labels of its descendants.
    """
    agent = colorize(f" ({AGENTS[row.agent].title})", "dim") if row.agent else ""
    yield prefix + escape_unprintable(row.path) + agent, row
    for number, child in enumerate(sorted(row.children, key=lambda child: -child.tokens), 1):
        branch, trunk = ("└─ ", "   ") if number == len(row.children) else ("├─ ", "│  ")
        yield from _iter_labelled_rows(child, child_prefix + branch, child_prefix + trunk)


def _format_cost_cells(row: TreeRow, max_tokens: int) -> tuple[str, str, str]:
    """Return the size, the tokens and the bar of `row`, or its status if it attaches nothing.

    The bar is full at `max_tokens`, and is omitted if that is 0.
    """
    if row.reason or row.outcome == "pointer":
        return "", "", colorize(row.status, "warning" if row.dropped else "dim")
    is_listing = row.path.endswith("/") and not row.children
    size = format_count(row.lines, "name" if is_listing else "line")
    return size, format_tokens(row.tokens), format_bar(row.tokens, max_tokens) if max_tokens else ""
