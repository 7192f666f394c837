"""Resolves a mention whose target does not exist or is outside the project."""

from collections.abc import Sequence

from atpath.agents.model import Dialect, ParsedMention
from atpath.base.paths import is_absolute
from atpath.db.snapshot import Snapshot
from atpath.semantic.heuristics.example_regions import is_missing_path_region
from atpath.semantic.heuristics.mention_intent import (
    infer_mention_intent,
    is_glob,
    is_other_syntax,
)
from atpath.semantic.heuristics.phrasing import is_described_as_absent
from atpath.semantic.load_restrictions import get_outside_restriction
from atpath.semantic.model import AgentFileBinding, IntendedTarget, Resolution
from atpath.semantic.reasons import (
    InvalidBytesInPath,
    Missing,
    NotCheckedOut,
    UnexpandedGlob,
    WindowsPath,
)
from atpath.syntax.document import Document
from atpath.syntax.reference import Reference

_REPLACEMENT_CHARACTER = "\ufffd"  # decoding puts it in place of invalid bytes


def resolve_missing_mention(
    snapshot: Snapshot,
    binding: AgentFileBinding,
    document: Document,
    intended: IntendedTarget,
    parsed_mentions: Sequence[ParsedMention],
) -> Resolution | None:
    """Return the resolution of `intended`, whose target is missing or outside the project.

    `parsed_mentions` are the paths that the agent tries to load. Return None if the text is
    probably not a path, or if the agent can find the file by its name alone.
    """
    reference = intended.reference
    dialect = binding.dialect
    if is_other_syntax(dialect, document, reference):
        return None
    is_glob_path = is_glob(snapshot, binding, reference.path)
    intent = "path" if is_glob_path else infer_mention_intent(snapshot, binding, intended)
    if intent is None:
        return None
    region = document.get_region(reference.start)
    if not is_missing_path_region(region, is_parsed_by_agent=bool(parsed_mentions)):
        return None

    if is_glob_path:
        return intended.to_resolution("misread", UnexpandedGlob()) if dialect.grammar else None
    if _is_unsupported_windows_path(dialect, reference):
        # The file may exist on another machine, so it is not reported as missing.
        return intended.to_resolution("blocked", WindowsPath())
    if intended.target.kind == "outside":
        restriction = get_outside_restriction(snapshot, binding, reference.path)
        if restriction.kind == "loads" and not parsed_mentions:
            return intended.to_resolution("blocked", restriction.reason)
        return intended.to_resolution(restriction.kind, restriction.reason)
    if _REPLACEMENT_CHARACTER in reference.path:
        return intended.to_resolution("blocked", InvalidBytesInPath())
    if snapshot.git.is_not_checked_out(intended.target.display_path):
        return intended.to_resolution("inert", NotCheckedOut())
    is_searched_by_name = dialect.resolves_bare_names and "/" not in reference.path
    if is_searched_by_name and snapshot.git.find_tracked_by_name("", reference.path):
        return None
    may_be_optional = intent == "optional path" or is_described_as_absent(document, reference)
    return intended.to_resolution("blocked", Missing(may_be_optional=may_be_optional))


def _is_unsupported_windows_path(dialect: Dialect, reference: Reference) -> bool:
    """Return whether `reference` is an absolute path with backslashes that `dialect` misparses."""
    if not dialect.grammar or "backslash" in dialect.forms:
        return False
    return reference.form == "backslash" and is_absolute(reference.path)
