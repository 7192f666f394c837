"""The live file index of each project that the server has used."""

import asyncio
from collections.abc import Callable, Collection

from atpath.base.yielding import YieldCallback
from atpath.db.file_list import FileList
from atpath.fuzzy.live_index import LiveIndex
from atpath.git.ignore import IgnoreMatcher


class FileIndexes:
    """Creates each index on first use, from any thread.

    `on_change` runs on the event loop with an index whose paths have changed.
    """

    def __init__(
        self,
        get_ignore_matcher: Callable[[str], IgnoreMatcher],
        on_change: Callable[[LiveIndex], None],
        yield_callback: YieldCallback,
    ) -> None:
        self.loop: asyncio.AbstractEventLoop | None = None  # set before the first use
        self._indexes_by_root: dict[str, LiveIndex] = {}
        self._get_ignore_matcher = get_ignore_matcher
        self._on_change = on_change
        self._yield_callback = yield_callback

    def get_index(self, root: str) -> LiveIndex:
        """Return the index of the project at `root`. It starts when it is first read."""
        if root not in self._indexes_by_root:

            def forward_to_event_loop() -> None:
                if self.loop:
                    self.loop.call_soon_threadsafe(self._on_change, index)

            matcher = self._get_ignore_matcher(root)
            index = LiveIndex(root, matcher, forward_to_event_loop, self._yield_callback)
            return self._indexes_by_root.setdefault(root, index)
        return self._indexes_by_root[root]

    def get_file_list(self, root: str) -> FileList:
        """Return the current file list of the project at `root`."""
        return self.get_index(root).get_file_list()

    def list_indexes(self) -> list[LiveIndex]:
        """Return the indexes that have been started."""
        return [index for index in list(self._indexes_by_root.values()) if index.is_started]

    def close_all_except(self, roots: Collection[str]) -> None:
        """Stop and forget the index of every project that is not at one of `roots`."""
        for root in list(self._indexes_by_root):
            if root not in roots:
                self._indexes_by_root.pop(root).stop()
