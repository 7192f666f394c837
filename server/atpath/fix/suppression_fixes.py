"""Fixes that add an ignore comment."""

from atpath.base.edits import TextEdit, merge_adjacent_edits
from atpath.base.lines import detect_newline, find_line_span
from atpath.fix.batching import select_verified_candidate
from atpath.fix.candidates import EditCandidate, FileEditCandidate, RuleSuppressed
from atpath.fix.model import Fix
from atpath.fix.verifier import Verifier
from atpath.lint.suppression import format_ignore_comment
from atpath.syntax.document import Document
from atpath.syntax.reference import Reference


def propose_line_suppression(verifier: Verifier, reference: Reference, code: str) -> Fix | None:
    """Return the fix that suppresses the rule `code` on the line of `reference`, or None.

    The comment goes at the end of the line or, if that fails `verifier`, after the mention.
    """
    candidates = _build_line_candidates(verifier.edit_context.document, reference, code)
    candidate = select_verified_candidate(verifier, candidates)
    if candidate is None:
        return None
    return Fix(candidate.title, merge_adjacent_edits(candidate.edits), "suggestion")


def propose_file_suppression(verifier: Verifier, code: str) -> Fix | None:
    """Return the fix that appends an ignore comment for the rule `code` to the file.

    Return None if it fails `verifier`, as it does after an unclosed code fence.
    """
    text = verifier.edit_context.document.text
    newline = detect_newline(text)
    separator = newline if text.endswith("\n") else newline * 2
    edit = TextEdit(len(text), len(text), separator + format_ignore_comment(code) + newline)
    candidate = FileEditCandidate(f"Ignore {code} in this file", [edit], RuleSuppressed(code))
    if verifier.verify_file_edit(candidate) is None:
        return None
    return Fix(candidate.title, candidate.edits, "suggestion")


def _build_line_candidates(
    document: Document, reference: Reference, code: str
) -> list[EditCandidate]:
    """Return the ways to put an ignore comment for `code` on the line of `reference`."""
    title = f"Ignore {code} here"
    comment = format_ignore_comment(code)
    _, line_end = find_line_span(document.text, reference.start)
    _, body_end = document.body_span
    rest_of_line = document.text[reference.end : min(line_end, body_end)]
    # Trailing spaces and backslashes are a hard line break, so they must stay last.
    comment_offset = reference.end + len(rest_of_line.rstrip(" \t\\"))
    line_end_edit = TextEdit(comment_offset, comment_offset, f" {comment}")
    if reference.is_mention:
        inline_edit = TextEdit(reference.end, reference.end, f" {comment} ")
        return [EditCandidate(title, reference, (edit,)) for edit in (line_end_edit, inline_edit)]
    if document.get_reference_region(reference) == "code block":
        return []  # the comment would be part of the code
    return [EditCandidate(title, reference, (line_end_edit,), is_allowed_in_code=True)]
