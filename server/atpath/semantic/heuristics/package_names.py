"""Tells `@scope/package` from a path, by the project's package.json files."""

import os
from itertools import islice

from atpath.db.project_queries import project_query
from atpath.db.snapshot import Snapshot
from atpath.semantic.model import AgentFileBinding

_WORKSPACE_DIRECTORIES = ("apps", "packages", "libs", "services")
_MAX_PACKAGES_PER_DIRECTORY = 200


def is_package_name(snapshot: Snapshot, binding: AgentFileBinding, prefix: str) -> bool:
    """Return whether a package.json of the project has a string that starts with `@` and `prefix`.

    `scope/` matches any package of the scope. `scope/name"`, with the quote, matches only that one.
    """
    scope = prefix.partition("/")[0]
    manifests = [
        snapshot.read_unguarded_text(base, "package.json")
        for base in binding.base_directories.primary
    ]
    manifests += _read_workspace_manifests(snapshot, scope)
    return any(f'"@{prefix}' in manifest for manifest in manifests)


@project_query
def _read_workspace_manifests(snapshot: Snapshot, scope: str) -> list[str]:
    """Return the package.json texts of the project root and of its likely workspace packages.

    Packages are looked for in `_WORKSPACE_DIRECTORIES`, in a directory named `scope`, and in the
    root if it has a package.json. The text of a missing file is empty.
    """
    root = snapshot.project.root
    root_manifest = snapshot.read_unguarded_text(root, "package.json")
    parents = [os.path.join(root, name) for name in (*_WORKSPACE_DIRECTORIES, scope)]
    if root_manifest:
        parents.append(root)
    manifests = [root_manifest]
    for parent in parents:
        names = snapshot.list_subdirectories(snapshot.resolve_path(parent))
        for name in islice(names, _MAX_PACKAGES_PER_DIRECTORY):
            directory = os.path.join(parent, name)
            manifests.append(snapshot.read_unguarded_text(directory, "package.json"))
    return manifests
