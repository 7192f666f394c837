"""The file that edits are proposed for, with the agents that read it."""

from collections.abc import Sequence
from typing import NamedTuple

from atpath.base.disk import FileContent
from atpath.base.unicode import count_utf8_bytes
from atpath.db.content_overlay import EditedSnapshot
from atpath.db.snapshot import Snapshot
from atpath.lint.prompt_set import PromptSet
from atpath.semantic.model import AgentFileBinding
from atpath.semantic.prompt_file import PromptFile
from atpath.syntax.document import Document


class EditContext(NamedTuple):
    """A document to edit, and the bindings whose resolutions an edit must not make worse."""

    snapshot: Snapshot
    document: Document
    bindings: Sequence[AgentFileBinding]
    # The bindings of the prompts that load the file. It shares their limits.
    root_bindings: Sequence[AgentFileBinding] = ()
    unbound_real_path: str = ""  # identifies the file if `bindings` is empty

    @property
    def real_path(self) -> str:
        """The path of the file to edit, with symlinks resolved."""
        return self.bindings[0].real_path if self.bindings else self.unbound_real_path

    def create_edited_snapshot(self, text: str) -> Snapshot:
        """Return a copy of the snapshot in which `text` is the overlay of this file."""
        content = FileContent(text, count_utf8_bytes(text), has_bom=self.document.has_bom)
        return EditedSnapshot(self.snapshot, self.real_path, content)


def create_edit_context(prompts: PromptSet, file: PromptFile) -> EditContext:
    """Return the context for editing `file`, with the bindings of its hard links in `prompts`."""
    bindings = list(file.bindings)
    for real_path in prompts.index.find_hard_links(file.real_path):
        if linked_file := prompts.get_prompt_file(real_path):
            bindings += linked_file.bindings
    snapshot = Snapshot(prompts.revision, file.project)
    return EditContext(snapshot, file.document, bindings, file.root_bindings)


def create_unbound_context(snapshot: Snapshot, real_path: str, text: str) -> EditContext:
    """Return a context without bindings, for editing the `text` of the file at `real_path`.

    It is for a fix that edits another file than the one with the violation, such as the config.
    """
    return EditContext(snapshot, Document(text), bindings=(), unbound_real_path=real_path)
