"""Lists the files that git ignores, because agents also read prompts among those."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator

from atpath.base import limits
from atpath.base.paths import get_name, is_vendored, join_path
from atpath.db.database import Revision
from atpath.db.directory_listing import list_scanned_names
from atpath.db.directory_scan import SYMLINK_SUFFIX
from atpath.db.walker import EXCLUDED_DIRECTORY_NAMES


def iter_ignored_files(
    revision: Revision, root: str, ignored_paths: Iterable[str], priority_names: Collection[str]
) -> Iterator[str]:
    """Yield the files in or below `ignored_paths`, which are relative to `root`.

    The search is breadth-first, but starts with paths that have a component in `priority_names`.
    It skips dependencies and nested repositories. Build output can be very large, so it stops
    after `MAX_IGNORED_DIRECTORIES` directories.
    """
    queue: deque[str] = deque()

    def visit_paths(paths: Iterable[str]) -> Iterator[str]:
        """Yield the files in `paths`, and enqueue the directories that are to be searched."""
        for path in paths:
            if path[-1] != "/":
                yield path
            elif _is_excluded_directory(path):
                continue
            elif any(component in priority_names for component in path.split("/")):
                queue.appendleft(path)
            else:
                queue.append(path)

    yield from visit_paths(ignored_paths)
    for _ in range(limits.MAX_IGNORED_DIRECTORIES):
        if not queue:
            return
        yield from visit_paths(_list_entry_paths(revision, root, queue.popleft()))


def _is_excluded_directory(directory: str) -> bool:
    """Return whether `directory`, which ends with `/`, holds dependencies, caches or VCS data."""
    return get_name(directory)[:-1] in EXCLUDED_DIRECTORY_NAMES or is_vendored(f"{directory}*")


def _list_entry_paths(revision: Revision, root: str, directory: str) -> list[str]:
    """Return the paths in `directory`, relative to `root`. A subdirectory's path ends with `/`.

    Returns no paths if `directory` is unreadable or is another repository.
    """
    names = list_scanned_names(revision, join_path(root, directory))
    if ".git" in names or ".git/" in names:
        return []
    return [directory + name.removesuffix(SYMLINK_SUFFIX) for name in names]
