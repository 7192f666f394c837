"""Where an agent stops reading, when all of a project's instruction files share one limit."""

from codecs import BOM_UTF8
from typing import NamedTuple

from atpath.base.unicode import count_utf8_bytes
from atpath.db.snapshot import Snapshot
from atpath.semantic.agent_settings import get_file_patterns, get_size_limit
from atpath.semantic.file_search import find_startup_bindings
from atpath.semantic.model import AgentFileBinding
from atpath.syntax.document import Document


class Truncation(NamedTuple):
    """The point at which an instruction file reaches the agent's total limit."""

    offset: int  # of the first character that is not sent
    limit_bytes: int
    used_bytes: int  # by the instruction files in parent directories


def find_truncation(
    snapshot: Snapshot, binding: AgentFileBinding, document: Document
) -> Truncation | None:
    """Return where the agent of `binding` truncates `document`, or None if it sends all of it.

    Only files in parent directories count, because the agent truncates the deepest file first.
    """
    if binding.file_pattern.role != "instructions" or binding.file_pattern.search_scope == "home":
        return None
    start_directory = binding.start_directory or binding.search_directory
    limit_bytes = get_size_limit(snapshot, binding.agent, start_directory)
    if limit_bytes is None:
        return None
    used_bytes = _count_parent_bytes(snapshot, binding, start_directory)
    bom_bytes = len(BOM_UTF8) if document.has_bom else 0
    remaining_bytes = max(0, limit_bytes - used_bytes - bom_bytes)
    if count_utf8_bytes(document.text.rstrip()) <= remaining_bytes:
        return None
    kept_text = document.text.encode(errors="replace")[:remaining_bytes].decode(errors="ignore")
    return Truncation(len(kept_text), limit_bytes, used_bytes)


def _count_parent_bytes(snapshot: Snapshot, binding: AgentFileBinding, start_directory: str) -> int:
    """Return the bytes that the agent of `binding` reads from ancestor directories' instructions.

    `start_directory` is where the agent is started.
    """
    file_patterns = (
        file_pattern
        for file_pattern in get_file_patterns(snapshot, binding.agent, start_directory)
        if file_pattern.role == "instructions"
    )
    return sum(
        _get_counted_size(snapshot, other)
        for other in find_startup_bindings(snapshot, binding.agent, start_directory, file_patterns)
        if not other.unread_reason and len(other.search_directory) < len(binding.search_directory)
    )


def _get_counted_size(snapshot: Snapshot, binding: AgentFileBinding) -> int:
    """Return the size in bytes of the file of `binding`, or 0 if it is blank and so is skipped."""
    if not snapshot.read_unguarded_text(binding.search_directory, binding.path).strip():
        return 0
    overlay = snapshot.get_overlay(binding.real_path)
    return overlay.size if overlay else snapshot.resolve_path(binding.path).size
