"""The keywords and path arguments that all library functions accept."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, TypedDict

from atpath.base.errors import AtpathError
from atpath.base.paths import UNNAMED_STDIN, to_real_path
from atpath.base.unicode import count_utf8_bytes
from atpath.db.database import Database, Revision
from atpath.db.environment import Environment
from atpath.lint.severity import SEVERITIES
from atpath.project.options import UserOptions

if TYPE_CHECKING:
    from atpath.base.disk import FileContent
    from atpath.project.config import ValidNames

PathArgument = str | os.PathLike[str]
_BOM = "\ufeff"


class ApiOptions(TypedDict, total=False):
    """The CLI's common flags, as keywords. For None, the project's config applies."""

    root: PathArgument | None
    agent: str | Sequence[str] | None
    dialect: str | None
    allow_outside: bool
    allow_secrets: bool
    directories: Literal["list", "read", "ignore"] | None
    max_lines: int | None
    max_total_bytes: int | None


def create_revision(
    options: ApiOptions, contents: Mapping[str, "FileContent"] | None = None
) -> Revision:
    """Return a revision of a new database for `options`, with `contents` as overlays, by path."""
    overlays = {to_real_path(path): content for path, content in (contents or {}).items()}
    return Revision(Database(), create_environment(options)._replace(overlays=overlays))


def create_environment(options: ApiOptions) -> Environment:
    """Return the environment of the working directory, in which `options` override each config.

    Raise TypeError for an unknown keyword, and AtpathError for an invalid dialect or root.
    """
    if unknown_keys := options.keys() - ApiOptions.__optional_keys__:
        raise TypeError(f"unexpected keyword {min(unknown_keys)!r}")
    settings = {
        "agents": get_agent_names(options),
        "directories": options.get("directories"),
        "max-lines": options.get("max_lines"),
        "max-total-bytes": options.get("max_total_bytes"),
    }
    dialect, root = options.get("dialect"), options.get("root")
    if dialect is not None and dialect not in (dialects := load_valid_names().dialects):
        raise AtpathError(f"unknown dialect '{dialect}'; use one of {', '.join(dialects)}")
    if root is not None and not os.path.isdir(root):
        raise AtpathError(f"{root}: the root is not a directory")
    user_options = UserOptions(
        allow_outside=options.get("allow_outside", False),
        allow_secrets=options.get("allow_secrets", False),
        dialect=dialect,
        overrides={key: value for key, value in settings.items() if value is not None},
    )
    real_root = None if root is None else to_real_path(root)
    return Environment(user_options, [os.getcwd()], load_valid_names, real_root)


def load_valid_names() -> "ValidNames":
    """Return the names that settings may use. This imports the agents and all rules."""
    from atpath.agents import AGENTS, AGENTS_BY_DIALECT
    from atpath.lint.registry import RULES
    from atpath.project.config import ValidNames

    return ValidNames(AGENTS, AGENTS_BY_DIALECT, RULES, SEVERITIES)


def get_text_path(path: PathArgument | None, options: ApiOptions) -> str:
    """Return the path at which a text is analyzed: `path`, or else a placeholder name.

    The placeholder is in the root that `options` gives, or in the working directory.
    """
    if path is None:
        return os.path.join(options.get("root") or "", UNNAMED_STDIN)
    return os.fspath(path)


def get_agent_names(options: ApiOptions) -> list[str] | None:
    """Return the `agent` keyword of `options` as a list, or None if it is not set."""
    agent = options.get("agent")
    if agent is None:
        return None
    return [agent] if isinstance(agent, str) else list(agent)


def to_path_list(paths: PathArgument | Iterable[PathArgument]) -> list[str]:
    """Return `paths`, which is one path or several, as a list of strings."""
    if isinstance(paths, str | os.PathLike):
        return [os.fspath(paths)]
    return [os.fspath(path) for path in paths]


def to_file_content(text: "str | FileContent") -> "FileContent":
    """Return `text` as the content of a file, with any byte order mark separated from it."""
    from atpath.base.disk import FileContent

    if not isinstance(text, str):
        return text
    return FileContent(
        text.removeprefix(_BOM), count_utf8_bytes(text), has_bom=text.startswith(_BOM)
    )
