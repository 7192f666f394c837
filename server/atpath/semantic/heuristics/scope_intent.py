"""Recognizes a front matter field that is intended to restrict a rule to some files."""

from collections.abc import Collection

from atpath.syntax.malformed_front_matter import is_scope_key

_MATCH_ALL_PATTERNS = {"*", "**", "**/*", "**/*.*"}


def is_intended_as_scope(key: str, patterns: Collection[str]) -> bool:
    """Return whether `key` resembles a scope key, and has `patterns` of which none matches all."""
    return bool(patterns) and _MATCH_ALL_PATTERNS.isdisjoint(patterns) and is_scope_key(key)
