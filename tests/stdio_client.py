"""A minimal LSP client for what pytest-lsp cannot test: invalid messages, load and exact timing."""

import json
import queue
import subprocess
import threading
import time
from pathlib import Path

from projects import ATPATH

# The optional features that tests and benchmarks rely on
DEFAULT_CAPABILITIES = {
    "textDocument": {
        "hover": {"contentFormat": ["markdown"]},
        "completion": {
            "completionItem": {
                "documentationFormat": ["markdown"],
                "labelDetailsSupport": True,
                "snippetSupport": True,
                "tagSupport": {"valueSet": [1]},
            },
            "completionItemKind": {"valueSet": list(range(1, 26))},
        },
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "source"]}},
            "isPreferredSupport": True,
        },
        "publishDiagnostics": {
            "relatedInformation": True,
            "tagSupport": {"valueSet": [1, 2]},
            "versionSupport": True,
            "codeDescriptionSupport": True,
            "dataSupport": True,
        },
    },
    "window": {"showDocument": {"support": True}},
    "workspace": {"applyEdit": True},
}
# With these, a position's `character` is an index into a Python string.
UTF32_CAPABILITIES = {"general": {"positionEncodings": ["utf-32"]}}
# The initialization options that the VS Code extension sends
EXTENSION_OPTIONS = {"extension": True}


class Client:
    """Starts `command` in the directory `root`, and initializes it as a language server.

    Each top-level key of `capabilities` replaces the same key of `base_capabilities`. The `name`
    of a document is a URI or a path relative to `root`.
    """

    records_messages = False

    def __init__(
        self,
        root,
        command=(*ATPATH, "server"),
        capabilities=None,
        initialization_options=None,
        parent_process_id=None,
        has_workspace_folder=True,
        base_capabilities=DEFAULT_CAPABILITIES,
        trace="off",
        **popen_options,
    ):
        self.root = Path(root)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(command, cwd=root, **pipes, **popen_options)
        self.diagnostics = {}  # the latest for each URI
        self.notifications = []  # all except textDocument/publishDiagnostics
        self.responses = {}  # by request id, until `wait_for_response` returns them
        self.messages = []  # the server's requests and notifications, if `records_messages`
        self._incoming_messages = queue.SimpleQueue()
        self._last_request_id = 0
        self._document_versions = {}
        self._published_versions = {}

        capabilities = base_capabilities | (capabilities or {})
        diagnostic_support = capabilities.get("textDocument", {}).get("publishDiagnostics", {})
        # Other servers may omit the version of an open document's diagnostics in any case.
        is_atpath = "atpath" in [Path(part).stem for part in command]
        self._requires_version = is_atpath and diagnostic_support.get("versionSupport")

        threading.Thread(target=self._read_messages, daemon=True).start()
        root_uri = self.root.as_uri()
        workspace_folders = [{"uri": root_uri, "name": "project"}]
        self.initialize_result = self.request(
            "initialize",
            processId=parent_process_id,
            rootUri=root_uri if has_workspace_folder else None,
            workspaceFolders=workspace_folders if has_workspace_folder else None,
            capabilities=capabilities,
            trace=trace,
            initializationOptions=initialization_options,
        )
        self.notify("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *exception_info):
        self.process.kill()
        self.process.wait()

    def handle_request(self, method, params):
        """Return the result of a request from the server."""
        return [{} for _ in params["items"]] if method == "workspace/configuration" else None

    def send_message(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method, **params):
        self.send_message(method=method, params=params)

    def send_request(self, method, **params):
        """Send a request without waiting for its response, and return its id."""
        self._last_request_id += 1
        self.send_message(id=self._last_request_id, method=method, params=params)
        return self._last_request_id

    def wait_for_response(self, request_id):
        self.wait_until(lambda: request_id in self.responses)
        return self.responses.pop(request_id)

    def request(self, method, **params):
        """Send a request that must succeed, and return its result."""
        response = self.wait_for_response(self.send_request(method, **params))
        assert "error" not in response, response
        return response["result"]

    def request_error(self, method, **params):
        """Send a request that must fail, and return its error."""
        return self.wait_for_response(self.send_request(method, **params))["error"]

    def wait_until(self, condition, timeout_seconds=60):
        """Process the server's messages until `condition()` is true."""
        deadline = time.monotonic() + timeout_seconds
        while not condition():
            message = self._incoming_messages.get(timeout=max(deadline - time.monotonic(), 0))
            assert message, "the server closed its standard output"
            self._dispatch_message(message)

    def get_uri(self, name):
        return name if ":" in name else (self.root / name).as_uri()

    def get_notification_params(self, method):
        """Return the params of each `method` notification that has been processed."""
        return [message["params"] for message in self.notifications if message["method"] == method]

    def set_text(self, name, text):
        """Open the document `name` with `text`, or replace its text if it is open."""
        uri = self.get_uri(name)
        version = self._document_versions[uri] = self._document_versions.get(uri, 0) + 1
        document = {"uri": uri, "version": version}
        if version == 1:
            item = {**document, "languageId": "markdown", "text": text}
            self.notify("textDocument/didOpen", textDocument=item)
        else:
            changes = [{"text": text}]
            self.notify("textDocument/didChange", textDocument=document, contentChanges=changes)

    def close_document(self, name):
        uri = self.get_uri(name)
        del self._document_versions[uri]
        self.notify("textDocument/didClose", textDocument={"uri": uri})

    def check_text(self, name, text):
        """Set the text of `name`, and return the diagnostics that are published for `text`."""
        self.set_text(name, text)
        uri = self.get_uri(name)
        accepted_versions = [self._document_versions[uri]]
        if not self._requires_version:
            accepted_versions.append(None)
        self.wait_until(lambda: self._published_versions.get(uri, 0) in accepted_versions)
        del self._published_versions[uri]
        return self.diagnostics[uri]

    def request_at(self, method, name, line, character, **params):
        """Return the result of `textDocument/<method>` at a position in `name`."""
        position = {"line": line, "character": character}
        document = {"uri": self.get_uri(name)}
        return self.request(
            f"textDocument/{method}", textDocument=document, position=position, **params
        )

    def complete_paths(self, name, text):
        """Set the text of `name` to one line, and return the paths that complete its end."""
        self.set_text(name, text)
        completions = self.request_at("completion", name, 0, len(text))
        return completions and [item["detail"] for item in completions["items"]]

    def request_move_edit(self, old_name, new_name):
        """Return the workspace edit for a move of `old_name` to `new_name`, or None."""
        files = [{"oldUri": self.get_uri(old_name), "newUri": self.get_uri(new_name)}]
        return self.request("workspace/willRenameFiles", files=files)

    def execute_command(self, command, *arguments):
        return self.request("workspace/executeCommand", command=command, arguments=arguments)

    def wait_for_workspace(self):
        """Wait until the server has listed the workspace again and checked every prompt."""
        self.execute_command("atpath.tree")

    def wait_for_diagnostics(self):
        """Wait until the diagnostics of every prompt have arrived.

        The server can publish some just after its response, so this takes a second request.
        """
        self.wait_for_workspace()
        self.wait_for_workspace()

    def get_workspace_codes(self):
        """Return the sorted (name, code) of all diagnostics, once they are up to date."""
        self.wait_for_diagnostics()
        return sorted(
            (uri.removeprefix(f"{self.root.as_uri()}/"), diagnostic["code"])
            for uri, diagnostics in self.diagnostics.items()
            for diagnostic in diagnostics
        )

    def get_memory_megabytes(self, field="VmRSS"):
        """Return `field` of the server's /proc/PID/status. Only Linux has that file."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{field}:")[1].split()[0]) * 1024 / 1e6

    def _dispatch_message(self, message):
        if "method" not in message:
            self.responses[message["id"]] = message
            return
        if self.records_messages:
            self.messages.append(message)
        method, params = message["method"], message.get("params")
        if "id" in message:
            self.send_message(id=message["id"], result=self.handle_request(method, params))
        elif method == "textDocument/publishDiagnostics":
            self.diagnostics[params["uri"]] = params["diagnostics"]
            self._published_versions[params["uri"]] = params.get("version")
        else:
            self.notifications.append(message)

    def _read_messages(self):
        stream, content_length = self.process.stdout, 0
        for line in stream:
            if line.startswith(b"Content-Length"):
                content_length = int(line.split()[1])
            elif not line.strip():
                self._incoming_messages.put(json.loads(stream.read(content_length)))
        self._incoming_messages.put(None)


def summarize_lsp_diagnostics(diagnostics):
    """Return the sorted (line, column, code, message) of `diagnostics`, counting from 1."""
    summaries = []
    for diagnostic in diagnostics:
        start = diagnostic["range"]["start"]
        line, column = start["line"] + 1, start["character"] + 1
        summaries.append((line, column, diagnostic["code"], diagnostic["message"]))
    return sorted(summaries)


def summarize_library_diagnostics(diagnostics):
    """Return the sorted (line, column, code, message) of `diagnostics` from `atpath.check`."""
    return sorted((d.line, d.column, d.code, d.message) for d in diagnostics)
