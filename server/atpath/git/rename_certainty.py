"""Decides whether a traced rename certainly leads to the same file or directory."""

from atpath.git.commit_history import STAGED, FileVersion
from atpath.git.deletions import (
    MAX_SAMPLED_FILES,
    Deletion,
    sample_deletions,
    select_latest_commits,
)
from atpath.git.rename_evidence import LineSet
from atpath.git.renames import RenameTracker

_MIN_SIMILARITY_PERCENT = 90
_MIN_MOVED_FRACTION = 0.9  # of the traced files of a directory
_MAX_TRACED_FILES = 50  # of one directory


def is_rename_certain(tracker: RenameTracker, path: str, since: str) -> bool:
    """Return whether `tracker` traces `path` to the same file or directory that `since` had."""
    new_path = tracker.trace_path(path, since).new_path
    if not new_path:
        return False
    if tracker.deletions.find_commits(path, since):
        return _is_file_rename_certain(tracker, path, since)
    return _is_directory_rename_certain(tracker, path, new_path, since)


def _is_directory_rename_certain(
    tracker: RenameTracker, path: str, new_path: str, since: str
) -> bool:
    """Return whether the directory `path` of the commit `since` is certainly now `new_path`.

    `new_path` must be absent from `since`, nearly all of the directory's last files must have
    moved there, and the rename of a sampled file must be certain.
    """
    commits_by_file = tracker.deletions.find_commits_below(path, since)
    last_date = select_latest_commits(commits_by_file.values())[-1].date
    last_deletions = [
        Deletion(commit, file_path)
        for file_path, commit in commits_by_file.items()
        if commit.date == last_date
    ]
    traced = sample_deletions(last_deletions, _MAX_TRACED_FILES)
    moved = []
    for deletion in traced:
        chain = tracker.deletions.find_rename_chain(deletion)
        if tracker.deletions.get_new_path(chain[-1]) == new_path + deletion.path[len(path) :]:
            moved.append(deletion)
    if tracker.history.get_object_id(FileVersion(since, new_path)):
        return False
    if len(moved) < _MIN_MOVED_FRACTION * len(traced):
        return False
    sample = sample_deletions(moved, MAX_SAMPLED_FILES)
    return any(_is_file_rename_certain(tracker, deletion.path, since) for deletion in sample)


def _is_file_rename_certain(tracker: RenameTracker, path: str, since: str) -> bool:
    """Return whether each rename of the file `path` after `since` is proven and nearly exact.

    Returns False if `path` was reused, or another file's content replaced this file's.
    """
    commits = tracker.deletions.find_commits(path, since)
    chain = tracker.deletions.find_rename_chain(Deletion(commits[0], path))
    # If the path was reused, the author may now intend the later file.
    is_reused = tracker.tracked_files.contains(path) or any(
        Deletion(commit, path) not in chain for commit in commits
    )
    if is_reused or not tracker.summarize_chain(chain).new_path:
        return False
    diffs = [tracker.deletions.get_diff(deletion.commit) for deletion in chain]
    renames = [diff.renames[deletion.path] for diff, deletion in zip(diffs, chain, strict=True)]
    all_evidence = tracker.evidence_checker.get_evidence(list(zip(diffs, renames, strict=True)))
    if any(rename.percent < _MIN_SIMILARITY_PERCENT for rename in renames):
        return False
    if any(evidence.confidence != "proven" for evidence in all_evidence):
        return False
    boilerplate = frozenset().union(*(evidence.boilerplate for evidence in all_evidence))
    return _is_content_continuous(tracker, chain, since, boilerplate)


def _is_content_continuous(
    tracker: RenameTracker, chain: list[Deletion], since: str, boilerplate: LineSet
) -> bool:
    """Return whether a file keeps its content before, between and after the renames in `chain`.

    The comparison runs from the commit `since` to the index, and ignores `boilerplate`.
    """
    renames = [
        tracker.deletions.get_diff(deletion.commit).renames[deletion.path] for deletion in chain
    ]
    last_rename = renames[-1]
    first_version = FileVersion(since, chain[0].path)
    head_version = FileVersion(tracker.history.head, last_rename.new_path)
    blob_ids = tracker.history.get_object_ids([first_version, head_version])
    if chain[-1].commit == STAGED:
        last_blob: str | None = last_rename.new_blob
    else:
        staged_blobs = tracker.deletions.staged_diff.written
        last_blob = staged_blobs.get(last_rename.new_path, blob_ids.get(head_version))
    start_blobs = [blob_ids.get(first_version), *(rename.new_blob for rename in renames)]
    end_blobs = [*(rename.old_blob for rename in renames), last_blob]
    return all(
        start and end and tracker.evidence_checker.is_continuous(start, end, boilerplate)
        for start, end in zip(start_blobs, end_blobs, strict=True)
    )
