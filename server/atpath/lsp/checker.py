"""Schedules checks on two worker threads: one for open documents, and one for the workspace.

A check blocks on git. If that delays an edited document, the document first gets the diagnostics
that need no new git result, and the others follow when the check ends.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, TypeVar

from atpath.git.process import is_git_running
from atpath.lsp.buffers import Buffer
from atpath.lsp.check_passes import CheckResult, check_documents, check_workspace
from atpath.lsp.timer import Timer
from atpath.lsp.workspace_view import WorkspaceView

if TYPE_CHECKING:
    from atpath.lsp.session import Session

MAX_RECENT_BUFFERS = 40
_GIT_TIMEOUT_SECONDS = 0.5  # how long an edit's diagnostics wait for git
_TYPING_PAUSE_SECONDS = 0.2  # after this, the other files are checked for the effects of an edit
_SECONDS_PER_MEMO = 2e-5  # an estimate for a check that finds no change
_DEFAULT_INTERVAL_FACTOR = 5

_Value = TypeVar("_Value")
logger = logging.getLogger(__name__)


class Checker:
    """Keeps the diagnostics of `session` up to date. Only the event loop may call it."""

    def __init__(self, session: "Session") -> None:
        # Whether a prompt may exist that the last workspace check has not seen
        self.has_unseen_changes = True
        self._session = session
        self._edited_buffers: dict[str, Buffer] = {}  # by URI, until a check has published them
        self._queued_buffers: dict[str, Buffer] = {}  # by URI, for the next document check
        self._is_checking_documents = False
        self._document_worker = ThreadPoolExecutor(1)
        self._document_timer = Timer(self._start_document_check)
        self._git_timer = Timer(self._publish_without_git)
        self._pause_timer = Timer(self._on_typing_paused)
        self._workspace_worker = ThreadPoolExecutor(1)
        self._workspace_lock = asyncio.Lock()
        self._workspace_timer = Timer(self._start_workspace_check)
        self._workspace_task: asyncio.Task[None] | None = None
        self._workspace_seconds = 0.0  # the estimated duration of a check that finds no change
        self._last_workspace_time = 0.0
        self._change_count = 0

    def list_edited_buffers(self) -> list[Buffer]:
        """Return the buffers that were opened, edited or closed, and are not checked yet."""
        return list(self._edited_buffers.values())

    def is_debouncing(self, buffer: Buffer) -> bool:
        """Return whether `buffer` was edited, and its check has not started yet."""
        return buffer.uri in self._edited_buffers and self._document_timer.is_active

    def on_buffer_changed(self, buffer: Buffer, delay_seconds: float = 0) -> None:
        """Check `buffer` after `delay_seconds`, and all other files when the typing pauses."""
        self._edited_buffers[buffer.uri] = self._queued_buffers[buffer.uri] = buffer
        self._document_timer.restart(delay_seconds)
        self._git_timer.start_by(delay_seconds + _GIT_TIMEOUT_SECONDS)
        self._pause_timer.restart(delay_seconds + _TYPING_PAUSE_SECONDS)

    def on_workspace_changed(self) -> None:
        """Check everything soon, because files or settings may have changed."""
        self.has_unseen_changes = True
        self._change_count += 1
        self.schedule_recheck(_DEFAULT_INTERVAL_FACTOR)

    def schedule_recheck(self, interval_factor: float) -> None:
        """Check the most recently used documents now, and then the workspace.

        The pause between two workspace checks is `interval_factor` times their duration.
        """
        self._queue_buffers(self._session.documents.list_recent_buffers(MAX_RECENT_BUFFERS))
        start_time = self._last_workspace_time + interval_factor * self._workspace_seconds
        self._workspace_timer.start_by(max(0, start_time - time.monotonic()))

    async def run_after_workspace_check(
        self, compute: Callable[[WorkspaceView], _Value]
    ) -> tuple[WorkspaceView, _Value]:
        """Check and publish the workspace. Return that view, and `compute` of it on the worker."""
        session = self._session
        async with self._workspace_lock:
            self._workspace_timer.cancel()
            change_count = self._change_count
            view = session.create_view(can_run_git=True)
            loop = asyncio.get_running_loop()
            arguments = view, session.workspace_folders, session.server.yield_to_handlers
            result = await loop.run_in_executor(self._workspace_worker, check_workspace, *arguments)
            self._workspace_seconds = len(view.revision.memos) * _SECONDS_PER_MEMO
            self._last_workspace_time = time.monotonic()
            self.has_unseen_changes = change_count != self._change_count
            self._apply_workspace_result(result)
            return view, await loop.run_in_executor(self._workspace_worker, compute, view)

    def _queue_buffers(self, buffers: Iterable[Buffer]) -> None:
        """Add `buffers` to the next document check, without ending a debounce delay."""
        for buffer in buffers:
            self._queued_buffers.setdefault(buffer.uri, buffer)
        if self._queued_buffers and not self._document_timer.is_active:
            self._document_timer.restart(0)

    def _on_typing_paused(self) -> None:
        """Check the files that the latest edits may have affected."""
        self.schedule_recheck(_DEFAULT_INTERVAL_FACTOR)

    def _start_document_check(self) -> None:
        """Check the queued buffers on the document worker, unless that is busy."""
        if self._is_checking_documents or not self._queued_buffers:
            return
        self._is_checking_documents = True
        buffers, self._queued_buffers = list(self._queued_buffers.values()), {}
        view = self._session.create_view(can_run_git=True)
        future = self._session.server.run_urgently(
            self._document_worker, check_documents, view, buffers
        )
        future.add_done_callback(lambda _: self._finish_document_check(future, buffers))

    def _finish_document_check(
        self, future: "asyncio.Future[CheckResult]", buffers: list[Buffer]
    ) -> None:
        """Publish the result in `future` for `buffers`, and start the next check if one is due."""
        self._is_checking_documents = False
        for buffer in buffers:
            if self._edited_buffers.get(buffer.uri) is buffer:
                del self._edited_buffers[buffer.uri]
        if not self._edited_buffers:
            self._git_timer.cancel()
        self._queue_buffers(())
        self._session.state.apply_result(future.result(), self._list_debounced_files())

    def _publish_without_git(self) -> None:
        """Check the edited buffers here without git, if their check is still waiting for it."""
        if not self._edited_buffers:
            return
        if not is_git_running() or self._document_timer.is_active:
            self._git_timer.start_by(_GIT_TIMEOUT_SECONDS)
            return
        result = check_documents(self._session.create_view(), self.list_edited_buffers())
        self._session.state.apply_result(result, set())

    def _start_workspace_check(self) -> None:
        """Start a check of the workspace, or try again later if one is running."""
        if self._workspace_lock.locked():
            self._workspace_timer.start_by(_TYPING_PAUSE_SECONDS)
        else:
            self._workspace_task = asyncio.create_task(self._check_workspace())

    async def _check_workspace(self) -> None:
        """Check and publish the workspace, and log any error."""
        try:
            await self.run_after_workspace_check(lambda view: None)
        except Exception:
            logger.exception("Checking the workspace failed")

    def _apply_workspace_result(self, result: CheckResult) -> None:
        """Publish `result`, and check again the open files that it shows to be in other prompts."""
        session = self._session
        session.database.collect_garbage(result.view.revision)
        affected_files = session.state.apply_workspace_result(result, self._list_debounced_files())
        self._queue_buffers(
            buffer
            for path in affected_files
            for buffer in session.documents.find_by_real_path(path)
        )

    def _list_debounced_files(self) -> set[str]:
        """Return the real paths of the edited files whose check is being delayed."""
        buffers = self._edited_buffers.values() if self._document_timer.is_active else ()
        return {buffer.real_path for buffer in buffers}
