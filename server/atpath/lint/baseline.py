"""Implements `--since`: removes the violations that a baseline commit already had."""

from collections import Counter
from collections.abc import Hashable, Iterable

from atpath.base.errors import AtpathError
from atpath.base.lines import find_line_span
from atpath.base.paths import join_path, to_relative_path
from atpath.db.commit_overlay import CommitSnapshot, CommitTree
from atpath.db.projects import Project
from atpath.db.snapshot import Snapshot
from atpath.git.checkout import Checkout
from atpath.git.commit_history import RENAME_OPTIONS, parse_renames
from atpath.git.ignore import IgnoreMatcher
from atpath.git.repository import SAFE_DIFF_OPTIONS, Repository
from atpath.git.revisions import resolve_baseline_commit
from atpath.lint.check_runner import CheckRunner
from atpath.lint.excess import LimitExcess
from atpath.lint.prompt_analysis import PromptKey
from atpath.lint.prompt_set import PromptSet, PromptSummary, summarize_prompt
from atpath.lint.rules.max_context_tokens import measure_context_excess
from atpath.lint.violation import Violation
from atpath.semantic.discovery import find_bindings


def filter_new_violations(
    runner: CheckRunner, violations: list[Violation], revision: str
) -> list[Violation]:
    """Return the `violations` that the commit `revision` did not have.

    Two violations in a file are the same, on any line, if their rule, severity and marked text are
    equal. A violation of a size limit is new if its excess grew for any agent. Raise AtpathError if
    a project is not in a git repository or `revision` is unknown.
    """
    if runner.selected_paths:
        first_project = runner.open_snapshot(runner.selected_paths[0]).project
    else:
        first_project = runner.get_current_project()
    # `first_project` is always present, so that an invalid revision is always an error.
    violations_by_project: dict[Project, list[Violation]] = {first_project: []}
    for violation in violations:
        if prompt_paths := runner.index.find_dependent_prompts(violation.real_path):
            project = runner.open_snapshot(prompt_paths[0]).project
            violations_by_project.setdefault(project, []).append(violation)

    old_ids: set[int] = set()
    for project, project_violations in violations_by_project.items():
        if baseline := _open_baseline(runner, project, revision):
            new_violations = _select_new_violations(baseline, project_violations)
            old_ids |= set(map(id, project_violations)) - set(map(id, new_violations))
    return [violation for violation in violations if id(violation) not in old_ids]


class _Baseline(PromptSet):
    """The load graphs of one project at `commit`, under the current config and ignore rules.

    The constructor modifies `repository`, so it must not be shared with `runner`.
    """

    def __init__(
        self, runner: CheckRunner, project: Project, repository: Repository, commit: str
    ) -> None:
        super().__init__(runner.revision)
        self._runner = runner
        options = "--cached", *SAFE_DIFF_OPTIONS, *RENAME_OPTIONS, commit, "--"
        renames = parse_renames(repository.run_for_fields("diff-index", *options) or [])
        # The old path of each renamed file, by its current path. Both are relative.
        self._old_paths = {rename.new_path: old_path for old_path, rename in renames.items()}
        new_paths = {old_path: new_path for new_path, old_path in self._old_paths.items()}
        tree = CommitTree(repository, commit)
        repository.revision = commit
        checkout = Checkout(repository, tree.read_blob, new_paths)
        self._snapshot = CommitSnapshot(Snapshot(runner.revision, project), commit, tree, checkout)

    def open_snapshot(self, path: str) -> Snapshot:
        """Return the snapshot of the baseline commit, whatever `path` is."""
        return self._snapshot

    def find_old_violations(self, real_paths: set[str]) -> list[Violation]:
        """Return the violations that the files now at `real_paths` had in the baseline commit.

        The violations of a renamed file carry its current real path.
        """
        old_prompt_paths = {
            self._get_old_path(path)
            for real_path in real_paths
            for path in self._runner.index.find_dependent_prompts(real_path)
        }
        for path in sorted(filter(self._snapshot.has_entry, old_prompt_paths)):
            self.index.set_entry(path, self._runner.select_entry(self, path))
        self.prefetch_git_results(map(self._get_old_path, real_paths))
        return [
            violation._replace(real_path=real_path)
            for real_path in real_paths
            for violation in self.get_violations(self._get_old_path(real_path))
        ]

    def measure_old_excess(self, violation: Violation, excess: LimitExcess) -> int:
        """Return the byte count that `excess`, of `violation`, had in the baseline commit.

        `excess` must be over a limit on a whole context. A rename of its directory is followed.
        """
        binding = next(binding for binding in violation.bindings if binding.agent is excess.agent)
        directory = binding.search_directory
        if not self._snapshot.resolve_path(directory).exists:
            for old_binding in find_bindings(self._snapshot, self._get_old_path(binding.path)):
                if old_binding.agent is excess.agent:
                    directory = old_binding.search_directory
                    break
        return measure_context_excess(self._snapshot, excess.agent, directory)

    def _summarize(self, key: PromptKey) -> PromptSummary:
        return summarize_prompt(self._snapshot, key)

    def _get_old_path(self, path: str) -> str:
        """Return the absolute path that the file now at `path` had in the baseline commit."""
        root = self._snapshot.project.root
        old_path = self._old_paths.get(to_relative_path(path, root))
        return path if old_path is None else join_path(root, old_path)


def _open_baseline(runner: CheckRunner, project: Project, revision: str) -> _Baseline | None:
    """Return `project` as it was at `revision`, or None if that precedes the first commit.

    Raise AtpathError if `project` is not in a git repository or `revision` is unknown.
    """
    repository = IgnoreMatcher(project.root).repository
    if not repository:
        raise AtpathError(f"--since needs git, and {project.root} is not in a git repository")
    commit = resolve_baseline_commit(repository, revision)
    return _Baseline(runner, project, repository, commit) if commit else None


def _select_new_violations(baseline: _Baseline, violations: list[Violation]) -> list[Violation]:
    """Return the `violations` of one project that `baseline` lacks or has with a smaller excess."""
    old_violations = baseline.find_old_violations({violation.real_path for violation in violations})
    excess_totals = _sum_excesses(violations)
    old_excess_totals = _sum_excesses(old_violations)

    def has_grown(violation: Violation, excess: LimitExcess) -> bool:
        if excess.start_directory:
            # The old violation may be on another file, which was then the largest in the context.
            return excess.byte_count > baseline.measure_old_excess(violation, excess)
        key = _get_identity(violation), excess.agent
        return excess_totals[key] > old_excess_totals[key]

    grown_violations = [
        violation
        for violation in violations
        if any(has_grown(violation, excess) for excess in violation.excesses)
    ]
    # Among violations with the same identity, those on unchanged lines are matched first.
    current_violations = [violation for violation in violations if not violation.excesses]
    unmatched = _subtract_violations(current_violations, old_violations, compare_lines=True)
    old_unmatched = _subtract_violations(old_violations, current_violations, compare_lines=True)
    return grown_violations + _subtract_violations(unmatched, old_unmatched, compare_lines=False)


def _get_identity(violation: Violation) -> Hashable:
    """Return a key for `violation` that is equal for the same problem in two commits."""
    is_about_file = violation.code == "max-tokens" or (
        violation.issues and violation.code != "bad-scope"
    )
    marked_text = "" if is_about_file else violation.text[violation.start : violation.end]
    return violation.real_path, violation.code, violation.severity, marked_text


def _sum_excesses(violations: Iterable[Violation]) -> Counter[Hashable]:
    """Return the total excess bytes of `violations`, by identity and agent.

    If a violation has several excesses for one agent, only the largest counts.
    """
    totals: Counter[Hashable] = Counter()
    for violation in violations:
        ascending = sorted(violation.excesses, key=lambda excess: excess.byte_count)
        largest_by_agent = {excess.agent: excess.byte_count for excess in ascending}
        for agent, byte_count in largest_by_agent.items():
            totals[_get_identity(violation), agent] += byte_count
    return totals


def _subtract_violations(
    violations: list[Violation], others: list[Violation], *, compare_lines: bool
) -> list[Violation]:
    """Return `violations` without the first one of the same identity for each of `others`.

    With `compare_lines`, the text of the line on which they start must be equal too.
    """

    def get_key(violation: Violation) -> Hashable:
        if not compare_lines:
            return _get_identity(violation)
        line_start, line_end = find_line_span(violation.text, violation.start)
        return _get_identity(violation), violation.text[line_start:line_end].strip()

    other_counts = Counter(map(get_key, others))
    remaining = []
    for violation in violations:
        key = get_key(violation)
        if other_counts[key]:
            other_counts[key] -= 1
        else:
            remaining.append(violation)
    return remaining
