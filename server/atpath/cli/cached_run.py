"""Runs a command in one revision, with the memos of its previous run."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from atpath import __version__
from atpath.api.options import create_environment
from atpath.cli.arguments import get_api_options
from atpath.db import roots  # noqa: F401  # it registers inputs that every run has stored
from atpath.db.disk_cache import DiskCache
from atpath.db.git_state import has_git_failed
from atpath.db.memo_table import MemoTable, StoredRevision
from atpath.git.executable import find_git_executable


@contextmanager
def open_cached_revision(arguments: Namespace) -> Iterator[StoredRevision]:
    """Provide a revision for the options in `arguments`, and store its memos afterwards.

    With `--no-cache`, nothing is read or stored. Neither is a run in which git has failed.
    """
    environment = create_environment(get_api_options(arguments))
    if arguments.no_cache:
        yield MemoTable().create_revision(environment)
        return
    settings = environment.workspace_folders, environment.root, environment.options
    cache = DiskCache(repr((__version__, arguments.command, settings, find_git_executable())))
    revision = MemoTable(cache.load_segments()).create_revision(environment)
    yield revision
    if revision.has_changes and not has_git_failed(revision):
        cache.save_segments(revision.table.list_segments(revision))
