"""Messages that explain why a reference is not updated when its target moves."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from atpath.base.formatting import join_words
from atpath.db.snapshot import ResolvedPath
from atpath.fix.verifier import Verifier
from atpath.lint.registry import describe_reason
from atpath.semantic.model import AgentFileBinding, Resolution
from atpath.semantic.reasons import Reason
from atpath.syntax.reference import Reference, Span
from atpath.syntax.regions import Region

_REGION_NAMES: dict[Region, str] = {
    "code span": "a command or other inline code",
    "code block": "a code block",
    "command": "a command",
    "comment": "a comment",
    "front matter": "the front matter",
    "link": "a link or URL",
    "tag": "an HTML tag",
}


class MoveWarning(NamedTuple):
    """A reference or a symlink that a move breaks, and that no edit fixes."""

    display_path: str  # of the file that has the reference, relative to the project's root
    explanation: str  # a sentence without the location, so that several locations can share it
    span: Span | None = None  # of the reference; None for the whole file

    @property
    def message(self) -> str:
        """The file's path, followed by `explanation`."""
        return f"{self.display_path}: {self.explanation}"


def format_not_updated(clause: str) -> str:
    """Return the sentence that says a reference is not updated, because of `clause`."""
    return f"Not updated, because {clause}."


def format_file_not_edited(clause: str) -> str:
    """Return the sentence that says a whole file is not edited, because of `clause`."""
    return f"The file is not edited, because {clause}."


def explain_missing_edit(
    verifier: Verifier,
    reference: Reference,
    target: ResolvedPath,
    bindings: Iterable[AgentFileBinding],
) -> str:
    """Return why `verifier` accepted no edit that points `reference` at `target` for `bindings`."""
    if not verifier.is_editable:
        return format_file_not_edited("it is not a text document")
    if not verifier.is_outside_code(reference):
        region = verifier.edit_context.document.get_reference_region(reference)
        return format_not_updated(f"it is in {_REGION_NAMES.get(region, 'code')}")
    if target.kind == "outside":
        return format_not_updated("the new path is outside the project")
    agents = _format_agent_titles(bindings)
    return format_not_updated(f"no spelling of {target.display_path} works here for {agents}")


def explain_partial_edit(
    target: ResolvedPath, resolutions: Mapping[AgentFileBinding, Resolution | None]
) -> str:
    """Return why some agents do not get `target` from a reference that was updated.

    `resolutions` are theirs for the updated reference. None means that the agent does not see it.
    """
    bindings_by_reason: dict[Reason | None, list[AgentFileBinding]] = {}
    for binding, resolution in resolutions.items():
        reason = resolution.reasons[0] if resolution and resolution.reasons else None
        bindings_by_reason.setdefault(reason, []).append(binding)
    sentences = ["Updated, but not for every agent."]
    for reason, bindings in bindings_by_reason.items():
        if reason:
            agents = (binding.agent for binding in bindings)
            sentences.append(describe_reason(reason, target.display_path, agents).statement)
        else:
            sentences.append(
                f"{_format_agent_titles(bindings)} will not get {target.display_path}."
            )
    return " ".join(sentences)


def _format_agent_titles(bindings: Iterable[AgentFileBinding]) -> str:
    """Return the titles of the distinct agents of `bindings`, joined as an English list."""
    return join_words(list(dict.fromkeys(binding.agent.title for binding in bindings)))
