"""Analyzes the text of a glob without matching it against any path."""

import re

from atpath.base import limits

# A `{` and the choices after it
_BRACE_GROUP = r"\{[^}]*"
# A run of `*`, or the start of a group: the parts that make a match backtrack
_BACKTRACKING_WILDCARD = r"\*+|[({]"
# A character that starts a wildcard, a group or an escape
_SPECIAL_CHARACTER = r"[*?{\[(\\]"


def is_within_glob_limits(pattern: str) -> bool:
    """Return whether the glob `pattern` is small enough to expand and match quickly on any path."""
    if len(pattern) > limits.MAX_MENTION_CHARACTERS:
        return False
    if len(re.findall(_BACKTRACKING_WILDCARD, pattern)) > limits.MAX_WILDCARDS_PER_PATTERN:
        return False
    expansion_count = 1
    for brace_group in re.findall(_BRACE_GROUP, pattern):
        if ".." in brace_group:  # a range such as `{1..9999}` can be of any size
            return False
        expansion_count *= brace_group.count(",") + 1
    return expansion_count <= limits.MAX_PATTERNS_PER_SCOPE


def get_literal_prefix(pattern: str) -> str:
    """Return the directories before the first wildcard in `pattern`, with a trailing slash.

    Return all of `pattern` if it has no wildcard.
    """
    wildcard = re.search(_SPECIAL_CHARACTER, pattern)
    if not wildcard:
        return pattern
    return pattern[: pattern.rfind("/", 0, wildcard.start()) + 1]
