"""Matches a path against the glob of a `FilePattern`.

Substring checks reject most paths before any regular expression is compiled.
"""

import re
from functools import cache

from atpath.agents import AGENTS, STANDARD_AGENT
from atpath.agents.model import FilePattern

_ALL_FILE_PATTERNS = [
    file_pattern
    for agent in (*AGENTS.values(), STANDARD_AGENT)
    for file_pattern in agent.file_patterns
]
_DRAFT_PATTERNS = [
    file_pattern for file_pattern in _ALL_FILE_PATTERNS if file_pattern.role == "draft"
]
_FIRST_DIRECTORIES = {
    file_pattern.glob.partition("/")[0]
    for file_pattern in _ALL_FILE_PATTERNS
    if "/" in file_pattern.glob
}
# The names of the hidden directories that hold agents' files, such as `.claude` and `.github`
AGENT_DIRECTORIES = frozenset(
    name for name in _FIRST_DIRECTORIES if name.startswith(".") and "*" not in name
)


def find_search_directories(file_pattern: FilePattern, path: str) -> list[str]:
    """Return the ancestors of `path` from which `file_pattern` matches it, innermost first.

    `path` starts with `/` and has `/` separators. The results have no trailing slash.
    """
    glob = file_pattern.glob
    comparable_path = path
    if file_pattern.ignores_case:
        glob = glob.lower()
        comparable_path = path[: -len(glob)] + path[-len(glob) :].lower()
    prefix, suffix = _get_literal_affixes(glob)
    if not comparable_path.endswith(suffix) or prefix not in comparable_path:
        return []
    if "*" not in glob:
        return [path[: -len(prefix)]] if comparable_path.endswith(prefix) else []

    directories = []
    offset = comparable_path.rfind(prefix)
    while offset >= 0:
        if _compile_glob(glob).fullmatch(comparable_path, offset + 1):
            directories.append(path[:offset])
        offset = comparable_path.rfind(prefix, 0, offset + len(prefix) - 1)
    return directories


def is_draft_path(path: str) -> bool:
    """Return whether `path` is a temporary file in which an agent passes a prompt to an editor."""
    return any(
        find_search_directories(file_pattern, path)
        for file_pattern in _DRAFT_PATTERNS
        if get_required_substring(file_pattern.glob) in path
    )


@cache
def get_required_substring(glob: str) -> str:
    """Return a lowercase substring that each path matching `glob` has, and few other paths do."""
    literals = re.split(r"\*+", f"/{glob.lower()}")
    ends_with_whole_name = literals[-1].startswith("/")
    return literals[-1] if ends_with_whole_name else max(literals, key=len)


def get_required_suffix(glob: str) -> str:
    """Return the lowercase text that each path matching `glob` ends with."""
    _, suffix = _get_literal_affixes(glob)
    return suffix.lower()


@cache
def _get_literal_affixes(glob: str) -> tuple[str, str]:
    """Return the text before the first `*` of `glob`, and the text after the last.

    The prefix gains a leading slash, and the suffix loses any.
    """
    prefix = "/" + glob.partition("*")[0]
    suffix = glob.rpartition("*")[2].lstrip("/")
    return prefix, suffix


@cache
def _compile_glob(glob: str) -> re.Pattern[str]:
    """Return the regular expression for `glob`, where `**` matches across `/` and `*` does not."""
    regex = re.escape(glob).replace(r"\*\*/", "(?:[^/]+/)*").replace(r"\*\*", ".*")
    return re.compile(re.sub(r"(?:\\\*)+", "[^/]*", regex))  # replaces each remaining `\*`
