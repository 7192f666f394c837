"""Installation outside the checkout: from a wheel, from git and as a pre-commit hook."""

import os
import subprocess
import sys
import venv
from pathlib import Path
from urllib.request import url2pathname

import pytest

from projects import REPOSITORY
from stdio_client import Client


@pytest.fixture(autouse=True)
def _unset_python_path(monkeypatch):
    """Keep a checkout on `PYTHONPATH` from shadowing the installed package."""
    monkeypatch.delenv("PYTHONPATH", raising=False)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_package_runs_expand_and_server(project, tmp_path, source):
    requirement = f"git+{REPOSITORY.as_uri()}"
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", "-o", tmp_path, REPOSITORY], check=True)
        (requirement,) = tmp_path.glob("*.whl")
    venv.create(tmp_path / "venv", symlinks=os.name != "nt")
    scripts_directory = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "venv"]
    command = [*pip, "install", "-q", "--no-compile", requirement]
    environment = os.environ | {"PIP_CONSTRAINT": (REPOSITORY / "constraints.txt").as_uri()}
    subprocess.run(command, check=True, env=environment)

    project.write({"a.prompt": "@a.md", "a.md": "Hello"})
    assert b"Hello" in subprocess.check_output([scripts_directory / "atpath", "expand", "a.prompt"])
    with Client(project.root, [scripts_directory / "atpath", "server"]) as client:
        (diagnostic,) = client.check_text("CLAUDE.md", "(@a.md)")
    page, _, anchor = diagnostic["codeDescription"]["href"].removeprefix("file://").partition("#")
    assert f"## {anchor}\n" in Path(url2pathname(page)).read_text(encoding="utf-8")


def test_pre_commit_hook_rejects_deleted_target(project):
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=REPOSITORY, text=True).strip()
    config = f"repos: [{{repo: '{REPOSITORY}', rev: '{head}', hooks: [{{id: atpath}}]}}]"
    project.write({".pre-commit-config.yaml": config, "CLAUDE.md": "@a.md", "a.md": "A"}).commit()
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], check=True)
    project.write({"b.md": ""}).commit().run_git("rm", "-q", "a.md")
    with pytest.raises(subprocess.CalledProcessError) as error:
        project.commit()
    assert "CLAUDE.md:1:1: warning[missing-file]" in error.value.stderr
