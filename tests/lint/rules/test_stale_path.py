"""The `stale-path` rule."""

import pytest

import atpath
from projects import list_diagnostics, move_with_git, run_fix
from samples import SOURCE_CODE, generate_source


@pytest.mark.parametrize(
    "text",
    [
        "The parser is `lib/parse.go`",
        "The parser is lib/parse.go.",
        "解析器在lib/parse.go中",
        "See `lib/parse.go:3`\r\nand more\r\n",
    ],
)
def test_plain_path_is_tracked_through_multiple_renames(project, text):
    project.write({"lib/parse.go": SOURCE_CODE, "lib/other.go": "", "CLAUDE.md": text}).commit()
    move_with_git(
        move_with_git(project, "lib/parse.go", "lib/read.go"), "lib/read.go", "core/read.go"
    )
    (diagnostic,) = atpath.check()
    assert diagnostic.code == "stale-path" and "moved to core/read.go on 20" in diagnostic.message
    project.run_in_process("check", "--fix", "--unsafe-fixes")
    assert (project / "CLAUDE.md").read_bytes().decode() == text.replace("lib/parse", "core/read")


@pytest.mark.parametrize("text", ["Run `go vet ./lib/a.go`", "```sh\ngo run lib/a.go\n```"])
def test_path_in_command_has_only_unsafe_fix(project, text):
    move_with_git(
        project.write({"lib/a.go": SOURCE_CODE, "CLAUDE.md": text}).commit(), "lib", "core"
    )
    assert list_diagnostics() == [("CLAUDE.md", "stale-path", "warning")]
    assert run_fix(project, "CLAUDE.md") == text
    assert run_fix(project, "CLAUDE.md", unsafe=True) == text.replace("lib", "core")


def test_deleted_file_has_date_and_no_safe_fix(project):
    project.write({"a/b.py": SOURCE_CODE, "c/b.py": "", "CLAUDE.md": "See `a/b.py`"}).commit()
    project.run_git("rm", "-q", "a/b.py")
    assert "deleted since the last commit" in atpath.check()[0].message
    project.commit()
    assert "deleted on 20" in atpath.check()[0].message
    assert run_fix(project, "CLAUDE.md") == "See `a/b.py`"


@pytest.mark.parametrize(
    ("same_name_path", "expected_count"), [("app/deep/a.py", 0), ("other/a.py", 1)]
)
def test_bare_name_is_not_stale_if_subdirectory_has_same_name(
    project, same_name_path, expected_count
):
    project.write(
        {"app/a.py": SOURCE_CODE, same_name_path: "", "app/CLAUDE.md": "See `a.py`"}
    ).commit()
    project.run_git("rm", "app/a.py")
    assert len(list_diagnostics()) == expected_count


def test_document_attached_by_command_is_checked(project):
    document_text = "Then @src/a.py and `src/a.py`"
    project.write({".claude/commands/go.md": "@docs/flow.md", "docs/flow.md": document_text})
    move_with_git(
        project.write({"src/a.py": SOURCE_CODE, "docs/other.md": document_text}).commit(),
        "src",
        "lib",
    )
    assert {path for path, *_ in list_diagnostics()} == {"docs/flow.md"}
    assert run_fix(project, "docs/flow.md", unsafe=True) == document_text.replace("src", "lib")
    assert (project / "docs/other.md").read_text() == document_text


@pytest.mark.parametrize(
    "text",
    [
        "Never edit `src/old.py` by hand",
        "Do not delete `src/old.py`",
        "## 1.2 Parsing\n\nThe parser is `src/old.py`",
        "1.2.3 The parser is `src/old.py`",
        "Edit `src/old.py`.\nIf `src/old.py` fails, retry.",
    ],
)
def test_plain_path_is_reported_with_only_unsafe_fix(project, text):
    project.write({"src/old.py": generate_source("x"), "CLAUDE.md": text}).commit()
    move_with_git(project, "src/old.py", "lib/new.py")
    assert list_diagnostics() == [("CLAUDE.md", "stale-path", "warning")] * text.count("src/old.py")
    assert run_fix(project) == text
    assert run_fix(project, unsafe=True) == text.replace("src/old", "lib/new")


def test_history_applies_only_to_paths_inside_plugin(project):
    agent = "Search the `helper/` directory of the user's project, and `src/a.py`."
    files = {
        "helper/.claude-plugin/plugin.json": "{}",
        "helper/agents/a.md": f"---\nname: a\ndescription: d\n---\n{agent}\nRun `scripts/x.py`\n",
        "helper/commands/go.md": "Read @src/a.py and @${CLAUDE_PLUGIN_ROOT}/scripts/x.py\n",
    }
    project.write(
        {**files, "src/a.py": generate_source("a"), "helper/scripts/x.py": generate_source("x")}
    )
    move_with_git(project.commit(), "helper/scripts/x.py", "helper/scripts/y.py")
    move_with_git(project, "src", "lib").run_in_process("check", "--fix", "--unsafe-fixes")
    for name, text in files.items():
        assert (project / name).read_text() == text.replace("x.py", "y.py")
    move_with_git(project.commit(), "helper", "plugins/helper")
    assert list_diagnostics() == [("plugins/helper/commands/go.md", "missing-file", "information")]
