"""Runs the examples in docs/."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import atpath
from atpath.agents import AGENTS, AGENTS_BY_DIALECT
from projects import REPOSITORY


def read_code_blocks(page, language):
    text = (REPOSITORY / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.S)


@pytest.fixture
def example_project(project):
    shutil.copytree(REPOSITORY / "docs/example", project.root, dirs_exist_ok=True)
    return project


@pytest.mark.parametrize("command", "".join(read_code_blocks("cli.md", "sh")).splitlines())
def test_documented_command_runs(example_project, command, require_program):
    bash = require_program(shutil.which("bash"), "bash")
    path = os.pathsep.join((str(Path(sys.executable).parent), os.environ["PATH"]))
    result = subprocess.run(
        [bash, "-c", command], env={**os.environ, "PATH": path}, capture_output=True
    )
    assert result.stdout
    assert result.returncode == ("check" in command)


def test_documented_library_example_runs(example_project, capsys):
    exec(*read_code_blocks("cli.md", "python"))
    assert "touching-text" in capsys.readouterr().out


def test_documented_config_example_applies(example_project):
    example_project.write({"atpath.toml": read_code_blocks("configuration.md", "toml")[0]})
    assert [d.severity for d in atpath.check() if d.code == "missing-file"] == ["error"]


def test_agents_page_lists_every_agent_version_and_dialect():
    page = (REPOSITORY / "docs/agents.md").read_text(encoding="utf-8")
    documented_versions = dict(re.findall(r"(?m)^\| `([a-z]+)` \|.*\| (.*\d) \|$", page))
    assert documented_versions == {
        agent.name: f"{agent.evidence}, {agent.version}" for agent in AGENTS.values()
    }
    assert all(f"`{dialect}`" in page for dialect in AGENTS_BY_DIALECT)
