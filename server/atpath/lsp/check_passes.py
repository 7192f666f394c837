"""Computes the diagnostics of some documents, or of the workspace. It runs on a worker thread."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from atpath.base.disk import FileContent
from atpath.db.git_state import list_notices
from atpath.db.projects import Project, load_project
from atpath.lint.prompt_analysis import PromptAnalysis
from atpath.lint.violation import Violation
from atpath.lsp.buffers import Buffer
from atpath.lsp.workspace_folders import WorkspaceFolders
from atpath.lsp.workspace_view import WorkspaceView, iter_with_pauses
from atpath.semantic.model import AgentFileBinding

_MAX_MOST_MENTIONED = 24


class FileResult(NamedTuple):
    """The violations of one file."""

    buffers: list[Buffer]  # those that showed the file when it was checked
    violation_lists: list[list[Violation]]  # one for each of `buffers`, or else one for the disk
    reported_path: str  # where a closed file's violations are shown
    bindings: list[AgentFileBinding]  # only of an open file
    # Those of the prompts that contain the file. If they change, so may the client's decorations.
    analyses: list[PromptAnalysis | None]


class CheckResult(NamedTuple):
    """The outcome of one check of `view`."""

    view: WorkspaceView
    files: dict[str, FileResult]  # by real path
    projects: list[Project]  # all that the check has used
    notices: list[str]
    most_mentioned_files: Sequence[str] = ()  # real paths; only a workspace check finds them


def check_documents(view: WorkspaceView, buffers: Collection[Buffer]) -> CheckResult:
    """Check the files of `buffers`, and the files that have entered or left their prompts."""
    real_paths = view.reload_buffer_prompts(buffers) | {buffer.real_path for buffer in buffers}
    return _build_result(view, real_paths, lambda: None)


def check_workspace(
    view: WorkspaceView, workspace_folders: WorkspaceFolders, pause: Callable[[], None]
) -> CheckResult:
    """Check every prompt in `workspace_folders` and every open document.

    `pause` is called between files, and may block while more urgent work runs.
    """
    previous_files = view.index.list_files()
    view.reload_workspace(workspace_folders, pause)
    open_files = (buffer.real_path for buffer in view.documents.open_buffers.values())
    result = _build_result(view, {*previous_files, *view.index.list_files(), *open_files}, pause)
    return result._replace(most_mentioned_files=_find_most_mentioned(view))


def _build_result(
    view: WorkspaceView, real_paths: Iterable[str], pause: Callable[[], None]
) -> CheckResult:
    """Return the result for the files at `real_paths` in `view`, calling `pause` between them."""
    real_paths = sorted(real_paths)
    if len(real_paths) > 1:
        paths = iter_with_pauses(real_paths, pause)
        with _log_error("the workspace"):
            view.prefetch_git_results(path for path in paths if view.needs_git_results(path))
    files = {}
    for path in iter_with_pauses(real_paths, pause):
        with _log_error(path):
            files[path] = _check_file(view, path)
    revision = view.revision
    return CheckResult(view, files, revision.list_values(load_project), list_notices(revision))


def _check_file(view: WorkspaceView, real_path: str) -> FileResult:
    """Return the violations of the file at `real_path`, for the text of each of its buffers."""
    buffers = view.documents.find_by_real_path(real_path)
    contents: list[FileContent | None] = [buffer.content for buffer in buffers]
    violation_lists = [view.get_violations(real_path, content) for content in contents or [None]]
    bindings = view.list_bindings(real_path) if buffers else []
    analyses = list(map(view.get_analysis, view.index.find_dependent_prompts(real_path)))
    reported_path = view.index.get_reported_path(real_path)
    return FileResult(buffers, violation_lists, reported_path, bindings, analyses)


def _find_most_mentioned(view: WorkspaceView) -> list[str]:
    """Return the real paths of the files that the prompts in `view` mention most often."""
    counts = Counter(
        resolution.target.real_path
        for analysis in map(view.get_analysis, view.index.entries)
        if analysis and analysis.graphs
        for resolution in analysis.graphs[0].mention_resolutions
        if not resolution.is_failure and resolution.target.kind == "file"
    )
    return [real_path for real_path, _ in counts.most_common(_MAX_MOST_MENTIONED)]


@contextmanager
def _log_error(subject: str) -> Iterator[None]:
    """Log an exception from checking `subject`, so that the other files still get diagnostics."""
    try:
        yield
    except Exception:
        logging.getLogger(__name__).exception("Checking %s failed", subject)
