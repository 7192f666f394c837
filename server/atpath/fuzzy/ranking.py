"""Orders the paths that match a query equally well. The order does not depend on the query."""

import re
from enum import IntEnum
from functools import lru_cache

from atpath.base.paths import is_vendored


class Category(IntEnum):
    """The kind of a file, as its path suggests. A lower value ranks first."""

    SOURCE = 0
    TEST = 1
    SNAPSHOT = 2
    VENDORED = 3


_SNAPSHOT_DIRECTORY = re.compile(r"/__(?:\w+_)?snapshots__/|-snapshots/")
_SNAPSHOT_EXTENSIONS = (".snap", ".snapshot", ".ambr", ".golden")
_TEST_DIRECTORY = re.compile(r"/(?:[Tt]ests?|e2e|testdata|__(?:tests?|mocks|fixtures)__)/")
_TEST_NAME = re.compile(r"[._-]test\.|\.spec\.|_spec\.rb|\BTests?\.")


def get_rank_key(path: str) -> tuple[Category, int]:
    """Return the sort key of `path`: its category and its weighted length. Lower is better."""
    name_start = path.rfind("/", 0, -1) + 1
    category = _classify_directory(path[:name_start])
    if category < Category.SNAPSHOT and path.endswith(_SNAPSHOT_EXTENSIONS):
        category = Category.SNAPSHOT
    elif category is Category.SOURCE and _is_test_name(path[name_start:]):
        category = Category.TEST
    return category, get_weighted_length(path)


def get_weighted_length(path: str) -> int:
    """Return the length of `path` with its name counted twice, so that short names rank first."""
    return 2 * len(path) - path.rfind("/", 0, -1)


def _is_test_name(name: str) -> bool:
    """Return whether the file name `name` follows a naming convention for tests."""
    # The substring checks spare most names the regular expression, which is much slower.
    if "est" not in name and "spec" not in name:
        return False
    return name.startswith("test_") or _TEST_NAME.search(name) is not None


@lru_cache(maxsize=256)
def _classify_directory(directory: str) -> Category:
    """Return the category of the files in `directory`, which is empty or ends with `/`."""
    if is_vendored(f"{directory}*"):
        return Category.VENDORED
    if _SNAPSHOT_DIRECTORY.search(f"/{directory}"):
        return Category.SNAPSHOT
    return Category.TEST if _TEST_DIRECTORY.search(f"/{directory}") else Category.SOURCE
