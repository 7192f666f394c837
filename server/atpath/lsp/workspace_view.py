"""The editor's workspace in one revision. Every request and every check works on one of these."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from atpath.agents import STANDARD_AGENT
from atpath.db import files
from atpath.db.database import Revision
from atpath.db.projects import locate_directory
from atpath.db.snapshot import Snapshot
from atpath.lint.prompt_index import PromptEntry, PromptIndex
from atpath.lint.prompt_set import PromptSet
from atpath.lsp.buffers import Buffer
from atpath.lsp.document_view import DocumentView
from atpath.lsp.documents import OpenDocuments
from atpath.lsp.workspace_folders import WorkspaceFolders
from atpath.semantic.discovery import create_dialect_binding, find_bindings
from atpath.semantic.model import AgentFileBinding
from atpath.semantic.prompt_search import find_checked_prompts, find_unchecked_prompts

_PROMPT_LANGUAGE_IDS = {"prompt", "instructions", "chatagent", "skill"}


class WorkspaceView(PromptSet):
    """The prompts of the workspace, with the open `documents`. It shares no mutable state.

    `index` and `workspace_prompts` are from the last check, and are updated only in this view.
    `edited_buffers` have changed since that check. A higher `number` identifies a later view.
    """

    def __init__(
        self,
        number: int,
        revision: Revision,
        documents: OpenDocuments,
        index: PromptIndex,
        workspace_prompts: Mapping[str, bool],
        edited_buffers: Sequence[Buffer],
    ) -> None:
        super().__init__(revision, index)
        self.number = number
        self.documents = documents
        # Every prompt on disk, with whether it gets diagnostics while it is closed. Moves and
        # reference searches cover the unchecked prompts too.
        self.workspace_prompts = workspace_prompts
        self.reloaded_paths: dict[str, None] = {}  # an ordered set, of the updated index entries
        self._edited_buffers = edited_buffers

    def load_document(self, uri: str) -> DocumentView | None:
        """Return the analysis of the document `uri`.

        Return None if the document is not open, its file is deleted, or no load graph contains it.
        """
        buffer = self.documents.get_buffer(uri)
        if buffer is None or self.documents.is_deleted(buffer.path):
            return None
        self.reload_buffer_prompts([buffer, *self._edited_buffers])
        prompt_file = self.get_prompt_file(buffer.real_path, buffer.content)
        if prompt_file is None:
            return None
        line_index = self.documents.get_line_index(buffer.content.text)
        snapshot = Snapshot(self.revision, prompt_file.project)
        return DocumentView(buffer, self, snapshot, prompt_file, line_index)

    def find_bindings(self, path: str) -> list[AgentFileBinding]:
        """Return the bindings of the file at `path`, as a prompt and as an import.

        An open document whose file is deleted has none.
        """
        if self.documents.is_deleted(path):
            return []
        self.reload_buffer_prompts(self._edited_buffers)
        real_path = files.get_real_path(self.revision, path)
        if bindings := self.list_bindings(real_path):
            return bindings
        snapshot = self.open_snapshot(path)
        if bindings := find_bindings(snapshot, path):
            return bindings
        is_prompt = self._is_open_as_prompt(path)
        return [create_dialect_binding(snapshot, STANDARD_AGENT.name, path)] if is_prompt else []

    def reload_buffer_prompts(self, buffers: Iterable[Buffer]) -> set[str]:
        """Call `reload_prompts` for the paths of `buffers` and the prompts that contain them."""
        return self.reload_prompts(
            path
            for buffer in buffers
            for path in (buffer.path, *self.index.find_dependent_prompts(buffer.real_path))
        )

    def reload_workspace(
        self, workspace_folders: WorkspaceFolders, pause: Callable[[], None]
    ) -> None:
        """Find the prompts in the projects of `workspace_folders`, and update the whole index.

        `pause` is called between prompts, and may block while more urgent work runs.
        """
        revision = self.revision
        project_roots = dict.fromkeys(
            locate_directory(revision, path).project.root for path in workspace_folders.client_paths
        )
        prompts: dict[str, bool] = {}
        for root in project_roots:
            pause()
            prompts |= dict.fromkeys(find_unchecked_prompts(revision, root), False)
        # A second loop, so that a prompt is checked if any project checks it.
        for root in project_roots:
            checked_paths, _ = find_checked_prompts(revision, root)
            prompts |= {
                path: bool(workspace_folders.find_containing(path)) for path in checked_paths
            }
        self.workspace_prompts = prompts
        self.reloaded_paths = {}
        open_paths = (buffer.path for buffer in self.documents.open_buffers.values())
        self.reload_prompts(iter_with_pauses([*open_paths, *prompts, *self.index.entries], pause))

    def reload_prompts(self, paths: Iterable[str]) -> set[str]:
        """Update the index entries of `paths`, and return the files of those that have changed."""
        affected_files: set[str] = set()
        for path in paths:
            if path not in self.reloaded_paths:
                self.reloaded_paths[path] = None
                affected_files |= self.index.set_entry(path, self._select_entry(path))
        return affected_files

    def _select_entry(self, path: str) -> PromptEntry | None:
        """Return the index entry for `path`, or None if it is no open or saved prompt."""
        if self.documents.find_by_path(path):
            entry = self.create_entry(path)
            if not entry and self._is_open_as_prompt(path):
                return self.create_entry(path, STANDARD_AGENT.name)
            return entry
        if path in self.workspace_prompts and files.has_entry(self.revision, path):
            return self.create_entry(path, is_checked=self.workspace_prompts[path])
        return None

    def _is_open_as_prompt(self, path: str) -> bool:
        """Return whether `path` is open as an untitled document or with a prompt's language ID."""
        return any(
            not buffer.has_file_uri or buffer.language in _PROMPT_LANGUAGE_IDS
            for buffer in self.documents.find_by_path(path)
        )


def iter_with_pauses(paths: Iterable[str], pause: Callable[[], None]) -> Iterator[str]:
    """Yield `paths`, and call `pause` before each."""
    for path in paths:
        pause()
        yield path
