"""Running git: failures, and commands in the repository's config."""

import os

import pytest

from projects import list_diagnostics, list_indexed_files


@pytest.mark.skipif(os.name == "nt", reason="the fake git is a shell script")
@pytest.mark.parametrize("script", ["exit 1", "echo 'fatal: dubious ownership' >&2; exit 128"])
def test_failing_git_is_treated_as_absent_and_reported_once(project, script):
    project.write(
        {".gitignore": "out/", "out/CLAUDE.md": "@no/a.md", "CLAUDE.md": "@no/b.md @out/c.md"}
    )
    project.write({"../bin/git": f"#!/bin/sh\n{script}\n"})
    (project / "../bin/git").chmod(0o755)
    failing_git, absent_git = (
        project.run("check", env={**os.environ, "PATH": str(project.root.parent / directory)})
        for directory in ("bin", "none")
    )
    assert (
        failing_git.stdout == absent_git.stdout
        and "1 prompt: 1 warning, 1 hint" in failing_git.stdout
    )
    assert (failing_git.stderr.count("git does not work"), absent_git.stderr) == (1, "")


def test_check_runs_no_configured_filter_or_diff_command(stale_project):
    for key in ("filter.x.clean", "filter.x.smudge", "diff.x.textconv", "diff.external"):
        stale_project.run_git("config", key, "touch ran; cat")
    stale_project.run_git("config", "core.fsmonitor", "touch ran")
    stale_project.write(
        {".gitattributes": "* filter=x diff=x", "CLAUDE.md": "See `src/a.py`\nMore"}
    )
    assert [code for _, code, _ in list_diagnostics()] == ["stale-path"]
    assert [code for _, code, _ in list_diagnostics(since="HEAD~1")] == ["stale-path"]
    assert not (stale_project / "ran").exists()


def test_indexing_and_check_run_no_configured_command(project, build_index):
    project.write({"CLAUDE.md": "@a.md @old/b.md", "a.md": "", "old/b.md": "text"}).commit()
    project.run_git("mv", "old/b.md", "b.md")
    project.commit().write({".gitattributes": "* filter=x diff=x", "a.md": "changed"})
    script = (
        project.write({"../hook.sh": f"#!/bin/sh\ntouch '{project.root}/../ran'"}) / "../hook.sh"
    )
    script.chmod(0o755)
    keys = "core.fsmonitor", "core.pager", "filter.x.clean", "diff.x.textconv", "diff.external"
    for key in (*keys, "gpg.program"):
        project.run_git("config", key, str(script))
    project.run_git("config", "log.showSignature", "true")
    assert "a.md" in list_indexed_files(build_index(project))
    assert "as renamed in git" in project.run_in_process("check").stdout
    assert not (project / "../ran").exists()
    project.run_git("status")
    assert (project / "../ran").exists(), "plain git must run the configured script"
