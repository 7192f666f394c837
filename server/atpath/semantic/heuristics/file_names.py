"""Infers a file's purpose from its name."""

import os

from atpath.base.paths import get_extension

_TEXT_EXTENSIONS = {"md", "mdc", "mdx", "markdown", "txt", "text", "rst", "adoc", "prompt"}
_TEXT_FILE_NAMES = (".cursorrules", ".windsurfrules")
# These have a text extension, but are input for a build tool.
_BUILD_FILE_NAMES = ("CMakeLists.txt", "requirements.txt", "constraints.txt")


def is_text_document(path: str) -> bool:
    """Return whether the name of the file at `path` indicates prose.

    In any other file, such as a script or a Makefile, an `@` is seldom a mention.
    """
    if path.endswith(_TEXT_FILE_NAMES):
        return True
    return get_extension(path) in _TEXT_EXTENSIONS and not path.endswith(_BUILD_FILE_NAMES)


def is_readme(path: str) -> bool:
    """Return whether the file at `path` is a README, which is never a misnamed prompt."""
    return os.path.basename(path).lower().startswith("readme")
