"""The library function `atpath.context`."""

import os
from collections.abc import Iterable
from typing import Unpack

from atpath.agent_context.builder import build_contexts
from atpath.agents import AGENTS
from atpath.api.options import ApiOptions, PathArgument, create_revision, to_path_list
from atpath.base.errors import AtpathError
from atpath.db import files
from atpath.db.database import Revision
from atpath.db.projects import locate_directory, locate_file
from atpath.db.snapshot import Snapshot
from atpath.ide.context import Context, build_context_report
from atpath.semantic.prompt_search import list_candidates


def context(
    folder: PathArgument | None = None,
    *,
    reads: PathArgument | Iterable[PathArgument] = (),
    expand: bool = False,
    **options: Unpack[ApiOptions],
) -> list[Context]:
    """Return the context of each agent in use, after it starts in `folder` and reads `reads`.

    `folder` defaults to the working directory. With `expand`, each result includes its text.
    Raise AtpathError for a missing path or an invalid config.
    """
    return build_context_reports(
        create_revision(options), folder, to_path_list(reads), expand=expand
    )


def build_context_reports(
    revision: Revision,
    directory: PathArgument | None,
    read_paths: list[str],
    *,
    expand: bool,
) -> list[Context]:
    """Return a report for each agent that starts in `directory` and reads `read_paths`.

    This is `context` for a caller that keeps `revision`, to print its notices afterwards.
    With `expand`, each report includes its text.
    """
    absolute_directory = os.path.abspath(directory or ".")
    kind = files.get_target_status(revision, absolute_directory)[0]
    if kind != "directory":
        problem = "no such directory" if kind == "missing" else "it is not a directory"
        raise AtpathError(f"{directory}: {problem}")
    for path in read_paths:
        if files.get_target_status(revision, os.path.abspath(path))[0] != "file":
            raise AtpathError(f"{path}: no such file to read")
    project, start_directory = locate_directory(
        revision, files.get_real_path(revision, absolute_directory)
    )
    # The whole project must be listed only for an agent that finds more prompts while it works.
    needs_file_list = any(
        file_pattern.loads_on_read
        for name in project.config.agents or AGENTS
        for file_pattern in AGENTS[name].file_patterns
    )
    contexts = build_contexts(
        Snapshot(revision, project),
        start_directory,
        list_candidates(revision, project.root) if needs_file_list else (),
        [locate_file(revision, path).path for path in read_paths],
    )
    return [build_context_report(context, os.getcwd(), expand=expand) for context in contexts]
