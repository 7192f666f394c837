"""Operations on path strings. Absolute paths are native, and relative paths always use `/`."""

import os
import re
from collections.abc import Collection, Iterable, Iterator

UNNAMED_STDIN = "<stdin>.md"  # the file name of a text that was given no path
# A directory of third-party code, with at least one character of a path inside it
_VENDORED_DIRECTORY = re.compile(
    r"/(?:node_modules|bower_components|vendor|third[_-]party|\.?venv|site-packages)/."
)


def is_within(path: str, directory: str) -> bool:
    """Return whether the absolute `path` is `directory` or is below it. Both are normalized."""
    if os.name == "nt":
        path, directory = os.path.normcase(path), os.path.normcase(directory)
    return (
        path.startswith(directory + os.sep)
        or path == directory
        or (directory[-1] == os.sep and path.startswith(directory))
    )


def to_relative_path(path: str, directory: str) -> str:
    """Return `path` relative to `directory`, or all of `path` if it is on another drive.

    The result has `/` separators.
    """
    if path.startswith(directory + os.sep):
        return to_posix_path(path[len(directory) + 1 :])
    if path == directory:
        return "."
    try:
        return to_posix_path(os.path.relpath(path, directory))
    except ValueError:
        return to_posix_path(path)


def is_absolute(path: str) -> bool:
    """Return whether `path` starts with `/`, `~/` or a drive such as `C:/`, on any platform."""
    return path.startswith(("/", "~/")) or (path[1:3] == ":/" and path[0].isalpha())


def to_posix_path(path: str) -> str:
    """Return `path` with the platform's separator replaced by `/`."""
    return path.replace(os.sep, "/")


def join_path(directory: str, path: str) -> str:
    """Return the normalized path of `path` in `directory`. An absolute `path` stands alone."""
    if os.sep == "/":  # `os.path.join` is slow, and this is called for every mention
        return os.path.normpath(path if path[:1] == "/" else f"{directory.rstrip('/')}/{path}")
    return os.path.normpath(os.path.join(directory, path))


def to_real_path(path: str | os.PathLike[str]) -> str:
    """Return the absolute form of `path` with all symlinks resolved, even while they change."""
    try:
        return os.path.realpath(path)
    except OSError:  # a symlink was removed between its `lstat` and its `readlink`
        return os.path.realpath(path)


def iter_ancestors(directory: str) -> Iterator[str]:
    """Yield the absolute `directory`, and then each of its ancestors up to the file system root."""
    yield directory
    while (parent := os.path.dirname(directory)) != directory:
        yield parent
        directory = parent


def find_parent_of_component(path: str, names: Collection[str]) -> str | None:
    """Return the part of the absolute `path` before its last component in `names`, or None."""
    components = path.split(os.sep)
    indexes = [index for index, component in enumerate(components) if component in names]
    if not indexes:
        return None
    return os.sep.join(components[: indexes[-1]]) or os.sep


def get_parent(path: str) -> str:
    """Return the parent of the relative `path`: `a/b/` for `a/b/c` or `a/b/c/`, and "" for `a`."""
    return path[: path.rfind("/", 0, -1) + 1]


def get_name(path: str) -> str:
    """Return the last component of the relative `path`, with any trailing slash."""
    return path[len(get_parent(path)) :]


def is_vendored(path: str) -> bool:
    """Return whether the relative `path` is inside a directory of third-party code."""
    return _VENDORED_DIRECTORY.search(f"/{path}") is not None


def get_extension(path: str) -> str:
    """Return the lowercase text after the last dot in the name of `path`, or else ""."""
    _, dot, extension = path.rpartition(".")
    return extension.lower() if dot and "/" not in extension and os.sep not in extension else ""


def get_home_directory() -> str:
    """Return the user's home directory, with symlinks resolved."""
    return to_real_path(os.path.expanduser("~"))


def iter_parent_directories(path: str) -> Iterator[str]:
    """Yield the ancestors of the relative `path`: `a/b/`, `a/` and "" for `a/b/c`."""
    while path:
        path = get_parent(path)
        yield path


def collect_parent_directories(paths: Iterable[str]) -> set[str]:
    """Return all ancestors of the relative file `paths`, with trailing slashes, except the root."""
    directories: set[str] = set()
    children = paths
    while parents := {child.rpartition("/")[0] for child in children} - directories - {""}:
        directories |= parents
        children = parents
    return {f"{directory}/" for directory in directories}
