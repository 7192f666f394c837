"""The guarded file system: one project's view of a revision, through which the analysis reads."""

from collections.abc import Callable, Collection, Hashable, Iterable
from typing import TYPE_CHECKING, Any

from atpath.base.disk import FileContent
from atpath.base.paths import join_path
from atpath.base.unicode import fold_case, to_nfc
from atpath.db import directory_listing, file_list, files, guards
from atpath.db.database import Revision, add_notice, query
from atpath.db.directory_listing import DirectoryListing, NameHashes, hash_names
from atpath.db.file_list import FileList
from atpath.db.files import PathStatus
from atpath.db.guards import ResolvedPath
from atpath.db.project_git import ProjectGit
from atpath.db.projects import Project, locate_file
from atpath.db.read_budget import ReadBudget

if TYPE_CHECKING:
    from atpath.base.globs import GlobSet
    from atpath.db.project_history import ProjectHistory

__all__ = ["ResolvedPath", "Snapshot", "open_snapshot", "run_for_project"]


class Snapshot:
    """The files of `project` in `revision`, with the guards applied. It is cheap to create.

    A subclass shows a hypothetical state, such as an edited file. It sets `local_results`, and
    project queries are then memoized there instead of in the database.
    """

    local_results: dict[Hashable, Any] | None = None
    commit: str | None = None  # replaces HEAD and the index

    def __init__(self, revision: Revision, project: Project) -> None:
        self.revision = revision
        self.project = project
        self.read_budget = ReadBudget()

    def resolve_path(self, path: str) -> ResolvedPath:
        """Return what is at the absolute, normalized `path`.

        A path that the project may not read has the kind "outside", whether or not it exists.
        """
        return self.run_project_query(guards.resolve_path, path)  # type: ignore[no-any-return]

    def resolve_symlinks(self, path: str) -> str:
        """Return the real path of the absolute `path`."""
        real_path: str = self.run_project_query(guards.resolve_symlinks, path)[0]
        return real_path

    def has_entry(self, path: str) -> bool:
        """Return whether anything is at `path`. It is unguarded, so do not show the result."""
        return self.read_status(path)[0] != "missing"

    def read_content(self, target: ResolvedPath) -> FileContent | ResolvedPath:
        """Return the content of the file `target`, or else a ResolvedPath that says why not.

        The content is withheld if `target` is not a file, is unreadable or contains a secret.
        """
        if target.kind != "file":
            return target
        if target.size <= files.MAX_MEMOIZED_BYTES:
            return self.run_project_query(_read_guarded, target)  # type: ignore[no-any-return]
        problem: ResolvedPath | None = self.run_project_query(_find_read_problem, target)
        content = None if problem else self.read_unguarded_content(target.real_path)
        return (
            content if isinstance(content, FileContent) else problem or _read_guarded(self, target)
        )

    def read_unguarded_text(self, directory: str, name: str) -> str:
        """Return the text of the file `name` in `directory`, or "" if it is not a readable file.

        The text is not scanned for secrets. Use it for settings files, and never display it.
        """
        target = self.resolve_path(join_path(directory, name))
        content = self.read_unguarded_content(target.real_path) if target.kind == "file" else ""
        return "" if isinstance(content, str) else content.text

    def read_unguarded_content(self, real_path: str) -> FileContent | str:
        """Return the overlay or the content of the file at `real_path`, or why it is unreadable."""
        return self.get_overlay(real_path) or self._read_file(real_path)

    def get_overlay(self, real_path: str) -> FileContent | None:
        """Return the content that replaces the file at `real_path`, or None if there is none."""
        return files.get_overlay(self.revision, real_path)

    def list_names(self, directory: ResolvedPath) -> list[str]:
        """Return the sorted entry names of `directory`, ignored ones included.

        A subdirectory's name ends with `/`. The list is empty if `directory` has another kind. The
        caller depends on every entry, so prefer one of the next three methods.
        """
        if directory.kind != "directory":
            return []
        return self._read_directory(directory.real_path).names

    def list_subdirectories(self, directory: ResolvedPath) -> Iterable[str]:
        """Return the names in `list_names(directory)` that end with `/`."""
        if directory.kind == "directory" and self.local_results is None:
            return directory_listing.list_subdirectories(self.revision, directory.real_path)
        return [name for name in self.list_names(directory) if name[-1] == "/"]

    def find_entries(self, directory: ResolvedPath, name_hashes: NameHashes) -> set[str]:
        """Return the names in `directory`, in NFC, whose `hash_name` is in `name_hashes`."""
        return set(map(to_nfc, self._find_names(directory, name_hashes)))

    def find_actual_name(self, directory: ResolvedPath, name: str) -> str | None:
        """Return the entry of `directory` that equals `name`, ignoring case and Unicode form.

        An exact match wins. A tracked name is returned in git's Unicode form. None means no match,
        or no unique one.
        """
        candidates = self._find_names(directory, hash_names([name]))
        matches = [entry for entry in candidates if fold_case(entry) == fold_case(name)]
        if name not in matches and len(matches) != 1:
            return None
        disk_name = name if name in matches else matches[0]
        if disk_name.isascii():
            return disk_name
        relative_path = directory.display_path.removeprefix("./") + disk_name
        tracked_path = self.git.get_tracked_unicode_form(relative_path)
        return tracked_path.rpartition("/")[2] if tracked_path else disk_name

    def filter_ignored(self, paths: Collection[str]) -> set[str]:
        """Return the root-relative `paths` that git ignores. A directory's path ends with `/`."""
        return self.git.filter_ignored(paths)

    def get_file_list(self) -> FileList:
        """Return the project's files. The caller depends on all, so prefer the next methods."""
        return file_list.get_file_list(self.revision, self.project.root)

    def has_extension(self, extension: str) -> bool:
        """Return whether a project file has `extension`, which is lowercase and has no dot."""
        return file_list.has_extension(self.revision, self.project.root, extension)

    def has_glob_match(self, globs: "GlobSet") -> bool:
        """Return whether any project file matches `globs`."""
        return file_list.has_glob_match(self.revision, self.project.root, tuple(globs))

    def find_by_name(self, name: str) -> tuple[str, ...]:
        """Return the project's paths whose last component is `name`, ignoring case."""
        return file_list.find_by_name(self.revision, self.project.root, name)

    def add_notice(self, message: str) -> None:
        """Tell the user `message`, which is about an input that atpath could not use."""
        add_notice(self.revision, message)

    @property
    def home_directory(self) -> str:
        """The real path of the user's home directory."""
        return files.get_real_home_directory(self.revision)

    @property
    def git(self) -> ProjectGit:
        """The project's queries for git's index."""
        return ProjectGit(self.revision, self.project.root, self.commit)

    @property
    def history(self) -> "ProjectHistory":
        """The project's queries for git's history."""
        from atpath.db.project_history import ProjectHistory

        return ProjectHistory(self.revision, self.project.root, self.commit)

    def open_project_of(self, path: str) -> "Snapshot":
        """Return the snapshot for the project of the file at `path`. A subclass returns itself."""
        return self.with_project(locate_file(self.revision, path).project)

    def with_project(self, project: Project) -> "Snapshot":
        """Return the snapshot of `project` in the same revision. A subclass returns itself."""
        if project is self.project or self.local_results is not None:
            return self
        return Snapshot(self.revision, project)

    def run_project_query(self, function: Callable[..., Any], *arguments: Hashable) -> Any:
        """Return `function(self, *arguments)`, memoized. Use `project_query` to define one."""
        if self.local_results is None:
            return run_for_project(self.revision, self.project, function, arguments)
        key = function, arguments
        if key not in self.local_results:
            self.local_results[key] = function(self, *arguments)
        return self.local_results[key]

    # Subclasses override the methods below.

    def read_status(self, path: str, *, follow_symlinks: bool = False) -> PathStatus:
        """Return the unguarded status of `path` or, with `follow_symlinks`, of its target."""
        get_status = files.get_target_status if follow_symlinks else files.get_status
        return get_status(self.revision, path)

    def follow_symlink(self, symlink: str) -> str:
        """Return the real path that `symlink` leads to."""
        return files.get_real_path(self.revision, symlink)

    def _read_directory(self, directory: str) -> DirectoryListing:
        """Return the entries of the real path `directory`, or none if it is unreadable."""
        return directory_listing.list_directory(self.revision, directory)

    def _find_names(self, directory: ResolvedPath, name_hashes: NameHashes) -> tuple[str, ...]:
        """Return the entry names of `directory` whose `hash_name` is in `name_hashes`."""
        if directory.kind != "directory":
            return ()
        return directory_listing.find_names(self.revision, directory.real_path, name_hashes)

    def _read_file(self, real_path: str) -> FileContent | str:
        """Return the saved content of the file at `real_path`, or why it is unreadable."""
        return files.read_file(self.revision, real_path)


def open_snapshot(revision: Revision, path: str) -> Snapshot:
    """Return the snapshot of the project of the file at `path`. Raise AtpathError if invalid."""
    return Snapshot(revision, locate_file(revision, path).project)


@query
def run_for_project(
    revision: Revision, project: Project, function: Callable[..., Any], arguments: tuple[Any, ...]
) -> Any:
    """Return `function(snapshot, *arguments)`, for a snapshot of `project`."""
    return function(Snapshot(revision, project), *arguments)


def _read_guarded(snapshot: Snapshot, target: ResolvedPath) -> FileContent | ResolvedPath:
    """Return the content of the file `target`, or else a ResolvedPath that says why not."""
    content = snapshot.read_unguarded_content(target.real_path)
    return guards.apply_content_guard(snapshot.project, target, content)


def _find_read_problem(snapshot: Snapshot, target: ResolvedPath) -> ResolvedPath | None:
    """Return why `_read_guarded` withholds `target`, or None. Its memo keeps no content."""
    result = _read_guarded(snapshot, target)
    return result if isinstance(result, ResolvedPath) else None
