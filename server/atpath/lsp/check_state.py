"""What the latest checks have found. The event loop owns it, and workers get copies."""

from collections.abc import Mapping, Sequence

from atpath.lint.prompt_index import PromptIndex
from atpath.lsp.check_passes import CheckResult, FileResult
from atpath.lsp.documents import OpenDocuments
from atpath.lsp.publisher import DiagnosticPublisher
from atpath.semantic.model import AgentFileBinding


class CheckState:
    """Takes the results of checks, which can end in any order, and drops the outdated parts."""

    def __init__(self, documents: OpenDocuments, publisher: DiagnosticPublisher) -> None:
        self.index = PromptIndex()
        self.workspace_prompts: Mapping[str, bool] = {}  # see `WorkspaceView`
        self.most_mentioned_files: Sequence[str] = ()
        # By real path. Completion uses these, so that it does not wait for the edit's check.
        self.open_file_bindings: dict[str, list[AgentFileBinding]] = {}
        self._documents = documents
        self._publisher = publisher
        # The number of the latest view that each prompt, file or project was taken from
        self._view_numbers: dict[tuple[str, str], int] = {}
        self._min_view_number = 0  # of the latest workspace check, which has covered everything

    def apply_result(self, result: CheckResult, skipped_files: set[str]) -> set[str]:
        """Update the index from `result`, and publish its diagnostics except for `skipped_files`.

        Return the real paths of the files that are now in other prompts than before.
        """
        view = result.view
        # A result without git is only a substitute, which any later one replaces.
        number = view.number if view.revision.environment.can_run_git else None
        affected_files: set[str] = set()
        for path in view.reloaded_paths:
            if self._accept("prompt", path, number):
                affected_files |= self.index.set_entry(path, view.index.entries.get(path))
        for real_path, file in result.files.items():
            is_current = file.buffers == self._documents.find_by_real_path(real_path)
            if is_current and self._accept("file", real_path, number):
                self.open_file_bindings.pop(real_path, None)
                if file.bindings:
                    self.open_file_bindings[real_path] = file.bindings
                if real_path not in skipped_files:
                    self._publisher.publish_file(real_path, file)
        for project in result.projects:
            if self._accept("project", project.root, number):
                self._publisher.publish_config_status(project.root, project.config_error)
        self._publisher.show_notices(result.notices)
        return affected_files

    def apply_workspace_result(self, result: CheckResult, skipped_files: set[str]) -> set[str]:
        """Call `apply_result` with `skipped_files`, and forget all that `result` no longer has."""
        if result.view.workspace_prompts != self.workspace_prompts:
            self._publisher.schedule_refresh()
        self.workspace_prompts = result.view.workspace_prompts
        self.most_mentioned_files = result.most_mentioned_files
        # A file can leave the index through a result whose diagnostics were dropped as outdated.
        unloaded_files = {
            path: FileResult([], [[]], path, [], []) for path in self._publisher.list_files()
        }
        result = result._replace(files=unloaded_files | result.files)
        affected_files = self.apply_result(result, skipped_files)
        self._min_view_number = number = result.view.number
        self._view_numbers = {
            key: last for key, last in self._view_numbers.items() if last >= number
        }
        for root in self._publisher.list_invalid_projects():
            if ("project", root) not in self._view_numbers:
                self._publisher.publish_config_status(root, None)
        return affected_files

    def _accept(self, kind: str, path: str, view_number: int | None) -> bool:
        """Return whether `view_number` is the latest for `path` of this `kind`, and record it."""
        if view_number is None:
            return True
        if view_number < self._view_numbers.get((kind, path), self._min_view_number):
            return False
        self._view_numbers[kind, path] = view_number
        return True
