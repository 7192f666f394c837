"""The state of a running server. Only the event loop's thread may change it."""

import asyncio
import os
import time
from collections.abc import Iterable
from copy import copy
from itertools import count
from tempfile import TemporaryDirectory

from lsprotocol import types

from atpath.agents.pattern_matching import is_draft_path
from atpath.api.options import load_valid_names
from atpath.base import disk
from atpath.base.disk import FileContent
from atpath.base.paths import join_path, to_posix_path, to_real_path
from atpath.base.unicode import count_utf8_bytes
from atpath.db.database import Database, Revision
from atpath.db.environment import Environment, ServerState
from atpath.db.git_state import get_ignore_matcher
from atpath.db.projects import ProjectLocation, locate_directory, locate_file
from atpath.fuzzy.live_index import LiveIndex
from atpath.lsp.buffers import Buffer, read_file_state
from atpath.lsp.check_state import CheckState
from atpath.lsp.checker import MAX_RECENT_BUFFERS, Checker
from atpath.lsp.documents import OpenDocuments, get_document_key, parse_file_uri
from atpath.lsp.errors import NoProjectError
from atpath.lsp.file_indexes import FileIndexes
from atpath.lsp.publisher import DiagnosticPublisher
from atpath.lsp.transport import Server
from atpath.lsp.workspace_folders import WorkspaceFolders
from atpath.lsp.workspace_view import WorkspaceView
from atpath.project.options import UserOptions

_DEBOUNCE_DELAY_SECONDS = 0.25
_DEBOUNCE_WINDOW_SECONDS = 1.0  # how long after a completion request edits are debounced


class Session:
    """The settings, the open documents and the query database that all handlers share."""

    def __init__(self, server: Server, options: UserOptions) -> None:
        self.server = server
        self.options = options
        self.database = Database()
        self.workspace_folders = WorkspaceFolders()
        self.documents = OpenDocuments(self.workspace_folders)
        self.publisher = DiagnosticPublisher(server, self.documents)
        self.state = CheckState(self.documents, self.publisher)
        self.checker = Checker(self)
        self.file_indexes = FileIndexes(
            lambda root: get_ignore_matcher(self.create_revision(), root),
            self._on_index_changed,
            server.yield_to_handlers,
        )
        self.workspace_indexes: list[LiveIndex] = []  # of the projects of the workspace folders
        # The client updates Markdown links itself after a move that matches one of these globs.
        self.link_update_patterns: tuple[str, ...] = ()
        server_state = ServerState(self.file_indexes.get_file_list, last_valid_configs={})
        self._environment = Environment(options, [], load_valid_names, server=server_state)
        self._view_numbers = count(1)
        self._debounced_uri = ""
        self._debounce_deadline = 0.0  # a `time.monotonic()` value
        self._temporary_directory: TemporaryDirectory[str] | None = None

    def create_revision(self, *, can_run_git: bool = False) -> Revision:
        """Return a revision of the current state. Unless it `can_run_git`, it never waits."""
        environment = self._environment._replace(
            options=self.options, overlays=self.documents.overlays, can_run_git=can_run_git
        )
        return Revision(self.database, environment)

    def create_view(self, *, can_run_git: bool = False) -> WorkspaceView:
        """Return a view of the current state. Only a worker may use one that `can_run_git`."""
        self.update_file_states(self.documents.list_recent_buffers(MAX_RECENT_BUFFERS))
        return WorkspaceView(
            next(self._view_numbers),
            self.create_revision(can_run_git=can_run_git),
            copy(self.documents),
            self.state.index.copy(),
            self.state.workspace_prompts,
            self.checker.list_edited_buffers(),
        )

    def get_temporary_directory(self) -> str:
        """Return the path of the server's private temporary directory, creating it on first use."""
        if self._temporary_directory is None:
            self._temporary_directory = TemporaryDirectory(prefix="atpath-")
        return self._temporary_directory.name

    def remove_temporary_directory(self) -> None:
        """Delete the server's temporary directory and its files, if it was created."""
        if self._temporary_directory:
            self._temporary_directory.cleanup()

    def set_workspace_folders(self, uris: Iterable[str]) -> None:
        """Replace the workspace folders with the `file:` URIs among `uris`."""
        paths = [path for uri in uris if (path := parse_file_uri(uri))]
        self.workspace_folders.set_paths(paths)
        self.file_indexes.loop = asyncio.get_running_loop()
        self._environment = self._environment._replace(workspace_folders=paths or [os.getcwd()])

    def index_workspace_folders(self) -> None:
        """Start to list the files of each workspace folder's project, and to check its prompts.

        The indexes of projects with neither a workspace folder nor an open document are closed.
        """
        revision = self.create_revision()
        workspace_roots = dict.fromkeys(
            locate_directory(revision, path).project.root
            for path in self.workspace_folders.client_paths
        )
        document_roots = (
            locate_file(revision, buffer.path).project.root
            for buffer in self.documents.open_buffers.values()
        )
        self.file_indexes.close_all_except({*workspace_roots, *document_roots})
        self.workspace_indexes = list(map(self.file_indexes.get_index, workspace_roots))
        for index in self.workspace_indexes:
            index.start()
        self.checker.on_workspace_changed()

    def open_document(self, document: types.TextDocumentItem) -> None:
        """Create a buffer for `document` and schedule its check, unless it has no project."""
        has_file_uri = bool(parse_file_uri(document.uri))
        try:
            _, path = self.locate_document(document.uri)
        except NoProjectError:
            return
        buffer = Buffer(
            uri=document.uri,
            path=path,
            real_path=to_real_path(path),
            language=document.language_id,
            version=document.version,
            content=FileContent("", 0),
            has_file_uri=has_file_uri,
        )
        # Otherwise a file that was deleted before `didOpen`, as after a restart, counts as new.
        if has_file_uri and self._uses_untitled_new_files():
            buffer = buffer._replace(file_state="present")
        self.update_document(buffer, document.text)

    def update_document(self, buffer: Buffer, text: str) -> None:
        """Store `buffer` with `text` as its content, and schedule its check."""
        text_without_bom = text.removeprefix("\ufeff")
        content = FileContent(
            text_without_bom,
            count_utf8_bytes(text_without_bom),
            has_bom=disk.has_bom(buffer.real_path),
        )
        buffer = buffer._replace(
            content=content,
            was_sent_with_bom=len(text_without_bom) < len(text),
            file_state=read_file_state(buffer),
        )
        self.documents.put_buffer(get_document_key(buffer.uri), buffer)
        self.publisher.force_next_publish(buffer)
        # Only the extension reports the active document. Elsewhere it is the last one edited.
        if not self.server.has_extension:
            self.set_active_document(buffer.uri)
        is_debounced = self._is_debounce_active(buffer.uri)
        self.checker.on_buffer_changed(buffer, _DEBOUNCE_DELAY_SECONDS if is_debounced else 0)

    def close_document(self, uri: str) -> None:
        """Discard the buffer of `uri`, and schedule a check of its file."""
        if buffer := self.documents.close_buffer(get_document_key(uri)):
            self.checker.on_buffer_changed(buffer)

    def update_file_states(self, buffers: Iterable[Buffer]) -> None:
        """Record which `buffers` had their file deleted or created, and schedule their checks."""
        for buffer in buffers:
            if (file_state := read_file_state(buffer)) != buffer.file_state:
                buffer = buffer._replace(file_state=file_state)
                self.documents.put_buffer(get_document_key(buffer.uri), buffer)
                self.checker.on_buffer_changed(buffer)

    def set_active_document(self, uri: str) -> None:
        """Record that the user works in `uri`, unless it is not a file or is an agent's draft."""
        path = parse_file_uri(uri)
        if path and not is_draft_path(to_posix_path(path)):
            self.workspace_folders.set_active_file(path)

    def start_debounce(self, uri: str) -> None:
        """Delay the check after each edit to `uri` for the next `_DEBOUNCE_WINDOW_SECONDS`.

        A path that is being typed is invalid until it is complete, and should not be reported.
        """
        self._debounced_uri = uri
        self._debounce_deadline = time.monotonic() + _DEBOUNCE_WINDOW_SECONDS

    async def wait_for_debounce(self, uri: str) -> None:
        """Wait for the debounce delay, if the check of the document `uri` is being delayed."""
        buffer = self.documents.get_buffer(uri)
        if buffer and self.checker.is_debouncing(buffer) and self._is_debounce_active(uri):
            await asyncio.sleep(_DEBOUNCE_DELAY_SECONDS)

    def locate_document(self, uri: str) -> ProjectLocation:
        """Return the project and the path of the document `uri`, which need not be open.

        An untitled document or an agent's draft belongs to the directory that is active when it
        opens. An untitled one gets a synthetic path there. Raises `NoProjectError` if no
        directory is active.
        """
        buffer = self.documents.get_buffer(uri)
        path = buffer.path if buffer else parse_file_uri(uri)
        if not path:
            path = join_path(self.get_active_directory(), f"<untitled {abs(hash(uri))}>.md")
        elif not buffer and is_draft_path(to_posix_path(path)):
            directories = {**self._environment.draft_directories, path: self.get_active_directory()}
            self._environment = self._environment._replace(draft_directories=directories)
        return locate_file(self.create_revision(), path)

    def get_active_directory(self) -> str:
        """Return the directory to use for a document or a request that has none of its own.

        This is the active workspace folder. Without workspace folders it is the server's working
        directory or, with the extension, the project root of the active file. Raises
        `NoProjectError` if the extension has reported no active file either.
        """
        directory = self.workspace_folders.get_active_directory()
        if directory and self.workspace_folders.client_paths:
            return directory
        # The extension starts the server in the extension's own directory.
        if not self.server.has_extension:
            return os.getcwd()
        if not directory:
            raise NoProjectError
        return locate_directory(self.create_revision(), directory).project.root

    def _on_index_changed(self, index: LiveIndex) -> None:
        """Check the workspace again, because `index` has other paths or has failed."""
        self.publisher.show_notices(filter(None, [index.error_message]))
        self.checker.on_workspace_changed()

    def _is_debounce_active(self, uri: str) -> bool:
        """Return whether `start_debounce` has opened a window for `uri` that has not yet ended."""
        return uri == self._debounced_uri and time.monotonic() < self._debounce_deadline

    def _uses_untitled_new_files(self) -> bool:
        """Return whether the client has a `file:` document only for a file that has existed."""
        experimental = self.server.client_capabilities.experimental
        return isinstance(experimental, dict) and experimental.get("newFilesAreUntitled") is True
