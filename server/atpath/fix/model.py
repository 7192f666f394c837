"""A fix, as the editor offers it and `--fix` applies it."""

from typing import Literal, NamedTuple

from atpath.base.edits import TextEdit
from atpath.db.move_overlay import Move

Applicability = Literal[
    "safe",  # keeps the meaning; `--fix` and Fix All apply it
    "unsafe",  # may change the meaning; `--unsafe-fixes` applies it
    "suggestion",  # is applied only if a user chooses it in the editor
]
APPLICABILITIES: tuple[Applicability, ...] = ("safe", "unsafe", "suggestion")


class FixTargetFile(NamedTuple):
    """The file that a fix edits, if that is not the file with the violation."""

    path: str
    text: str | None  # the text that the edits apply to; None if the file must be created


class Fix(NamedTuple):
    """Verified edits, or a file move, that remove one violation."""

    title: str
    edits: list[TextEdit]
    applicability: Applicability
    target_file: FixTargetFile | None = None  # None if the edits apply to the violation's file
    move: Move | None = None  # set if the fix renames the file instead of editing it
