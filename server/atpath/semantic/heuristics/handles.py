"""Tells a mention of a directory from a user handle or a package that has the same name."""

from atpath.semantic.model import IntendedTarget


def is_handle(intended: IntendedTarget) -> bool:
    """Return whether `intended` names a directory with a single word, as `@docs` does.

    That is more likely a user handle or a package scope than a mention of the directory.
    """
    path = intended.reference.path
    is_directory = intended.target.kind == "directory"
    return is_directory and "/" not in path and is_handle_or_package_shaped(path)


def is_handle_or_package_shaped(path: str) -> bool:
    """Return whether `path` has no dot and no trailing slash, like `docs` or `scope/package`."""
    return "." not in path and not path.endswith("/")
