"""What an author may have intended with a scope pattern that matches no file."""

import re
from collections.abc import Iterator

CURLY_QUOTES = "\u2018\u2019\u201c\u201d\u201e"
_COMMA_OUTSIDE_BRACES = r",\s*(?![^{]*\})"
# The syntax of other tools, each with the replacement that all agents accept
_REPLACEMENTS = (
    (f"^[{CURLY_QUOTES}]|[{CURLY_QUOTES}]$", ""),
    (r"""\s+#.*|^[\["']+(?=\*|.*["'])|["']\]?$""", ""),  # a comment, quotes or list brackets
    (r"\\(?![\[\]()])", "/"),  # Windows separators
    (r"^(?:\./|/)+|(?<=/)/+|(?<=[{,]) +", ""),  # extra slashes, and spaces in braces
    (r"/$", "/**"),
    (r"\*\*(?=\.)", "**/*"),
    (r"(?<![^/])([\[(])([^/*]+)([\])])(?![^/])", r"\\\1\2\\\3"),  # a route such as [id]
)


def iter_corrected_globs(pattern: str, package: str) -> Iterator[list[str]]:
    """Yield lists of globs that could replace `pattern`, the most likely first.

    `package` is the rule's search directory relative to the project root, or ".".
    """
    globs = re.split(_COMMA_OUTSIDE_BRACES, pattern)
    for regex, replacement in _REPLACEMENTS:
        globs = [re.sub(regex, replacement, glob) for glob in globs]
    yield globs
    yield [f"{glob}/**" if "*" not in glob else glob for glob in globs]
    yield [glob if "/" in glob else f"**/{glob}" for glob in globs]
    if package != ".":
        yield [glob.removeprefix(f"{package}/") for glob in globs]
        yield [f"{package}/{glob}" for glob in globs]
