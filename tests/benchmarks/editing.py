"""The server's latency in a typical project, compared with other language servers."""

import subprocess
import sys
import time
from functools import partial
from itertools import count
from pathlib import Path

from markdown_it import MarkdownIt
from pygls.uris import to_fs_path

import atpath
from benchmarks import peers, trees
from benchmarks.report import (
    measure_interleaved,
    measure_wall_time,
    print_row,
    report_slowdown,
    report_speedup,
)
from stdio_client import Client

ATPATH_SERVER = [Path(sys.executable).with_name("atpath"), "server"]
EMPTY_SERVER = [sys.executable, Path(__file__).with_name("empty_server.py")]
TEXT_WITH_MENTIONS = trees.generate_typical_prompt("@{}".format)
TEXT_WITH_LINKS = trees.generate_typical_prompt("[see]({})".format)
DOCUMENT_METHODS = [
    *("hover", "documentLink", "inlayHint", "codeLens", "semanticTokens/full", "codeAction"),
    "references",
]
_unique_numbers = count()


def run_benchmarks():
    prompts = {"CLAUDE.md": TEXT_WITH_MENTIONS, "links.md": TEXT_WITH_LINKS}
    root = trees.create_repository(trees.generate_sources(20) | prompts).root
    compare_startup(root)
    compare_edit_latency(root)
    compare_edit_latency_with_four_agents(root)
    report_large_workspace()


def compare_startup(root):
    marksman_server = [peers.ensure_conda_peers() / "marksman", "server"]
    atpath_ms, empty_server_ms, marksman_ms = measure_interleaved(
        9,
        lambda: measure_first_diagnostic(root, ATPATH_SERVER, "CLAUDE.md", TEXT_WITH_MENTIONS),
        lambda: measure_first_diagnostic(root, EMPTY_SERVER),
        lambda: measure_first_diagnostic(
            root, marksman_server, "links.md", f"{TEXT_WITH_LINKS}[[gone]]"
        ),
    )
    label = "start to first diagnostic"
    report_slowdown(f"{label} vs an empty pygls server", atpath_ms, empty_server_ms, 1.2)
    report_speedup(f"{label} vs marksman", atpath_ms, marksman_ms, 2)


def compare_edit_latency(root):
    with Client(root, ATPATH_SERVER) as client, MarkdownClient(root) as markdown_client:
        for name in ("CLAUDE.md", "a.prompt.md"):
            times = measure_interleaved(
                300, partial(measure_edit, client, name), markdown_client.measure_edit
            )
            report_speedup(f"edit to diagnostics, {name}, vs VS Code's Markdown", *times, 1)


def compare_edit_latency_with_four_agents(markdown_root):
    marker_files = {".codex/config.toml": "", ".cursor/mcp.json": "{}", "opencode.json": "{}"}
    prompts = {"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": TEXT_WITH_MENTIONS}
    root = trees.create_repository(trees.generate_sources(20) | marker_files | prompts).root
    (missing_file,) = (d for d in atpath.check(root / "AGENTS.md") if d.code == "missing-file")
    assert len(missing_file.agents) == 4, missing_file
    with Client(root, ATPATH_SERVER) as client, MarkdownClient(markdown_root) as markdown_client:
        times = measure_interleaved(
            300, partial(measure_edit, client, "AGENTS.md"), markdown_client.measure_edit
        )
        report_speedup("edit to diagnostics, AGENTS.md with four agents, vs the same", *times, 1)


def report_large_workspace():
    small_client = Client(trees.create_small_prompts_repository(10).root, ATPATH_SERVER)
    large_client = Client(trees.create_small_prompts_repository(1000).root, ATPATH_SERVER)
    with small_client, large_client:
        small_client.wait_for_workspace()
        check_ms = measure_wall_time(large_client.wait_for_workspace)
        print_row("check a workspace of 1,000 prompts", f"{check_ms:.0f} ms")
        times = measure_interleaved(
            300,
            partial(measure_edit, large_client, "CLAUDE.md"),
            partial(measure_edit, small_client, "CLAUDE.md"),
        )
        report_slowdown("edit to diagnostics, 1,000 prompts vs 10", *times, 1.5)
        report_request_latencies(large_client)


def report_request_latencies(client):
    uri = client.get_uri("CLAUDE.md")
    params = {
        "textDocument": {"uri": uri},
        "position": {"line": 2, "character": TEXT_WITH_MENTIONS.split("\n")[2].index("@") + 1},
        "range": {"start": {"line": 0, "character": 0}, "end": {"line": 999, "character": 0}},
        "context": {"diagnostics": [], "includeDeclaration": True},
    }
    requests = {
        method: partial(client.request, f"textDocument/{method}", **params)
        for method in DOCUMENT_METHODS
    }
    requests["directory move"] = partial(client.request_move_edit, "src/part1", "lib")
    requests["atpath.expand"] = partial(client.execute_command, "atpath.expand", uri)
    requests["atpath.tree"] = partial(client.execute_command, "atpath.tree")
    for label, request in requests.items():
        (milliseconds,) = measure_interleaved(9, partial(measure_wall_time, request))
        print_row(f"{label}, 1,000 prompts", f"{milliseconds:.2f} ms")


def measure_first_diagnostic(root, command, name="a.md", text=""):
    """Return the milliseconds from starting `command` to its diagnostics for `name`."""
    start = time.perf_counter()
    with Client(root, command, stderr=subprocess.DEVNULL) as client:
        client.check_text(name, text)
        return (time.perf_counter() - start) * 1000


def measure_edit(client, name):
    """Return the milliseconds from an edit of `name` to its diagnostics."""
    return measure_wall_time(client.check_text, name, insert_unique_word(TEXT_WITH_MENTIONS))


def insert_unique_word(text):
    """Return `text` with a word in its middle that no earlier call has used."""
    return text.replace("## Part 5\n\n", f"## Part 5\n\nword{next(_unique_numbers)} ")


class MarkdownClient(Client):
    """A client for VS Code's Markdown server, which delegates parsing and `stat` to its client.

    The time that the client spends on those requests is not counted.
    """

    def __init__(self, root):
        script = peers.ensure_npm_peers() / "vscode-markdown-languageserver/out/node/main.js"
        self.parser = MarkdownIt().disable("inline")
        self.text = ""
        self.client_ms = 0
        super().__init__(
            root,
            ["node", script, "--stdio"],
            capabilities={"textDocument": {"diagnostic": {}}},
            initialization_options={},
            base_capabilities={},
        )
        enabled = {"enabled": "warning"}
        validation = {
            "enabled": True,
            "ignoredLinks": [],
            "referenceLinks": enabled,
            "fragmentLinks": enabled,
            "unusedLinkDefinitions": enabled,
            "duplicateLinkDefinitions": enabled,
            "fileLinks": {**enabled, "markdownFragmentLinks": "inherit"},
        }
        settings = {"validate": validation, "occurrencesHighlight": {}, "server": {"log": "off"}}
        self.notify("workspace/didChangeConfiguration", settings={"markdown": settings})

    def handle_request(self, method, params):
        start, result = time.perf_counter(), None
        if method == "markdown/parse":
            result = [
                {"type": t.type, "map": t.map, "markup": t.markup, "content": t.content}
                for t in self.parser.parse(self.text)
            ]
        elif method == "markdown/fs/stat" and Path(to_fs_path(params["uri"])).exists():
            result = {"isDirectory": False}
        self.client_ms += (time.perf_counter() - start) * 1000
        return result

    def measure_edit(self):
        """Return the server's milliseconds from an edit to its diagnostics."""
        self.text, self.client_ms = insert_unique_word(TEXT_WITH_LINKS), 0
        return measure_wall_time(self._edit_and_pull_diagnostics) - self.client_ms

    def _edit_and_pull_diagnostics(self):
        self.set_text("links.md", self.text)
        document = {"uri": self.get_uri("links.md")}
        report = self.request("textDocument/diagnostic", textDocument=document)
        assert len(report["items"]) == 1
