"""Sends the diagnostics that have changed, and asks the client to refresh its decorations."""

import os
from collections.abc import Iterable

from lsprotocol import types

from atpath.base import limits
from atpath.base.paths import to_relative_path
from atpath.lint.severity import SEVERITIES
from atpath.lint.violation import Violation
from atpath.lsp.buffers import Buffer
from atpath.lsp.check_passes import FileResult
from atpath.lsp.diagnostics import build_config_diagnostic, build_diagnostic, build_truncation_hint
from atpath.lsp.documents import OpenDocuments, get_document_key
from atpath.lsp.notices import show_warning
from atpath.lsp.timer import Timer
from atpath.lsp.transport import Server
from atpath.project.config import ConfigError

_REFRESH_DELAY_SECONDS = 0.3

_DiagnosticsByUri = dict[str, list[types.Diagnostic]]


class DiagnosticPublisher:
    """Remembers the diagnostics that the client has, so that only changes are sent."""

    def __init__(self, server: Server, documents: OpenDocuments) -> None:
        self._server = server
        self._documents = documents
        self._published_by_real_path: dict[str, _DiagnosticsByUri] = {}  # without empty lists
        self._results_by_real_path: dict[str, FileResult] = {}  # the latest, for each checked file
        self._config_errors: dict[str, ConfigError] = {}  # by project root
        self._forced_real_paths: set[str] = set()  # see `force_next_publish`
        self._shown_notices: set[str] = set()
        self._refresh_timer = Timer(self._request_refresh)

    def force_next_publish(self, buffer: Buffer) -> None:
        """Make the next publish for the file of `buffer` send its diagnostics even if unchanged.

        Each new version of a document must get diagnostics of its own.
        """
        self._forced_real_paths.add(buffer.real_path)

    def publish_file(self, real_path: str, result: FileResult) -> None:
        """Send the diagnostics in `result` for `real_path`, unless the client already has them."""
        previous = self._results_by_real_path.pop(real_path, None)
        if result.buffers or result.analyses:
            self._results_by_real_path[real_path] = result
        if result != previous or real_path in self._forced_real_paths:
            self._send_changes(real_path, result)
            self.schedule_refresh()

    def schedule_refresh(self) -> None:
        """Ask the client soon to reload its decorations and views."""
        self._refresh_timer.start_by(_REFRESH_DELAY_SECONDS)

    def show_notices(self, messages: Iterable[str]) -> None:
        """Show each of `messages` as a warning, but only once in a session."""
        for message in messages:
            if message not in self._shown_notices:
                self._shown_notices.add(message)
                show_warning(self._server, message)

    def list_files(self) -> list[str]:
        """Return the real paths of the files whose latest result is kept."""
        return list(self._results_by_real_path)

    def list_invalid_projects(self) -> list[str]:
        """Return the roots of the projects whose config has a diagnostic."""
        return list(self._config_errors)

    def publish_config_status(self, root: str, error: ConfigError | None) -> None:
        """Show `error` as a diagnostic in the config of the project at `root`. None clears it.

        A warning pops up as well, but only when the config changes from valid to invalid.
        """
        previous = self._config_errors.get(root)
        if error is previous:
            return
        if previous and (not error or error.path != previous.path):
            del self._config_errors[root]
            self._send_diagnostics(self._documents.build_file_uri(previous.path), [])
        if not error:
            return
        self._config_errors[root] = error
        uri = self._documents.build_file_uri(error.path)
        diagnostic = build_config_diagnostic(self._documents, error, self._server.features)
        self._send_diagnostics(uri, [diagnostic])
        if not previous:
            display_path = to_relative_path(error.path, os.path.dirname(root))
            message = f"{display_path}: {error.problem}. Until then, the file is not applied."
            show_warning(self._server, message, uri=uri)

    def _send_changes(self, real_path: str, result: FileResult) -> None:
        """Send the diagnostics in `result` to each URI where they have changed.

        A URI that no longer represents the file at `real_path` has its diagnostics cleared.
        """
        buffers = result.buffers
        current = self._build_diagnostics_by_uri(result)
        is_forced = bool(buffers) and real_path in self._forced_real_paths
        self._forced_real_paths.discard(real_path)
        previous = self._published_by_real_path.pop(real_path, {})

        current_keys = set(map(get_document_key, current))
        for uri in previous:
            if get_document_key(uri) not in current_keys:
                self._send_diagnostics(uri, [])

        versions = {buffer.uri: buffer.version for buffer in buffers}
        previous_by_key = {get_document_key(uri): previous[uri] for uri in previous}
        for uri, diagnostics in current.items():
            if is_forced or diagnostics != previous_by_key.get(get_document_key(uri), []):
                self._send_diagnostics(uri, diagnostics, versions.get(uri))

        non_empty = {uri: diagnostics for uri, diagnostics in current.items() if diagnostics}
        if non_empty:
            self._published_by_real_path[real_path] = non_empty

    def _build_diagnostics_by_uri(self, result: FileResult) -> _DiagnosticsByUri:
        """Return the diagnostics of each buffer in `result`, or else of the closed file."""
        uris = [buffer.uri for buffer in result.buffers]
        uris = uris or [self._documents.build_file_uri(result.reported_path)]
        return dict(zip(uris, map(self._build_diagnostics, result.violation_lists), strict=True))

    def _build_diagnostics(self, violations: list[Violation]) -> list[types.Diagnostic]:
        """Return the diagnostics for the `violations` of one file.

        Above `MAX_DIAGNOSTICS_PER_FILE`, the most severe are kept. Truncation hints are added last.
        """

        if len(violations) > limits.MAX_DIAGNOSTICS_PER_FILE:
            violations = sorted(
                violations, key=lambda violation: SEVERITIES.index(violation.severity)
            )
        features = self._server.features
        diagnostics = [
            build_diagnostic(self._documents, violation, features)
            for violation in violations[: limits.MAX_DIAGNOSTICS_PER_FILE]
        ]
        for violation in violations:
            if hint := build_truncation_hint(self._documents, violation, features):
                diagnostics.append(hint)
        return diagnostics

    def _send_diagnostics(
        self, uri: str, diagnostics: list[types.Diagnostic], version: int | None = None
    ) -> None:
        """Send `diagnostics` for `uri`, with the document's `version` if the client accepts one."""
        if not self._server.features.diagnostic_version:
            version = None
        params = types.PublishDiagnosticsParams(uri, diagnostics, version)
        self._server.text_document_publish_diagnostics(params)

    def _request_refresh(self) -> None:
        """Ask the client to reload inlay hints, code lenses, semantic tokens and atpath's views."""
        protocol = self._server.protocol
        for method in self._server.features.refresh_methods:
            # The future is cancelled, so a client that never responds costs nothing.
            protocol.send_request(method).cancel()
        if self._server.has_extension:
            protocol.notify("atpath/changed", {})
