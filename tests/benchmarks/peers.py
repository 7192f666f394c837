"""Installs the programs that atpath is measured against, once, under build/."""

import os
import subprocess
import sys
from functools import cache

from projects import REPOSITORY

PEERS_DIRECTORY = REPOSITORY / "build" / "peers"
PYPI_PACKAGES = ["agents-doctor==0.2.3", "agnix==0.59.3", "files-to-prompt==0.6", "frizbee==0.13.0"]
NPM_PACKAGES = [
    "@yawlabs/ctxlint@0.14.1",
    "fuzzysort@4.0.2",
    "repomix@1.14.0",
    "vscode-markdown-languageserver@0.3.0",
]
CONDA_PACKAGES = ["fzf=0.73", "marksman"]


@cache
def ensure_pypi_peers():
    """Install `PYPI_PACKAGES`, make them importable, and return the directory of their programs."""
    directory = PEERS_DIRECTORY / "pypi"
    if not directory.exists():
        subprocess.run([sys.executable, "-m", "venv", directory], check=True)
        subprocess.run([directory / "bin/pip", "install", "-q", *PYPI_PACKAGES], check=True)
    sys.path.append(str(next(directory.glob("lib/*/site-packages"))))
    return directory / "bin"


@cache
def ensure_npm_peers():
    """Install `NPM_PACKAGES`, and return their node_modules directory."""
    directory = PEERS_DIRECTORY / "npm"
    if not directory.exists():
        subprocess.run(
            ["npm", "install", "--silent", "--prefix", directory, *NPM_PACKAGES], check=True
        )
    return directory / "node_modules"


@cache
def ensure_conda_peers():
    """Install `CONDA_PACKAGES`, and return the directory of their programs."""
    directory = PEERS_DIRECTORY / "conda"
    if not directory.exists():
        command = ["micromamba", "create", "-qy", "-p", directory, "-c", "conda-forge"]
        subprocess.run([*command, *CONDA_PACKAGES], check=True)
    os.environ.update(CONDA_PREFIX=str(directory), DOTNET_ROOT=str(directory / "lib/dotnet"))
    return directory / "bin"
