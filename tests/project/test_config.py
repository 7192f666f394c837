"""Validation, nesting and precedence of the config."""

import json

import pytest

import atpath
from projects import list_diagnostics, list_diagnostics_with_agents


def test_config_sets_severities_and_options_override_config(project):
    config = 'max-lines = 1\n[rules]\nmissing-file = "error"\ndirectory = "off"'
    project.write({"atpath.toml": config, "d/a.md": "1\n2\n"})
    assert project.check("@d/ @d/b.md") == [("missing-file", "error", "@d/b.md")]
    assert [project.get_codes("@d/a.md", max_lines=n) for n in (None, 2)] == [["too-large"], []]


@pytest.mark.parametrize(
    ("config", "expected_cause"),
    [
        ("max-line = 3", "max-line"),
        ("allow-outside = true", "allow-outside"),
        ("max-lines = 0", "max-lines"),
        ('directories = "walk"', "walk"),
        ('exclude = "a"', "exclude"),
        ('generated = ["[z-a]"]', r"\[z-a\]"),
        ('prompts = { "a" = "codex" }', "codex"),
        ('rules = { nope = "off" }', "nope"),
        ('agents = ["claude", "hal"]', "hal"),
        ('agents = "claude"', "list"),
        ("= 3", "line 1"),
    ],
)
def test_invalid_config_error_names_cause(project, config, expected_cause):
    with pytest.raises(atpath.AtpathError, match=f"atpath.toml: .*{expected_cause}"):
        atpath.check(project.write({"atpath.toml": config}).root)


def test_nested_config_applies_and_invalid_one_is_reported(project):
    config = 'exclude = ["old/"]\n[prompts]\n"briefs/*" = "gemini-memory"'
    project.write({"a/atpath.toml": config, "CLAUDE.md": "@gone/a.md"})
    project.write({"a/old/CLAUDE.md": "@gone/a.md", "a/briefs/x.rst": "@word"})
    assert [path for path, *_ in list_diagnostics()] == ["CLAUDE.md", "a/briefs/x.rst"]
    project.write({"b/c/atpath.toml": "max-lines = 0", "b/c/CLAUDE.md": ""})
    result = project.run_in_process("check", "--output-format=concise")
    assert (result.returncode, len(result.stdout.splitlines())) == (2, 2)
    assert result.stderr.startswith("atpath: b/c/atpath.toml: 'max-lines'")
    with pytest.raises(atpath.AtpathError, match=r"b/c/atpath\.toml"):
        atpath.check()


def test_agent_flag_overrides_config(project):
    project.write({"AGENTS.md": "See **@a.md**", "a.md": "", "atpath.toml": 'agents = ["claude"]'})
    assert list_diagnostics_with_agents() == []
    result = project.run_in_process(
        "check", "--agent=copilot", "--agent=qwen", "--output-format=json"
    )
    (diagnostic,) = json.loads(result.stdout)
    assert (diagnostic["code"], diagnostic["agents"]) == ("hidden-by-markup", ["qwen", "copilot"])
    assert diagnostic["message"].startswith(
        "Qwen Code and Copilot CLI ignore a mention next to an emphasis marker"
    )
