"""Matches many paths against shell globs, which may have `**`, braces and extglob groups."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from atpath.base.wildcards import is_within_glob_limits

# A part of a glob that is not literal text: an escape, a character class, braces, a group, `**`
# with its slashes, or any other special character
_GLOB_SYNTAX = r"\\.|\[.*\]|\{.*\}|\(.*\)|/?\*\*/?|[*?!@+\[\]{}()]"
_NEVER_MATCHES = "(?!)"


class GlobSet(NamedTuple):
    """A list of globs and their options. The paths to match are relative to the project root."""

    globs: tuple[str, ...]
    base_directory: str = ""  # the directory that the globs are relative to, with a trailing slash
    # If true, the last matching glob decides, and a match of a directory includes all below it.
    # If false, any glob may match, and `!glob` matches every path that `glob` does not.
    uses_gitignore_rules: bool = False
    ignores_case: bool = False
    supports_extglob: bool = False  # groups such as `@(ts|js)`

    def matches(self, path: str) -> bool:
        """Return whether `path` is below `base_directory` and matches the globs."""
        return path.startswith(self.base_directory) and _create_matcher(self)(
            path[len(self.base_directory) :]
        )

    def list_required_substrings(self) -> list[str]:
        """Return texts of which each matching path contains at least one, ignoring case."""
        has_negation = any(glob.startswith("!") for glob in self.globs)
        if has_negation and not self.uses_gitignore_rules:
            return [""]  # a path can match by lacking a text
        literals = (max(re.split(_GLOB_SYNTAX, glob), key=len) for glob in self.globs)
        return list(dict.fromkeys(literals))


class _CompiledGlob(NamedTuple):
    """One glob of a `GlobSet`, as a regular expression."""

    regex: re.Pattern[str]
    is_negated: bool  # the glob starts with `!`, which `regex` omits


@lru_cache(maxsize=1024)
def _create_matcher(glob_set: GlobSet) -> Callable[[str], bool]:
    """Return a predicate: whether a path relative to the base directory matches `glob_set`."""
    compiled_globs = []
    for glob in glob_set.globs:
        regex = _compile_glob(
            glob.removeprefix("!"), glob_set.ignores_case, glob_set.supports_extglob
        )
        compiled_globs.append(_CompiledGlob(regex, is_negated=glob.startswith("!")))
    matches = _matches_like_gitignore if glob_set.uses_gitignore_rules else _matches_any_glob
    return partial(matches, compiled_globs)


def _matches_any_glob(globs: list[_CompiledGlob], path: str) -> bool:
    """Return whether `path` matches any plain glob in `globs`, or fails to match a negated one."""
    return any(bool(glob.regex.match(path)) != glob.is_negated for glob in globs)


def _matches_like_gitignore(globs: list[_CompiledGlob], path: str) -> bool:
    """Return whether `globs` include `path` or one of its parent directories.

    The last matching glob decides for each. As in git, a negated glob cannot exclude a path from a
    directory that is included.
    """
    directories = [path[: slash.end()] for slash in re.finditer("/", path)]
    for candidate in (*directories, path):
        for glob in reversed(globs):
            if glob.regex.match(candidate):
                if not glob.is_negated:
                    return True
                break
    return False


@lru_cache(maxsize=1024)
def _compile_glob(pattern: str, ignores_case: bool, supports_extglob: bool) -> re.Pattern[str]:
    """Return the regular expression for the glob `pattern`.

    The expression matches nothing if `pattern` contains `//` or exceeds the limits on globs.
    `ignores_case` and `supports_extglob` are the options of its `GlobSet`.
    """
    from wcmatch import glob

    if "//" in pattern or not is_within_glob_limits(pattern):
        return re.compile(_NEVER_MATCHES)
    flags = glob.GLOBSTAR | glob.DOTGLOB | glob.BRACE | glob.FORCEUNIX
    if ignores_case:
        flags |= glob.IGNORECASE
    if supports_extglob:
        flags |= glob.EXTGLOB
    regexes, _ = glob.translate(pattern, flags=flags)
    return re.compile("|".join(regexes) or _NEVER_MATCHES)
