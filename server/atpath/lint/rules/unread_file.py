"""`unread-file`: an agent never reads a file that is intended for it."""

import os
from collections.abc import Iterator
from contextlib import suppress

from atpath.agent_context import reasons as skill_reasons
from atpath.agent_context.skill_listing import build_listing_item
from atpath.base.errors import PromptError
from atpath.base.lines import find_line_span
from atpath.db.git_file_modes import is_symlink_placeholder
from atpath.db.snapshot import Snapshot
from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic import reasons
from atpath.semantic.discovery import find_bindings
from atpath.semantic.file_search import find_overriding_files
from atpath.semantic.heuristics.stub_files import is_stub_for
from atpath.semantic.load_graph import build_load_graph
from atpath.semantic.mention_resolver import resolve_mentions
from atpath.semantic.model import AgentFileBinding, FileIssue, LoadGraphNode
from atpath.semantic.prompt_content import read_prompt_document
from atpath.semantic.reasons import Reason

RULE = Rule(
    "unread-file",
    summary="An agent never reads a file that is intended for it.",
    help="Rename the file, or import it from a file that the agent reads.",
)

# The other reasons for an unread file are settings, which the author chose.
_REPORTED_REASONS = reasons.Misnamed, reasons.Miscased, reasons.SymlinkNotFollowed


class SymlinkCheckedOutAsText(Reason):
    """The file is a symlink in git, but on disk it is a text file that contains `link_target`."""

    link_target: str


class OverriddenByAccident(reasons.Overridden):
    """The overriding file is private, or only names this one, so this text should be read too."""


class OverriddenByOtherText(reasons.Overridden):
    """The overriding file has instructions of its own, so the override may be intentional."""


class OverriddenByEmptyFile(reasons.Overridden):
    """The overriding file is blank."""


class OverriddenDespiteMention(reasons.Overridden):
    """The overriding file mentions this one, but the agent does not expand mentions."""


@RULE.add_prompt_check
def check_file_is_read(snapshot: Snapshot, graph: LoadGraphNode) -> Iterator[FileIssue]:
    """Yield an issue if the text of `graph` does not reach its agent's model by mistake."""
    binding, text = graph.binding, graph.document.text
    if binding.unread_reason:
        reason = _classify_unread_file(snapshot, graph)
    elif is_symlink_placeholder(snapshot, binding.real_path):
        yield FileIssue((0, len(text)), SymlinkCheckedOutAsText(link_target=text))
        return
    elif binding.file_pattern.role == "skill":
        listing_item = build_listing_item(snapshot, binding, graph.document)
        reason = listing_item if isinstance(listing_item, Reason) else None
    else:
        return
    if reason:
        first_text_offset = len(text) - len(text.lstrip())
        yield FileIssue(find_line_span(text, first_text_offset), reason)


def _classify_unread_file(snapshot: Snapshot, graph: LoadGraphNode) -> Reason | None:
    """Return the reason to report for the unread `graph`, or None if it is intentional."""
    reason = graph.binding.unread_reason
    if not graph.document.text.strip():
        return None
    if isinstance(reason, reasons.Overridden) and not graph.binding.file_pattern.correct_path:
        return _classify_override(snapshot, graph, reason.overriding_path)
    return reason if isinstance(reason, _REPORTED_REASONS) else None


def _classify_override(
    snapshot: Snapshot, graph: LoadGraphNode, overriding_path: str
) -> reasons.Overridden | None:
    """Return how `overriding_path` overrides `graph`, or None if no instructions are lost."""
    binding = graph.binding
    overriding_graphs = _load_overriding_graphs(snapshot, binding)
    if not overriding_graphs or _is_redundant(graph, overriding_graphs):
        return None
    override_rule = binding.file_pattern.override_rule
    if override_rule and override_rule.is_intentional:
        nearest = overriding_graphs[0]
        if not nearest.document.text.strip():
            return OverriddenByEmptyFile(overriding_path=overriding_path)
        mentioned_paths = {result.target.real_path for result in nearest.mention_resolutions}
        if binding.real_path in mentioned_paths:
            return OverriddenDespiteMention(overriding_path=overriding_path)
        return None
    is_private = all(
        ".local." in os.path.basename(other.binding.path) for other in overriding_graphs
    )
    # With no stub in its directory, the file may be a guide for the users of a package.
    has_stub = any(
        is_stub_for(other.document, os.path.basename(binding.path))
        for other in overriding_graphs
        if other.binding.search_directory == binding.search_directory
    )
    if is_private or has_stub:
        return OverriddenByAccident(overriding_path=overriding_path)
    return OverriddenByOtherText(overriding_path=overriding_path)


def _load_overriding_graphs(snapshot: Snapshot, binding: AgentFileBinding) -> list[LoadGraphNode]:
    """Return the graphs of the files that override `binding`, the nearest first.

    The list is empty if one of them imports `binding`, or is a symlink checked out as text, which
    is reported on that file.
    """
    paths = list(find_overriding_files(snapshot, binding))
    overriding_bindings = [
        other
        for path in paths
        for other in find_bindings(snapshot, path)
        if other.agent is binding.agent
    ]
    if any(_has_import(snapshot, other, binding.real_path) for other in overriding_bindings):
        return []
    if any(is_symlink_placeholder(snapshot, path) for path in paths):
        return []
    graphs = []
    for other in overriding_bindings:
        with suppress(PromptError):
            graphs.append(build_load_graph(snapshot, other))
    return graphs


def _has_import(snapshot: Snapshot, binding: AgentFileBinding, real_path: str) -> bool:
    """Return whether the prompt of `binding` is read, and imports `real_path` directly."""
    with suppress(PromptError):
        resolutions = resolve_mentions(snapshot, binding, read_prompt_document(snapshot, binding))
        return not binding.unread_reason and any(
            resolution.kind == "loads" and resolution.target.real_path == real_path
            for resolution in resolutions
        )
    return False


def _is_redundant(graph: LoadGraphNode, overriding_graphs: list[LoadGraphNode]) -> bool:
    """Return whether `overriding_graphs` contain the text of `graph`, or it only names one."""
    words = graph.document.text.split()
    return any(
        is_stub_for(graph.document, os.path.basename(other.binding.path))
        or any(node.document.text.split() == words for node in other.walk())
        for other in overriding_graphs
    )


@RULE.report(OverriddenByAccident)
def _describe_overridden_by_accident(
    reason: OverriddenByAccident, context: MessageContext
) -> Message:
    return Message(
        _format_override(reason, context),
        "this text never reaches the model",
        "Import it from a CLAUDE.md in the same directory.",
    )


@RULE.report(OverriddenByOtherText)
def _describe_overridden_by_other_text(
    reason: OverriddenByOtherText, context: MessageContext
) -> Message:
    return Message(
        _format_override(reason, context),
        help="To use both, import this file from a CLAUDE.md in the same directory.",
        severity="information",
    )


@RULE.report(OverriddenByEmptyFile)
def _describe_overridden_by_empty_file(
    reason: OverriddenByEmptyFile, context: MessageContext
) -> Message:
    problem = f"{_format_override(reason, context)}, although that file is empty"
    return Message(problem, help=f"Delete {reason.overriding_path}.")


@RULE.report(OverriddenDespiteMention)
def _describe_overridden_despite_mention(
    reason: OverriddenDespiteMention, context: MessageContext
) -> Message:
    problem = f"{_format_override(reason, context)}, and the mention there loads nothing"
    return Message(
        problem, help=f"Copy this text into {reason.overriding_path}, or delete that file."
    )


@RULE.report(reasons.Misnamed)
def _describe_misnamed(reason: reasons.Misnamed, context: MessageContext) -> Message:
    problem = f"{context.format_agents('do', with_evidence=True)} not look for a file of this name"
    return Message(problem, help=f"Rename it to {reason.correct_path}.")


@RULE.report(reasons.Miscased)
def _describe_miscased(reason: reasons.Miscased, context: MessageContext) -> Message:
    return Message(
        f"{context.format_agents('do', with_evidence=True)} not find this file "
        "on a case-sensitive file system, as on Linux",
        help=f"Rename it to {reason.correct_path}.",
    )


@RULE.report(reasons.SymlinkNotFollowed)
def _describe_symlink_not_followed(
    reason: reasons.SymlinkNotFollowed, context: MessageContext
) -> Message:
    problem = (
        f"{context.format_agents('do', with_evidence=True)} not follow the symlink to this rule"
    )
    return Message(problem, help="Replace the symlink with a regular file or directory.")


@RULE.report(SymlinkCheckedOutAsText)
def _describe_symlink_checked_out_as_text(
    reason: SymlinkCheckedOutAsText, context: MessageContext
) -> Message:
    return Message(
        "This file is a symlink in git, but it is checked out as a text file",
        f"{context.format_agents('get')} only the name {reason.link_target}",
        "Set core.symlinks=true and check it out again, or replace the link with a regular file.",
    )


@RULE.report(reasons.OnlyMentions)
def _describe_only_mentions(reason: reasons.OnlyMentions, context: MessageContext) -> Message:
    return Message(
        "This file contains only mentions",
        f"{context.format_agents('get')} paths but no instructions",
        "Put the text here, or add a sentence that tells the model to read the file.",
    )


@RULE.report(skill_reasons.MissingField)
def _describe_missing_field(reason: skill_reasons.MissingField, context: MessageContext) -> Message:
    return _build_skill_message(
        context, f"its front matter has no {reason.key}", f"Add `{reason.key}`."
    )


@RULE.report(skill_reasons.InvalidYaml)
def _describe_invalid_yaml(reason: skill_reasons.InvalidYaml, context: MessageContext) -> Message:
    return _build_skill_message(
        context, "its front matter is not valid YAML", "Put quotes around the values."
    )


@RULE.report(skill_reasons.LateFrontMatter)
def _describe_late_front_matter(
    reason: skill_reasons.LateFrontMatter, context: MessageContext
) -> Message:
    return _build_skill_message(
        context, "its front matter is not on the first line", "Remove the blank lines above it."
    )


@RULE.report(skill_reasons.BomBeforeFrontMatter)
def _describe_bom_before_front_matter(
    reason: skill_reasons.BomBeforeFrontMatter, context: MessageContext
) -> Message:
    return _build_skill_message(
        context, "a byte order mark hides its front matter", "Save the file without one."
    )


@RULE.report(skill_reasons.InvalidSkillName)
def _describe_invalid_skill_name(
    reason: skill_reasons.InvalidSkillName, context: MessageContext
) -> Message:
    return _build_skill_message(
        context, f"the name {reason.name!r} is not allowed", "Use letters, digits and hyphens."
    )


@RULE.report(skill_reasons.DescriptionTooLong)
def _describe_description_too_long(
    reason: skill_reasons.DescriptionTooLong, context: MessageContext
) -> Message:
    cause = f"its description is over {reason.max_characters:,} characters"
    return _build_skill_message(context, cause, "Shorten the description.")


@RULE.report(skill_reasons.NestedSkill)
def _describe_nested_skill(reason: skill_reasons.NestedSkill, context: MessageContext) -> Message:
    return _build_skill_message(
        context, "it is nested too deeply", "Put its directory directly in the skills directory."
    )


def _format_override(reason: reasons.Overridden, context: MessageContext) -> str:
    """Return the clause that says which file the agents of `context` read instead."""
    agents_read = context.format_agents("read", with_evidence=True)
    return f"{agents_read} {reason.overriding_path} instead of this file"


def _build_skill_message(context: MessageContext, cause: str, help_text: str) -> Message:
    """Return the message for a skill that the agents of `context` cannot describe, for `cause`.

    `help_text` says what to do.
    """
    agents = context.format_agents(with_evidence=True)
    return Message(f"{agents} cannot describe this skill to the model: {cause}", help=help_text)
