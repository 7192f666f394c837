"""Why a reference resolves as it does, or why an agent does not read a file.

Each reason is a class with typed fields. The rule that reports it, in `lint/rules/`, has its text.
"""

from typing import dataclass_transform

from atpath.syntax.reference import LineRange, MentionForm
from atpath.syntax.regions import Region


@dataclass_transform(kw_only_default=True)
class Reason:
    """An immutable value that equals another one of the same class with the same fields.

    A subclass declares its fields as annotations, without defaults. These are not dataclasses,
    because defining a hundred of those would add about 50 ms to every command.
    """

    def __init__(self, **fields: object) -> None:
        vars(self).update(fields)

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((type(self), frozenset(vars(self).items())))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({fields})"


# The agent parses the path differently than the author intended.


class WrongCase(Reason):
    """The path differs from `actual_path` in letter case or Unicode form."""

    actual_path: str


class WrongBase(Reason):
    """The target exists, but not relative to the directory that the agent resolves it from.

    `base_directory` is relative to the project root and ends with `/`. It is `/` for an absolute
    path.
    """

    base_directory: str


class AbsolutePath(Reason):
    """The path is absolute, and the agent accepts only relative paths."""


class UnsupportedForm(Reason):
    """The agent does not support the quoting or escaping `form` of the mention."""

    form: MentionForm


class SuffixInName(Reason):
    """The agent parses `suffix`, a line range or a fragment, as part of the file name."""

    suffix: str


class HashInPath(Reason):
    """The file name contains `#`, where the agent ends the path."""


class UnsupportedFirstCharacter(Reason):
    """The agent ignores a path that starts with `character`."""

    character: str


class BareWord(Reason):
    """The agent ignores a path that has no dot and no slash."""


class NameEndsEarly(Reason):
    """The agent ends the path before the end of the file name."""


class NameParsedAsMarkdown(Reason):
    """The agent parses part of the file name as Markdown, as in `__init__.py`."""


class UnexpandedGlob(Reason):
    """The path is a glob, which the agent does not expand."""


class WindowsPath(Reason):
    """The path is absolute and has backslashes, which the agent does not support."""


class UnclosedBrace(Reason):
    """The mention starts with `@{` and has no closing brace."""


class TakenLiterally(Reason):
    """The agent opens a link literally, with its `suffix` or, if that is None, its %-escapes."""

    suffix: str | None


# The text around the mention hides it from the agent.


class TextBefore(Reason):
    """`character` is directly before the `@`."""

    character: str


class TextAfter(Reason):
    """`character` is directly after the path, and the agent includes it in the name."""

    character: str


class BomBeforeMention(Reason):
    """The file's byte order mark is directly before the `@`."""


class TouchingEmphasis(Reason):
    """An emphasis marker is adjacent to the mention."""


class TouchingTableBorder(Reason):
    """A table's `|` is adjacent to the mention."""


class InsideHtml(Reason):
    """The mention is in an HTML block."""


class InsideLink(Reason):
    """The mention is in a link target or an image."""


class ParsedAsCode(Reason):
    """The agent parses the mention as code, although Markdown does not."""


# The target cannot load, however the mention is written.


class Missing(Reason):
    """The target does not exist. With `may_be_optional`, the author probably expects that."""

    may_be_optional: bool


class InvalidBytesInPath(Reason):
    """The path contains bytes that are not valid UTF-8."""


class OutsideProject(Reason):
    """The target is outside the project."""


class OutsideProjectRefused(Reason):
    """The target is outside the project, and the agent refuses such paths."""


class Secret(Reason):
    """The target is a likely secret and does not load. `evidence` is a clause that says why."""

    evidence: str


class DeniedBySettings(Reason):
    """A deny rule in the agent's settings forbids reading the file."""


class ExcludedBySettings(Reason):
    """The agent's settings exclude the file from its instructions."""


class NeedsApproval(Reason):
    """The file is outside the agent's start directory, so the user must approve loading it."""


class Unreadable(Reason):
    """The target cannot be read. `problem` is a clause that says why."""

    problem: str


class DirectorySkipped(Reason):
    """The target is a directory, and the agent skips directories."""


class DirectoriesDisabled(Reason):
    """The target is a directory, and the `directories` setting is `ignore`."""


class BinaryFile(Reason):
    """The target is a binary file."""


class UnsupportedType(Reason):
    """The agent does not import files with `extension`."""

    extension: str


class IgnoredFileSkipped(Reason):
    """Git ignores the target, and the agent skips such files."""


class OverMaxBytes(Reason):
    """The target is larger than `max_bytes`, so the agent drops it."""

    max_bytes: int


class OverMaxFiles(Reason):
    """The prompt has already attached `max_files` files."""

    max_files: int


class OverBudget(Reason):
    """The target is larger than the `remaining_bytes` of `max-total-bytes`."""

    remaining_bytes: int


class OverReadLimit(Reason):
    """atpath has already read `MAX_BYTES_PER_PROMPT` for this prompt."""


class TooDeep(Reason):
    """The import is nested more than `max_depth` levels deep."""

    max_depth: int


class RangeFromZero(Reason):
    """The line range starts at line 0."""


class RangeReversed(Reason):
    """The line range ends before it starts. `corrected_range` has the two ends swapped."""

    corrected_range: LineRange


class RangePastEnd(Reason):
    """The line range starts at `first_line`, but the file has only `line_count` lines."""

    first_line: int
    line_count: int


class RangeBeyondReadLimit(Reason):
    """The line range extends past the first `MAX_BYTES_PER_FILE` of the file."""


# The target loads, but atpath does not show its content.


class SecretSent(Reason):
    """The agent sends a likely secret to its model. `evidence` is as in `Secret`."""

    evidence: str


class InHomeDirectory(Reason):
    """The target is in the user's home directory."""


class AttachedAsImage(Reason):
    """The agent attaches the target as an image."""


# The target loads, with a side effect or a loss.


class RangeIgnored(Reason):
    """The agent ignores all or part of the line range in `suffix`."""

    suffix: str


class RangeClamped(Reason):
    """The line range ends after the file's last line, which is `line_count`."""

    line_count: int


class TruncatedAtLines(Reason):
    """Only the first `max_lines` lines are attached."""

    max_lines: int


class TruncatedAtBytes(Reason):
    """Only the first `max_bytes` bytes are attached."""

    max_bytes: int


class TruncatedAtCharacters(Reason):
    """Only the first `max_characters` characters are attached."""

    max_characters: int


class LongLinesTruncated(Reason):
    """Each line is truncated to `max_length` characters."""

    max_length: int


class DecodeErrors(Reason):
    """The target is not valid UTF-8, so some characters are replaced."""


class TooLargeToScan(Reason):
    """The target is too large for atpath to resolve the mentions in it."""


class DirectoryListed(Reason):
    """The model receives `name_count` entry names of a directory, and no content."""

    name_count: int


class DirectoryRead(Reason):
    """The model receives the content of `file_count` files below a directory."""

    file_count: int


class DirectoryOverBudget(Reason):
    """`max-total-bytes` is used up after `file_count` files of a directory."""

    first_omitted_path: str
    file_count: int


class AlreadyAttached(Reason):
    """The same file and range is already attached, and is not sent again."""


class SentAgain(Reason):
    """The same file and range is already attached, and the agent sends it again."""


class AccidentalImport(Reason):
    """The agent loads a mention in `region`, where the author probably did not intend one."""

    region: Region


class OnlyMentions(Reason):
    """The instruction file consists of mentions only, and the agent expands none of them."""


class ResolvedFromOtherBase(Reason):
    """A link resolves from another directory than that of its own file."""


# The reference is not intended to load.


class Example(Reason):
    """The mention is in `region`, such as a code block, and the agent does not load it."""

    region: Region


class ReplacedWithError(Reason):
    """The agent fails to import `parsed_path`, and replaces the text with an error comment."""

    parsed_path: str


class ExampleReplacedWithError(Reason):
    """Like `ReplacedWithError`, for text in a region that is not prose."""

    parsed_path: str


class NotCheckedOut(Reason):
    """Git tracks the target, but a sparse checkout or an absent submodule omits it."""


# The agent does not read the prompt file itself.


class AgentNotInUse(Reason):
    """The `agents` setting does not name the agent."""


class Overridden(Reason):
    """The agent reads `overriding_path`, which is relative to the project root, instead."""

    overriding_path: str


class Misnamed(Reason):
    """The agent would find the file at `correct_path`, which is relative to the project root."""

    correct_path: str


class Miscased(Reason):
    """Like `Misnamed`, where the two paths differ only in letter case."""

    correct_path: str


class SymlinkNotFollowed(Reason):
    """The path to the file contains a symlink that the agent does not follow."""
