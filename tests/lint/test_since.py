"""`check --since`: new diagnostics, limits, unusual revisions and converted checkouts."""

import pytest

import atpath
from atpath import AtpathError
from projects import Directory, format_numbered_lines, list_diagnostics, move_with_git
from samples import RULE_PATH

LINE = "123456789\n"
BROKEN_FILES = {"CLAUDE.md": "Read @docs/gone.md first\n"}
MISSING_FILE_DIAGNOSTICS = [("CLAUDE.md", "missing-file", "warning")]
CODEX_CONFIG = {"atpath.toml": 'agents = ["codex"]'}
CONTEXT_BUDGET_CONFIG = {"atpath.toml": "max-context-tokens = 100"}
# (rule code, other files, path of the file over the limit, its line count)
LIMIT_CASES = [
    ("max-tokens", {"atpath.toml": "max-tokens = 100"}, "CLAUDE.md", 100),
    ("max-tokens", {"atpath.toml": "max-tokens = 100", "CLAUDE.md": "@a.md"}, "a.md", 100),
    ("max-context-tokens", CONTEXT_BUDGET_CONFIG, "CLAUDE.md", 100),
    ("max-context-tokens", CONTEXT_BUDGET_CONFIG | {"CLAUDE.md": LINE * 100}, RULE_PATH, 10),
    ("too-large", CODEX_CONFIG, "AGENTS.md", 4000),
    ("too-large", CODEX_CONFIG | {"pkg/AGENTS.md": LINE * 2000}, "AGENTS.md", 2000),
    ("too-large", {"a.prompt.md": "@a.txt"}, "a.txt", 2100),
    ("over-budget", {"atpath.toml": "max-total-bytes = 99", "a.prompt.md": "@a.txt"}, "a.txt", 50),
]


def list_new_codes():
    return [code for _, code, _ in list_diagnostics(since="HEAD")]


def restore_working_tree(project):
    for name in project.run_git("ls-files").splitlines():
        (project / name).unlink()
    project.run_git("checkout", "--", ".")


@pytest.mark.parametrize(("code", "files", "name", "line_count"), LIMIT_CASES)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_exceeded_limit_is_new_only_if_it_grew(project, code, files, name, line_count, newline):
    project.write(files | {name: LINE * line_count}).commit()
    project.run_git("config", "core.autocrlf", str(newline == "\r\n"))
    restore_working_tree(project)
    line = LINE.replace("\n", newline)
    assert [code for _, code, _ in list_diagnostics()] == [code]
    assert list_new_codes() == []
    project.write({name: line * (line_count + 1)})
    assert list_new_codes() == [code]
    project.write({name: f"Title{newline}" + line * (line_count - 1)})
    assert list_new_codes() == []


def test_shrinking_is_not_new_when_another_file_becomes_largest(project):
    project.write(CONTEXT_BUDGET_CONFIG | {"CLAUDE.md": LINE * 100, RULE_PATH: LINE * 60}).commit()
    project.write({"CLAUDE.md": LINE})
    assert list_diagnostics() == [(RULE_PATH, "max-context-tokens", "warning")]
    assert list_new_codes() == []
    (project / "CLAUDE.md").unlink()
    assert list_new_codes() == []


def test_growth_for_one_agent_is_new_while_another_shrinks(project):
    cursor_rule = "---\nalwaysApply: true\n---\n" + LINE
    project.write(CONTEXT_BUDGET_CONFIG | {"CLAUDE.md": LINE * 100, RULE_PATH: LINE * 60})
    project.write({".cursor/rules/r.mdc": cursor_rule}).commit()
    project.write({RULE_PATH: LINE, ".cursor/rules/r.mdc": cursor_rule + LINE})
    assert list_new_codes() == ["max-context-tokens"]


def test_ignored_file_is_not_growth(project):
    project.write(
        CONTEXT_BUDGET_CONFIG | {"CLAUDE.md": LINE * 100, ".gitignore": "*.local.md"}
    ).commit()
    project.write({"CLAUDE.local.md": LINE * 5})
    assert list_new_codes() == []


def test_ignored_attachment_is_not_growth(project):
    project.write({"atpath.toml": "max-tokens = 100", ".gitignore": "local.md"})
    project.write({"CLAUDE.md": "@local.md", "local.md": LINE * 100}).commit()
    assert ("CLAUDE.md", "max-tokens", "warning") in list_diagnostics()
    assert "max-tokens" not in list_new_codes()


def test_renamed_directory_is_not_growth(project):
    project.write(CONTEXT_BUDGET_CONFIG | {"web/CLAUDE.md": LINE * 100}).commit()
    project.run_git("mv", "web", "app")
    assert list_new_codes() == []
    project.write({"new/CLAUDE.md": LINE * 50})
    assert list_diagnostics(since="HEAD") == [("new/CLAUDE.md", "max-context-tokens", "warning")]


@pytest.mark.parametrize("revision", ["HEAD", "@", "HEAD~1", "0" * 40, "0" * 64])
def test_unborn_head_reports_all_diagnostics(project, revision):
    project.write(BROKEN_FILES).run_git("add", "-A")
    assert list_diagnostics(since=revision) == MISSING_FILE_DIAGNOSTICS
    assert project.run_in_process("check", "--since", revision).returncode == 1


@pytest.mark.parametrize("revision", ["HEAD~1", "HEAD^", "HEAD~", "HEAD^^", "HEAD~5", "0" * 40])
def test_revision_before_root_commit_reports_all_diagnostics(project, revision):
    project.write(BROKEN_FILES).commit()
    assert list_diagnostics(since=revision) == MISSING_FILE_DIAGNOSTICS


@pytest.mark.parametrize("revision", ["nowhere", "nowhere~1", "HEAD^2", "HEAD@{9}", "0000", ""])
@pytest.mark.parametrize("has_commit", [False, True])
def test_other_unknown_revisions_are_errors(project, revision, has_commit):
    project.write(BROKEN_FILES)
    if has_commit:
        project.commit()
    with pytest.raises(AtpathError, match="no commit"):
        list_diagnostics(since=revision)


def test_parent_missing_from_shallow_clone_is_error(project):
    project.write(BROKEN_FILES).commit().write({"a.txt": ""}).commit()
    clone = Directory(project.root.parent / "clone")
    clone.run_git("clone", "--depth=1", project.root.as_uri(), ".")
    result = clone.run_in_process("check", "--since=HEAD~1")
    assert result.returncode == 2
    assert "shallow clone" in result.stderr


@pytest.mark.parametrize("attributes", ["", "*.md text eol=crlf\n"])
def test_crlf_checkout_near_codex_limit_is_not_new(project, attributes):
    project.write(CODEX_CONFIG | {"AGENTS.md": LINE * 1600, "pkg/AGENTS.md": LINE * 1600})
    project.write({".gitattributes": attributes}).commit()
    assert list_diagnostics() == []
    project.run_git("config", "core.autocrlf", str(not attributes))
    restore_working_tree(project)
    assert list_diagnostics() == [("pkg/AGENTS.md", "too-large", "warning")]
    assert list_new_codes() == []
    project.run_git("mv", "pkg", "lib")
    assert list_new_codes() == []


def test_committed_crlf_is_not_converted_twice(project):
    project.write(CODEX_CONFIG | {"AGENTS.md": "123456789\r\n" * 4000}).commit()
    project.write({"AGENTS.md": "123456789\r\n" * 4001})
    assert list_new_codes() == ["too-large"]


@pytest.mark.parametrize("has_setting", [True, False])
def test_symlink_checked_out_as_file_is_file_in_baseline(project, has_setting):
    project.write({"AGENTS.md": "Use tabs.\n"})
    (project / "CLAUDE.md").symlink_to("AGENTS.md")
    project.commit().run_git("config", "core.symlinks", "false")
    restore_working_tree(project)
    if not has_setting:
        project.run_git("config", "--unset", "core.symlinks")
    assert not (project / "CLAUDE.md").is_symlink()
    assert list_diagnostics() != []
    assert list_new_codes() == []


def test_symlink_replaced_by_file_is_new(project):
    project.write({"AGENTS.md": "Use tabs.\n"})
    (project / "CLAUDE.md").symlink_to("AGENTS.md")
    project.commit()
    (project / "CLAUDE.md").unlink()
    project.write({"CLAUDE.md": "See AGENTS.md\n"})
    assert list_new_codes() == ["unread-file"]


def test_since_reports_only_new_diagnostics(project):
    project.write({"CLAUDE.md": "@old/gone.md\n@docs/a.md\n", "docs/a.md": "A"}).commit()
    assert project.run_in_process("check").returncode == 1
    project.write({"CLAUDE.md": "A new line\n\nNow @old/gone.md\n@docs/a.md\n"})
    assert project.run_in_process("check", "--since=HEAD").returncode == 0

    project.run_git("rm", "-q", "docs/a.md")
    project.commit()
    assert [d.line for d in atpath.check(since="HEAD~1")] == [4]
    assert project.run_in_process("check", "--since=HEAD~1").returncode == 1
    assert atpath.check(since="HEAD") == []


def test_since_follows_renamed_prompt_and_reports_added_duplicate(project):
    text = f"{format_numbered_lines(20)}@old/gone.md\n"
    move_with_git(project.write({"a.prompt.md": text}).commit(), "a.prompt.md", "b.prompt.md")
    assert atpath.check(since="HEAD~1") == []
    project.write({"b.prompt.md": f"Also @old/gone.md\n{text}"})
    assert [d.line for d in atpath.check(since="HEAD~1")] == [1]


@pytest.mark.parametrize("revision", ["nowhere", "--output=x"])
def test_since_rejects_invalid_revision(project, revision):
    result = (
        project.write({"CLAUDE.md": "Hello"})
        .commit()
        .run_in_process("check", f"--since={revision}")
    )
    assert result.returncode == 2 and f"no commit '{revision}'" in result.stderr
