"""Records which files the real agents send to a model. tests/data/README.md describes the rows.

An agent runs with an empty environment and home, in a network namespace that has only loopback.
No model is called.
"""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from recorder.launchers import PACKAGES
from recorder.layout import DATA, get_loaded_paths, read_rows, write_file
from recorder.session import NoRequestError, capture_requests

_ISOLATION_COMMAND = [
    "unshare",
    "--map-root-user",
    "--net",
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "-",
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("install", help="install the newest agents in AGENTS_DIR")
    ask_parser = commands.add_parser(
        "ask", help="answer one question, or the rows on standard input"
    )
    ask_parser.add_argument("question", nargs="*", metavar="PROMPT TEXT [AGENT]")
    ask_parser.add_argument("--keep", type=Path, metavar="FILE", help="save the last request")
    replay_parser = commands.add_parser(
        "replay", help="ask again, and print the rows that have changed"
    )
    replay_parser.add_argument("files", nargs="*", type=Path, default=sorted(DATA.glob("*.jsonl")))
    replay_parser.add_argument("--update", action="store_true", help="write the new answers back")
    arguments = parser.parse_args()
    if arguments.command == "install":
        return install_agents()
    if not os.environ.get("RECORD_ISOLATED"):
        os.execvpe(
            "unshare", [*_ISOLATION_COMMAND, *sys.orig_argv], {**os.environ, "RECORD_ISOLATED": "1"}
        )
    if arguments.command == "ask":
        return record_question(arguments.question, arguments.keep)
    return replay_files(arguments.files, arguments.update)


def install_agents():
    latest_packages = (f"{package}@latest" for package in PACKAGES)
    options = "--prefix", os.environ["AGENTS_DIR"], "--ignore-scripts", "--no-audit", "--no-fund"
    return subprocess.run(["npm", "install", *options, *latest_packages], check=False).returncode


def record_question(question, request_file):
    question_row = dict(zip(("prompt", "text", "agent"), question, strict=False))
    has_failed = False
    rows = [question_row] if question_row else map(json.loads, sys.stdin)
    for row in record_rows(rows, request_file):
        has_failed |= "error" in row
        print(format_row(row), end="", flush=True)
    return int(has_failed)


def replay_files(files, should_update):
    for package in PACKAGES:
        manifest = Path(os.environ["AGENTS_DIR"], "node_modules", package, "package.json")
        print(package, json.loads(manifest.read_text(encoding="utf-8"))["version"], flush=True)
    changed_count = row_count = 0
    for file in files:
        rows = read_rows(file)
        for index, new_row in enumerate(record_rows(rows)):
            old_row = rows[index]
            # An agent lists a directory in file system order.
            if "error" in new_row or sorted(new_row["loads"]) != sorted(old_row["loads"]):
                changed_count += 1
                result = new_row.get("error") or new_row["loads"]
                location = f"{file.name}:{index + 1}"
                print(f"{location}: now {result}, in {format_row(old_row)}", end="", flush=True)
                rows[index] = old_row if "error" in new_row else new_row
        row_count += len(rows)
        if should_update:
            write_file(file, "".join(map(format_row, rows)))
    print(f"{changed_count} of {row_count} rows changed.")
    return int(changed_count > 0 and not should_update)


def record_rows(rows, request_file=None):
    """Yield each of `rows` with its recorded `loads`, or with an `error`."""

    def record_row(row):
        try:
            request_text = capture_requests(row)
        except NoRequestError as error:
            return {**row, "error": f"no request: {error}"}
        if request_file:
            write_file(request_file, request_text)
        return {**row, "loads": get_loaded_paths(request_text, row)}

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        yield from pool.map(record_row, rows)


def format_row(row):
    return json.dumps(row, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    sys.exit(main())
