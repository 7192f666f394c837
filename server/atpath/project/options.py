"""The options that a user sets outside the project, in the editor or on the command line."""

from collections.abc import Mapping
from typing import NamedTuple

DIRECTORY_MODES = ("list", "read", "ignore")  # what a mention of a directory can attach


class UserOptions(NamedTuple):
    """The user's options. No file in a project can change them."""

    allow_outside: bool = False  # read files outside the project root
    allow_secrets: bool = False  # read files that look like secrets
    dialect: str | None = None  # None infers each prompt's dialect
    defaults: Mapping[str, object] = {}  # editor settings, which the project's config overrides
    overrides: Mapping[str, object] = {}  # flags, which override the project's config
