"""Follows a line range from an old version of a file into a newer one, if that is unambiguous."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from atpath.base.disk import FileContent
from atpath.syntax.reference import LineRange, LineRanges

_MAX_CONTEXT_LINES = 8  # on each side of the range
_MIN_UNIQUE_LINES = 3  # a range with this many unique lines is identified without context


def follow_ranges(line_ranges: LineRanges, old: FileContent, new: FileContent) -> LineRanges | None:
    """Return the ranges in `new` that have the text that `line_ranges` select in `old`.

    Return None if the text of any range changed or its new position is ambiguous. A range that is
    outside `old` is returned unchanged.
    """
    if old.text == new.text:
        return line_ranges
    new_ranges = []
    for line_range in line_ranges:
        new_range = _follow_range(line_range, old, new)
        if new_range is None:
            return None
        new_ranges.append(new_range)
    return tuple(new_ranges)


def _follow_range(line_range: LineRange, old: FileContent, new: FileContent) -> LineRange | None:
    """Return the range in `new` that has the text that `line_range` selects in `old`.

    Return None if the text changed or its new position is ambiguous.
    """
    start = line_range.first - 1
    end = min(line_range.last or old.line_count, old.line_count)
    if not 0 <= start < end or _is_shifted(old, new, start, end, shift=0):
        return line_range
    shifts = _find_possible_shifts(old, new, start, end)
    if len(shifts) != 1:
        return None
    shift = shifts.pop()
    return LineRange(line_range.first + shift, line_range.last and line_range.last + shift)


def _find_possible_shifts(old: FileContent, new: FileContent, start: int, end: int) -> set[int]:
    """Return each number of lines by which `old.lines[start:end]` may have moved in `new`.

    The evidence for a shift is a unique line nearby that moved together with the range, or enough
    unique lines inside the range.
    """
    shifts_by_index = _compute_unique_line_shifts(old, new)
    shifts = set()
    for index in _iter_context_indexes(old, start, end):
        shift = shifts_by_index.get(index)
        if shift is None:
            continue
        if _is_shifted(old, new, min(index, start), max(index + 1, end), shift):
            shifts.add(shift)

    inner_shifts = [
        shifts_by_index[index] for index in range(start, end) if index in shifts_by_index
    ]
    is_distinctive = len(inner_shifts) >= _MIN_UNIQUE_LINES or len(inner_shifts) == old.line_count
    if is_distinctive and _is_shifted(old, new, start, end, inner_shifts[0]):
        shifts.add(inner_shifts[0])
    return shifts


def _iter_context_indexes(content: FileContent, start: int, end: int) -> Iterator[int]:
    """Yield the indexes of the lines just before and after `content.lines[start:end]`.

    Stop at a following line that is indented less than the line at `start`, because it begins
    unrelated code, such as the next function.
    """
    lines = content.lines
    indentation = _measure_indentation(lines[start])
    yield from range(max(0, start - _MAX_CONTEXT_LINES), start)
    for index in range(end, min(end + _MAX_CONTEXT_LINES, len(lines))):
        if lines[index].strip() and _measure_indentation(lines[index]) < indentation:
            return
        yield index


@lru_cache(maxsize=2)
def _compute_unique_line_shifts(old: FileContent, new: FileContent) -> dict[int, int]:
    """Return how far each non-blank line that occurs once in both `old` and `new` has moved.

    The keys are line indexes in `old`.
    """
    old_counts = Counter(old.lines)
    new_counts = Counter(new.lines)
    new_indexes = {line: index for index, line in enumerate(new.lines)}
    return {
        index: new_indexes[line] - index
        for index, line in enumerate(old.lines)
        if line.strip() and old_counts[line] == new_counts[line] == 1
    }


def _is_shifted(old: FileContent, new: FileContent, start: int, end: int, shift: int) -> bool:
    """Return whether `new` has `old.lines[start:end]` at a position `shift` lines further down."""
    return start + shift >= 0 and old.lines[start:end] == new.lines[start + shift : end + shift]


def _measure_indentation(line: str) -> int:
    """Return the number of whitespace characters at the start of `line`."""
    return len(line) - len(line.lstrip())
