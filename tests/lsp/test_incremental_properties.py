"""After each random change, the server, a cached `check` and `check --no-cache` agree."""

import json
import os
import random
import subprocess
from contextlib import suppress

import pytest

from atpath.api.diagnostics import create_records
from atpath.api.options import create_revision, to_file_content
from atpath.lint.check_runner import CheckRunner
from samples import get_seed_count, is_thorough_run
from stdio_client import (
    UTF32_CAPABILITIES,
    summarize_library_diagnostics,
    summarize_lsp_diagnostics,
)

STEP_COUNT = int(os.environ.get("STEPS", 40 if is_thorough_run() else 20))
PROMPTS = ["CLAUDE.md", "AGENTS.md", "pkg/CLAUDE.md", ".claude/commands/a.md", "a.prompt.md"]
SOURCES = ["src/a.py", "src/b.py", "lib/a.py", "lib/c.py", "pkg/d.py", "out/e.py", "src/f.xyz"]
DOCUMENTS = ["docs/a.md", "docs/b.md"]
CLAUDE_SETTINGS = ".claude/settings.json"
REFERENCE_FORMATS = ["@{}", "@{}:2-3", "`{}`", "`{}:2`", "[link]({})", "@../{}", "`./{}`"]
TEXTS_BY_SETTINGS_FILE = {
    ".gitignore": ["", "out/\n", "*.py\n!a.py\n", "docs/b.md\n"],
    "src/.gitignore": ["", "a.py\n"],
    ".git/info/exclude": ["", "lib/\n"],
    "atpath.toml": [
        *("", 'agents = ["claude", "gemini"]', 'generated = ["src/b.py"]', "max-lines = 2"),
        *('rules = { stale-path = "error" }', "max-context-tokens = 20"),
    ],
    "pkg/atpath.toml": [""],
    CLAUDE_SETTINGS: ["{}", json.dumps({"permissions": {"deny": ["Read(./src/**)"]}}), "{"],
    ".codex/config.toml": ["", "project_doc_max_bytes = 30"],
    ".claude/rules/r.md": [f'---\npaths: ["{glob}"]\n---\nText' for glob in ("**/*.xyz", "lib/**")],
    ".gemini/commands/a.toml": ['prompt = "@{out/e.py} @{src/}"'],
}
GIT_COMMANDS = [
    *(["add", "-A"], ["reset", "-q"], ["commit", "-qm", "Staged"], ["commit", "-qam", "Tracked"]),
    *(["commit", "-q", "--amend", "-m", "Amended"], ["reset", "-q", "--soft", "HEAD~"]),
    *(["reset", "-q", "--hard"], ["rm", "-qr", "--cached", "src"], ["add", "-f", "out"]),
    *(["checkout", "-q", "main"], ["checkout", "-q", "other"], ["merge", "-q", "--no-ff", "other"]),
]


@pytest.mark.parametrize("seed", range(get_seed_count(3, thorough=8)))
def test_server_cache_and_fresh_check_agree_after_each_change(project, start_client, seed):
    changes = RandomChanges(project, random.Random(seed))
    changes.client = client = start_client(capabilities=UTF32_CAPABILITIES)
    codes = set()
    for _ in range(STEP_COUNT):
        changes.apply_random_change()
        uncached = project.run_in_process("check", "--no-cache")
        cached = project.run("check")
        assert (cached.stdout, cached.stderr) == (uncached.stdout, uncached.stderr), changes.log
        assert cached.returncode == uncached.returncode < 2
        client.wait_for_diagnostics()
        actual = {
            uri: summarize_lsp_diagnostics(diagnostics)
            for uri, all_diagnostics in client.diagnostics.items()
            if (diagnostics := [item for item in all_diagnostics if not is_truncation_hint(item)])
        }
        assert actual == check_with_buffers(client, changes.buffers), changes.log
        codes.update(code for summaries in actual.values() for _, _, code, _ in summaries)
    assert len(codes) >= 3


def is_truncation_hint(diagnostic):
    return diagnostic["message"].startswith("This text is past the limit")


def check_with_buffers(client, buffers):
    """Return what a new database finds with the unsaved `buffers`, as summaries by URI."""
    contents = {name: to_file_content(text) for name, text in buffers.items()}
    runner = CheckRunner(create_revision({}, contents))
    runner.load_paths([])
    records_by_uri = {}
    for record in create_records(runner.get_all_violations()):
        name = os.path.relpath(record.path).replace(os.sep, "/")
        records_by_uri.setdefault(client.get_uri(name), []).append(record)
    return {uri: summarize_library_diagnostics(records) for uri, records in records_by_uri.items()}


class RandomChanges:
    """Creates a repository with some history in `project`, and then changes it."""

    def __init__(self, project, rng):
        self.project, self.rng, self.client = project, rng, None
        self.buffers = {}  # the unsaved texts, by name
        self.log = []
        project.run_git("checkout", "-qB", "main")
        project.write({name: self.generate_source() for name in SOURCES})
        project.write({name: self.generate_prompt() for name in PROMPTS + DOCUMENTS})
        project.write({CLAUDE_SETTINGS: "{}"}).commit().run_git("checkout", "-qb", "other")
        self.move_source()
        project.commit().run_git("checkout", "-q", "main")

    def apply_random_change(self):
        actions = [
            *(self.edit_prompt, self.edit_source, self.edit_keeping_signature, self.edit_buffer),
            *(self.edit_settings, self.edit_settings, self.delete_file, self.move_source),
            *(self.run_git, self.run_git, self.run_git, self.commit_all, self.commit_all),
        ]
        action = self.rng.choice(actions)
        self.log.append((action.__name__, action()))
        for name in list(self.buffers):
            if not (self.project / name).exists() or self.rng.random() < 0.2:
                self.client.close_document(name)
                del self.buffers[name]

    def generate_source(self):
        return "".join(f"value_{self.rng.random()} = {number}\n" for number in range(12))

    def generate_prompt(self):
        paths = self.rng.choices([*SOURCES, *DOCUMENTS, "lib/", "AGENTS.md"], k=5)
        return "".join(
            f"Read {self.rng.choice(REFERENCE_FORMATS).format(path)} first.\n\n" for path in paths
        )

    def choose_existing(self, names):
        return self.rng.choice([name for name in names if (self.project / name).exists()] or [None])

    def edit_prompt(self):
        name = self.rng.choice(PROMPTS + DOCUMENTS)
        self.project.write({name: self.generate_prompt()})
        return name

    def edit_source(self):
        name = self.rng.choice(SOURCES)
        path = self.project / name
        text = (
            f"# a new first line\n{path.read_text()}" if path.exists() else self.generate_source()
        )
        self.project.write({name: text})
        return name

    def edit_keeping_signature(self):
        if name := self.choose_existing(PROMPTS):
            path = self.project / name
            status, data = path.stat(), path.read_bytes()
            path.write_bytes(data.replace(b"src/", b"SRC/").replace(b"lib/", b"src/"))
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        return name

    def edit_buffer(self):
        if name := self.choose_existing([*PROMPTS, CLAUDE_SETTINGS]):
            settings_text = self.rng.choice(TEXTS_BY_SETTINGS_FILE[CLAUDE_SETTINGS])
            self.buffers[name] = self.generate_prompt() if name in PROMPTS else settings_text
            self.client.set_text(name, self.buffers[name])
        return name

    def edit_settings(self):
        name = self.rng.choice(list(TEXTS_BY_SETTINGS_FILE))
        text = self.rng.choice(TEXTS_BY_SETTINGS_FILE[name])
        self.project.write({name: text})
        return name, text

    def delete_file(self):
        if name := self.choose_existing([*SOURCES, *DOCUMENTS, *PROMPTS, *TEXTS_BY_SETTINGS_FILE]):
            (self.project / name).unlink()
        return name

    def move_source(self):
        old_name, new_name = self.choose_existing(SOURCES), f"new/{self.rng.randrange(3)}.py"
        old_name = self.choose_existing([old_name or new_name, "new/0.py"])
        if old_name:
            (self.project / "new").mkdir(exist_ok=True)
            (self.project / old_name).replace(self.project / new_name)
        return old_name, new_name

    def run_git(self):
        command = self.rng.choice(GIT_COMMANDS)
        with suppress(subprocess.CalledProcessError):
            self.project.run_git(*command)
        return command

    def commit_all(self):
        with suppress(subprocess.CalledProcessError):  # there may be nothing to commit
            self.project.commit()
