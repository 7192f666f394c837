"""Lists a project's paths on a background thread, and refreshes the list on request.

A *sweep* checks the modification time of every directory, and rescans those that changed.
"""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from queue import SimpleQueue

from atpath.base.errors import AtpathError
from atpath.base.yielding import YieldCallback, skip_yield
from atpath.db.file_list import FileList
from atpath.db.walker import FileWalker, PathChanges
from atpath.fuzzy.fingerprint import compute_fingerprint
from atpath.fuzzy.matcher import Matcher
from atpath.git.ignore import IgnoreMatcher
from atpath.git.process import is_git_slow

# A project with more tracked paths reports them as ready before the disk is walked.
_MAX_PATHS_FOR_FAST_WALK = 5000
_FIRST_PATHS_TIMEOUT_SECONDS = 0.25  # counted from the start of the thread
_CHEAP_SWEEP_SECONDS = 0.003
# With fewer directories a sweep is cheap, even if the last one was slow on a busy machine.
_CHEAP_SWEEP_DIRECTORY_COUNT = 100
_ESTIMATED_SWEEP_SECONDS_PER_DIRECTORY = 4e-6
_SWEEP_INTERVAL_FACTOR = 20  # the interval between sweeps, as a multiple of a sweep's duration
_MAX_SWEEP_INTERVAL_SECONDS = 0.75


logger = logging.getLogger(__name__)


class LiveIndex:
    """The file list of the project at `root` in the language server, with a fuzzy matcher for it.

    Paths are relative to the project root. `on_change` is called on the background thread after
    each update that changes the list.
    """

    def __init__(
        self,
        root: str,
        ignore_matcher: IgnoreMatcher,
        on_change: Callable[[], object] = lambda: None,
        yield_callback: YieldCallback = skip_yield,
    ) -> None:
        self.matcher = Matcher()
        self.walker = FileWalker(root, ignore_matcher, yield_callback)
        self.error_message: str | None = None  # the message of the error that ended all updates
        self.first_paths_ready = _create_uncancellable_future()  # the list may still be partial
        self.listing_complete = _create_uncancellable_future()
        self.sweep_seconds = 0.0  # the duration of the last sweep that found no changes
        self.root = root
        self._ignore_matcher = ignore_matcher
        self._on_change = on_change
        self._yield_callback = yield_callback
        self._file_list = FileList((), (), self.walker.is_ignored)
        self._start_lock = threading.Lock()
        self._sweep_requests: SimpleQueue[Future[None] | None] = SimpleQueue()  # None means stop
        self._latest_request = self.listing_complete
        self._rule_files: list[str] = []  # the git index and the ignore files
        self._fingerprint = 0
        self._start_time = 0.0
        self._last_update_time = 0.0  # when the last completed listing or sweep began
        self._thread = threading.Thread(target=self._run_thread, daemon=True)

    @property
    def is_started(self) -> bool:
        """Return whether the background thread has been started."""
        return self._thread.ident is not None

    @property
    def is_cheap_to_sweep(self) -> bool:
        """Return whether the listing is complete and a sweep is fast enough to wait for."""
        is_small = self.walker.directory_count < _CHEAP_SWEEP_DIRECTORY_COUNT
        is_fast = self.sweep_seconds < _CHEAP_SWEEP_SECONDS
        return self.listing_complete.done() and (is_small or is_fast)

    def start(self) -> None:
        """Start listing the project on the background thread, unless that has already begun."""
        with self._start_lock:
            if not self.is_started:
                self._start_time = time.monotonic()
                self._thread.start()

    def stop(self) -> None:
        """Tell the background thread to exit after its pending work. Do not wait for it."""
        self._sweep_requests.put(None)

    def get_file_list(self) -> FileList:
        """Start the index, and return the paths so far, after a short wait for the first ones."""
        self.start()
        if not self.first_paths_ready.done() and not is_git_slow():
            deadline = self._start_time + _FIRST_PATHS_TIMEOUT_SECONDS
            wait([self.first_paths_ready], timeout=max(0, deadline - time.monotonic()))
        return self._file_list

    def refresh_if_stale(self) -> Future[None] | None:
        """Request a sweep if the index may be out of date. Call this before each completion.

        Return a future for the sweep, or for the first paths while the listing is incomplete.
        Return None if there is nothing to wait for, or if the wait would be too long.
        """
        self.start()
        if not self.listing_complete.done():
            return None if is_git_slow() else self.first_paths_ready
        age_seconds = time.monotonic() - self._last_update_time
        max_age_seconds = min(
            _MAX_SWEEP_INTERVAL_SECONDS, _SWEEP_INTERVAL_FACTOR * self.sweep_seconds
        )
        if not self.has_fingerprint_changed() and age_seconds <= max_age_seconds:
            return None
        should_wait = self.is_cheap_to_sweep and not is_git_slow()
        sweep = self.refresh()
        return sweep if should_wait else None

    def has_fingerprint_changed(self) -> bool:
        """Return whether the project's fingerprint differs from that of the last update.

        Return False until the listing is complete, and after a failure. The fingerprint misses
        most changes below the root directory, which only a sweep finds.
        """
        if not self.listing_complete.done() or self.error_message:
            return False
        return compute_fingerprint(self.root, self._rule_files) != self._fingerprint

    def refresh(self) -> Future[None]:
        """Request a sweep, and return a future that completes when the index reflects the disk.

        A requested sweep that has not begun yet is shared.
        """
        self.start()
        request = self._latest_request
        if request is self.listing_complete or request.running() or request.done():
            self._latest_request = Future()
            self._sweep_requests.put(self._latest_request)
        return self._latest_request

    def _run_thread(self) -> None:
        """List the project, then sweep it once for each request until `stop` is called."""
        self._run_update(self._list_project)
        self.listing_complete.set_result(None)
        while request := self._sweep_requests.get():
            request.set_running_or_notify_cancel()
            self._run_update(self._sweep_directories)
            request.set_result(None)

    def _run_update(self, update: Callable[[], None]) -> None:
        """Record the project's fingerprint and call `update`, unless `error_message` is set.

        An AtpathError sets `error_message`. Any other exception is logged.
        """
        start_time = time.monotonic()
        try:
            if self.error_message is None:
                self._rule_files = self._ignore_matcher.list_rule_files("")
                self._fingerprint = compute_fingerprint(self.root, self._rule_files)
                update()
        except AtpathError as error:
            self.error_message = str(error)
            self._on_change()
        except Exception:
            logger.exception("Listing %s failed", self.root)
        self._last_update_time = start_time
        if not self.first_paths_ready.done():
            self.first_paths_ready.set_result(None)

    def _list_project(self) -> None:
        """Index the paths that git tracks, which is fast, then correct them by walking the disk."""
        tracked_paths = self.walker.list_tracked_paths()
        self.matcher = self.matcher.with_changes(tracked_paths)
        self.matcher.build_indexes("names", self._yield_callback)
        if len(tracked_paths) > _MAX_PATHS_FOR_FAST_WALK:
            self._publish_file_list([])
            self.first_paths_ready.set_result(None)
        changes = self.walker.refresh(tracked_paths)
        del tracked_paths  # before the largest masks are built, to reduce the peak memory use
        self._apply_changes(changes)
        self.sweep_seconds = self.walker.directory_count * _ESTIMATED_SWEEP_SECONDS_PER_DIRECTORY

    def _sweep_directories(self) -> None:
        """Apply the changes on disk since the last update. If there are none, time the sweep."""
        start_time = time.monotonic()
        changes = self.walker.refresh()
        if changes.added or changes.removed:
            self._apply_changes(changes)
        elif (ignored_paths := self.walker.list_ignored()) != self._file_list.ignored_paths:
            self._publish_file_list(ignored_paths)
        else:
            self.sweep_seconds = time.monotonic() - start_time

    def _apply_changes(self, changes: PathChanges) -> None:
        """Replace `matcher` with a fully prepared one that has `changes`, and publish them."""
        matcher = self.matcher.with_changes(changes.added, changes.removed)
        matcher.build_indexes("names", self._yield_callback)
        matcher.build_indexes("paths", self._yield_callback)
        self.matcher = matcher
        self._publish_file_list(self.walker.list_ignored())

    def _publish_file_list(self, ignored_paths: list[str]) -> None:
        """Replace the file list with the paths of `matcher` and `ignored_paths`, and report it."""
        self._file_list = FileList(self.matcher, ignored_paths, self.walker.is_ignored)
        self._on_change()


def _create_uncancellable_future() -> Future[None]:
    """Return a future that is already running, so that a waiter cannot cancel it."""
    future: Future[None] = Future()
    future.set_running_or_notify_cancel()
    return future
