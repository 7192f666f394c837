"""Resolves the revision that `--since` compares with."""

import re

from atpath.base.errors import AtpathError
from atpath.git.repository import Repository

_NULL_OBJECT_ID = r"0{40}|0{64}"  # what hooks and CI give as the parent of a new branch
_FIRST_PARENT_STEPS = r"(?:~\d*|\^1?)*"


def resolve_baseline_commit(repository: Repository, revision: str) -> str | None:
    """Return the commit id of `revision`, or None if it means the state before the first commit.

    Raises AtpathError for any other revision that git cannot resolve.
    """
    if commit := repository.resolve_commit(revision):
        return commit
    if re.fullmatch(_NULL_OBJECT_ID, revision) or _is_before_root_commit(repository, revision):
        return None
    if repository.is_shallow:
        help_text = "This shallow clone may not include it. Run `git fetch --unshallow`."
    else:
        help_text = "Pass an existing branch, tag or commit id."
    raise AtpathError(f"git has no commit '{revision}'. {help_text}")


def _is_before_root_commit(repository: Repository, revision: str) -> bool:
    """Return whether the unresolved `revision` is an unborn HEAD or precedes the root commit."""
    match = re.fullmatch(f"([^~^]+){_FIRST_PARENT_STEPS}", revision)
    if not match or repository.is_shallow:
        return False
    base_revision = match[1]
    if repository.resolve_commit(base_revision):
        return True
    if base_revision not in ("HEAD", "@"):
        return False
    return bool(repository.run_for_fields("symbolic-ref", "-q", "HEAD"))
