"""Generates random monorepos, each with an agent that starts in one directory and reads a file.

python -m recorder.monorepos SEED COUNT prints them as rows for the recorder.
"""

import json
import posixpath
import random
import sys

from recorder.launchers import LAUNCHERS

DIRECTORIES = [
    "",
    "apps",
    "apps/web",
    "apps/web/src",
    "apps/web/src/[id]",
    "libs/core",
    "libs/core/io",
]
INSTRUCTION_NAMES = [
    *["AGENTS.md", "CLAUDE.md"] * 3,
    *("GEMINI.md", "GEMINI.md", "QWEN.md", "CLAUDE.local.md", "AGENTS.override.md", "TEAM.md"),
    *(".claude/CLAUDE.md", ".github/copilot-instructions.md", ".qwen/QWEN.local.md", "agents.md"),
]
RULE_PATHS_AND_SCOPE_KEYS = [
    (".claude/rules/{}.md", "paths"),
    (".qwen/rules/{}.md", "paths"),
    (".github/instructions/{}.instructions.md", "applyTo"),
]
SCOPE_PATTERNS = [
    *("**", "**/*", "*.ts", "**/*.ts", "**/*.{ts,py}", "**/*.py", "src/**", "src/", "apps/**"),
    *("./apps/**", "/libs/**", "apps/*/src/**/*.ts", "libs/core", "**/io/*", "**/[id]/**"),
    *("web/**", "core/*.py", "{apps,libs}/**/main.*", "!**/*.py", "Apps/**"),
]
INVOKED_PROMPT_PATHS = [
    *(
        f".{name}/skills/{{}}/SKILL.md"
        for name in ["claude", "agents", "agents", "github", "gemini"]
    ),
    *(".qwen/skills/{}/SKILL.md", ".opencode/skills/{}/SKILL.md", ".claude/skills/x/{}/SKILL.md"),
    *(".claude/commands/{}.md", ".claude/agents/{}.md", ".github/agents/{}.agent.md"),
]
FRONT_MATTER_TEMPLATES = [
    *['name: {}\ndescription: "{{MARK}}"'] * 4,
    'description: "{{MARK}}"',
    "name: {}\ndescription: Use when: {{MARK}}",
    "name: {}\ndescription: >\n  Folded\n  {{MARK}}",
    'name: {}\ndescription: "{{MARK}}"\ndisable-model-invocation: true',
]
SETTINGS_FILES = {
    ".claude/settings.json": '{"claudeMdExcludes": ["**/web/CLAUDE.md", "**/rules/r1.md"]}',
    ".claude/settings.local.json": '{"permissions": {"deny": ["Read(./docs/g1.md)"]}}',
    ".gemini/settings.json": '// shared\n{"context": {"fileName": ["AGENTS.md", "TEAM.md"]}}',
    ".qwen/settings.json": '{"context": {"fileName": "TEAM.md"}}',
    ".codex/config.toml": (
        'project_doc_max_bytes = 20000\nproject_doc_fallback_filenames = ["TEAM.md"]'
    ),
    "opencode.json": '{"instructions": ["TEAM.md", "docs/*.md", "libs/*/AGENTS.md"]}',
}


def generate_row(rng, agent):
    def choose_path(name):
        return posixpath.join(rng.choice(["", "", *DIRECTORIES]), name)

    guides = [choose_path(f"docs/g{number}.md") for number in range(4)]
    project = {guide: _generate_body(rng, guide, guides[n + 1 :]) for n, guide in enumerate(guides)}
    for path in (choose_path(rng.choice(INSTRUCTION_NAMES)) for _ in range(rng.randint(6, 18))):
        sibling = posixpath.join(posixpath.dirname(path), "AGENTS.md")
        sibling_paths = [sibling] if sibling in project and sibling != path else []
        is_symlink = sibling_paths and rng.random() < 0.3
        if is_symlink:
            project[path] = {"link": "AGENTS.md"}
        else:
            project[path] = _generate_body(rng, path, guides + sibling_paths)
    for number in range(rng.randint(2, 10)):
        pattern, key = rng.choice(RULE_PATHS_AND_SCOPE_KEYS)
        path = choose_path(pattern.format(f"r{number}"))
        project[path] = _generate_scope(rng, key) + _generate_body(rng, path, guides)
    for name in (f"s{number}" for number in range(rng.randint(0, 8))):
        front_matter = rng.choice(FRONT_MATTER_TEMPLATES).format(name)
        path = choose_path(rng.choice(INVOKED_PROMPT_PATHS).format(name))
        project[path] = f"---\n{front_matter}\n---\n\nBody {{MARK}}\n"
    cwd = rng.choice(["", "", *DIRECTORIES])
    for name in (name for name in SETTINGS_FILES if rng.random() < 0.3):
        project[posixpath.join(rng.choice(["", cwd]), name)] = SETTINGS_FILES[name]
    row = {"agent": agent, "project": project, "cwd": cwd or "."}
    if LAUNCHERS[agent].format_read_call and rng.random() < 0.7:
        directories = [
            directory
            for directory in DIRECTORIES
            if directory.startswith(cwd) or rng.random() < 0.2
        ]
        row["reads"] = posixpath.join(rng.choice(directories), rng.choice(["main.ts", "main.py"]))
        project[row["reads"]] = "x\n"
    if rng.random() < 0.2:
        row["git"] = rng.choice([[], [".", "apps/web"], ["apps"]])
    return row


def _generate_body(rng, path, importable_paths):
    if rng.random() < 0.05:
        return ""
    import_count = min(len(importable_paths), rng.choice([0, 0, 1, 2]))
    imported_paths = rng.sample(importable_paths, import_count)
    directory = posixpath.dirname(path) or "."
    imports = (f"@{posixpath.relpath(imported, directory)}" for imported in imported_paths)
    extra = rng.choice(["", "", "", "<!-- {MARK} -->\n\n", "{FILL 9000}\n", "{FILL 21000}\n"])
    return f"{{MARK}}\n\n{extra}" + "".join(f"{line}\n\n" for line in imports) + "{MARK}\n"


def _generate_scope(rng, key):
    patterns = rng.sample(SCOPE_PATTERNS, rng.randint(1, 2))
    key = rng.choice([key] * 6 + ["globs", "paths"])
    value = rng.choice(
        [
            f' "{", ".join(patterns)}"',
            f" {','.join(patterns)}",
            f" {json.dumps(patterns)}",
            "".join(f'\n  - "{pattern}"' for pattern in patterns),
            "".join(f"\n  - {pattern}" for pattern in patterns),
        ]
    )
    description = rng.choice(["", "", "description: Style\n", "description: Use for: style\n"])
    return rng.choice(["", *[f"---\n{description}{key}:{value}\n---\n\n"] * 4])


if __name__ == "__main__":
    seed, agents = int(sys.argv[1]), list(LAUNCHERS)
    rng = random.Random(seed)
    for number in range(int(sys.argv[2])):
        row = generate_row(rng, agents[number % len(agents)])
        print(json.dumps({"about": f"monorepo {number} of seed {seed}", **row}))
