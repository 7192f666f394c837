"""Inserts a new path after `#file:`, written so that every agent that reads the file finds it."""

import os
import re
from collections.abc import Sequence

from atpath.base.paths import to_relative_path
from atpath.db.snapshot import Snapshot
from atpath.fix.mention_insertion import CompletionEdit, LoadFailure
from atpath.semantic.mention_formatting import PathSuffix
from atpath.semantic.model import AgentFileBinding, BaseDirectories
from atpath.semantic.path_resolver import get_reference_bases
from atpath.syntax.document import Document
from atpath.syntax.path_references import create_empty_file_variable


class FileVariableInsertionPoint:
    """The `InsertionPoint` for a `#file:` path that ends at `end`. The colon acts as the sigil."""

    def __init__(
        self, snapshot: Snapshot, bindings: Sequence[AgentFileBinding], document: Document, end: int
    ) -> None:
        self.snapshot = snapshot
        # An agent that opens paths itself resolves them from the file's directory. The other agents
        # try that directory too, so it works for all.
        self._binding = max(bindings, key=lambda binding: binding.agent.opens_links)
        empty_reference = create_empty_file_variable(0)
        base_directories = get_reference_bases(snapshot, self._binding, document, empty_reference)
        self.base_directories = BaseDirectories(base_directories[:1])
        next_character = document.text[end : end + 1].strip()
        self._trailing_space = "" if next_character in ("", "#") else " "

    def build_path_edit(self, path: str, suffix: PathSuffix) -> CompletionEdit:
        """Return the edit that inserts a colon and the relative form of the absolute `path`.

        The path of a directory must end with a separator. `suffix` is ignored. The edit has a
        failure if the path contains white space or `#`, which would end the variable.
        """
        relative_path = to_relative_path(os.path.normpath(path), self.base_directories.primary[0])
        if path.endswith(os.sep):
            relative_path += "/"
        ends_early = re.search(r"[\s#]", relative_path)
        return CompletionEdit(
            mention=f":{relative_path}",
            trailing_space=self._trailing_space,
            failures=(LoadFailure(self._binding, None),) if ends_early else (),
        )
