"""The library function `atpath.expand`."""

import os
from typing import Literal, Unpack

from atpath.agents import AGENTS
from atpath.api.options import (
    ApiOptions,
    PathArgument,
    create_revision,
    get_agent_names,
    get_text_path,
    to_file_content,
)
from atpath.base.disk import FileContent
from atpath.base.errors import AtpathError, PromptError
from atpath.db.projects import locate_file
from atpath.db.snapshot import Snapshot
from atpath.ide.attachment_formats import ATTACHMENT_FORMATS
from atpath.ide.binding_selection import (
    create_fallback_binding,
    select_binding_by_importer,
    select_binding_by_path,
)
from atpath.ide.expansion import Expansion, build_empty_expansion, build_expansion
from atpath.semantic.load_graph import build_load_graph
from atpath.semantic.model import AgentFileBinding


def expand(
    path: PathArgument | None = None,
    *,
    text: str | FileContent | None = None,
    format: Literal["text", "xml"] = "text",
    **options: Unpack[ApiOptions],
) -> Expansion:
    """Return the prompt at `path` with its attachments in `format`, as the model receives it.

    `text` is expanded instead of the content of `path`, which is then optional. Raise AtpathError
    if the prompt cannot be read, or an argument or the config is invalid.
    """
    if path is None and text is None:
        raise AtpathError("give a path or a text to expand")
    if format not in ATTACHMENT_FORMATS:
        raise AtpathError(f"unknown format '{format}'; use one of {', '.join(ATTACHMENT_FORMATS)}")
    agent_names = get_agent_names(options) or []
    if len(agent_names) > 1:
        raise AtpathError("a prompt is expanded for one agent at a time; name only one")
    agent_name = agent_names[0] if agent_names else None
    text_path = get_text_path(path, options)
    revision = create_revision(options, {} if text is None else {text_path: to_file_content(text)})
    project, prompt_path = locate_file(revision, text_path)
    snapshot = Snapshot(revision, project)
    binding = select_binding_by_path(snapshot, prompt_path, agent_name)
    if path is not None and (binding is None or binding.unread_reason):
        binding = _find_import_binding(snapshot, prompt_path, agent_name) or binding
    try:
        graph = build_load_graph(
            snapshot, binding or create_fallback_binding(snapshot, prompt_path, agent_name)
        )
    except PromptError as error:
        raise AtpathError(f"{path or 'the prompt'}: {error}") from None
    if agent_name and path is not None and binding is None:
        return build_empty_expansion(
            prompt_path, f"{AGENTS[agent_name].title} does not read this file."
        )
    return build_expansion(graph, format)


def _find_import_binding(
    snapshot: Snapshot, path: str, agent_name: str | None
) -> AgentFileBinding | None:
    """Load other prompts, and return the binding by which one imports `path`.

    If `agent_name` is given, only that agent is considered.
    """
    from atpath.lint.check_runner import CheckRunner

    runner = CheckRunner(snapshot.revision, is_checking=False)
    if agent_name:  # only the whole project can show that an agent does not read a file
        runner.load_project(snapshot.project.root)
    runner.load_importers([os.path.dirname(path)])
    file = runner.get_prompt_file(snapshot.resolve_path(path).real_path)
    return select_binding_by_importer(file, agent_name)
