"""The list of a project's files and directories, and the queries that search it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import TYPE_CHECKING

from atpath.base.lazy import cached_property
from atpath.base.paths import get_extension
from atpath.base.unicode import fold_case
from atpath.db import directory_listing, git_state, ignore_rules
from atpath.db.database import Revision, input_query, persistent_query, query

if TYPE_CHECKING:
    from atpath.base.globs import GlobSet

_FOLDED_PATHS_PER_CHUNK = 1000
_versions = count()


class FileList:
    """One version of the `paths` in a project that are not ignored. It is never modified.

    Paths are relative to the root, and a directory's path ends with `/`. `ignored_paths` are
    those whose parent directory is not ignored. `is_ignored`, which only the server has,
    tests an existing path without git.
    """

    def __init__(
        self,
        paths: Iterable[str],
        ignored_paths: Sequence[str] = (),
        is_ignored: Callable[[str], bool] | None = None,
    ) -> None:
        self.paths = paths  # it can be iterated repeatedly
        self.ignored_paths = ignored_paths
        self.is_ignored = is_ignored
        self.version = next(_versions)

    @cached_property
    def extensions(self) -> set[str]:
        """The lowercase extensions, without a dot, that occur in `paths`."""
        return set(map(get_extension, self.paths))

    def filter_containing(self, substring: str) -> Iterator[str]:
        """Yield the paths that contain `substring`, ignoring case, in the order of `paths`.

        One search through a joined text is about a hundred times faster than a loop over the paths.
        """
        paths, text = self._searchable_paths
        needle = _encode_folded(substring)
        index = line_start = 0
        while (offset := text.find(needle, line_start)) >= 0 and index < len(paths):
            index += text.count(b"\0", line_start, offset)
            yield paths[index]
            index += 1
            line_start = text.index(b"\0", offset) + 1

    def filter_matching(self, globs: "GlobSet") -> Iterator[str]:
        """Yield each file that matches `globs`, once."""
        seen_paths = set()
        for substring in globs.list_required_substrings():
            for path in self.filter_containing(substring):
                if path[-1] != "/" and path not in seen_paths and globs.matches(path):
                    seen_paths.add(path)
                    yield path

    @cached_property
    def _searchable_paths(self) -> tuple[list[str], bytes]:
        """The paths as a list, and as one case-folded text with a NUL after each."""
        paths = list(self.paths)
        # Folding a text with one non-ASCII character takes twelve bytes for each character.
        starts = range(0, len(paths), _FOLDED_PATHS_PER_CHUNK)
        chunks = ([*paths[start : start + _FOLDED_PATHS_PER_CHUNK], ""] for start in starts)
        return paths, b"".join(_encode_folded("\0".join(chunk)) for chunk in chunks)


def get_file_list(revision: Revision, root: str) -> FileList:
    """Return the file list of the project at `root`. Raise AtpathError if it has too many paths."""
    if revision.environment.server:
        _get_index_version(revision, root)
        return revision.call_untracked(_get_indexed_file_list, revision, root)
    return _load_walked_file_list(revision, root)


@persistent_query
def has_extension(revision: Revision, root: str, extension: str) -> bool:
    """Return whether a file below `root` has `extension`, which is lowercase and has no dot."""
    return extension in get_file_list(revision, root).extensions


@persistent_query
def has_glob_match(revision: Revision, root: str, glob_fields: tuple[object, ...]) -> bool:
    """Return whether a file below `root` matches the `GlobSet` that has `glob_fields`."""
    from atpath.base.globs import GlobSet

    return any(get_file_list(revision, root).filter_matching(GlobSet._make(glob_fields)))


@persistent_query
def find_by_name(revision: Revision, root: str, name: str) -> tuple[str, ...]:
    """Return the sorted paths below `root` whose last component is `name`, ignoring case."""
    name = fold_case(name.rstrip("/"))
    paths = get_file_list(revision, root).filter_containing(name)
    return tuple(
        sorted(path for path in paths if fold_case(path.rstrip("/").rpartition("/")[2]) == name)
    )


def _encode_folded(text: str) -> bytes:
    """Return `text` case-folded and in UTF-8, which takes less memory than a wide string."""
    return fold_case(text).encode("utf-8", "surrogatepass")


@input_query
def _get_indexed_file_list(revision: Revision, root: str) -> FileList:
    """Return the file list that the server's index has now for `root`."""
    assert revision.environment.server
    return revision.environment.server.get_file_list(root)


@input_query
def _get_index_version(revision: Revision, root: str) -> int:
    """Return the version of `_get_indexed_file_list`, so that no memo keeps an old list alive."""
    return revision.call_untracked(_get_indexed_file_list, revision, root).version


@query
def _load_walked_file_list(revision: Revision, root: str) -> FileList:
    """Return the result of `_walk_project` for `root` as a file list."""
    paths, ignored_paths = (
        text.split("\0") if text else [] for text in _walk_project(revision, root)
    )
    return FileList(paths, ignored_paths)


@persistent_query
def _walk_project(revision: Revision, root: str) -> tuple[str, str]:
    """Return the paths below `root` and the outermost ignored ones, each joined with NUL."""
    from atpath.db.walker import FileWalker

    list_names = partial(directory_listing.list_scanned_names, revision)

    ignore_matcher = git_state.get_ignore_matcher(revision, root)
    top_level = git_state.find_top_level(revision, root)
    if top_level:  # a tracked file is listed even if a rule ignores it
        git_state.depend_on_changes(revision, top_level, None, includes_edits=False)
    walker = FileWalker(root, ignore_matcher, list_names=list_names)
    paths = walker.refresh().added
    ignore_rules.depend_on_rule_files(revision, top_level, walker.list_rule_files())
    return "\0".join(paths), "\0".join(walker.list_ignored())
