"""Fixes for a file that an agent never reads: rename it, or import it from one that is read."""

import os
from collections.abc import Iterator

from atpath.base.disk import FileContent
from atpath.base.edits import TextEdit
from atpath.base.formatting import format_tokens
from atpath.base.lines import detect_newline
from atpath.base.paths import join_path, to_relative_path
from atpath.db.move_overlay import Move
from atpath.db.snapshot import Snapshot
from atpath.fix.candidates import FileEditCandidate, FileImported
from atpath.fix.edit_context import create_unbound_context
from atpath.fix.model import Applicability, Fix, FixTargetFile
from atpath.fix.verifier import Verifier
from atpath.lint.rules.unread_file import OverriddenByAccident, OverriddenByOtherText
from atpath.lint.violation import Violation
from atpath.semantic.file_search import find_overriding_files
from atpath.semantic.model import AgentFileBinding
from atpath.semantic.reasons import Miscased, Misnamed


def propose_unread_file_fix(snapshot: Snapshot, violation: Violation) -> Fix | None:
    """Return the fix that makes an agent read the file of `violation`, or None if there is none.

    `violation` must have at least one file issue.
    """
    binding = violation.bindings[0]
    reason = violation.issues[0].reason
    if isinstance(reason, Misnamed | Miscased):
        return _propose_rename(snapshot, binding, reason.correct_path)
    if isinstance(reason, OverriddenByAccident | OverriddenByOtherText):
        importer_path = _select_importer_path(snapshot, binding)
        if importer_path is not None:
            return _propose_import(snapshot, binding, importer_path)
    return None


def _propose_rename(snapshot: Snapshot, binding: AgentFileBinding, correct_path: str) -> Fix | None:
    """Return the fix that moves the file of `binding` to the project-relative `correct_path`.

    Return None for a symlink that would change its directory, since that could break it.
    """
    move = Move(binding.path, join_path(snapshot.project.root, correct_path))
    is_symlink = snapshot.read_status(move.old_path)[0] == "symlink"
    if is_symlink and os.path.dirname(move.old_path) != os.path.dirname(move.new_path):
        return None
    return Fix(f"Rename to {correct_path}", [], "suggestion", move=move)


def _select_importer_path(snapshot: Snapshot, overridden: AgentFileBinding) -> str | None:
    """Return the path of the file that should import `overridden`. It may not exist yet.

    That is an overriding file within the search directory, or else the first name of the override
    rule. Return None if `overridden` has no such rule.
    """
    override_rule = overridden.file_pattern.override_rule
    if not override_rule:
        return None
    for path in find_overriding_files(snapshot, overridden):
        if not to_relative_path(path, overridden.search_directory).startswith("../"):
            return path
    return join_path(overridden.search_directory, override_rule.names[0])


def _propose_import(
    snapshot: Snapshot, overridden: AgentFileBinding, importer_path: str
) -> Fix | None:
    """Return the fix that adds a mention of `overridden` to the file at `importer_path`.

    The fix creates that file if it is missing. Return None if no such mention would load.
    """
    importer = snapshot.resolve_path(importer_path)
    content = FileContent("", 0) if importer.kind == "missing" else snapshot.read_content(importer)
    if not isinstance(content, FileContent):
        return None
    mention = f"@{to_relative_path(overridden.path, os.path.dirname(importer.real_path))}"
    importer_name = to_relative_path(importer_path, snapshot.project.root)
    if importer.exists:
        title = f"Add {mention} to {importer_name}"
    else:
        title = f"Create {importer_name} with {mention}"
    target_file = FixTargetFile(importer.real_path, content.text if importer.exists else None)
    # A private file would fix it for one person, and a new file is more than an edit.
    is_shared = importer.exists and ".local." not in os.path.basename(importer_path)
    applicability: Applicability = "unsafe" if is_shared else "suggestion"
    verifier = Verifier(create_unbound_context(snapshot, importer.real_path, content.text))
    for edit in _iter_paragraph_insertions(content.text, mention):
        candidate = FileEditCandidate(title, [edit], FileImported(overridden, importer_path))
        effects = verifier.verify_file_edit(candidate)
        if effects is not None:
            cost = format_tokens(effects.added_tokens, "+")
            return Fix(f"{title} ({cost})", candidate.edits, applicability, target_file)
    return None


def _iter_paragraph_insertions(text: str, paragraph: str) -> Iterator[TextEdit]:
    """Yield an edit that appends `paragraph` to `text`, then one that prepends it.

    The second is for a text that ends in an unclosed fence. It is omitted if there is front matter.
    """
    newline = detect_newline(text)
    if not text:
        separator = ""
    elif text.endswith("\n"):
        separator = newline
    else:
        separator = newline * 2
    yield TextEdit(len(text), len(text), separator + paragraph + newline)
    if not text.startswith("---"):
        yield TextEdit(0, 0, paragraph + newline * 2)
