"""The `too-large` rule."""

import atpath
from samples import LINE_OF_100_BYTES


def test_codex_limit_is_reported_at_truncation_point(project):
    project.write({"AGENTS.md": LINE_OF_100_BYTES * 400})
    (diagnostic,) = atpath.check()
    assert (diagnostic.code, diagnostic.line, diagnostic.column, diagnostic.agents) == (
        "too-large",
        328,
        69,
        ["codex"],
    )
    project.write(
        {
            "AGENTS.md": LINE_OF_100_BYTES * 300,
            "svc/AGENTS.md": LINE_OF_100_BYTES * 50,
            "ui/AGENTS.md": LINE_OF_100_BYTES,
        }
    )
    assert [(d.path, d.line) for d in atpath.check()] == [("svc/AGENTS.md", 28)]
    assert atpath.check("svc/AGENTS.md") == atpath.check()
    project.write({".codex/config.toml": "project_doc_max_bytes = 40000"})
    assert atpath.check() == []


def test_codex_limit_counts_bytes(project):
    (diagnostic,) = atpath.check(
        project.write({"AGENTS.md": ("é" * 49 + "\r\n") * 400}) / "AGENTS.md"
    )
    assert (diagnostic.line, diagnostic.column) == (328, 35)
