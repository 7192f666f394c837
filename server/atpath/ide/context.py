"""An agent's context as the CLI, the library and the server report it.

The fields of these records are public: they are the keys of `atpath context --format json`.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from atpath.agent_context.builder import AgentContext, count_entry_tokens
from atpath.agent_context.entries import (
    AT_START,
    ContextEntry,
    ContextEntryKind,
    LoadCondition,
    OmittedFile,
)
from atpath.agent_context.reasons import OptedOut, OtherStartDirectory, PastSizeLimit
from atpath.agents import AGENTS
from atpath.agents.model import Agent
from atpath.base.disk import FileContent
from atpath.base.formatting import escape_unprintable, format_tokens, join_words
from atpath.base.paths import to_relative_path
from atpath.ide.attachment_formats import format_as_text
from atpath.lint.registry import describe_reason, get_rule_code
from atpath.semantic.model import Attachment
from atpath.semantic.reasons import (
    DeniedBySettings,
    ExcludedBySettings,
    Miscased,
    Misnamed,
    NeedsApproval,
    Overridden,
    Reason,
)

AT_START_PHRASE = "at the start"
_WITHHELD_TEXT = "[sent to the model, but not shown here]"
_MAX_SHOWN_PATTERNS = 3
# The values of `UnreadFile.reason`. For any other reason, the value is its rule code.
_REASON_LABELS: dict[type[Reason], str] = {
    Overridden: "shadowed",
    Misnamed: "misnamed",
    Miscased: "misnamed",
    PastSizeLimit: "past-cap",
    NeedsApproval: "needs-approval",
    OtherStartDirectory: "other-folder",
    ExcludedBySettings: "excluded",
    DeniedBySettings: "excluded",
    OptedOut: "excluded",
}


class SentFile(NamedTuple):
    """A file, or a skill's description, that is in the context."""

    path: str
    kind: ContextEntryKind
    when: Literal["start", "read"]
    tokens: int
    truncated: bool
    via: str | None  # the file that imports it, or the symlink to it


class DeferredFile(NamedTuple):
    """A file that is not in the context yet."""

    path: str
    tokens: int
    trigger: str  # a phrase that says when it loads


class UnreadFile(NamedTuple):
    """A file that is intended for the agent, but never loads."""

    path: str
    reason: str
    message: str


class Context(NamedTuple):
    """The report on one agent's context."""

    agent: str
    tokens: int
    files: list[SentFile]
    later: list[DeferredFile]
    unread: list[UnreadFile]
    text: str | None = None  # the text of `files`, if it was requested

    def as_json(self) -> dict[str, object]:
        """Return the report as JSON data. The key `text` is omitted if it was not requested."""
        fields = {key: value for key, value in self._asdict().items() if value is not None}
        return fields | {
            "files": [file._asdict() for file in self.files],
            "later": [file._asdict() for file in self.later],
            "unread": [file._asdict() for file in self.unread],
        }


def build_context_report(context: AgentContext, directory: str, *, expand: bool = False) -> Context:
    """Return the report on `context`, with paths relative to `directory`.

    With `expand`, it includes the text of the loaded files.
    """
    return Context(
        agent=context.agent.name,
        tokens=count_entry_tokens(context.loaded),
        files=[_build_sent_file(entry, directory) for entry in context.loaded],
        later=[_build_deferred_file(entry, directory) for entry in context.deferred],
        unread=[_build_unread_file(file, context.agent, directory) for file in context.omitted],
        text=_format_entries(context.loaded, directory) if expand else None,
    )


def count_read_tokens(report: Context) -> int:
    """Return the tokens in `report` that load after the start, when the agent reads a file."""
    return sum(file.tokens for file in report.files if file.when == "read")


def format_context_title(report: Context) -> str:
    """Return the heading of `report`, such as "Codex: ~1.2k tokens at the start"."""
    read_tokens = count_read_tokens(report)
    agent = AGENTS[report.agent].title_with_evidence
    title = f"{agent}: {format_tokens(report.tokens - read_tokens)} at the start"
    return (
        f"{title}, and {format_tokens(read_tokens)} more after the reads" if read_tokens else title
    )


def format_context_texts(reports: Sequence[Context]) -> str:
    """Return the texts of `reports`. If there are several, each one follows its title."""
    if len(reports) == 1:
        return reports[0].text or ""
    return "\n".join(f"=== {format_context_title(report)} ===\n{report.text}" for report in reports)


def describe_condition(condition: LoadCondition, directory: str) -> str:
    """Return `condition` as a phrase such as "on a read in src/", relative to `directory`."""
    if condition.requires_call:
        return "when it is called"
    if scope := condition.scope:
        patterns = [pattern.text for pattern in scope.patterns]
        if len(patterns) > _MAX_SHOWN_PATTERNS:
            patterns = [*patterns[:_MAX_SHOWN_PATTERNS], "more"]
        phrase = f"on a read of {join_words(patterns, 'or')}"
        scope_directory = to_relative_path(scope.directory, directory)
        return f"{phrase} in {scope_directory}/" if scope_directory.strip("./") else phrase
    if condition.directory:
        return f"on a read in {to_relative_path(condition.directory, directory)}/"
    return AT_START_PHRASE


def _build_sent_file(entry: ContextEntry, directory: str) -> SentFile:
    """Return the row for the loaded `entry`, with paths relative to `directory`."""
    return SentFile(
        path=to_relative_path(entry.real_path, directory),
        kind=entry.kind,
        when="start" if entry.condition == AT_START else "read",
        tokens=count_entry_tokens([entry]),
        truncated=entry.truncated_bytes > 0,
        via=entry.via_path and to_relative_path(entry.via_path, directory),
    )


def _build_deferred_file(entry: ContextEntry, directory: str) -> DeferredFile:
    """Return the row for the deferred `entry`, with paths relative to `directory`."""
    return DeferredFile(
        path=to_relative_path(entry.real_path, directory),
        tokens=count_entry_tokens([entry]),
        trigger=describe_condition(entry.condition, directory),
    )


def _build_unread_file(file: OmittedFile, agent: Agent, directory: str) -> UnreadFile:
    """Return the row that says why `agent` omits `file`, with its path relative to `directory`."""
    path = to_relative_path(file.real_path, directory)
    message = describe_reason(file.reason, file.written_path or path, [agent])
    label = _REASON_LABELS.get(type(file.reason)) or get_rule_code(file.reason)
    return UnreadFile(path, label, escape_unprintable(message.text))


def _format_entries(entries: Sequence[ContextEntry], directory: str) -> str:
    """Return the text of each of `entries` under a header with its path from `directory`."""
    attachments = []
    for entry in entries:
        content = FileContent(_WITHHELD_TEXT if entry.text is None else entry.text, entry.size)
        attachment = Attachment(
            kind="file",
            display_path=to_relative_path(entry.real_path, directory),
            text=content.lf_text,
            attached_count=content.line_count,
            total_count=content.line_count,
            size=entry.size,
            is_truncated=entry.truncated_bytes > 0,
        )
        attachments.append(attachment)
    return format_as_text(attachments)
