"""A set of prompts in one revision, and the view of each file that they contain together."""

from collections.abc import Callable, Iterable, Iterator

from atpath.base.disk import FileContent
from atpath.db.content_overlay import EditedSnapshot
from atpath.db.database import Revision, persistent_query
from atpath.db.files import create_status_filter
from atpath.db.project_queries import is_query_cached
from atpath.db.snapshot import Snapshot, open_snapshot
from atpath.lint import prompt_analysis
from atpath.lint.prompt_analysis import PromptAnalysis, PromptKey
from atpath.lint.prompt_index import PromptEntry, PromptIndex
from atpath.lint.violation import Violation
from atpath.semantic.model import AgentFileBinding
from atpath.semantic.prompt_file import PromptFile

# The last three fields of a `PromptEntry`, or None if no agent finds the prompt
PromptSummary = tuple[tuple[str, ...], dict[str, tuple[int, int]], bool] | None


class PromptSet:
    """The prompts in `index`, as they are in `revision`. All results come from queries.

    If `is_checking` is false, only mentions are resolved: there are no file issues, other
    references, referenced documents or git history.
    """

    def __init__(
        self, revision: Revision, index: PromptIndex | None = None, *, is_checking: bool = True
    ) -> None:
        self.revision = revision
        self.index = index or PromptIndex()
        self.is_checking = is_checking

    def open_snapshot(self, path: str) -> Snapshot:
        """Return the snapshot from which the prompt at `path` is read."""
        return open_snapshot(self.revision, path)

    def create_entry(
        self, path: str, dialect: str = "", *, is_checked: bool = True
    ) -> PromptEntry | None:
        """Return an entry for `index` of the prompt at `path`, which is read in `dialect`.

        An empty `dialect` selects the agents that find the file. Return None if none does.
        """
        summary = self._summarize((path, dialect, self.is_checking))
        return PromptEntry(dialect, is_checked, *summary) if summary else None

    def is_summarized(self, path: str) -> bool:
        """Return whether `create_entry(path)` needs no analysis, because its result is cached."""
        return self.revision.is_cached(_load_summary, (path, "", self.is_checking))

    def get_key(self, path: str) -> PromptKey:
        """Return the key of the indexed prompt at `path`."""
        return path, self.index.entries[path].dialect, self.is_checking

    def get_analysis(self, path: str) -> PromptAnalysis | None:
        """Return the analysis of the indexed prompt at `path`, or None if no agent finds it now."""
        return prompt_analysis.analyze_prompt(self.open_snapshot(path), self.get_key(path))

    def list_keys(self, real_path: str, *, only_checked: bool = False) -> tuple[PromptKey, ...]:
        """Return the keys of the prompts that contain `real_path`, or of `only_checked` ones."""
        return tuple(
            self.get_key(path)
            for path in self.index.find_dependent_prompts(real_path)
            if not only_checked or self.index.entries[path].is_checked
        )

    def get_prompt_file(
        self, real_path: str, content: FileContent | None = None
    ) -> PromptFile | None:
        """Return the file at `real_path` with its nodes from all prompts, or None without any.

        `content`, if given, is analyzed instead of the current text.
        """
        keys = self.list_keys(real_path)
        if not keys:
            return None
        snapshot = self._open_file_snapshot(keys, real_path, content)
        return prompt_analysis.build_complete_file(snapshot, real_path, keys)

    def list_bindings(self, real_path: str) -> list[AgentFileBinding]:
        """Return the bindings of `get_prompt_file(real_path)`, but resolve no plain paths."""
        keys = self.list_keys(real_path)
        snapshot = self._open_file_snapshot(keys, real_path, None) if keys else None
        file = snapshot and prompt_analysis.build_prompt_file(snapshot, real_path, keys)
        return file.bindings if file else []

    def iter_files_inspecting(self, predicate: Callable[[str], bool]) -> Iterator[PromptFile]:
        """Yield the files with references whose analysis has looked at a path with `predicate`."""
        has_dependency = create_status_filter(predicate)
        for real_path in sorted(self.index.list_files()):
            file, dependencies = self.revision.call_tracked(self.get_prompt_file, (real_path,))
            has_references = file and prompt_analysis.has_resolutions(file.nodes)
            if has_references and any(map(has_dependency, dependencies)):
                yield file

    def get_violations(self, real_path: str, content: FileContent | None = None) -> list[Violation]:
        """Return the violations of the file at `real_path`, for the checked prompts that load it.

        Pass `content` for a file that is open in the editor, which is checked for the unchecked
        prompts too. The result must not be modified.
        """
        is_open = content is not None
        keys = self.list_keys(real_path, only_checked=not is_open)
        if not keys:
            return []
        snapshot = self._open_file_snapshot(keys, real_path, content)
        return prompt_analysis.find_violations(snapshot, real_path, keys, is_open)

    def needs_git_results(self, real_path: str) -> bool:
        """Return whether the file at `real_path` has changed since it was last checked."""
        keys = self.list_keys(real_path, only_checked=True)
        if not keys:
            return False
        snapshot = self._open_file_snapshot(keys, real_path, None)
        return not is_query_cached(snapshot, prompt_analysis.build_prompt_file, real_path, keys)

    def prefetch_git_results(self, real_paths: Iterable[str]) -> None:
        """Run git in batches for the files at `real_paths`, which is faster than for each alone."""
        files = [(path, keys) for path in real_paths if (keys := self.list_keys(path))]
        if len(files) > 1:
            first_path, _, _ = files[0][1][0]
            snapshot = self.open_snapshot(first_path)
            self.revision.call_untracked(prompt_analysis.prefetch_git_results, snapshot, files)

    def _summarize(self, key: PromptKey) -> PromptSummary:
        """Return which files the prompt `key` contains."""
        return _load_summary(self.revision, key)

    def _open_file_snapshot(
        self, keys: tuple[PromptKey, ...], real_path: str, content: FileContent | None
    ) -> Snapshot:
        """Return the snapshot of the first of `keys`, with any `content` at `real_path`."""
        first_path, _, _ = keys[0]
        snapshot = self.open_snapshot(first_path)
        if content is None:
            return snapshot
        current = snapshot.read_unguarded_content(real_path)
        is_current = isinstance(current, FileContent) and current.text == content.text
        return snapshot if is_current else EditedSnapshot(snapshot, real_path, content)


def summarize_prompt(snapshot: Snapshot, key: PromptKey) -> PromptSummary:
    """Return which files the prompt `key` contains in `snapshot`."""
    analysis = prompt_analysis.analyze_prompt(snapshot, key)
    if not analysis:
        return None
    inodes = {
        real_path: inode
        for real_path in analysis.nodes_by_file
        if (inode := snapshot.read_status(real_path)[2])
    }
    return tuple(analysis.nodes_by_file), inodes, analysis.error is not None


@persistent_query
def _load_summary(revision: Revision, key: PromptKey) -> PromptSummary:
    """Return which files the prompt `key` contains in `revision`."""
    path, _, _ = key
    return summarize_prompt(open_snapshot(revision, path), key)
