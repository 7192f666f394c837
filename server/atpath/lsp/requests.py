"""Runs the analysis for a request on a worker thread, where it may wait for git.

A result is dropped, and computed again, if a document changes meanwhile. So it always fits the
current texts and versions. A request that must never wait uses `Session.create_view` instead.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from atpath.git.process import is_git_running, is_git_slow
from atpath.lsp.document_view import DocumentView
from atpath.lsp.session import Session
from atpath.lsp.workspace_view import WorkspaceView

_SHORT_TIMEOUT_SECONDS = 0.1

_Value = TypeVar("_Value")
_workers = ThreadPoolExecutor(4)


async def analyze(
    session: Session, compute: Callable[[WorkspaceView], _Value], timeout_seconds: float | None
) -> _Value:
    """Return `compute` of a view of `session`.

    If git delays it by `timeout_seconds`, return its result without new git results instead. None
    waits without a limit.
    """
    while True:
        view = session.create_view(can_run_git=True)
        future = session.server.run_urgently(_workers, compute, view)
        try:
            while not (await asyncio.wait([future], timeout=timeout_seconds))[0]:
                if is_git_running():
                    return compute(session.create_view())
        finally:
            future.cancel()
        if _has_current_documents(session, view):
            return future.result()


async def analyze_document(
    session: Session, uri: str, compute: Callable[[DocumentView], _Value]
) -> _Value | None:
    """Return `compute` of the document `uri`, or None if it is not an open prompt.

    This waits only briefly for git, and not at all if git is known to be slow.
    """

    def compute_for_document(view: WorkspaceView) -> _Value | None:
        document = view.load_document(uri)
        return compute(document) if document else None

    if is_git_slow():
        return compute_for_document(session.create_view())
    return await analyze(session, compute_for_document, _SHORT_TIMEOUT_SECONDS)


async def analyze_workspace(session: Session, compute: Callable[[WorkspaceView], _Value]) -> _Value:
    """List the workspace's files again, check every prompt, and return `compute` of that view."""
    await refresh_file_indexes(session)
    while True:
        session.update_file_states(session.documents.open_buffers.values())
        # The check must end even if the request is cancelled, since it replaces a scheduled one.
        view, value = await asyncio.shield(session.checker.run_after_workspace_check(compute))
        if _has_current_documents(session, view):
            return value


async def refresh_file_indexes(session: Session) -> None:
    """Wait until the file index of each workspace folder of `session` reflects the disk."""
    for refresh in [index.refresh() for index in session.workspace_indexes]:
        await asyncio.shield(asyncio.wrap_future(refresh))


def _has_current_documents(session: Session, view: WorkspaceView) -> bool:
    """Return whether no document of `session` has changed since `view` was created."""
    return view.documents.open_buffers is session.documents.open_buffers
