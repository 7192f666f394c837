"""Runs pygls on standard input and output, and ensures that every request gets a response."""

import asyncio
import json
import logging
import os
import re
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Executor
from contextvars import copy_context
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcInvalidRequest
from pygls.io_ import StdoutWriter
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from atpath.lsp.capabilities import get_client_features
from atpath.lsp.deserialization import create_converter

_DOCUMENT_SYNC_METHODS = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
)
_MIN_BUSY_SECONDS = 0.001  # how long the event loop counts as busy after it receives input
_MAX_YIELD_SECONDS = 0.02
_READ_SIZE_BYTES = 1 << 20
_STDOUT_DESCRIPTOR = 1
_STDERR_DESCRIPTOR = 2

_Value = TypeVar("_Value")
logger = logging.getLogger(__name__)


class Server(LanguageServer):
    """The connection to the client, and what is known about the client."""

    def __init__(self, version: str) -> None:
        # pygls applies an incremental edit to the wrong line after a form feed or U+2028.
        sync_kind = types.TextDocumentSyncKind.Full
        super().__init__(
            "atpath", version, sync_kind, protocol_cls=_Protocol, converter_factory=create_converter
        )
        # `OpenDocuments` stores the texts, so pygls does not need to.
        for method in _DOCUMENT_SYNC_METHODS:
            del self.protocol.fm.builtin_features[method]
        self.features = get_client_features(types.ClientCapabilities())  # until `initialize`
        self.has_extension = False  # whether the client is atpath's own VS Code extension
        self._idle_event = threading.Event()  # cleared while the event loop handles input
        self._idle_event.set()
        self._urgent_count = 0  # of the inputs and analyses that keep `_idle_event` cleared

    def supports_resource_operation(self, operation: types.ResourceOperationKind) -> bool:
        """Return whether a workspace edit may contain `operation`, such as renaming a file."""
        return operation in self.features.resource_operations

    def yield_to_handlers(self) -> None:
        """Block the calling thread while client input is handled, for up to `_MAX_YIELD_SECONDS`.

        Background threads call this. Otherwise a handler waits for the GIL after each system call.
        """
        if not self._idle_event.is_set():
            self._idle_event.wait(_MAX_YIELD_SECONDS)

    def run_urgently(
        self, executor: Executor, function: Callable[..., _Value], *arguments: object
    ) -> "asyncio.Future[_Value]":
        """Run `function(*arguments)` on `executor`, and pause the background threads meanwhile.

        They continue after `_MAX_YIELD_SECONDS`, because `function` may be waiting for them.
        """
        future = asyncio.get_running_loop().run_in_executor(executor, function, *arguments)
        resume = self._pause_background_threads(_MAX_YIELD_SECONDS)
        future.add_done_callback(lambda _: resume())
        return future

    def report_server_error(self, error: Exception, source: object) -> None:
        """Log `error`. The base class would show it in a popup."""
        logger.error("%s", error)

    def run(self, on_input: Callable[[], None]) -> int:
        """Handle messages until `exit` arrives or the pipe closes, and return the exit code.

        `on_input` runs on the event loop whenever bytes arrive. The exit code is 0 only for an
        `exit` that follows `shutdown`.
        """
        protocol_output = open(os.dup(_STDOUT_DESCRIPTOR), "wb")  # noqa: SIM115
        self.protocol.set_writer(StdoutWriter(protocol_output))
        # A stray `print` must not corrupt the protocol stream.
        os.dup2(_STDERR_DESCRIPTOR, _STDOUT_DESCRIPTOR)
        try:
            asyncio.run(self._dispatch_messages(on_input))
        except SystemExit as system_exit:
            return 1 if system_exit.code else 0
        except (BrokenPipeError, asyncio.IncompleteReadError, asyncio.LimitOverrunError):
            pass
        return 1

    def _pause_background_threads(self, max_seconds: float) -> Callable[[], None]:
        """Make `yield_to_handlers` block for `max_seconds`, or until the result is called."""

        def resume() -> None:
            if not timer.cancelled():
                timer.cancel()
                self._urgent_count -= 1
                if not self._urgent_count:
                    self._idle_event.set()

        self._urgent_count += 1
        self._idle_event.clear()
        timer = asyncio.get_running_loop().call_later(max_seconds, resume)
        return resume

    async def _dispatch_messages(self, on_input: Callable[[], None]) -> None:
        """Pass each message on standard input to its handler, until reading raises an exception.

        A malformed message is logged and skipped. `on_input` is called whenever bytes arrive.
        """
        reader = self._start_stdin_reader(on_input)
        while True:
            body = await _read_message_body(reader)
            try:
                message = json.loads(body, object_hook=self.protocol.structure_message)
                self.protocol.handle_message(message)
            except Exception as error:
                logger.error("A message could not be handled: %r", error)

    def _start_stdin_reader(self, on_input: Callable[[], None]) -> asyncio.StreamReader:
        """Return a stream that a new thread fills from standard input.

        `on_input` is called for each chunk. The reader in pygls is not used, because it makes four
        round trips to a thread pool for each message.
        """
        reader = asyncio.StreamReader()
        loop = asyncio.get_running_loop()

        def receive_chunk(chunk: bytes) -> None:
            """Append `chunk` to the stream. This runs on the event loop."""
            reader.feed_data(chunk)
            on_input()
            # If the handlers are slow, this timer fires only after they return.
            self._pause_background_threads(_MIN_BUSY_SECONDS)

        def forward_stdin() -> None:
            """Pass each chunk of standard input to the event loop, until the end of the input."""
            while chunk := os.read(sys.stdin.fileno(), _READ_SIZE_BYTES):
                self._idle_event.clear()
                loop.call_soon_threadsafe(receive_chunk, chunk)
            loop.call_soon_threadsafe(reader.feed_eof)

        threading.Thread(target=forward_stdin, daemon=True).start()
        return reader


class _Protocol(LanguageServerProtocol):
    """The pygls protocol, extended to respond to invalid and out-of-order requests."""

    def structure_message(self, data: dict[str, Any]) -> Any:
        """Return `data` as a typed message, or unchanged if it is a nested JSON object.

        Raises `JsonRpcException` for a message that is invalid or not allowed in the current
        lifecycle state. A request gets an error response first, which pygls does not send.
        """
        is_call = "jsonrpc" in data and "method" in data
        lifecycle_error = self._find_lifecycle_error(data["method"]) if is_call else None
        try:
            if lifecycle_error:
                raise lifecycle_error
            return super().structure_message(data)
        except JsonRpcException:
            if is_call and "id" in data:
                error = lifecycle_error or JsonRpcInvalidParams()
                self._send_response(data["id"], None, error.to_response_error())
            raise

    def handle_message(self, message: Any) -> None:
        """Dispatch `message`, with a fast path for notifications and requests.

        pygls recognizes those with slow run-time checks, which would delay each keystroke.
        """
        if not hasattr(message, "id"):
            self._handle_notification(message.method, message.params)
        elif (
            hasattr(message, "method")
            and hasattr(message, "params")
            and message.jsonrpc == self.VERSION
        ):
            copy_context().run(self._handle_request, message.id, message.method, message.params)
        else:
            super().handle_message(message)

    def _find_lifecycle_error(self, method: object) -> JsonRpcException | None:
        """Return the error for `method` before `initialize` or after `shutdown`, or else None."""
        if method == types.EXIT:
            return None
        if self._shutdown:
            return JsonRpcInvalidRequest("The server is shutting down. Send only `exit`.")
        if self._workspace is None and method != types.INITIALIZE:
            return JsonRpcException(
                "The server is not initialized. Send `initialize` first.",
                types.ErrorCodes.ServerNotInitialized,
            )
        return None

    def _execute_handler(self, msg_id: str | int, *args: Any, **kwargs: Any) -> None:
        """Run the handler of the message `msg_id`, and discard its future when it completes.

        pygls would keep the future of every notification forever.
        """
        super()._execute_handler(msg_id, *args, **kwargs)
        if future := self._request_futures.get(msg_id):
            future.add_done_callback(lambda _: self._request_futures.pop(msg_id, None))


async def _read_message_body(reader: asyncio.StreamReader) -> bytes:
    """Return the body of the next message in `reader`, which is empty without a Content-Length.

    Header names are case-insensitive, which the reader in pygls does not allow.
    """
    headers = await reader.readuntil(b"\r\n\r\n")
    length_match = re.search(rb"(?i)content-length: *(\d+)", headers)
    return await reader.readexactly(int(length_match[1]) if length_match else 0)
