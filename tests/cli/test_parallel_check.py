"""The multi-process check, which the CLI uses for many prompts."""

import json

import atpath
from samples import DOCUMENT_PATH


def test_parallel_check_equals_single_process_check(project):
    """The CLI distributes prompts across processes, and the library uses only one."""
    prompts = {f".claude/commands/c{n:03}.md": "Read @docs/a.md" for n in range(300)}
    prompts |= {f".claude/commands/c{n}.md": "Read @docs/b.md and `old/c.py`" for n in (200, 201)}
    prompts |= {".claude/commands/c007.md": "Read @docs/a.mb", "CLAUDE.md": "@docs/b.md"}
    project.write({**prompts, "docs/a.md": "A", "docs/b.md": "See @docs/a.md", "old/c.py": "c"})
    project.commit().run_git("mv", "old", "new")
    actual = json.loads(project.run("check", "--output-format=json").stdout)
    assert actual == [diagnostic._asdict() for diagnostic in atpath.check()]
    codes = {diagnostic["code"] for diagnostic in actual}
    assert {"missing-file", "stale-path", "wrong-base"} <= codes
    assert "Checked 301 prompts" in project.run("check").stdout


def test_parallel_check_of_directory_includes_outside_referrers(project):
    project.write({f"many/{index}.prompt.md": "Text" for index in range(220)})
    project.write({"many/7.prompt.md": "@docs/x.md", DOCUMENT_PATH: "@src/a.py", "src/a.py": ""})
    assert project.run("check", "many").returncode == 0
    project.write({"pkg/CLAUDE.md": "@../docs/x.md"})
    result = project.run("check", "many", "--output-format=concise")
    assert result.returncode == 1
    assert result.stdout.startswith("docs/x.md:1:1")
