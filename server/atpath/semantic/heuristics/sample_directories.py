"""Recognizes directories of templates, fixtures and skills, in which no agent is started."""

import re

from atpath.agents.pattern_matching import AGENT_DIRECTORIES
from atpath.base.paths import get_parent, join_path, to_relative_path
from atpath.db.project_queries import project_query
from atpath.db.snapshot import Snapshot

# The whole name of a directory of sample projects: `email-templates` is an ordinary package.
_SAMPLE_DIRECTORY = r"(?i)(?:^|/)[._]*(?:tests?[-_]?)?(?:fixtures?|templates?|testdata)_*(?:/|$)"


@project_query
def is_working_directory(snapshot: Snapshot, directory: str) -> bool:
    """Return whether an agent is plausibly started in `directory`.

    It is not if `directory` is a skill, or is in templates, fixtures or a directory like `.claude`.
    """
    relative_path = to_relative_path(directory, snapshot.project.root)
    if relative_path == "." or relative_path.startswith("../"):
        return True
    if re.search(_SAMPLE_DIRECTORY, relative_path):
        return False
    if not AGENT_DIRECTORIES.isdisjoint(relative_path.split("/")):
        return False
    return not snapshot.has_entry(join_path(directory, "SKILL.md"))


def is_in_sample_directory(snapshot: Snapshot, path: str) -> bool:
    """Return whether the file at `path` is in a directory of templates or test fixtures."""
    directory = get_parent(to_relative_path(path, snapshot.project.root))
    return re.search(_SAMPLE_DIRECTORY, directory) is not None
