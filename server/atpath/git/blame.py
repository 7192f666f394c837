"""Finds the commits that wrote a line: those that have more copies of it than their parents."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from atpath.base.disk import FileContent

LineCounts = Counter[str]  # how often each line occurs in one version of a file


class LineChanges(NamedTuple):
    """The lines that one commit added to a file and removed from it."""

    commit: str
    added: set[str]  # without spaces and tabs
    removed: list[str]  # verbatim


class LineVersion(NamedTuple):
    """The text of a line as one commit wrote it."""

    commit: str
    text: str


class FileBlame:
    """The lines of a file at HEAD, and the changes that each commit made to them."""

    def __init__(self, committed_lines: LineCounts) -> None:
        self.changes: list[LineChanges] = []  # the latest first
        self._committed_lines = committed_lines
        self._committed_keys = set(map(_remove_whitespace, committed_lines))

    def find_commit(self, line: str) -> str | None:
        """Return the id of the latest commit that added `line`, or None if it is uncommitted."""
        key = _remove_whitespace(line)
        if key not in self._committed_keys:
            return None
        for change in self.changes:
            if key in change.added:
                return change.commit
        return None

    def find_replaced_lines(self, content: FileContent) -> list[str]:
        """Return the committed lines that `content`, the file's current text, has fewer of."""
        if not self.changes:
            return []
        return diff_lines("", self._committed_lines, count_lines(content)).removed

    def find_versions(
        self, line: str, path: str, replaced_lines: list[str]
    ) -> Iterator[LineVersion]:
        """Yield each committed version of `line`, the latest first.

        An earlier version also contains `path`, and differs only in other paths and in ranges.
        `replaced_lines` is the result of `find_replaced_lines` for the current text.
        """
        if self.find_commit(line):
            text: str | None = line
        else:
            text = _find_earlier_version(line, path, replaced_lines)
        for change in self.changes:
            if text and _remove_whitespace(text) in change.added:
                yield LineVersion(change.commit, text)
                text = _find_earlier_version(line, path, change.removed)


def count_lines(content: FileContent) -> LineCounts:
    """Return how often each line occurs in `content`."""
    return Counter(content.lf_text.split("\n"))


def diff_lines(commit: str, before: LineCounts, after: LineCounts) -> LineChanges:
    """Return the lines that `commit` added and removed to turn `before` into `after`.

    A line that only moved, or changed only in spaces and tabs, is neither added nor removed.
    """
    changed_lines = sorted({line for line, _ in before.items() ^ after.items()})
    count_deltas: Counter[str] = Counter()
    for line in changed_lines:
        count_deltas[_remove_whitespace(line)] += after[line] - before[line]
    added = {key for key, delta in count_deltas.items() if delta > 0}
    removed = [line for line in changed_lines if count_deltas[_remove_whitespace(line)] < 0]
    return LineChanges(commit, added, removed)


def build_path_pattern(path: str) -> str:
    """Return a regular expression for `path` where it is not part of a longer path."""
    return rf"(?a)(?<![\w./-]){re.escape(path)}(?![\w-]|[./]\w)"


def _find_earlier_version(line: str, path: str, candidates: list[str]) -> str | None:
    """Return the first of `candidates` that contains `path` and has the prose of `line`, if any."""
    for candidate in candidates:
        if (
            path in candidate
            and _extract_prose_words(candidate) == _extract_prose_words(line)
            and re.search(build_path_pattern(path), candidate)
        ):
            return candidate
    return None


def _extract_prose_words(line: str) -> list[str]:
    """Return the words of `line`, without paths, line ranges, digits and punctuation."""
    tokens = [token for token in line.split() if not re.search(r"/|\w\.\w|^\(line", token)]
    return re.findall(r"[^\W\d_]+", " ".join(tokens))


def _remove_whitespace(line: str) -> str:
    """Return `line` without spaces and tabs, so that reformatting does not change its commit."""
    return line.replace(" ", "").replace("\t", "")


UNCOMMITTED_BLAME = FileBlame(LineCounts())  # for a file that HEAD does not have
