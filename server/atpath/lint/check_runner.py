"""Selects and loads the prompts for one run of the command line or the library."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from atpath.agents import STANDARD_AGENT
from atpath.agents.pattern_matching import is_draft_path
from atpath.base.disk import FileContent
from atpath.base.errors import AtpathError
from atpath.base.paths import UNNAMED_STDIN, is_within, to_posix_path
from atpath.db import files, roots
from atpath.db.database import Revision
from atpath.db.projects import Project, locate_directory, locate_file
from atpath.db.snapshot import Snapshot
from atpath.lint.prompt_index import PromptEntry
from atpath.lint.prompt_set import PromptSet
from atpath.lint.violation import Violation
from atpath.semantic.discovery import find_bindings
from atpath.semantic.prompt_search import (
    find_ancestor_importers,
    find_checked_prompts,
    find_unchecked_prompts,
)
from atpath.semantic.reachability import find_reached_files, find_referrers

# Gets the selected paths before they are loaded, and yields each of them. It may show progress, or
# fill the database in parallel.
PathScheduler = Callable[[Sequence[str]], Iterable[str]]


class CheckRunner(PromptSet):
    """The prompts that the user selected, with the others that affect how those are read."""

    def __init__(self, revision: Revision, *, is_checking: bool = True) -> None:
        super().__init__(revision, is_checking=is_checking)
        self.selected_paths: list[str] = []  # the files that the user asked about
        self.config_errors: dict[str, None] = {}  # an ordered set of messages, of nested projects
        self._environment = roots.read_settings(revision)
        self._listed_roots: dict[str, None] = {}  # of the projects whose prompts were listed
        # Real paths below a selected directory that a prompt outside it imports or points to.
        self._files_in_directories: set[str] = set()

    def load_paths(self, paths: Sequence[str], schedule: PathScheduler = iter) -> None:
        """Select and load the files in `paths` and the prompts below the directories in `paths`.

        Empty `paths` select the prompts of the current project. Other prompts that may read a
        selected file are loaded too. Raise AtpathError if a path does not exist.
        """
        paths = list(paths)
        if paths:
            selected_paths = [file for path in paths for file in self._expand_path(path)]
        else:
            project = self.get_current_project()
            selected_paths = self._list_prompts_below(project, project.root)
        self.selected_paths = list(dict.fromkeys(selected_paths))
        if paths and all(map(self._can_search_project, paths)):
            self._load_with_referrers(paths, schedule)
        else:
            self.load_importers(map(self._get_directory, paths))
            self.load_prompts(schedule(self.selected_paths))

    def get_current_project(self) -> Project:
        """Return the project of the working directory."""
        return locate_directory(self.revision, self._environment.workspace_folders[0]).project

    def load_importers(self, directories: Iterable[str]) -> None:
        """Load the prompts in and above `directories` that can import other files.

        This approximates loading the whole project. It does nothing if the user set a dialect.
        """
        if self._environment.options.dialect:
            return
        for directory in dict.fromkeys(directories):
            snapshot = Snapshot(self.revision, locate_directory(self.revision, directory).project)
            self._load_discovered(find_ancestor_importers(snapshot, directory))

    def load_selected_projects(self) -> None:
        """Load the whole project of each selected file, to verify edits against all bindings."""
        listed_paths = {
            path for root in self._listed_roots for path in self._list_checked_prompts(root)
        }
        other_paths = (path for path in self._list_entry_paths() if path not in listed_paths)
        other_roots = (locate_file(self.revision, path).project.root for path in other_paths)
        for root in dict.fromkeys([*self._listed_roots, *other_roots]):
            self.load_project(root)

    def load_unchecked_prompts(self) -> None:
        """Load the ignored and excluded prompts of the listed projects, only to verify edits."""
        for root in self._listed_roots:
            self._load_discovered(find_unchecked_prompts(self.revision, root), is_checked=False)

    def load_project(self, root: str) -> None:
        """Load the prompts of the project at `root` that are neither ignored nor excluded."""
        self._load_discovered(self._list_checked_prompts(root))

    def load_prompts(self, paths: Iterable[str]) -> None:
        """Load the files at `paths`, which the user selected, with `select_entry`."""
        entries = {
            path: self.select_entry(self, path) for path in paths if path not in self.index.entries
        }
        for path, entry in entries.items():
            self.index.set_entry(path, entry)

    def select_entry(self, prompts: PromptSet, path: str) -> PromptEntry | None:
        """Return the entry that the selected file at `path` gets in `prompts`.

        A dialect that the user set overrides discovery. A file that no agent discovers gets the
        standard dialect, or no entry if a loaded prompt already contains it.
        """
        if entry := prompts.create_entry(path, self._environment.options.dialect or ""):
            return entry
        real_path = prompts.open_snapshot(path).resolve_path(path).real_path
        if self.index.find_dependent_prompts(real_path):
            return None
        return prompts.create_entry(path, STANDARD_AGENT.name)

    def replace_content(self, real_path: str, content: FileContent) -> None:
        """Start a revision with `content` in `real_path` and its hard links, and reload them."""
        real_paths = [real_path, *self.index.find_hard_links(real_path)]
        environment = self.revision.environment
        overlays = {**environment.overlays, **dict.fromkeys(real_paths, content)}
        notices = self.revision.notices
        self.revision = Revision(self.revision.database, environment._replace(overlays=overlays))
        self.revision.notices = notices
        for path in {
            path for file in real_paths for path in self.index.find_dependent_prompts(file)
        }:
            dialect, is_checked, *_ = self.index.entries[path]
            self.index.set_entry(path, self.create_entry(path, dialect, is_checked=is_checked))

    def list_files_in_scope(self) -> list[str]:
        """Return the sorted real paths of the selected files and of all they import or point to."""
        entries = self.index.entries
        entry_paths = dict.fromkeys(self._list_entry_paths())
        real_paths: set[str] = set()
        for entry_path in entry_paths:
            real_path = self.get_real_path(entry_path)
            real_paths.update(
                entries[entry_path].real_paths if entry_path in entries else [real_path]
            )
            for path in self.index.find_dependent_prompts(real_path):
                if path not in entry_paths and (analysis := self.get_analysis(path)):
                    for node in analysis.nodes_by_file.get(real_path, ()):
                        real_paths.update(imported.binding.real_path for imported in node.walk())
        return sorted(real_paths)

    def get_all_violations(self, real_paths: Sequence[str] | None = None) -> list[Violation]:
        """Return the violations of the files at `real_paths`, by default all files in scope."""
        if real_paths is None:
            real_paths = self.list_files_in_scope()
        self.prefetch_git_results(real_paths)
        return [violation for path in real_paths for violation in self.get_violations(path)]

    def get_real_path(self, path: str) -> str:
        """Return `path` with symlinks resolved, without a disk access if it is a loaded prompt."""
        entry = self.index.entries.get(path)
        return entry.real_paths[0] if entry else files.get_real_path(self.revision, path)

    def _list_checked_prompts(self, root: str) -> tuple[str, ...]:
        """Return the paths of the prompts below `root` that are not ignored or excluded."""
        self._listed_roots[root] = None
        prompt_paths, _ = find_checked_prompts(self.revision, root)
        return prompt_paths

    def _list_prompts_below(self, project: Project, directory: str) -> list[str]:
        """Return the checked prompts of `project` below `directory`.

        Add the errors of the configs below `directory` to `config_errors`.
        """
        _, config_errors = find_checked_prompts(self.revision, project.root)
        for message, path in config_errors.items():
            if is_within(path, directory):
                self.config_errors[message] = None
        prompt_paths = self._list_checked_prompts(project.root)
        return [path for path in prompt_paths if is_within(path, directory)]

    def _list_entry_paths(self) -> list[str]:
        """Return the selected files, and those in selected directories that other prompts reach."""
        return [*self.selected_paths, *self._files_in_directories]

    def _can_search_project(self, path: str) -> bool:
        """Return whether to search the project of the argument `path` for prompts that reach it."""
        if not self.is_checking or self._environment.options.dialect:
            return False
        if os.path.basename(path) == UNNAMED_STDIN:
            return False
        # An agent's draft is in a temporary directory, which is not a project.
        if is_draft_path(to_posix_path(os.path.abspath(path))):
            return False
        project = locate_directory(self.revision, self._get_directory(path)).project
        return not project.is_home_directory

    def _load_with_referrers(self, paths: Sequence[str], schedule: PathScheduler) -> None:
        """Load the files that `paths` select, and each prompt that reaches a file in scope."""
        revision = self.revision
        prompt_paths = self._list_possible_referrers(paths)
        selected_paths = set(self.selected_paths)
        unselected_prompts = [path for path in prompt_paths if path not in selected_paths]
        directories = [
            files.get_real_path(revision, os.path.abspath(path))
            for path in paths
            if self._is_directory(path)
        ]
        self._files_in_directories = {
            real_path
            for real_path in find_reached_files(revision, unselected_prompts)
            if any(is_within(real_path, directory) for directory in directories)
        }
        self._load_document_referrers(prompt_paths)
        if unselected_prompts:
            reached_files = find_reached_files(revision, self.selected_paths)
            self._load_referrers(unselected_prompts, self._files_in_directories | reached_files)
        self.load_prompts(schedule(self.selected_paths))
        # A referrer's binding can import further files, which have referrers of their own.
        may_have_more = bool(unselected_prompts)
        while may_have_more:
            files_in_scope = set(self.list_files_in_scope())
            may_have_more = self._load_referrers(unselected_prompts, files_in_scope)

    def _load_document_referrers(self, prompt_paths: dict[str, None]) -> None:
        """Load the `prompt_paths` that reach a selected file which is not a prompt itself.

        These must be loaded before that file, because they determine how it is parsed.
        """
        real_paths = {
            path: files.get_real_path(self.revision, path)
            for path in self.selected_paths
            if path not in prompt_paths and not find_bindings(self.open_snapshot(path), path)
        }
        self._load_referrers(prompt_paths, set(real_paths.values()))
        # An ignored or excluded prompt above an unreached file can still give it a dialect.
        self.load_importers(
            os.path.dirname(path)
            for path, real_path in real_paths.items()
            if not self.index.find_dependent_prompts(real_path)
        )

    def _list_possible_referrers(self, paths: Sequence[str]) -> dict[str, None]:
        """Return the checked prompts of the projects of `paths`, as a sorted set of paths.

        The current project is included if it contains one of `paths`.
        """
        directories = dict.fromkeys(map(self._get_directory, paths))
        project_roots = {locate_directory(self.revision, path).project.root for path in directories}
        with suppress(AtpathError):  # the user did not ask about the current project's config
            current_project = self.get_current_project()
            if (
                not current_project.is_home_directory
                and roots.has_root_marker(self.revision, current_project.root)
                and any(is_within(directory, current_project.root) for directory in directories)
            ):
                project_roots.add(current_project.root)
        return dict.fromkeys(
            sorted(path for root in project_roots for path in self._list_checked_prompts(root))
        )

    def _load_referrers(self, prompt_paths: Iterable[str], real_paths: set[str]) -> bool:
        """Load the `prompt_paths` that reach one of `real_paths`. Return whether any was new."""
        previous_count = len(self.index.entries)
        self._load_discovered(find_referrers(self.revision, prompt_paths, real_paths))
        return len(self.index.entries) > previous_count

    def _load_discovered(self, paths: Iterable[str], *, is_checked: bool = True) -> None:
        """Load the new `paths` that an agent finds. `is_checked` says whether they are reported."""
        for path in paths:
            if path not in self.index.entries:
                self.index.set_entry(path, self.create_entry(path, is_checked=is_checked))

    def _is_directory(self, path: str) -> bool:
        """Return whether the argument `path` is a directory."""
        return files.is_directory(self.revision, os.path.abspath(path))

    def _expand_path(self, path: str) -> list[str]:
        """Return the checked prompts below `path` if it is a directory, or else the file itself.

        The results are absolute. Raise AtpathError if `path` neither exists nor has an overlay.
        """
        absolute_path = os.path.abspath(path)
        if self._is_directory(path):
            location = locate_directory(self.revision, absolute_path)
            return self._list_prompts_below(location.project, location.path)
        if files.has_entry(self.revision, absolute_path) or files.get_overlay(
            self.revision, files.get_real_path(self.revision, absolute_path)
        ):
            return [locate_file(self.revision, path).path]
        raise AtpathError(f"{path}: no such file or directory")

    def _get_directory(self, path: str) -> str:
        """Return the absolute form of `path` if it is a directory, or else its parent directory."""
        if self._is_directory(path):
            return locate_directory(self.revision, os.path.abspath(path)).path
        return os.path.dirname(locate_file(self.revision, path).path)
