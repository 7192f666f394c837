"""Formats a mention that works only in a list item, for a name such as `__init__.py`."""

from collections.abc import Sequence

from atpath.base.paths import to_relative_path
from atpath.db.snapshot import ResolvedPath
from atpath.semantic.mention_formatting import (
    PathSuffix,
    format_range_suffix,
    is_parsed_as_path,
    iter_reformatted_mentions,
    iter_unverified_mention_texts,
)
from atpath.semantic.model import AgentFileBinding
from atpath.syntax.reference import Reference

LIST_ITEM_MARKER = "- "


def format_list_item_mention(
    bindings: Sequence[AgentFileBinding], reference: Reference, target: ResolvedPath
) -> str | None:
    """Return a mention of `target` that all `bindings` resolve in a list item.

    The mention keeps the suffix of `reference`. Return None if there is no such mention, or if some
    mention also works in a paragraph, where Markdown may parse a name as emphasis.
    """
    if not bindings or next(iter_reformatted_mentions(bindings, reference, target), None):
        return None
    if reference.line_ranges:
        suffix = format_range_suffix(bindings, reference.line_ranges)
    else:
        suffix = PathSuffix(reference.suffix)
    paths_by_binding = [
        {to_relative_path(target.path, base) for base in binding.base_directories.primary}
        for binding in bindings
    ]
    shared_paths = set.intersection(*paths_by_binding)
    for mention_text in iter_unverified_mention_texts(bindings, target.path, suffix):
        if any(_is_parsed_in_list_item(bindings, mention_text, path) for path in shared_paths):
            return mention_text
    return None


def _is_parsed_in_list_item(
    bindings: Sequence[AgentFileBinding], mention_text: str, path: str
) -> bool:
    """Return whether all `bindings` parse `mention_text` as `path` when it starts a list item."""
    list_item = LIST_ITEM_MARKER + mention_text
    offset = len(LIST_ITEM_MARKER)
    return all(is_parsed_as_path(binding.dialect, list_item, path, offset) for binding in bindings)
