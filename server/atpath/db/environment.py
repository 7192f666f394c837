"""What a revision gets from the command line, the library's caller or the editor."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from atpath.project.options import UserOptions

if TYPE_CHECKING:
    from atpath.base.disk import FileContent
    from atpath.db.file_list import FileList
    from atpath.project.config import Config, ValidNames


class ServerState(NamedTuple):
    """What only the language server has. Both fields take a project root."""

    get_file_list: Callable[[str], "FileList"]  # the latest version, from the file index
    # A project keeps its last valid config while its config file has an error.
    last_valid_configs: dict[str, "Config"]


class Environment(NamedTuple):
    """The settings and the unsaved texts of a revision. Queries read them only through inputs."""

    options: UserOptions
    workspace_folders: Sequence[str]  # the editor's, or else the working directory
    load_valid_names: Callable[[], "ValidNames"]  # a function, because it imports the rules
    root: str | None = None  # a real path that is the root for every file; None detects the roots
    overlays: Mapping[str, "FileContent"] = {}  # contents that replace the disk's, by real path
    draft_directories: Mapping[str, str] = {}  # the directory that each draft was written for
    can_run_git: bool = True  # if false, only the results that git has already given are used
    server: ServerState | None = None
