"""`ignored-file`: git ignores a mentioned file, so teammates do not have it."""

from collections.abc import Sequence

from atpath.base.paths import to_relative_path
from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic import reasons
from atpath.semantic.model import Resolution
from atpath.semantic.prompt_file import PromptFile
from atpath.semantic.reasons import Reason

RULE = Rule(
    "ignored-file",
    summary="Git ignores a mentioned file, so teammates do not have it.",
    help="Commit the file, or add it to `generated` in atpath.toml.",
)


class IgnoredByGit(Reason):
    """A shared prompt attaches a file that git ignores."""


@RULE.add_resolution_check
def check_ignored_target(
    file: PromptFile, resolution: Resolution, reported: Sequence[Reason]
) -> Sequence[Reason]:
    """Return `reported`, plus `IgnoredByGit` if `resolution` attaches an ignored file."""
    path, project = resolution.target.display_path, file.project
    if path not in file.ignored_paths or not resolution.new_attachments:
        return reported
    prompts = (to_relative_path(binding.real_path, project.root) for binding in file.root_bindings)
    # A prompt that is not shared may mention a file that is not shared either.
    is_private = all(prompt in file.ignored_paths or ".local." in prompt for prompt in prompts)
    if is_private or path in project.config.generated:
        return reported
    return [*reported, IgnoredByGit()]


@RULE.report(IgnoredByGit)
def _describe_ignored_by_git(reason: IgnoredByGit, context: MessageContext) -> Message:
    return Message(
        f"Git ignores {context.path}", "teammates will not have it", RULE.help, "information"
    )


@RULE.report(reasons.IgnoredFileSkipped)
def _describe_ignored_file_skipped(
    reason: reasons.IgnoredFileSkipped, context: MessageContext
) -> Message:
    return Message(
        f"{context.format_agents('skip')} {context.path} because git ignores it",
        help="Add the file to git.",
    )
