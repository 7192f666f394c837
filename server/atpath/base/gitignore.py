"""Matches paths against .gitignore patterns. pathspec is slow to import, so it loads lazily."""

from collections.abc import Iterable
from typing import Final

# By default pathspec uses re2 or hyperscan where one is installed, and those match differently.
_BACKEND: Final = "simple"


class GitignoreSpec:
    """An ordered list of .gitignore patterns. `path in spec` tests whether it ignores a path."""

    def __init__(self, patterns: Iterable[str] = ()) -> None:
        self.invalid_patterns: list[str] = []  # these match nothing
        self._spec = None
        if patterns := list(patterns):
            from pathspec import GitIgnoreSpec

            self.invalid_patterns = [
                pattern for pattern in patterns if not _is_valid_pattern(pattern)
            ]
            valid_patterns = (
                pattern for pattern in patterns if pattern not in self.invalid_patterns
            )
            self._spec = GitIgnoreSpec.from_lines(valid_patterns, backend=_BACKEND)

    def match_path(self, path: str) -> bool | None:
        """Return whether the patterns ignore `path`, or None if no pattern matches it.

        False means that the deciding pattern starts with `!`.
        """
        return self._spec.check_file(path).include if self._spec else None

    def __contains__(self, path: str) -> bool:
        return bool(self.match_path(path))


def escape_pattern(path: str) -> str:
    """Return a .gitignore pattern, anchored at the root, that matches the relative `path`."""
    characters = (f"\\{character}" if character in "*?[]\\" else character for character in path)
    return "/" + "".join(characters)


def _is_valid_pattern(pattern: str) -> bool:
    """Return whether pathspec can compile the .gitignore `pattern`."""
    import re

    from pathspec import GitIgnoreSpec

    try:
        GitIgnoreSpec.from_lines([pattern], backend=_BACKEND)
    except (ValueError, re.error):
        return False
    return True
