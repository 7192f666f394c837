"""Starts the server, and handles initialization and the client's notifications."""

from typing import Any

from lsprotocol import types

from atpath import __version__
from atpath.db.walker import EXCLUDED_DIRECTORY_NAMES
from atpath.lsp.capabilities import get_client_features
from atpath.lsp.client_settings import ClientSettings
from atpath.lsp.handlers import (
    code_actions,
    commands,
    completion,
    context,
    decorations,
    mentions,
    navigation,
    rename,
)
from atpath.lsp.progress import start_listing_progress
from atpath.lsp.session import Session
from atpath.lsp.transport import Server
from atpath.lsp.watcher import DiskWatcher
from atpath.project.options import UserOptions

_HANDLER_MODULES = (
    code_actions,
    commands,
    completion,
    context,
    decorations,
    mentions,
    navigation,
    rename,
)


def serve(options: UserOptions) -> int:
    """Run the language server with `options` on standard input and output. Return the exit code."""
    server = Server(__version__)
    session = Session(server, options)
    watcher = DiskWatcher(session)
    settings = ClientSettings(session)
    _register_initialization_handlers(session, settings)
    _register_workspace_handlers(session, settings, watcher)
    _register_document_handlers(session, watcher)
    for module in _HANDLER_MODULES:
        module.register_handlers(session)
    try:
        return server.run(watcher.on_client_input)
    finally:
        session.remove_temporary_directory()


def _register_initialization_handlers(session: Session, settings: ClientSettings) -> None:
    """Register the handlers of `initialize` and `initialized` on the server of `session`."""
    server = session.server
    pending_settings: object = None

    @server.feature(types.INITIALIZE)
    def on_initialize(params: types.InitializeParams) -> None:
        """Configure the session from `params`, and keep the settings for `initialized`."""
        nonlocal pending_settings
        _initialize_session(session, params)
        # The client would miss a warning about a setting that is sent before `initialized`.
        pending_settings = params.initialization_options

    @server.feature(types.INITIALIZED)
    def on_initialized(params: types.InitializedParams) -> None:
        """Apply the initial settings, start indexing, and subscribe to file events if possible."""
        nonlocal pending_settings
        settings.apply_settings(pending_settings)
        pending_settings = None
        _start_indexing(session)
        if server.features.file_watcher_registration:
            _subscribe_to_file_events(server)


def _register_workspace_handlers(
    session: Session, settings: ClientSettings, watcher: DiskWatcher
) -> None:
    """Register the handlers for changes to the workspace folders, the settings and the files."""
    server = session.server

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def on_workspace_folders_changed(params: types.DidChangeWorkspaceFoldersParams) -> None:
        """Index the new set of workspace folders, to which pygls has already applied `params`."""
        session.set_workspace_folders(_list_workspace_folder_uris(server))
        _start_indexing(session)

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def on_settings_changed(params: types.DidChangeConfigurationParams) -> None:
        """Apply the settings in `params`, and check the workspace again."""
        settings.apply_settings(params.settings)
        session.checker.on_workspace_changed()

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def on_files_changed(params: types.DidChangeWatchedFilesParams) -> None:
        """Schedule a full scan, unless every change in `params` is in an excluded directory."""
        if any(
            EXCLUDED_DIRECTORY_NAMES.isdisjoint(change.uri.split("/")) for change in params.changes
        ):
            watcher.schedule_full_scan()


def _register_document_handlers(session: Session, watcher: DiskWatcher) -> None:
    """Register the handlers for opening, changing, focusing, saving and closing a document."""
    server = session.server

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def on_document_opened(params: types.DidOpenTextDocumentParams) -> None:
        """Create a buffer for the document in `params`."""
        session.open_document(params.text_document)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def on_document_changed(params: types.DidChangeTextDocumentParams) -> None:
        """Replace the text of an open document with the last full text in `params`."""
        buffer = session.documents.get_buffer(params.text_document.uri)
        if buffer and params.content_changes:
            buffer = buffer._replace(version=params.text_document.version)
            session.update_document(buffer, params.content_changes[-1].text)

    @server.feature("atpath/didFocus")
    def on_document_focused(params: Any) -> None:
        """Make `params.uri` the active document. Only the extension sends this notification."""
        session.set_active_document(params.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def on_document_saved(params: types.DidSaveTextDocumentParams) -> None:
        """Schedule a full scan, since the client may send no file event for a save."""
        watcher.schedule_full_scan()

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def on_document_closed(params: types.DidCloseTextDocumentParams) -> None:
        """Discard the buffer of the document in `params`."""
        session.close_document(params.text_document.uri)


def _initialize_session(session: Session, params: types.InitializeParams) -> None:
    """Store the client's features, position encoding, workspace folders and active document."""
    server = session.server
    server.features = get_client_features(params.capabilities)
    code_actions.declare_action_kinds(server)
    encoding = types.PositionEncodingKind(server.workspace.position_encoding)
    session.documents.position_encoding = encoding.value

    options = params.initialization_options
    if not isinstance(options, dict):
        options = {}
    server.has_extension = options.get("extension") is True

    uris = _list_workspace_folder_uris(server)
    if not uris and server.workspace.root_uri:
        uris = [server.workspace.root_uri]
    session.set_workspace_folders(uris)
    if isinstance(options.get("active"), str):
        session.set_active_document(options["active"])


def _list_workspace_folder_uris(server: Server) -> list[str]:
    """Return the URIs of the workspace folders that the client has reported to `server`."""
    return [workspace_folder.uri for workspace_folder in server.workspace.folders.values()]


def _start_indexing(session: Session) -> None:
    """Start to index the workspace folders of `session`, and show progress for slow projects."""
    session.index_workspace_folders()
    for index in session.workspace_indexes:
        start_listing_progress(session.server, index)


def _subscribe_to_file_events(server: Server) -> None:
    """Ask the client of `server` to report every file change, without waiting for its response."""
    options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
    method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
    registration = types.Registration("atpath-files", method, options)
    server.client_register_capability(types.RegistrationParams([registration])).cancel()
