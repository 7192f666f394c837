"""`missing-file`: a mention or a link refers to a file that does not exist."""

from collections.abc import Sequence

from atpath.agents import STANDARD_AGENT
from atpath.base.formatting import join_words
from atpath.git.renames import PathHistory
from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule
from atpath.lint.rules.stale_path import PathRemoved, PathUnverified, format_removal
from atpath.semantic import reasons
from atpath.semantic.model import Resolution
from atpath.semantic.prompt_file import PromptFile
from atpath.semantic.reasons import Reason

RULE = Rule(
    "missing-file",
    summary="A mention or a link refers to a file that does not exist.",
    help="Correct the path.",
)

_ABSENT_REASONS = reasons.Missing, PathRemoved, PathUnverified


class TargetRemoved(Reason):
    """Follows `Missing`, if git's `history` shows what happened to the target."""

    history: PathHistory


class Generated(Reason):
    """The missing target is ignored by git or listed in `generated`, so it may be built later."""


@RULE.add_resolution_check
def check_generated_target(
    file: PromptFile, resolution: Resolution, reported: Sequence[Reason]
) -> Sequence[Reason]:
    """Return `reported`, unless the target of `resolution` is missing because it is generated.

    Then a mention is reported as `Generated`, and any other reference is not reported.
    """
    if not reported or not isinstance(reported[0], _ABSENT_REASONS):
        return reported
    path, generated = resolution.target.display_path, file.project.config.generated
    if not any(name in file.ignored_paths or name in generated for name in (path, f"{path}/")):
        return reported
    return [Generated()] if resolution.reference.kind == "mention" else []


@RULE.report(reasons.Missing)
def _describe_missing(reason: reasons.Missing, context: MessageContext) -> Message:
    readers = ["the model" if agent is STANDARD_AGENT else agent.title for agent in context.agents]
    message = Message(
        f"{context.path} does not exist",
        f"{join_words(readers)} cannot read it",
        "Correct the path.",
    )
    if reason.may_be_optional:
        help_text = "Correct the path, unless the file is optional."
        return message._replace(help=help_text, severity="information")
    if context.is_pointer_only:
        return message._replace(
            help="Correct the path. The model then gets only the path, and may open the file."
        )
    return message


@RULE.report(TargetRemoved)
def _describe_target_removed(reason: TargetRemoved, context: MessageContext) -> Message:
    return Message(f"It was {format_removal(reason.history)}", help="Correct the path.")


@RULE.report(Generated, is_severity_fixed=True)
def _describe_generated(reason: Generated, context: MessageContext) -> Message:
    return Message(
        f"{context.path} is generated or ignored, and does not exist yet",
        help="Generate it before the agent starts.",
        severity="hint",
    )
