"""The queries that find the project of a path, and load its config."""

import os
from hashlib import blake2b
from typing import NamedTuple

from atpath.agents.pattern_matching import is_draft_path
from atpath.base.paths import is_vendored, is_within, to_posix_path, to_relative_path
from atpath.base.secrets.paths import get_ancestor_prefix
from atpath.db import files, roots
from atpath.db.database import Revision, persistent_query, query
from atpath.project.config import (
    CONFIG_FILE_NAMES,
    Config,
    ConfigError,
    read_config_fields,
    read_config_table,
    validate_settings,
)
from atpath.project.options import UserOptions


class Project:
    """A `root`, which is a real path, with its settings. A change of either makes a new project."""

    def __init__(
        self,
        root: str,
        options: UserOptions,
        config: Config,
        *,
        is_home_directory: bool,
        config_error: ConfigError | None,
    ) -> None:
        self.root = root
        self.options = options
        self.config = config
        # The root is only a fallback that contains the home directory, so no path counts as inside.
        self.is_home_directory = is_home_directory
        self.config_error = config_error  # only in the server, which uses the last valid config
        # The part of `root` that is prepended to a relative path before it is checked for secrets.
        self.secret_path_prefix = get_ancestor_prefix(root.split(os.sep))

    def is_project_file(self, path: str) -> bool:
        """Return whether the absolute `path` is inside the root and not part of a dependency."""
        return is_within(path, self.root) and not self.is_dependency(path)

    def is_dependency(self, path: str) -> bool:
        """Return whether the absolute `path` is in a directory of third-party code."""
        return is_vendored(to_relative_path(path, self.root))

    def is_excluded(self, path: str) -> bool:
        """Return whether the absolute `path` is not a project file, or matches `config.exclude`."""
        if not self.is_project_file(path):
            return True
        return to_relative_path(path, self.root) in self.config.exclude


class ProjectLocation(NamedTuple):
    """A file or directory, with the project that it belongs to."""

    project: Project
    path: str  # absolute; starts with the project's real root if it is inside the project


@query
def locate_file(revision: Revision, path: str) -> ProjectLocation:
    """Return the project of the file at `path`, and the file's absolute path in that project.

    A draft prompt outside the workspace keeps its path, and belongs to the project that it was
    written for. Raise AtpathError if the project's config is invalid.
    """
    path = os.path.abspath(path)
    directory, name = os.path.split(path)
    if is_draft_path(to_posix_path(path)) and not roots.is_in_workspace(revision, directory):
        intended_directory = roots.get_draft_directory(revision, path)
        return ProjectLocation(locate_directory(revision, intended_directory).project, path)
    parent = locate_directory(revision, directory)
    return ProjectLocation(parent.project, os.path.join(parent.path, name))


@query
def locate_directory(revision: Revision, directory: str) -> ProjectLocation:
    """Return the project of the absolute `directory`, and the directory's path in that project.

    Raise AtpathError if the project's config is invalid.
    """
    root, path = roots.find_project_root(revision, directory)
    return ProjectLocation(load_project(revision, root), path)


@query
def load_project(revision: Revision, root: str) -> Project:
    """Return the project at `root`, with the editor's defaults, its config file and the flags.

    The last of those wins. Raise SettingError for a bad default or flag and, except in the server,
    ConfigError for an invalid config file.
    """
    environment = roots.read_settings(revision)
    options, server = environment.options, environment.server
    valid_names = environment.load_valid_names()
    _get_config_digest(revision, root)
    config_error = None
    try:
        file_fields = read_config_fields(root, environment.workspace_folders[0], valid_names)
    except ConfigError as error:
        if not server:
            raise
        config, config_error = server.last_valid_configs.get(root, Config()), error
    else:
        default_fields = validate_settings(options.defaults, valid_names)
        override_fields = validate_settings(options.overrides, valid_names)
        config = Config(**default_fields | file_fields | override_fields)
        if server:
            server.last_valid_configs[root] = config
    is_home = roots.is_home_root(revision, root)
    return Project(root, options, config, is_home_directory=is_home, config_error=config_error)


@persistent_query
def _get_config_digest(revision: Revision, root: str) -> bytes:
    """Return a hash of atpath's settings in `root`, which other tools' settings do not change.

    In the server it covers the whole config file, because a diagnostic may point into that.
    """
    for name in CONFIG_FILE_NAMES:
        path = os.path.join(root, name)
        if files.get_status(revision, path)[0] == "symlink":
            files.get_real_path(revision, path)
        files.get_file_digest(revision, path)
    try:
        config = read_config_table(root, root)
        description = repr(config if revision.environment.server else (config.path, config.table))
    except ConfigError as error:
        description = repr((error.path, error.problem, error.text))
    return blake2b(description.encode(), digest_size=16).digest()
