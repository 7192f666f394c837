"""Resolves a path, and withholds secrets and files outside the project. `Snapshot` calls this."""

import os
from typing import TYPE_CHECKING, Literal, NamedTuple

from atpath.base.disk import FileContent
from atpath.base.paths import is_within, join_path, to_relative_path
from atpath.base.secrets.contents import scan_text
from atpath.base.secrets.match import SecretMatch
from atpath.base.secrets.paths import classify_path
from atpath.base.unicode import to_nfd
from atpath.db import files
from atpath.db.projects import Project

if TYPE_CHECKING:
    from atpath.db.snapshot import Snapshot

PathKind = Literal["file", "directory", "missing", "outside", "secret", "unreadable"]


class ResolvedPath(NamedTuple):
    """What is at a path, or why it is not available."""

    kind: PathKind
    path: str  # absolute, with symlinks unresolved
    real_path: str
    # `real_path` for display: relative to the root if it is inside, and with `/` after a directory
    display_path: str
    size: int = 0  # of a file, in bytes
    inode: tuple[int, int] | None = None  # device and inode number, if there are several hard links
    problem: str = ""  # why `kind` is "unreadable" or "secret"

    @property
    def exists(self) -> bool:
        """Whether the path is neither missing nor withheld for being outside the project."""
        return self.kind not in ("missing", "outside")


def resolve_path(snapshot: "Snapshot", path: str) -> ResolvedPath:
    """Return what is at `path` in `snapshot`, applying the outside guard and the secret guard."""
    project = snapshot.project
    if path.startswith("\\\\") and not is_within(path, project.root):
        # Resolving a path on a Windows network share would connect to its server.
        return ResolvedPath("outside", path, path, path)
    target = _inspect_path(snapshot, path)
    if target.kind == "missing" and not path.isascii():
        target = _resolve_decomposed_path(snapshot, target)
    if not project.options.allow_outside and (
        project.is_home_directory or not is_within(target.real_path, project.root)
    ):
        return ResolvedPath("outside", path, target.real_path, target.real_path)
    return apply_secret_guard(project, target)


def resolve_symlinks(snapshot: "Snapshot", path: str) -> tuple[str, bool]:
    """Return the real path of the absolute `path` in `snapshot`, and whether it is missing."""
    root = snapshot.project.root
    if path == root or path.startswith(root + os.sep):
        real_path, rest = root, path[len(root) :]
    else:
        drive, rest = os.path.splitdrive(path)
        real_path = snapshot.follow_symlink(drive + os.sep)
    is_missing = False
    for name in filter(None, rest.split(os.sep)):
        real_path = f"{real_path.rstrip(os.sep)}{os.sep}{name}"
        if not is_missing:
            kind = snapshot.read_status(real_path)[0]
            is_missing = kind == "missing"
            if kind == "symlink":
                real_path = snapshot.follow_symlink(real_path)
    return real_path, is_missing


def apply_secret_guard(project: Project, target: ResolvedPath) -> ResolvedPath:
    """Return `target`, with the kind "secret" if its path alone identifies it as a secret.

    A missing target is returned unchanged, as is every target if the user allows secrets.
    """
    if target.kind != "missing" and not project.options.allow_secrets:
        for match in _classify_paths(project, target):
            if match.reason:
                return target._replace(kind="secret", problem=match.reason)
    return target


def apply_content_guard(
    project: Project, target: ResolvedPath, content: FileContent | str
) -> FileContent | ResolvedPath:
    """Return the `content` of the file `target`, or else `target` with the reason to withhold it.

    A string as `content` says why the file is unreadable.
    """
    if isinstance(content, str):
        return target._replace(kind="unreadable", problem=content)
    for match in () if project.options.allow_secrets else _classify_paths(project, target):
        if reason := scan_text(content.lf_text, match):
            return target._replace(kind="secret", problem=reason)
    return content


def _classify_paths(project: Project, target: ResolvedPath) -> list[SecretMatch]:
    """Return the secret classification of `target.path`, and of its real path if different."""
    prefix = project.secret_path_prefix
    is_directory = target.kind == "directory"
    return [
        classify_path(prefix + to_relative_path(path, project.root), is_directory=is_directory)
        for path in dict.fromkeys((target.path, target.real_path))
    ]


def _resolve_decomposed_path(snapshot: "Snapshot", missing: ResolvedPath) -> ResolvedPath:
    """Return what is at the NFD form of `missing` if git tracks its path, else `missing`.

    macOS may store a name decomposed that git has composed. Git's form takes precedence.
    """
    relative_path = missing.display_path
    decomposed = _inspect_path(snapshot, join_path(snapshot.project.root, to_nfd(relative_path)))
    if decomposed.exists and snapshot.git.get_tracked_unicode_form(relative_path) == relative_path:
        return decomposed._replace(path=missing.path)
    return missing


def _inspect_path(snapshot: "Snapshot", path: str) -> ResolvedPath:
    """Return what is at `path` in `snapshot`, without applying the guards."""
    root = snapshot.project.root
    directory, name = os.path.split(path)
    real_directory, is_missing = (
        (root, False)
        if directory == root
        else snapshot.run_project_query(resolve_symlinks, directory)
    )
    real_path = path if real_directory == directory else os.path.join(real_directory, name)
    is_missing = is_missing and not snapshot.get_overlay(real_path)  # a buffer needs no directory
    if is_missing or (os.name == "nt" and files.is_alias(snapshot.revision, path, root)):
        kind, size, inode, problem = files.MISSING_STATUS
    else:
        kind, size, inode, problem = snapshot.read_status(real_path)
    if kind == "symlink":
        real_path = snapshot.follow_symlink(real_path)
        kind, size, inode, problem = snapshot.read_status(real_path, follow_symlinks=True)
    if kind == "symlink":
        kind, problem = "unreadable", files.SYMLINK_LOOP_PROBLEM
    display_path = to_relative_path(real_path, root) if is_within(real_path, root) else real_path
    if kind == "directory":
        display_path += "/"
    return ResolvedPath(kind, path, real_path, display_path, size, inode, problem)
