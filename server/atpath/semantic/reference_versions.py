"""The commits in which a reference was written, and the line ranges that it had in them."""

import re
from typing import NamedTuple

from atpath.base.disk import FileContent
from atpath.base.lines import find_line_span
from atpath.base.paths import to_relative_path
from atpath.db.project_queries import document_query
from atpath.db.snapshot import Snapshot
from atpath.git.blame import FileBlame, build_path_pattern
from atpath.syntax.document import Document
from atpath.syntax.reference import RANGE_PATTERN, LineRanges, Reference, attach_prose_range


class ReferenceVersion(NamedTuple):
    """A reference as one commit wrote it."""

    commit: str | None  # None if its line is not committed
    line_ranges: LineRanges


def find_reference_versions(
    snapshot: Snapshot, document: Document, real_path: str, reference: Reference
) -> list[ReferenceVersion]:
    """Return the versions of `reference`, the current one first, or nothing if git has no blame.

    `document` is the text of the file at `real_path`. A committed line counts as an earlier version
    if it differs from the current line only in paths and ranges.
    """
    blame = snapshot.history.get_blame(to_relative_path(real_path, snapshot.project.root))
    if not blame:
        return []
    text = document.text
    line_start, line_end = find_line_span(text, reference.start)
    line = text[line_start:line_end]
    path_start, path_end = reference.path_span
    written_path = text[path_start:path_end]
    path_pattern = build_path_pattern(written_path)
    occurrence_index = len(re.findall(path_pattern, text[line_start:path_start]))

    current_commit = blame.find_commit(line)
    versions = [ReferenceVersion(current_commit, attach_prose_range(reference, text).line_ranges)]
    replaced_lines = _find_replaced_lines(snapshot, document, blame)
    for version in blame.find_versions(line, written_path, replaced_lines):
        if version.commit != current_commit:
            line_ranges = _parse_line_ranges(
                version.text, path_pattern, occurrence_index, reference
            )
            versions.append(ReferenceVersion(version.commit, line_ranges))
    return versions


@document_query
def _find_replaced_lines(snapshot: Snapshot, document: Document, blame: FileBlame) -> list[str]:
    """Return the committed lines in `blame` that `document` no longer contains."""
    return blame.find_replaced_lines(FileContent(document.text, 0))


def _parse_line_ranges(
    line: str, path_pattern: str, occurrence_index: int, reference: Reference
) -> LineRanges:
    """Return the line ranges that `reference` has in `line`, an earlier version of its line.

    They follow the match of `path_pattern` that has `occurrence_index`, if `line` has that match.
    """
    matches = list(re.finditer(rf'{path_pattern}["}}>]?({RANGE_PATTERN})?', line))
    if occurrence_index >= len(matches):
        return ()
    match = matches[occurrence_index]
    old_reference = reference._replace(end=match.end(), suffix=match[1] or "")
    return attach_prose_range(old_reference, line).line_ranges
