"""`stale-range`: the lines that a range referred to have moved or changed."""

from collections.abc import Mapping, Sequence

from atpath.base.disk import FileContent
from atpath.db.project_history import PathAtCommit
from atpath.db.snapshot import Snapshot
from atpath.lint.history.line_tracking import follow_ranges
from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule
from atpath.semantic.reasons import Reason
from atpath.semantic.reference_versions import ReferenceVersion
from atpath.syntax.reference import LineRanges, format_line_ranges

RULE = Rule(
    "stale-range",
    summary="The lines that a range referred to have moved or changed.",
    help="Update the range.",
)


class RangeMoved(Reason):
    """The text that was at `old_ranges` when the reference was written is now at `new_ranges`."""

    old_ranges: LineRanges
    new_ranges: LineRanges


class RangeChanged(Reason):
    """The text of the range has changed since the reference was written."""


def check_range(
    snapshot: Snapshot,
    path: str,
    versions: Sequence[ReferenceVersion],
    git_results: Mapping[PathAtCommit, object],
    current: FileContent,
) -> RangeMoved | RangeChanged | None:
    """Return why the range of `versions[0]` no longer selects the same text in `current`.

    `current` is the content of the file that was at `path`. `git_results` has the content of
    `path` in each version's commit. Return None if the range is still right, or if git has no
    text to compare with.
    """
    baseline = _find_baseline(snapshot, path, versions, git_results, current)
    if not baseline or baseline.is_binary or baseline.is_truncated or current.is_truncated:
        return None
    old_ranges = versions[0].line_ranges
    new_ranges = follow_ranges(old_ranges, baseline, current)
    if new_ranges == old_ranges:
        return None
    return (
        RangeMoved(old_ranges=old_ranges, new_ranges=new_ranges) if new_ranges else RangeChanged()
    )


def _find_baseline(
    snapshot: Snapshot,
    path: str,
    versions: Sequence[ReferenceVersion],
    git_results: Mapping[PathAtCommit, object],
    current: FileContent,
) -> FileContent | None:
    """Return the content of `path` that the range of `versions[0]` was written for.

    That is the content in the range's commit, unless the range was updated for a change to the
    file that was committed later. Then the previous range maps to it in that later content.
    """
    baseline: FileContent | None = None
    previous_ranges: LineRanges = ()
    for version in reversed(versions):
        ranges = version.line_ranges
        committed = git_results.get(PathAtCommit(version.commit, path, has_range=True))
        if baseline and ranges == previous_ranges:  # only the rest of the line changed
            continue
        if not version.commit or not isinstance(committed, FileContent):
            baseline = None
        elif not baseline or follow_ranges(previous_ranges, baseline, committed) == ranges:
            baseline = committed
        else:
            later_contents = *snapshot.history.get_later_contents(path, version.commit), current
            matches = (
                content
                for content in later_contents
                if follow_ranges(previous_ranges, baseline, content) == ranges
            )
            baseline = next(matches, committed)
        previous_ranges = ranges
    return baseline


@RULE.report(RangeMoved)
def _describe_range_moved(reason: RangeMoved, context: MessageContext) -> Message:
    old, new = _format_lines(reason.old_ranges), _format_lines(reason.new_ranges)
    return Message(
        f"The referenced text in {context.path} moved from {old} to {new}", help=RULE.help
    )


@RULE.report(RangeChanged)
def _describe_range_changed(reason: RangeChanged, context: MessageContext) -> Message:
    return Message(
        f"These lines of {context.path} have changed since this range was written",
        help="Check that the range is still correct.",
        severity="information",
    )


def _format_lines(ranges: LineRanges) -> str:
    """Return `ranges` as "line 3" or "lines 3-5"."""
    numbers = format_line_ranges(ranges)
    return f"line {numbers}" if numbers.isdigit() else f"lines {numbers}"
