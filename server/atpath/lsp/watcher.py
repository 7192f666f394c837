"""Detects changes on disk, and the exit of the client's process.

File events only trigger a scan. Some editors send none and all miss some, so the server also polls.
"""

import os
import time
from collections import deque

from atpath.fuzzy.live_index import LiveIndex
from atpath.lsp.session import Session
from atpath.lsp.timer import Timer

_POLL_INTERVAL_SECONDS = 1.0
_IDLE_TIMEOUT_SECONDS = 120.0  # polling stops this long after the client's last message
_POLL_INTERVAL_FACTOR = 50  # the time between two polls of all prompts, in durations of one
_INDEXES_PER_POLL = 5  # in round-robin order
_MIN_SCAN_DELAY_SECONDS = 0.05
_SCAN_INTERVAL_FACTOR = 20  # the minimum time between two full scans, in durations of one scan


class DiskWatcher:
    """Makes a session look at the disk again: on a timer, and when a file may have changed."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._last_input_time = 0.0
        self._last_scan_time = 0.0
        self._was_client_alive = False
        self._poll_timer = Timer(self._poll)
        self._scan_timer = Timer(self._run_full_scan)
        self._poll_queue: deque[LiveIndex] = deque()  # the indexes that remain in this round

    def on_client_input(self) -> None:
        """Reset the idle timeout, and start polling if it has stopped."""
        self._last_input_time = time.monotonic()
        if not self._was_client_alive:
            self._exit_if_client_died()
        if not self._poll_timer.is_active:
            self._poll_timer.restart(_POLL_INTERVAL_SECONDS)

    def schedule_full_scan(self) -> None:
        """Schedule a scan of all projects.

        The delay grows with the cost of a scan, so that frequent calls cannot saturate a core.
        """
        indexes = self._session.file_indexes.list_indexes()
        scan_seconds = sum(index.sweep_seconds for index in indexes)
        earliest_time = self._last_scan_time + _SCAN_INTERVAL_FACTOR * scan_seconds
        self._scan_timer.start_by(max(_MIN_SCAN_DELAY_SECONDS, earliest_time - time.monotonic()))

    def _run_full_scan(self) -> None:
        """Start a refresh of every file index that has results, and check every prompt."""
        session = self._session
        self._last_scan_time = time.monotonic()
        for index in session.file_indexes.list_indexes():
            if index.first_paths_ready.done():
                index.refresh()
        session.update_file_states(session.documents.open_buffers.values())
        session.checker.on_workspace_changed()

    def _poll(self) -> None:
        """Check the prompts and a few file indexes, and repeat unless the client is idle."""
        self._exit_if_client_died()
        if time.monotonic() - self._last_input_time < _IDLE_TIMEOUT_SECONDS:
            self._poll_timer.restart(_POLL_INTERVAL_SECONDS)
        self._session.checker.schedule_recheck(_POLL_INTERVAL_FACTOR)
        if not self._poll_queue:
            self._poll_queue = deque(self._session.file_indexes.list_indexes())
        for _ in range(min(_INDEXES_PER_POLL, len(self._poll_queue))):
            index = self._poll_queue.popleft()
            if index.is_cheap_to_sweep or index.has_fingerprint_changed():
                index.refresh()

    def _exit_if_client_died(self) -> None:
        """Raise `SystemExit` if the client's process was alive at the last call and is gone now.

        This is a fallback, since the pipe usually closes first. A process that was never seen
        alive runs in another container.
        """
        process_id = self._session.server.process_id
        is_alive = process_id is not None and _is_process_alive(process_id)
        if self._was_client_alive and not is_alive:
            raise SystemExit(1)
        self._was_client_alive = is_alive


def _is_process_alive(process_id: int) -> bool:
    """Return whether the process `process_id` exists. On Windows, always return True."""
    if os.name != "posix":
        return True  # `os.kill` would terminate the process there
    try:
        os.kill(process_id, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True
