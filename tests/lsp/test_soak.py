"""A long random session of edits, requests and changes to files, symlinks and configs."""

import os
import random
import subprocess
import sys

import pytest
from lsprotocol import types

import atpath
from projects import format_numbered_lines
from samples import is_thorough_run
from stdio_client import (
    UTF32_CAPABILITIES,
    Client,
    summarize_library_diagnostics,
    summarize_lsp_diagnostics,
)

PROMPTS = [
    *("CLAUDE.md", "GEMINI.md", "a.prompt.md", ".claude/commands/a.md", "d/AGENTS.md", "d/0.md"),
    *("CLAUDE.local.md", "web/CLAUDE.md", "web/old/a.prompt.md", "kit/commands/a.md"),
]
TARGETS = [f"d/{number}.md" for number in range(1, 9)]
SYMLINKS = {"QWEN.md": "CLAUDE.md", "d/CLAUDE.md": "AGENTS.md", ".claude/rules": "../d"}
CONFIG_TEXTS = {
    "atpath.toml": ['exclude = ["d/"]', 'agents = ["claude"]', '[prompts]\n"d/*" = "standard"'],
    "web/atpath.toml": ["", 'exclude = ["old/"]', 'rules = { missing-file = "error" }'],
    ".gitignore": ["*.local.md", "*.local.md\nweb/old/\nd/[1-4].md", ".claude/"],
    "kit/.claude-plugin": [""],
}
WORDS = [
    *(f"@{target}{suffix}" for target in (*TARGETS, "d/0.md") for suffix in ("", ".", ":2")),
    *("@2.md", "@../d/1.md", "@d/", "word", "`", "\n"),
]
METHOD_WEIGHTS = {
    **{"hover": 9, "completion": 9, "definition": 3, "documentLink": 3, "codeLens": 3},
    **{"semanticTokens/full": 3, "references": 1},
}
SEED = int(os.environ.get("SEED", 7))
ROUND_COUNT = 10
WARM_UP_ROUND_COUNT = 3
STEPS_PER_ROUND = int(os.environ.get("STEPS", 2000 if is_thorough_run() else 500))
MAX_PENDING_REQUESTS = 200
MAX_MEMORY_GROWTH_MEGABYTES = 4


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_long_session_answers_all_requests_with_stable_memory_and_correct_diagnostics(project):
    # Not `start_client`: the memory is read by process id, so the process must be the server.
    with Client(project.root, capabilities=UTF32_CAPABILITIES, stderr=subprocess.PIPE) as client:
        session = RandomSession(project, client, random.Random(SEED))
        memory_by_round = []
        for _ in range(ROUND_COUNT):
            for _ in range(STEPS_PER_ROUND):
                session.run_step()
            session.save_and_close_documents()
            memory_by_round.append(client.get_memory_megabytes())
            assert_diagnostics_match_library(client)
        memory_growth = memory_by_round[-1] - memory_by_round[WARM_UP_ROUND_COUNT - 1]
        assert memory_growth < MAX_MEMORY_GROWTH_MEGABYTES
    assert client.process.stderr.read() == b""


def assert_diagnostics_match_library(client):
    diagnostics = atpath.check()
    assert diagnostics
    for name in {*PROMPTS, *TARGETS, *SYMLINKS, *(d.path for d in diagnostics)}:
        actual = summarize_lsp_diagnostics(client.diagnostics.get(client.get_uri(name), []))
        expected = summarize_library_diagnostics(d for d in diagnostics if d.path == name)
        assert actual == expected, name


class RandomSession:
    """Performs random editor actions and changes on disk."""

    def __init__(self, project, client, rng):
        self.project, self.client, self.rng = project, client, rng
        self.open_texts = {}
        self.pending_request_ids = []

    def run_step(self):
        weights = {
            self._edit_document: 40,
            self._send_request: 50,
            self._close_document: 2,
            self._update_file: 7,
            self._update_config: 0.6,
            self._create_or_delete_symlink: 0.4,
        }
        (action,) = self.rng.choices([*weights], [*weights.values()])
        action()
        self._wait_for_responses(MAX_PENDING_REQUESTS)

    def save_and_close_documents(self):
        self._wait_for_responses(max_pending=0)
        self.project.write(self.open_texts)
        while self.open_texts:
            name, _ = self.open_texts.popitem()
            self.client.close_document(name)
        self.client.wait_for_diagnostics()

    def _edit_document(self):
        name = self.rng.choice(PROMPTS)
        self.open_texts[name] = self._generate_text()
        self.client.set_text(name, self.open_texts[name])

    def _send_request(self):
        (method,) = self.rng.choices([*METHOD_WEIGHTS], [*METHOD_WEIGHTS.values()])
        request_id = self.client.send_request(
            f"textDocument/{method}",
            textDocument={"uri": self.client.get_uri(self.rng.choice(PROMPTS))},
            position={"line": 0, "character": self.rng.randint(0, 40)},
            context={"includeDeclaration": True, "triggerKind": 1},
        )
        self.pending_request_ids.append(request_id)
        if self.rng.random() < 0.2:
            self.client.notify("$/cancelRequest", id=request_id)

    def _close_document(self):
        name = self.rng.choice(PROMPTS)
        if self.open_texts.pop(name, None) is not None:
            self.client.close_document(name)

    def _update_file(self):
        name = self.rng.choice(TARGETS + PROMPTS)
        self._write_or_delete(name, [self._generate_text(), format_numbered_lines(3)])

    def _update_config(self):
        name = self.rng.choice([*CONFIG_TEXTS])
        self._write_or_delete(name, CONFIG_TEXTS[name])

    def _create_or_delete_symlink(self):
        name, target = self.rng.choice([*SYMLINKS.items()])
        path = self.project / name
        path.parent.mkdir(exist_ok=True)
        if path.is_symlink():
            path.unlink()
        else:
            path.symlink_to(target)

    def _write_or_delete(self, name, texts):
        """Delete `name`, or write one of `texts` atomically so that no partial file is read."""
        path = self.project / name
        text = self.rng.choice([*texts, None])
        if text is None:
            path.unlink(missing_ok=True)
        elif text == "":
            self.project.write({name: ""})
        else:
            self.project.write({"../draft": text})
            path.parent.mkdir(parents=True, exist_ok=True)
            (self.project / "../draft").rename(path)

    def _generate_text(self):
        return " ".join(self.rng.choices(WORDS, k=self.rng.randint(0, 12)))

    def _wait_for_responses(self, max_pending):
        while len(self.pending_request_ids) > max_pending:
            error = self.client.wait_for_response(self.pending_request_ids.pop(0)).get("error")
            assert error is None or error["code"] == types.LSPErrorCodes.RequestCancelled, error
