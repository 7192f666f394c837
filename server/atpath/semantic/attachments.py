"""Builds the exact text that the model receives for a file or a directory."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from atpath.agents.model import Dialect
from atpath.base import limits
from atpath.base.disk import FileContent
from atpath.base.formatting import escape_unprintable
from atpath.base.paths import is_within
from atpath.base.unicode import count_utf8_bytes
from atpath.db.snapshot import ResolvedPath, Snapshot
from atpath.project.config import Config
from atpath.semantic.model import Attachment
from atpath.semantic.reasons import (
    DecodeErrors,
    LongLinesTruncated,
    RangeBeyondReadLimit,
    RangeClamped,
    RangeFromZero,
    RangePastEnd,
    RangeReversed,
    Reason,
    TruncatedAtBytes,
    TruncatedAtCharacters,
    TruncatedAtLines,
)
from atpath.syntax.reference import LineRange, LineRanges


class FileAttachmentResult(NamedTuple):
    """A file's attachment, with the reasons why its text differs from the file's."""

    attachment: Attachment
    reasons: list[Reason]


class _Excerpt(NamedTuple):
    """The part of a file that is attached."""

    text: str
    line_count: int
    truncations: tuple[Reason, ...] = ()


def get_max_lines(config: Config, dialect: Dialect) -> int | None:
    """Return how many lines of a file `dialect` attaches under `config`, or None for no limit."""
    return config.max_lines if dialect.uses_project_limits else dialect.truncate_at_lines


def get_directory_mode(config: Config, dialect: Dialect) -> str | None:
    """Return how `dialect` attaches a directory under `config`: "list", "read" or "ignore".

    Return None if the agent does not support directories.
    """
    return config.directories if dialect.uses_project_limits else dialect.directory_mode


def check_line_ranges(line_ranges: LineRanges, content: FileContent) -> Reason | None:
    """Return why `line_ranges` do not fit `content`, or None if they do.

    RangeClamped is the only one of these reasons with which the lines still load.
    """
    line_count = content.line_count
    is_clamped = False
    for line_range in line_ranges:
        first = line_range.first
        last = line_range.last
        if first < 1:
            return RangeFromZero()
        if last is not None and last < first:
            return RangeReversed(corrected_range=LineRange(last, first))
        if content.is_truncated and (last is None or last > line_count):
            return RangeBeyondReadLimit()
        if first > line_count:
            return RangePastEnd(first_line=first, line_count=line_count)
        if last is not None and last > line_count:
            is_clamped = True
    return RangeClamped(line_count=line_count) if is_clamped else None


def clamp_line_ranges(line_ranges: LineRanges, content: FileContent) -> LineRanges:
    """Return `line_ranges` with each open or excessive end set to the last line of `content`."""
    if not line_ranges:
        return ()
    line_count = content.line_count
    return tuple(
        LineRange(line_range.first, min(line_range.last or line_count, line_count))
        for line_range in line_ranges
    )


def build_file_attachment(
    snapshot: Snapshot,
    dialect: Dialect,
    display_path: str,
    content: FileContent,
    line_ranges: LineRanges = (),
) -> FileAttachmentResult:
    """Return the attachment for `line_ranges` of `content`, truncated to the limits of `dialect`.

    Empty `line_ranges` select the whole file.
    `display_path` names the file in the attachment.
    """
    line_ranges = clamp_line_ranges(line_ranges, content)
    excerpt = _select_lines(content, line_ranges, get_max_lines(snapshot.project.config, dialect))
    excerpt = _apply_size_limits(dialect, excerpt)
    attachment = Attachment(
        kind="file",
        display_path=display_path,
        text=excerpt.text,
        attached_count=excerpt.line_count,
        total_count=content.line_count,
        size=count_utf8_bytes(excerpt.text),
        line_ranges=line_ranges,
        is_truncated=bool(excerpt.truncations),
        content=None if line_ranges or excerpt.truncations else content,
        has_decode_errors=content.has_decode_errors,
    )
    reasons = list(excerpt.truncations)
    if content.has_decode_errors:
        reasons.append(DecodeErrors())
    return FileAttachmentResult(attachment, reasons)


def build_directory_attachment(snapshot: Snapshot, directory: ResolvedPath) -> Attachment:
    """Return an attachment that lists up to `MAX_NAMES_PER_LISTING` entries of `directory`."""
    names = list_unignored_names(snapshot, directory)
    listed_names = names[: limits.MAX_NAMES_PER_LISTING]
    text = _join_lines([escape_unprintable(name) for name in listed_names])
    return Attachment(
        kind="directory",
        display_path=directory.display_path,
        text=text,
        attached_count=len(listed_names),
        total_count=len(names),
        size=count_utf8_bytes(text),
        is_truncated=len(listed_names) < len(names),
    )


def iter_files_below(snapshot: Snapshot, directory: ResolvedPath) -> Iterator[ResolvedPath]:
    """Yield the unignored files below `directory`, breadth first, skipping directory symlinks."""
    parents = [directory]
    while parents:
        if is_within(directory.real_path, snapshot.project.root):
            # Prefetch, so that git runs once for each level and not once for each directory.
            snapshot.filter_ignored(
                [path for parent in parents for path in _list_ignore_queries(snapshot, parent)]
            )
        children = [
            snapshot.resolve_path(os.path.join(parent.real_path, name.rstrip("/")))
            for parent in parents
            for name in list_unignored_names(snapshot, parent)
        ]
        yield from (child for child in children if child.kind == "file")
        parents = [
            child
            for child in children
            if child.kind == "directory" and child.real_path == child.path
        ]


def list_unignored_names(snapshot: Snapshot, directory: ResolvedPath) -> list[str]:
    """Return the entry names of `directory` that git does not ignore.

    Return all names if `directory` is itself ignored or is outside the project.
    """
    names = snapshot.list_names(directory)
    if not is_within(directory.real_path, snapshot.project.root):
        return names
    prefix = directory.display_path.removeprefix("./")
    ignored_paths = snapshot.filter_ignored(_list_ignore_queries(snapshot, directory))
    if prefix in ignored_paths:
        return names
    return [name for name in names if prefix + name not in ignored_paths]


def _list_ignore_queries(snapshot: Snapshot, directory: ResolvedPath) -> list[str]:
    """Return the root-relative paths of `directory`, unless it is the root, and of its entries."""
    prefix = directory.display_path.removeprefix("./")
    entry_paths = [prefix + name for name in snapshot.list_names(directory)]
    return [prefix, *entry_paths] if prefix else entry_paths


def _select_lines(content: FileContent, line_ranges: LineRanges, max_lines: int | None) -> _Excerpt:
    """Return `line_ranges` of `content` or, if there are none, at most its first `max_lines`."""
    if line_ranges:
        lines: list[str] = []
        for line_range in line_ranges:
            lines += content.get_lines(line_range.first - 1, line_range.last)
        return _Excerpt(_join_lines(lines), len(lines))
    if max_lines and content.line_count > max_lines:
        text = _join_lines(content.get_lines(0, max_lines))
        return _Excerpt(text, max_lines, (TruncatedAtLines(max_lines=max_lines),))
    if content.is_truncated:
        truncation = TruncatedAtBytes(max_bytes=limits.MAX_BYTES_PER_FILE)
        return _Excerpt(content.lf_text, content.line_count, (truncation,))
    return _Excerpt(content.lf_text, content.line_count)


def _apply_size_limits(dialect: Dialect, excerpt: _Excerpt) -> _Excerpt:
    """Return `excerpt` truncated to the line length, byte and character limits of `dialect`.

    A truncation at the byte or character limit replaces the earlier reasons.
    """
    max_length = dialect.truncate_at_line_length
    if max_length and _has_long_line(excerpt.text, max_length):
        text = "\n".join(_truncate_line(line, max_length) for line in excerpt.text.split("\n"))
        truncations = (*excerpt.truncations, LongLinesTruncated(max_length=max_length))
        excerpt = _Excerpt(text, excerpt.line_count, truncations)
    max_bytes = dialect.truncate_at_bytes
    if max_bytes and count_utf8_bytes(excerpt.text) > max_bytes:
        data = excerpt.text.encode(errors="replace")[:max_bytes]
        text = data[: data.rfind(b"\n") + 1].decode()  # only complete lines
        excerpt = _Excerpt(text, text.count("\n"), (TruncatedAtBytes(max_bytes=max_bytes),))
    max_characters = dialect.truncate_at_characters
    if max_characters and len(excerpt.text) > max_characters:
        text = excerpt.text[:max_characters]
        truncation = TruncatedAtCharacters(max_characters=max_characters)
        excerpt = _Excerpt(text, text.count("\n"), (truncation,))
    return excerpt


def _join_lines(lines: list[str]) -> str:
    """Return `lines` as one text, with a line feed after each."""
    return "\n".join(lines) + "\n" if lines else ""


def _has_long_line(text: str, max_length: int) -> bool:
    """Return whether any line of `text` has more than `max_length` characters."""
    # Jumping to the last line feed within the limit is faster than splitting the text.
    line_start = 0
    while len(text) - line_start > max_length:
        line_feed = text.rfind("\n", line_start, line_start + max_length + 1)
        if line_feed < 0:
            return True
        line_start = line_feed + 1
    return False


def _truncate_line(line: str, max_length: int) -> str:
    """Return `line` or, if it is longer, its first `max_length` characters and a notice."""
    return line if len(line) <= max_length else f"{line[:max_length]}… [line truncated]"
