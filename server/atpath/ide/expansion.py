"""Turns a load graph into the text that the model receives.

The fields of these records are public: they are the keys of `atpath expand --format json`.
"""

import os
from typing import NamedTuple

from atpath.agents.model import Agent
from atpath.ide.attachment_formats import ATTACHMENT_FORMATS
from atpath.lint.registry import describe_reason, get_rule_code
from atpath.semantic.model import LoadGraphNode, Resolution
from atpath.semantic.reasons import DecodeErrors, DirectoriesDisabled, DirectoryOverBudget


class AttachedFile(NamedTuple):
    """A file, a directory listing or a skill that is part of the expansion."""

    path: str
    lines: int  # for a directory, the number of entries
    truncated: bool
    kind: str


class SkippedFile(NamedTuple):
    """A mentioned file that is not part of the expansion."""

    path: str
    reason: str  # a rule code
    message: str


class ExpansionWarning(NamedTuple):
    """A file that is part of the expansion, but whose text is damaged."""

    path: str
    reason: str  # a rule code
    message: str


class Expansion(NamedTuple):
    """A prompt's text followed by its attachments, with a summary of them."""

    prompt: str
    files: list[AttachedFile]
    skipped: list[SkippedFile]
    tokens: int
    pointers: list[str]  # the mentioned paths that the model sees only as text
    warnings: list[ExpansionWarning]

    def as_json(self) -> dict[str, object]:
        """Return the expansion as JSON data."""
        return self._asdict() | {
            "files": [file._asdict() for file in self.files],
            "skipped": [file._asdict() for file in self.skipped],
            "warnings": [warning._asdict() for warning in self.warnings],
        }


def build_expansion(graph: LoadGraphNode, format_name: str = "text") -> Expansion:
    """Return the expansion of `graph`, with its attachments in the format `format_name`."""
    binding, attachments = graph.binding, graph.attachments
    if binding.unread_reason:
        message = describe_reason(binding.unread_reason, "", [binding.agent])
        return build_empty_expansion(binding.path, message.text)
    text = graph.document.text
    if attachments:
        separator = "\n" if text.endswith(("\n", "\r")) else "\n\n"
        text += separator + ATTACHMENT_FORMATS[format_name](attachments)
    resolutions = list_all_resolutions(graph)
    return Expansion(
        prompt=text,
        files=[
            AttachedFile(
                path=attachment.display_path,
                lines=attachment.attached_count,
                truncated=attachment.is_truncated,
                kind=attachment.kind,
            )
            for attachment in attachments
        ],
        skipped=[
            build_skipped_file(resolution, binding.agent)
            for resolution in resolutions
            if is_omitted_from_expansion(resolution)
        ],
        tokens=graph.token_count,
        pointers=[
            resolution.reference.path for resolution in resolutions if resolution.kind == "pointer"
        ],
        warnings=_list_decode_warnings(graph),
    )


def build_empty_expansion(path: str, message: str) -> Expansion:
    """Return the expansion of a prompt at `path` that is not read. `message` says why."""
    skipped = SkippedFile(os.path.basename(path), "unread-file", message)
    return Expansion(prompt="", files=[], skipped=[skipped], tokens=0, pointers=[], warnings=[])


def list_all_resolutions(graph: LoadGraphNode) -> list[Resolution]:
    """Return the resolutions of the mentions in `graph` and in all files that it imports."""
    return [nested for resolution in graph.mention_resolutions for nested in resolution.walk()]


def is_omitted_from_expansion(resolution: Resolution) -> bool:
    """Return whether all or part of the target of `resolution` fails to load or is withheld.

    A directory does not count if the config says to ignore directories.
    """
    if resolution.is_failure:
        return not isinstance(resolution.reasons[0], DirectoriesDisabled)
    is_partial = any(isinstance(reason, DirectoryOverBudget) for reason in resolution.reasons)
    return resolution.is_withheld or is_partial


def build_skipped_file(resolution: Resolution, agent: Agent) -> SkippedFile:
    """Return the record that says why the expansion for `agent` omits `resolution`."""
    path, reason = resolution.reference.path, resolution.reasons[0]
    return SkippedFile(path, get_rule_code(reason), describe_reason(reason, path, [agent]).text)


def _list_decode_warnings(graph: LoadGraphNode) -> list[ExpansionWarning]:
    """Return a warning for the prompt of `graph` and each attachment that has decode errors."""
    paths = [os.path.basename(graph.binding.path)] if graph.has_decode_errors else []
    for attachment in graph.attachments:
        has_decode_errors = attachment.has_decode_errors
        if has_decode_errors and "\ufffd" in attachment.text:  # a range may omit all invalid bytes
            paths.append(attachment.display_path)
    reason, agent = DecodeErrors(), graph.binding.agent
    return [
        ExpansionWarning(path, get_rule_code(reason), describe_reason(reason, path, [agent]).text)
        for path in dict.fromkeys(paths)
    ]
