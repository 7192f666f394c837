"""Consistency of a snapshot while files change."""

from atpath.api.options import create_revision
from atpath.db.snapshot import open_snapshot
from atpath.ide.expansion import build_expansion
from atpath.semantic.discovery import create_dialect_binding
from atpath.semantic.load_graph import build_load_graph


def test_snapshot_tolerates_file_deleted_or_changed_during_request(project):
    project.write({"a.prompt": "@a.md @b.md:1 @b.md:2", "a.md": "", "b.md": "1\n2\n"})
    snapshot = open_snapshot(create_revision({}), "a.prompt")
    snapshot.resolve_path(str(project / "a.md"))
    snapshot.read_content(snapshot.resolve_path(str(project / "b.md")))
    project.write({"b.md": ""})
    (project / "a.md").unlink()
    graph = build_load_graph(
        snapshot, create_dialect_binding(snapshot, "standard", str(project / "a.prompt"))
    )
    assert [skip.reason for skip in build_expansion(graph).skipped] == ["unreadable"]
    assert [attachment.text for attachment in graph.attachments] == ["1\n", "2\n"]
