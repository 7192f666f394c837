"""The data that a request about one open document needs."""

from typing import NamedTuple

from lsprotocol import types

from atpath.base.lines import LineIndex
from atpath.db.snapshot import Snapshot
from atpath.lint.prompt_set import PromptSet
from atpath.lsp import convert
from atpath.lsp.buffers import Buffer
from atpath.semantic.prompt_file import PromptFile, ResolvedReference
from atpath.syntax.reference import Reference


class DocumentView(NamedTuple):
    """An open document with its resolved references. It is valid for one request."""

    buffer: Buffer
    prompts: PromptSet  # those of the workspace
    snapshot: Snapshot  # of the project of `prompt_file`
    prompt_file: PromptFile  # the analysis of the buffer's text, for all of its bindings
    line_index: LineIndex  # of the buffer's text

    def find_reference_at(self, position: types.Position) -> ResolvedReference | None:
        """Return the reference that contains or ends at `position`, or None if there is none."""
        return self.prompt_file.find_reference_at(self.get_offset(position))

    def get_offset(self, position: types.Position) -> int:
        """Return the offset of the LSP `position` in the buffer's text."""
        return convert.to_offset(self.line_index, position)

    def get_range(self, reference: Reference) -> types.Range:
        """Return the LSP range of `reference` in the buffer's text."""
        return convert.to_range(self.line_index, reference.start, reference.end)
