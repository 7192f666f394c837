"""Guards against reading secrets and files outside the project."""

import ctypes
import json
import os
from contextlib import suppress

import pytest

import atpath
from projects import Directory

TOKEN = "ghp_" + "aB3dE5gH7j" * 3 + "kL9mN1"


@pytest.mark.parametrize(("root", "name"), [(".kube", "config"), (".docker", "config.json")])
def test_secret_path_match_includes_root_directory_name(project, root, name):
    directory = Directory(project.root.parent / root).write({name: '{"auth": "bWU6aHVudGVyMg=="}'})
    (skip,) = atpath.expand(text=f"@./{name}", root=directory.root).skipped
    assert skip.reason == "secret-file"


@pytest.mark.parametrize("has_git", [False, True])
@pytest.mark.parametrize("skill", ["SKILL.md", "Downloads/s/SKILL.md", ".claude/skills/s/SKILL.md"])
def test_home_directory_is_not_implicit_root(project, skill, has_git):
    home, parent_prefix = Directory(project.root.parent / "home"), "../" * skill.count("/")
    text = (
        f"@~/Documents/tax.txt @Documents/tax.txt @{parent_prefix}Documents/tax.txt @~/Documents/"
    )
    home.write({skill: text, "Documents/tax.txt": "PLANTED", "Documents/PLANTED": ""})
    if has_git:
        (home / ".git").mkdir()
    result = home.run("expand", skill)
    assert (result.returncode, result.stdout) == (0, text)
    assert "PLANTED" in home.run("expand", skill, "--root", ".").stdout
    assert "PLANTED" in home.write({"atpath.toml": ""}).run("expand", skill).stdout


def test_diagnostics_do_not_reveal_whether_outside_file_exists(project):
    outside_file = project.root.parent / "x.txt"
    text = f"@{outside_file.as_posix()} @/etc/passwd @/etc/no-such @/no/such.txt"
    text += " @/lib/utils @/ui/a.tsx"
    before = project.check(text)
    outside_file.write_text("x")
    assert project.check(text) == before
    assert [span_text for _, _, span_text in before] == text.split()[:4]


def test_path_alias_does_not_expose_secret(project):
    project.write(dict.fromkeys((".aws/config", ".npmrc", ".env"), "PLANTED"))
    text = '@.aws./config @".npmrc." @".npmrc " @.AWS/config @".env::$DATA" @.aws\\config'
    if os.name == "nt":
        short_path = ctypes.create_unicode_buffer(300)
        ctypes.windll.kernel32.GetShortPathNameW(str(project / ".env"), short_path, 300)
        text += f" @./{os.path.basename(short_path.value)}"
    assert "PLANTED" not in project.expand(text).prompt


def test_settings_with_token_apply_and_invalid_json_is_reported(project):
    settings = {"env": {"GITHUB": TOKEN}, "permissions": {"deny": ["Read(./a.md)"]}}
    project.write({".claude/settings.json": json.dumps(settings), "a.md": ""})
    assert project.get_codes("@a.md", "CLAUDE.md") == ["unreadable"]
    result = project.write({".claude/settings.json": '{"permissions": {},}'}).run("check")
    assert result.returncode == 0
    assert "settings.json is not valid JSON, so atpath ignores it" in result.stderr


def test_secret_in_home_directory_is_not_expanded_as_prompt(project):
    result = (
        Directory(project.root.parent / "home").write({".env": "K=PLANTED"}).run("expand", ".env")
    )
    assert (result.returncode, result.stdout) == (2, "")
    assert "it is an environment file" in result.stderr


def test_token_at_end_of_large_data_file_is_detected(project):
    project.write({"dump.json": json.dumps([*range(30_000), TOKEN], indent=0)})
    assert project.get_codes("@dump.json:30000-30003") == ["secret-file"]


@pytest.mark.skipif(os.name != "nt", reason="only Windows has junctions")
def test_junction_to_outside_root_is_treated_as_symlink(project):
    import _winapi

    outside_directory = Directory(project.root.parent / "out").write(
        {"CLAUDE.md": "@no/a.md PLANTED"}
    )
    with suppress(OSError):
        _winapi.CreateJunction(str(outside_directory.root), str(project / "in"))
    if not (project / "in/CLAUDE.md").exists():
        pytest.skip("needs junctions")
    assert atpath.check() == []
    assert "PLANTED" not in project.expand("@in/CLAUDE.md").prompt
