"""Lists the files that the staged changes and the latest commits touch, without renames."""

from itertools import takewhile
from typing import NamedTuple

from atpath.git.log import LOG_OPTIONS, parse_log_entries
from atpath.git.repository import SAFE_DIFF_OPTIONS, Repository

_MAX_RECENT_COMMITS = 30


class Change(NamedTuple):
    """One file in one commit, or in the staged changes."""

    version: str  # the commit id or, if the change is staged, the modes and blob ids
    status: str  # git's letter: Added, Deleted, Modified, Type changed or Unmerged
    path: str

    @property
    def is_new_in_index(self) -> bool:
        """Whether this staged change, which may be unmerged, is to a file that HEAD lacks."""
        return self.status == "A" or self.version.startswith(":000000")


def read_staged_changes(repository: Repository) -> list[Change]:
    """Return the differences between HEAD and the index of `repository`, or none if git fails."""
    options = *SAFE_DIFF_OPTIONS, "--raw", "--no-abbrev", "--no-renames"
    fields = repository.run_for_fields("diff-index", "--cached", *options, "HEAD", "--") or []
    return [
        Change(header, header[-1], path)
        for header, path in zip(fields[::2], fields[1::2], strict=True)
    ]


def read_recent_commits(repository: Repository, head: str) -> list[tuple[str, list[Change]]]:
    """Return the parent and the changes of `head` and its nearest ancestors, up to a merge."""
    limit = f"--max-count={_MAX_RECENT_COMMITS}"
    fields = repository.run_for_fields("log", *LOG_OPTIONS, "--first-parent", limit, head, "--")
    entries = parse_log_entries(iter(fields or ()), 0)
    return [
        (commit.parents[0], [Change(commit.id, status, path) for path, status in statuses.items()])
        for commit, statuses in takewhile(lambda entry: len(entry[0].parents) == 1, entries)
    ]
