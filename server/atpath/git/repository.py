"""One git repository: its index, its metadata files, and running commands in it."""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from atpath.base import disk
from atpath.base.lazy import cached_property
from atpath.base.paths import join_path
from atpath.git.executable import find_git_executable
from atpath.git.process import GitRunner
from atpath.git.sorted_paths import SortedPaths

# With these, a diff has paths relative to the project root, and runs no configured program.
SAFE_DIFF_OPTIONS = "-z", "--relative", "--no-ext-diff", "--no-textconv", "--no-color"
SUBMODULE_MODE = "160000"
SYMLINK_MODE = "120000"
_METADATA_FILE_NAMES = (
    *("index", "HEAD", "logs/HEAD", "packed-refs", "reftable/tables.list"),
    *("shallow", "objects/pack", "config", "info/exclude", "info/sparse-checkout"),
)


class SkippedFilesAndSubmodules(NamedTuple):
    """The paths in the index whose content may be absent from the working tree."""

    skipped_files: list[str]  # excluded by a sparse checkout
    submodules: list[str]


class _IndexEntry(NamedTuple):
    """One row of `git ls-files -t --stage`."""

    path: str
    mode: str  # in octal
    is_skipped: bool  # excluded by a sparse checkout


class Repository:
    """The repository whose working tree is at `top_level`.

    Paths in arguments and results are relative to `directory`, which is `top_level` or below it.
    """

    def __init__(self, top_level: str, directory: str, revision: str | None = None) -> None:
        self.top_level = top_level
        self.directory = directory
        self.revision = revision  # a commit that replaces HEAD and the index
        self.error_message: str | None = None  # set once git is known not to work here
        self.has_failed = False  # git has timed out or crashed, so some result may be incomplete
        self.history_lock = threading.Lock()  # held while the caches of the history are replaced
        self._runner = GitRunner(top_level, directory)
        self._has_checked_for_failure = False
        self._tracked_files: SortedPaths | None = None
        self._index_signature: disk.FileSignature = None  # when `_tracked_files` was read
        self._tracked_files_lock = threading.Lock()  # so that threads share one long listing
        # The value of `core.excludesFile`, by the signatures of the config files. One entry.
        self._excludes_cache: dict[tuple[disk.FileSignature, ...], list[str]] = {}

    def list_tracked_files(self) -> SortedPaths:
        """Return the files in the index, or in `revision` if set. Cached by the index signature."""
        if self.revision:
            arguments = "ls-tree", "-rz", "--name-only", self.revision
        else:
            arguments = "ls-files", "-z", "--cached", "--deduplicate"
        with self._tracked_files_lock:
            signature = disk.read_signature(self.index_file)
            if self._tracked_files is None or self._index_signature != signature:
                self._tracked_files = SortedPaths(self.run_for_fields(*arguments) or ())
                self._index_signature = signature
            return self._tracked_files

    def resolve_commit(self, revision: str) -> str | None:
        """Return the id of the commit that `revision` names, or None if git cannot resolve it."""
        fields = self.run_for_fields(
            "rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}"
        )
        return fields[0].strip() if fields else None

    def list_skipped_files_and_submodules(self) -> SkippedFilesAndSubmodules:
        """Return the files that a sparse checkout skips, and the submodule directories."""
        paths = SkippedFilesAndSubmodules([], [])
        for entry in self._iter_special_index_entries():
            if entry.is_skipped:
                paths.skipped_files.append(entry.path)
            if entry.mode == SUBMODULE_MODE:
                paths.submodules.append(entry.path)
        return paths

    def has_mode(self, path: str, mode: str) -> bool:
        """Return whether the index has `path` with `mode`: SUBMODULE_MODE or SYMLINK_MODE."""
        entries = self._iter_special_index_entries(f":(literal){path}")
        return any(entry.path == path and entry.mode == mode for entry in entries)

    def check_ignore(self, paths: Iterable[str]) -> set[str] | None:
        """Return the subset of `paths`, tracked or not, that git's rules ignore. None on error."""
        stdin = "".join(f"./{path}\0" for path in paths)
        # Without `--no-index`, git would scan the index once for every path.
        fields = self.run_for_fields("check-ignore", "-z", "--no-index", "--stdin", stdin=stdin)
        return None if fields is None else {path.removeprefix("./") for path in fields}

    def list_rule_files(self) -> list[str]:
        """Return the absolute paths of the files, other than .gitignore, that affect ignoring.

        These are the index, git's config files and its exclude files. They need not exist.
        """
        config_home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        config_files = [
            self.metadata_files["config"],
            os.path.expanduser("~/.gitconfig"),
            join_path(config_home, "git/config"),
        ]
        excludes_files = self._get_excludes_files(config_files)
        return [
            self.index_file,
            self.metadata_files["info/exclude"],
            *config_files,
            *(excludes_files or [join_path(config_home, "git/ignore")]),
        ]

    @property
    def index_file(self) -> str:
        """The absolute path of git's index."""
        return self.metadata_files["index"]

    @property
    def is_shallow(self) -> bool:
        """Whether this is a shallow clone."""
        return os.path.exists(self.metadata_files["shallow"])

    def run_for_fields(self, *arguments: str, stdin: str = "") -> list[str] | None:
        """Run git with `arguments` and return its output split at NUL, or None if it fails.

        `stdin` is the text for its standard input.
        """
        output = self.run_for_bytes(*arguments, stdin=stdin)
        if output is None:
            return None
        text = os.fsdecode(output)
        del output  # so that a long listing is not in memory three times
        fields = text.split("\0")
        return fields if fields[-1] else fields[:-1]

    def run_for_bytes(self, *arguments: str, stdin: str = "") -> bytes | None:
        """Run git with `arguments` and return its output, or None if it fails.

        `stdin` is the text for its standard input.
        """
        if self.error_message:
            return None
        process = self._runner.run(arguments, stdin)
        if process is None or process.returncode < 0:
            self.has_failed |= find_git_executable() is not None
            return None
        self._has_checked_for_failure |= not process.returncode
        if not self._has_checked_for_failure:
            self._check_for_failure()
        # Exit status 1 means that nothing matched, unless git fails on every call.
        if self.error_message or process.returncode not in (0, 1):
            return None
        return process.stdout

    @contextmanager
    def stream_fields(self, *arguments: str) -> Iterator[Iterator[str]]:
        """Run git with `arguments` during the `with` block, and provide its output fields lazily.

        This suits long output of which only the start may be needed. Raises OSError.
        """
        with closing(self._runner.stream(arguments)) as stream:
            yield stream.iter_fields()

    def _check_for_failure(self) -> None:
        """Set `error_message` if git rejects even a trivial command in this repository."""
        self._has_checked_for_failure = True
        process = self._runner.run(("rev-parse", "--git-dir"))
        if process and process.returncode:
            first_line = os.fsdecode(process.stderr).strip().partition("\n")[0]
            self.error_message = first_line or f"exit status {process.returncode}"

    def _iter_special_index_entries(self, *pathspecs: str) -> Iterator[_IndexEntry]:
        """Yield the index entries that match `pathspecs`, except ordinary checked-out files.

        Without `pathspecs`, every entry matches.
        """
        # A row is "<tag> <mode> <object id> <stage>\t<path>".
        for row in self.run_for_fields("ls-files", "-z", "-t", "--stage", "--", *pathspecs) or ():
            if not row.startswith("H 100"):  # most rows of a large index need no parsing
                header, _, path = row.partition("\t")
                tag, mode, _ = header.split(" ", 2)
                yield _IndexEntry(path, mode, tag == "S")

    def _get_excludes_files(self, config_files: list[str]) -> list[str]:
        """Return the absolute path in `core.excludesFile` as a list, which is empty if it is unset.

        The result is cached until one of `config_files` changes.
        """
        signatures = tuple(map(disk.read_signature, config_files))
        paths = self._excludes_cache.get(signatures)
        if paths is None:
            values = self.run_for_fields(
                "config", "-z", "--path", "--default=", "core.excludesFile"
            )
            paths = [join_path(self.top_level, value) for value in values or () if value]
            self._excludes_cache = {signatures: paths}
        return paths

    @cached_property
    def metadata_files(self) -> dict[str, str]:
        """The absolute path of each of `_METADATA_FILE_NAMES`, by name."""
        # In a linked worktree or a submodule, `.git` is a file and only git knows the paths.
        if not os.path.isdir(os.path.join(self.top_level, ".git")):
            options = [option for name in _METADATA_FILE_NAMES for option in ("--git-path", name)]
            if fields := self.run_for_fields("rev-parse", *options):
                paths = [join_path(self.directory, path) for path in fields[0].splitlines()]
                return dict(zip(_METADATA_FILE_NAMES, paths, strict=False))
        return {name: join_path(self.top_level, f".git/{name}") for name in _METADATA_FILE_NAMES}
