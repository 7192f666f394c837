"""Decides whether the content of a file proves that a rename which git detects is a real one.

Git pairs any deleted file with any added file that is half similar. Empty files, boilerplate and
the parts of a split file all pass that test.
"""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from atpath.base.disk import FileContent
from atpath.base.paths import get_extension, get_name, get_parent
from atpath.git.commit_history import CommitDiff, CommitHistory, Rename

RenameConfidence = Literal[
    "proven",  # the content identifies the file
    "likely",  # the name is kept, or the clone lacks the content
    "ambiguous",  # the content is boilerplate, or another file matches it equally well
    "empty",  # the old file has no text to compare
]
LineSet = frozenset[str]  # the stripped, non-blank lines of a file

_MIN_CHARACTERS = 24  # less text, such as `export {};`, is often written twice by chance
_MAX_COMPARED_FILES = 12
_CONFIG_EXTENSIONS = "json", "jsonc", "yaml", "yml", "toml", "ini", "cfg", "conf", "xml"
# Tools generate these from templates, so only their directory tells two of them apart.
_TEMPLATED_NAME = r"""(?x)
      \..+ | .*[.-](?:lock|sum)(?:\.\w+)? | [jt]sconfig.*\.json | .+\.config\.\w+ | .+\.\w+proj
    | (?:package|composer|project)\.json | (?:pyproject|Cargo)\.toml | go\.mod | pom\.xml
    | build\.gradle.* | setup\.(?:py|cfg) | requirements.*\.txt | __\w+__\.py | py\.typed
    | index\.[jt]s | mod\.rs | (?:Docker|Make|Gem)file | (?:LICEN[CS]E|COPYING|NOTICE).*
"""


class RenameEvidence(NamedTuple):
    """How well the content of a file supports one rename."""

    confidence: RenameConfidence
    boilerplate: LineSet = frozenset()  # the lines that other files had before the rename


class _Comparison(NamedTuple):
    """The blob ids that one renamed file is compared with."""

    existing: list[str]  # other files before the commit
    written: list[str]  # other files that the commit added or modified


class RenameEvidenceChecker:
    """Assesses renames by comparing blobs. Caches the evidence, but not the blobs."""

    def __init__(self, history: CommitHistory) -> None:
        self._history = history
        self._evidence: dict[Rename, RenameEvidence] = {}
        self._list_blobs = lru_cache(maxsize=1)(history.list_blobs)

    def get_evidence(self, renames: Collection[tuple[CommitDiff, Rename]]) -> list[RenameEvidence]:
        """Return the evidence for each of `renames`, in order. Git is run for all at once."""
        pending = {rename: diff for diff, rename in renames if rename not in self._evidence}
        lines = self._read_lines(
            blob for rename in pending for blob in (rename.old_blob, rename.new_blob)
        )
        # Sorting by parent lets consecutive renames share the one cached tree listing.
        comparisons = {
            rename: self._select_comparison(pending[rename], rename, lines[rename.old_blob])
            for rename in sorted(pending, key=lambda rename: rename.parent)
            if lines.get(rename.old_blob) and rename.new_blob in lines
        }
        compared = {
            blob
            for comparison in comparisons.values()
            for blob in (*comparison.existing, *comparison.written)
        }
        lines |= self._read_lines(compared - lines.keys())
        for rename, diff in pending.items():
            self._evidence[rename] = _assess_rename(diff, rename, comparisons.get(rename), lines)
        return [self._evidence[rename] for _, rename in renames]

    def is_continuous(self, old_blob: str, new_blob: str, boilerplate: LineSet) -> bool:
        """Return whether `new_blob` keeps half of the text of `old_blob`, less `boilerplate`.

        Git shows a file that one commit replaces with another as an ordinary modification.
        """
        if old_blob == new_blob:
            return True
        lines = self._read_lines([old_blob, new_blob])
        distinctive = lines.get(old_blob, frozenset()) - boilerplate
        return _compute_share(distinctive, lines.get(new_blob, frozenset())) >= 0.5

    def _select_comparison(self, diff: CommitDiff, rename: Rename, lines: LineSet) -> _Comparison:
        """Return the blobs to compare `rename` in `diff` with. `lines` are the old file's."""
        before = self._list_blobs(rename.parent)
        has_duplicate = any(
            blob == rename.old_blob and path != rename.old_path for path, blob in before.items()
        )
        existing = [rename.old_blob] if has_duplicate else []
        written = [rename.new_blob] if rename.new_blob in diff.written.values() else []
        if not any("\0" in line for line in lines):  # a binary file's neighbors may be huge
            existing += _select_nearest(before, rename) + _select_nearest(diff.deleted, rename)
            written += _select_nearest(diff.written, rename)
        return _Comparison(existing, written)

    def _read_lines(self, blobs: Iterable[str]) -> dict[str, LineSet]:
        """Return the lines of each id in `blobs`, omitting those that the clone lacks."""
        return {
            blob: _split_lines(content) for blob, content in self._history.read_blobs(set(blobs))
        }


def _assess_rename(
    diff: CommitDiff, rename: Rename, comparison: _Comparison | None, lines: dict[str, LineSet]
) -> RenameEvidence:
    """Return the evidence for `rename` in `diff`, given the `lines` of each blob id.

    `comparison` is None if the old file is empty or the clone lacks one of the two versions.
    """
    if lines.get(rename.old_blob) == frozenset():
        return RenameEvidence("empty")
    if _has_same_name(rename) and _can_be_templated(diff, rename):
        return RenameEvidence("ambiguous")
    if not comparison or not lines.keys() >= {*comparison.existing, *comparison.written}:
        return RenameEvidence("likely")
    old = lines[rename.old_blob]
    new = lines[rename.new_blob]
    boilerplate = frozenset().union(*(lines[blob] for blob in comparison.existing))
    distinctive = old - boilerplate
    for other in (lines[blob] for blob in comparison.written):
        is_copy = _compute_share(distinctive, other) >= 0.5
        is_split = _compute_share(distinctive, other - new) > 0.1
        if is_copy or is_split:
            return RenameEvidence("ambiguous")
    is_long_enough = _count_characters(old if old == new else distinctive) >= _MIN_CHARACTERS
    if is_long_enough and _compute_share(distinctive, new) >= 0.5:
        return RenameEvidence("proven", boilerplate & (old | new))
    return RenameEvidence("likely" if _has_same_name(rename) else "ambiguous")


def _can_be_templated(diff: CommitDiff, rename: Rename) -> bool:
    """Return whether the old file of `rename` may come from a template.

    That holds for a name that tools generate, and for a config file in a subdirectory from which
    `diff` deletes files.
    """
    directory = get_parent(rename.old_path)
    is_config = get_extension(rename.old_path) in _CONFIG_EXTENSIONS and bool(directory)
    is_left_over = is_config and any(path.startswith(directory) for path in diff.deleted)
    return is_left_over or re.fullmatch(_TEMPLATED_NAME, get_name(rename.old_path)) is not None


def _select_nearest(blobs: dict[str, str], rename: Rename) -> list[str]:
    """Return the ids among `blobs`, by path, that most likely share boilerplate with `rename`."""
    extensions = {get_extension(rename.old_path), get_extension(rename.new_path)}
    name = get_name(rename.old_path)
    suffixes = tuple(extensions)
    paths = [
        path
        for path in blobs
        if path.endswith(suffixes) and get_extension(path) in extensions and path != rename.old_path
    ]
    same_name = [path for path in paths if path.endswith(f"/{name}")][: _MAX_COMPARED_FILES // 2]
    start = max(0, bisect_left(paths, rename.old_path) - _MAX_COMPARED_FILES // 2)
    nearest = paths[start : start + _MAX_COMPARED_FILES]  # git lists paths in sorted order
    return [blobs[path] for path in (*same_name, *nearest)]


def _has_same_name(rename: Rename) -> bool:
    """Return whether `rename` changes only the directory, and keeps the file name."""
    return get_name(rename.old_path) == get_name(rename.new_path)


def _split_lines(content: FileContent) -> LineSet:
    """Return the distinct non-blank lines of `content`, stripped of surrounding whitespace."""
    return frozenset(map(str.strip, content.lines)) - {""}


def _compute_share(lines: LineSet, other: LineSet) -> float:
    """Return the fraction of the characters in `lines` that are in a line of `other`."""
    return _count_characters(lines & other) / max(_count_characters(lines), 1)


def _count_characters(lines: LineSet) -> int:
    """Return the total length of `lines`."""
    return sum(map(len, lines))
