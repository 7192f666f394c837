"""Shows a progress indicator while the files of a project are listed, if that is slow."""

import asyncio
import os
from contextlib import suppress

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from atpath.fuzzy.live_index import LiveIndex
from atpath.lsp.transport import Server

_PROGRESS_DELAY_SECONDS = 0.7  # a listing that ends sooner shows no progress
_tasks_by_root: dict[str, asyncio.Task[None]] = {}


def start_listing_progress(server: Server, index: LiveIndex) -> None:
    """Start a task that shows progress while `index` lists the files of its project.

    Do nothing if the client cannot show progress, or if the project already has such a task.
    """
    if not server.features.work_done_progress or index.root in _tasks_by_root:
        return
    task = asyncio.create_task(_report_listing_progress(server, index))
    _tasks_by_root[index.root] = task
    task.add_done_callback(lambda _: _tasks_by_root.pop(index.root))


async def _report_listing_progress(server: Server, index: LiveIndex) -> None:
    """Wait `_PROGRESS_DELAY_SECONDS`, then show progress while `index` is still listing."""
    await asyncio.sleep(_PROGRESS_DELAY_SECONDS)
    if index.listing_complete.done() or not index.is_started:
        return
    progress = server.work_done_progress
    token = f"atpath-listing-{id(index)}"
    with suppress(JsonRpcException):  # the client may reject the token
        await progress.create_async(token)
        title = f"Listing the files of {os.path.basename(index.root)}"
        progress.begin(token, types.WorkDoneProgressBegin(title))
        await asyncio.wrap_future(index.listing_complete)
        progress.end(token, types.WorkDoneProgressEnd())
