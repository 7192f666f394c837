"""The sentences of a hover that say what each agent does with a reference.

They do not say why a mention fails, because the editor shows its diagnostic in the same hover.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from atpath.agents import STANDARD_AGENT
from atpath.base.formatting import format_count, format_tokens, join_words
from atpath.db.snapshot import Snapshot
from atpath.ide.markdown import escape_markdown
from atpath.lint.registry import describe_reason
from atpath.semantic.model import AgentFileBinding, Resolution
from atpath.semantic.prompt_file import AgentResolution, ResolvedReference
from atpath.semantic.reasons import AttachedAsImage
from atpath.semantic.scopes import get_rule_scope


class _Action(NamedTuple):
    """What an agent does with a target, such as "load" and "these lines"."""

    verb: str
    complement: str


def summarize_agents(snapshot: Snapshot, resolved_reference: ResolvedReference) -> list[str]:
    """Return Markdown paragraphs on which agents get `resolved_reference`, and which do not."""
    all_results = resolved_reference.agent_resolutions
    reading_agents = {
        result.binding.agent for result in all_results if not result.binding.unread_reason
    }
    # An agent that reads the file by one path may also find it by another that it does not read.
    results = [
        result
        for result in all_results
        if not (result.binding.unread_reason and result.binding.agent in reading_agents)
    ]
    if [result.binding.agent for result in results] == [STANDARD_AGENT]:
        resolution = results[0].resolution
        loaded = (
            f"Attaches {_describe_loaded_part(resolution)}." if resolution.kind == "loads" else ""
        )
        failed = "**Not loaded.**" if resolution.is_failure else ""
    else:
        loaded, failed = _describe_actions(results), _describe_failures(results)
    not_loaded = " ".join(filter(None, (failed, *_describe_inert_results(results))))
    return list(
        filter(None, (loaded, not_loaded, _describe_unscoped_import(snapshot, all_results)))
    )


def _describe_actions(results: Sequence[AgentResolution]) -> str:
    """Return one sentence for each group of `results` that gets the same part of the target."""
    titles_by_action: dict[_Action, dict[str, None]] = defaultdict(dict)
    for result in results:
        if result.resolution.kind in ("loads", "pointer"):
            title = _get_agent_title(result.binding, results)
            titles_by_action[_get_action(result.resolution)][title] = None
    sentences = []
    for action, titles in titles_by_action.items():
        verb = f"{action.verb}s" if len(titles) == 1 else action.verb
        sentences.append(escape_markdown(f"{join_words(list(titles))} {verb} {action.complement}."))
    return " ".join(sentences)


def _describe_failures(results: Sequence[AgentResolution]) -> str:
    """Return the sentence that names the agents whose `results` are failures, or "" if none is."""
    titles = dict.fromkeys(
        _get_agent_title(result.binding, results)
        for result in results
        if result.resolution.is_failure
    )
    return f"**Not loaded** by {escape_markdown(join_words(list(titles)))}." if titles else ""


def _describe_inert_results(results: Sequence[AgentResolution]) -> list[str]:
    """Return the distinct sentences that say why some `results` are not intended to load."""
    statements = []
    for result in results:
        resolution = result.resolution
        if resolution.kind == "inert":
            message = describe_reason(
                resolution.reasons[0], resolution.reference.path, [result.binding.agent]
            )
            statements.append(escape_markdown(message.statement))
    return list(dict.fromkeys(statements))


def _describe_unscoped_import(snapshot: Snapshot, results: Sequence[AgentResolution]) -> str:
    """Return a sentence if one of `results` is an import in a scoped rule, or else ""."""
    for result in results:
        binding = result.binding
        if result.resolution.kind == "loads" and binding.file_pattern.role == "rule":
            text = snapshot.read_unguarded_text(binding.search_directory, binding.path)
            if get_rule_scope(snapshot, binding, text).timing == "read":
                title = binding.agent.title
                return f"{title} loads it at the start: a scope does not apply to imports."
    return ""


def _get_agent_title(binding: AgentFileBinding, results: Sequence[AgentResolution]) -> str:
    """Return the title of the agent of `binding`, with its role if `results` has an import too."""
    agent = binding.agent
    if agent is STANDARD_AGENT:
        return "atpath expand"
    is_also_imported = not binding.dialect.max_import_depth and any(
        result.binding.agent is agent and result.binding.dialect.max_import_depth
        for result in results
    )
    return (
        f"{agent.title} (as a {binding.file_pattern.role})"
        if is_also_imported
        else agent.title_with_evidence
    )


def _get_action(resolution: Resolution) -> _Action:
    """Return what an agent does with the target of `resolution`, which loads or is a pointer."""
    if resolution.kind == "pointer":
        return _Action("see", "only the path")
    if not resolution.is_withheld:
        return _Action("load", _describe_loaded_part(resolution))
    if isinstance(resolution.reasons[0], AttachedAsImage):
        return _Action("load", "it as an image")
    if not resolution.target.exists:
        return _Action("load", "it if it is there; atpath does not look outside the project")
    return _Action("send", "it; it is not shown here")


def _describe_loaded_part(resolution: Resolution) -> str:
    """Return a phrase for what `resolution` attaches, such as "these lines" or "3 files"."""
    attachments = resolution.attachments
    if resolution.is_duplicate:
        return "it already"
    if resolution.target.kind == "directory":
        is_listing = any(attachment.kind == "directory" for attachment in attachments)
        return "these names" if is_listing else format_count(len(attachments), "file")
    if attachments[0].line_ranges:
        phrase = "these lines"
    else:
        phrase = "the start" if attachments[0].is_truncated else "the whole file"
    imported_count = sum(len(nested.new_attachments) for nested in resolution.walk()) - 1
    if not imported_count:
        return phrase
    total = format_tokens(resolution.token_count)
    return f"{phrase} and {format_count(imported_count, 'file')} that it mentions, {total} in all"
