"""Which files, and which parts of them, may be edited at all."""

import re
from collections.abc import Iterable

from atpath.base.edits import TextEdit
from atpath.db.git_file_modes import is_in_foreign_submodule, is_symlink_placeholder
from atpath.db.snapshot import Snapshot
from atpath.fix.edit_context import EditContext
from atpath.semantic.discovery import is_prompt
from atpath.semantic.heuristics.file_names import is_text_document
from atpath.syntax.document import Document
from atpath.syntax.reference import Reference
from atpath.syntax.regions import PROSE_REGIONS


def find_edit_restriction(snapshot: Snapshot, real_path: str) -> str | None:
    """Return why the file at `real_path` must not be edited, or None if it may be.

    The result is a clause that follows "because" in a message.
    """
    if not snapshot.project.is_project_file(real_path):
        return "it is a dependency or is outside the project"
    if is_in_foreign_submodule(snapshot, real_path):
        return "it is in a git submodule"
    if is_symlink_placeholder(snapshot, real_path):
        return "it is a symbolic link that git checked out as a text file"
    return None


def is_text_or_prompt(edit_context: EditContext) -> bool:
    """Return whether the file of `edit_context` is a text document or a prompt, and so not code."""
    if is_text_document(edit_context.real_path):
        return True
    return any(is_prompt(edit_context.snapshot, binding.path) for binding in edit_context.bindings)


def is_safe_for_legacy_encodings(text: str, edits: Iterable[TextEdit]) -> bool:
    """Return whether `edits` are correct whichever legacy encoding `text` may really be in.

    In Shift-JIS and GBK, an ASCII byte after a non-ASCII one can be half of a character.
    """
    if "\ufffd" not in text:
        return True
    for edit in edits:
        # A line break is never half of a character, so it can follow any last byte.
        appends_lines = edit.start == len(text) and edit.text.startswith(("\r", "\n"))
        adjacent_text = "" if appends_lines else text[max(0, edit.start - 1) : edit.end]
        if not (adjacent_text + edit.text).isascii():
            return False
    return True


def is_outside_code(document: Document, reference: Reference) -> bool:
    """Return whether `reference` is in prose, or is a path that is not part of a command or code.

    A plain path may fill a code span, or start one that continues as a pattern or a symbol.
    """
    region = document.get_reference_region(reference)
    if reference.is_mention:
        return region in PROSE_REGIONS
    if region == "code span" and reference.kind == "plain path":
        starts_code_span = document.text[reference.start - 1] == "`"
        rest_of_code_span = re.compile(r"[^\s`]*`").match(document.text, reference.end)
        return starts_code_span and rest_of_code_span is not None
    if region == "link" and reference.kind == "link":
        return True
    return region in PROSE_REGIONS or region == "front matter"
