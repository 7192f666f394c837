"""Writes a row's project to disk, with markers by which its files can be recognized in a text."""

import html
import itertools
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

DATA = Path(__file__).parent.parent / "data"
TREE = json.loads((DATA / "tree.json").read_text(encoding="utf-8"))
_MARKER = re.compile(r"<<([^<>|]+)\|(\d+)>>")


def read_rows(file):
    # Not `splitlines`: a row may hold U+2028.
    return [json.loads(line) for line in file.read_text(encoding="utf-8").split("\n") if line]


def get_agent_name(row):
    agents_by_name = {"GEMINI.md": "gemini", "QWEN.md": "qwen"}
    return row.get("agent") or agents_by_name.get(Path(row.get("prompt", "")).name, "claude")


def build_project(parent_directory, row, links=True):
    """Write the project of `row` in `parent_directory`, beside its home. Return its root."""
    if "project" in row:
        return _build_custom_project(parent_directory, row)
    root = build_tree(parent_directory, row.get("files"), links)
    write_prompt(root, row)
    return root


def build_tree(parent_directory, extra_files=None, links=True):
    root = parent_directory / "project"
    for name, body in {**TREE["files"], **(extra_files or {})}.items():
        write_file(_resolve_path(parent_directory, name), _render_markers(name, body))
    for name in TREE["binary"]:
        write_file(root / name, f"\0\1\2\0<<{name}|1>>\0")
    for name, target in TREE["symlinks"].items() if links else ():
        os.symlink(os.path.normpath(target), root / name, (root / target).is_dir())
    write_file(root / ".gitignore", TREE["gitignore"])
    initialize_repository(root)
    return root


def initialize_repository(root):
    """Under Wine there is no git, but an empty `.git` still marks the root."""
    if shutil.which("git"):
        subprocess.run(["git", "init", "-q", root], check=True)
    else:
        (root / ".git").mkdir(parents=True)


def write_prompt(root, row):
    write_file(root / row["prompt"], row["text"].replace("{ROOT}", root.as_posix()))


def get_loaded_paths(text, row):
    """Return the files whose markers occur in `text`: PATH if all do, else PATH:FIRST-LAST."""
    markers = {}
    # Copilot CLI escapes what it adds after a read.
    for name, number in _MARKER.findall(html.unescape(text)):
        markers.setdefault(name, set()).add(int(number))
    if "project" in row:
        texts = {name: body for name, body in row["project"].items() if isinstance(body, str)}
        marker_counts = {name: body.count("{MARK}") for name, body in texts.items()}
    else:
        marker_counts = {**TREE["files"], **row.get("files", {})}
        markers = dict(sorted(markers.items()))
    return [
        f"{name}:{min(numbers)}-{max(numbers)}"
        if isinstance(marker_counts.get(name), int) and len(numbers) != marker_counts[name]
        else name
        for name, numbers in markers.items()
    ]


def write_file(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def _build_custom_project(parent_directory, row):
    root = parent_directory / "project"
    (root / row.get("cwd", ".")).mkdir(parents=True, exist_ok=True)
    for name, body in row["project"].items():
        if isinstance(body, dict):
            _resolve_path(parent_directory, name).parent.mkdir(parents=True, exist_ok=True)
            _resolve_path(parent_directory, name).symlink_to(body["link"])
        else:
            write_file(_resolve_path(parent_directory, name), _expand_placeholders(name, body))
    for directory in row.get("git", ["."]):
        initialize_repository(root / directory)
    return root


def _render_markers(name, body):
    """Return a file's text. `body` is a marker count, text to follow one marker, or `raw` text."""
    if isinstance(body, dict):
        return body["raw"]
    count, tail = (body, "") if isinstance(body, int) else (1, f"\n{body}\n")
    return "".join(f"<<{name}|{n}>>\n" for n in range(1, count + 1)) + tail


def _expand_placeholders(name, body):
    """Return `body` with numbered markers for `{MARK}`, and N bytes of text for `{FILL N}`."""
    numbers = itertools.count(1)
    body = re.sub(r"\{MARK\}", lambda _: f"<<{name}|{next(numbers)}>>", body)
    return re.sub(r"\{FILL (\d+)\}", lambda size: "123456789\n" * (int(size[1]) // 10), body)


def _resolve_path(parent_directory, name):
    if name.startswith("~/"):
        return parent_directory / "home" / name.removeprefix("~/")
    return parent_directory / "project" / name
