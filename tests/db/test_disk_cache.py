"""The disk cache: what it holds, what it recomputes, and that its state never changes a result."""

import os
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import atpath
from atpath.db import disk_cache
from atpath.lint import prompt_analysis
from projects import Directory, move_with_git
from samples import SOURCE_CODE

TIMESTAMP_SETTLING_SECONDS = 2.1
PROMPT_NAMES = [f".claude/commands/c{number}.md" for number in range(6)]
PROMPT_TEXT = "Read @docs/a.md, `src/b.py`, `lib/none.py` and @scope/package, not @docs/b.md"


@pytest.fixture
def cached_project(project):
    """A repository with a missing file and a stale path, which has been checked once."""
    project.write(dict.fromkeys(PROMPT_NAMES, PROMPT_TEXT))
    project.write({"docs/a.md": "A\n", "src/a.py": SOURCE_CODE, "src/b.py": "b\n"})
    project.write({"CLAUDE.md": "See `src/a.py`", "package.json": "{}"}).commit()
    move_with_git(project, "src/a.py", "src/c.py")
    assert "stale-path" in project.run_in_process("check").stdout
    return project


@pytest.fixture
def checked_files(monkeypatch):
    """The names of the files that are checked in this process from now on."""
    names, check_file = [], prompt_analysis.check_file

    def record_file(file):
        names.append(os.path.basename(file.real_path))
        return check_file(file)

    monkeypatch.setattr(prompt_analysis, "check_file", record_file)
    return names


def assert_cached_equals_uncached(project, *arguments):
    cached = project.run(*arguments or ["check"])
    uncached = project.run_in_process(*arguments or ["check"], "--no-cache")
    assert cached.stdout
    assert (cached.returncode, cached.stdout, cached.stderr) == (
        uncached.returncode,
        uncached.stdout,
        uncached.stderr,
    )


@pytest.mark.parametrize("command", ["check", "context"])
def test_cache_hit_imports_no_analysis_and_runs_no_git(cached_project, command):
    expected = cached_project.run(command).stdout
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "atpath", command],
        capture_output=True,
        encoding="utf-8",
    )
    assert result.stdout == expected
    assert "atpath.db.database" in result.stderr
    assert "atpath.semantic" not in result.stderr and "subprocess" not in result.stderr


def test_only_affected_files_are_checked_again(cached_project, checked_files):
    def list_checked_files():
        checked_files.clear()
        cached_project.run_in_process("check")
        return sorted(set(checked_files))

    cached_project.write({"unrelated.txt": "", "src/unrelated.py": ""})
    assert list_checked_files() == []
    cached_project.write({PROMPT_NAMES[2]: "Another text"})
    assert list_checked_files() == ["c2.md"]
    cached_project.run_git("commit", "-qam", "Edit")
    assert list_checked_files() == []
    cached_project.commit()  # a new file may continue the rename that CLAUDE.md is affected by
    assert list_checked_files() == ["CLAUDE.md"]
    assert_cached_equals_uncached(cached_project)


def test_outdated_results_are_dropped_and_valid_ones_kept(
    cached_project, cache_directory, checked_files
):
    (path,) = cache_directory.iterdir()
    initial_size = path.stat().st_size
    for number in range(40):
        cached_project.write({PROMPT_NAMES[0]: f"Read @docs/gone{number}.md"})
        assert f"docs/gone{number}.md" in cached_project.run_in_process("check").stdout
        assert path.stat().st_size < 3 * initial_size
    assert set(checked_files) == {"c0.md"}
    assert_cached_equals_uncached(cached_project)


def test_results_of_worker_processes_keep_their_dependencies(project):
    names = [f".claude/commands/c{number:03}.md" for number in range(220)]
    project.write({name: f"@docs/{number}.md" for number, name in enumerate(names)})
    project.write({f"docs/{number}.md": "" for number in range(220)})
    assert project.run("check").returncode == 0
    for number in (100, 101):  # adjacent prompts are in different processes
        (project / f"docs/{number}.md").unlink()
    output = project.run("check").stdout
    assert "2 warnings" in output and output == project.run("check", "--no-cache").stdout


def test_edit_that_keeps_size_and_mtime_is_seen(cached_project):
    time.sleep(TIMESTAMP_SETTLING_SECONDS)
    cached_project.run("check")
    path = cached_project / PROMPT_NAMES[0]
    status = path.stat()
    path.write_text(PROMPT_TEXT.replace("@docs/a.md", "@docs/z.md"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    time.sleep(TIMESTAMP_SETTLING_SECONDS)
    assert "docs/z.md does not exist" in cached_project.run("check").stdout


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data + b"more",
        lambda data: data.replace(b"does not exist", b"DOES NOT EXIST"),
        lambda data: bytes(reversed(data)),
    ],
)
def test_damaged_cache_is_ignored(cached_project, cache_directory, damage):
    (path,) = cache_directory.iterdir()
    damaged_data = damage(path.read_bytes())
    assert damaged_data != path.read_bytes()
    path.write_bytes(damaged_data)
    assert_cached_equals_uncached(cached_project)
    assert path.read_bytes() != damaged_data


def test_cache_of_other_code_is_ignored(cached_project, checked_files, monkeypatch):
    expected = cached_project.run_in_process("check").stdout
    assert checked_files == []
    monkeypatch.setattr(sys, "version", "another version")
    assert cached_project.run_in_process("check").stdout == expected
    assert "CLAUDE.md" in checked_files


def test_unwritable_cache_is_only_read(cached_project, cache_directory, monkeypatch):
    def refuse_write(path, flags):
        raise PermissionError(path)  # permission bits would not stop the root user

    (path,) = cache_directory.iterdir()
    data = path.read_bytes()
    cached_project.write({"docs/b.md": ""})
    monkeypatch.setattr(disk_cache, "_open_private", refuse_write)
    result = cached_project.run_in_process("check")
    assert "docs/b.md" not in result.stdout and "stale-path" in result.stdout
    assert (result.stderr, path.read_bytes()) == ("", data)


def test_cache_directory_may_be_impossible_to_create(cached_project, monkeypatch):
    monkeypatch.setenv("ATPATH_CACHE_DIR", str(cached_project / "CLAUDE.md/cache"))
    assert_cached_equals_uncached(cached_project)


def test_concurrent_runs_agree_and_leave_one_file(cached_project, cache_directory):
    for text in ("@docs/x.md", "@docs/a.md"):
        cached_project.write({"CLAUDE.md": text})
        with ThreadPoolExecutor(4) as executor:
            outputs = set(executor.map(lambda _: cached_project.run("check").stdout, range(4)))
        assert outputs == {cached_project.run_in_process("check", "--no-cache").stdout}
    assert len(list(cache_directory.iterdir())) == 1


def test_cache_is_private_and_holds_no_content(project, cache_directory):
    prompt_text = "---\ndescription: MARKER\n---\nMARKER `MARKER/x.py:3` @a.md @gone.md MARKER"
    project.write(dict.fromkeys(["CLAUDE.md", ".claude/skills/s/SKILL.md"], prompt_text))
    project.write({"a.md": "MARKER", ".gitignore": "MARKER", "atpath.toml": "# MARKER"})
    project.write({".claude/settings.json": '{"MARKER": 1}'}).commit()
    assert "MARKER" in project.run("check").stdout
    assert "MARKER" in project.run("context", "--expand").stdout
    project.run("context")
    paths = list(cache_directory.iterdir())
    assert len(paths) == 2
    for path in paths:
        assert b"MARKER" not in path.read_bytes()
        assert os.name == "nt" or stat.S_IMODE(path.stat().st_mode) == 0o600


def test_edits_and_library_do_not_use_cache(project, cache_directory):
    project.write({"CLAUDE.md": "@a.md", "a.md": ""})
    for arguments in (["--no-cache"], ["--fix"], ["--diff"], ["-"]):
        project.run_in_process("check", *arguments)
    atpath.check()
    atpath.context()
    assert not cache_directory.exists()
    project.run_in_process("check")
    assert cache_directory.exists()


def test_oldest_files_are_removed(project, cache_directory, monkeypatch):
    monkeypatch.setattr(disk_cache, "_MAX_FILE_COUNT", 2)
    Directory(cache_directory).write({"other.txt": ""})
    for max_lines in "1234":
        project.run_in_process("check", "--max-lines", max_lines)
    assert sorted(path.suffix for path in cache_directory.iterdir()) == [".memos", ".memos", ".txt"]


@pytest.mark.skipif(os.name == "nt", reason="the git wrapper is a shell script")
def test_result_of_failed_git_is_not_stored(cached_project):
    failure_file = cached_project.root.parent / "fail-log"
    environment = cached_project.wrap_git(
        f"""case "$*" in *' log '*) [ -e '{failure_file}' ] && exit 128;; esac"""
    )
    failure_file.touch()
    assert "as renamed in git" not in cached_project.run("check", env=environment).stdout
    failure_file.unlink()
    assert "as renamed in git" in cached_project.run("check", env=environment).stdout


def test_unshallowed_clone_is_checked_again(cached_project):
    cached_project.run_git("clone", "-q", "--depth=1", cached_project.root.as_uri(), "../clone")
    clone = Directory(cached_project.root.parent / "clone")
    for _ in range(2):
        assert "lacks some of git's history" in clone.run("check").stderr
    clone.run_git("fetch", "-q", "--unshallow")
    assert_cached_equals_uncached(clone)
    assert "as renamed in git" in clone.run("check").stdout
