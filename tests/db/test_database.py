"""The memoization rules of the query database, on small queries over real files."""

import pytest

from atpath.api.options import create_environment
from atpath.base.errors import AtpathError
from atpath.db import files
from atpath.db.database import Database, Revision, add_notice, query

calls = []


@query
def count_lines(revision, path):
    calls.append("count_lines")
    content = files.read_file(revision, path)
    if isinstance(content, str):
        raise AtpathError(content)
    if not content.text:
        add_notice(revision, "empty")
    return content.line_count


@query
def describe_file(revision, path):
    calls.append("describe_file")
    try:
        return f"{count_lines(revision, path)} lines"
    except AtpathError:
        return "unreadable"


@pytest.fixture
def start_revision(project):
    """A function that starts the next revision of one database, and clears `calls`."""
    database = Database()

    def start_revision():
        calls.clear()
        return Revision(database, create_environment({}))

    return start_revision


def test_equal_value_does_not_invalidate_dependents(project, start_revision):
    path = str(project.write({"a.md": "1\n2\n"}) / "a.md")
    assert describe_file(start_revision(), path) == "2 lines"
    project.write({"a.md": "1\n2\n"})
    assert (describe_file(start_revision(), path), calls) == ("2 lines", [])
    project.write({"a.md": "3\n4\n"})
    assert (describe_file(start_revision(), path), calls) == ("2 lines", ["count_lines"])
    project.write({"a.md": "5\n"})
    assert describe_file(start_revision(), path) == "1 lines"


def test_cache_hit_records_dependency(project, start_revision):
    path = str(project.write({"a.md": "1\n"}) / "a.md")
    revision = start_revision()
    count_lines(revision, path)
    describe_file(revision, path)
    project.write({"a.md": "1\n2\n"})
    assert describe_file(start_revision(), path) == "2 lines"


def test_handled_error_keeps_dependencies(project, start_revision):
    path = str(project / "a.md")
    assert describe_file(start_revision(), path) == "unreadable"
    project.write({"a.md": "1\n"})
    assert describe_file(start_revision(), path) == "1 lines"


def test_notice_repeats_only_while_its_memo_is_valid(project, start_revision):
    path = str(project / "a.md")
    for text, expected_notices in (("", ["empty"]), ("", ["empty"]), ("1\n", [])):
        project.write({"a.md": text})
        revision = start_revision()
        describe_file(revision, path)
        assert list(revision.notices) == expected_notices


def test_old_revision_keeps_its_values(project, start_revision):
    path = str(project.write({"a.md": "1\n"}) / "a.md")
    old_revision = start_revision()
    count_lines(old_revision, path)
    project.write({"a.md": "1\n2\n"})
    assert describe_file(start_revision(), path) == "2 lines"
    assert describe_file(old_revision, path) == "1 lines"
    assert describe_file(start_revision(), path) == "2 lines"


def test_garbage_collection_drops_unused_memos(project, start_revision):
    first_revision, last_revision = start_revision(), start_revision()
    for number in range(3000):
        files.get_status(first_revision, str(project / str(number)))
    files.get_status(last_revision, str(project.root))
    last_revision.database.collect_garbage(last_revision)
    assert len(last_revision.database.memos) == 1
