"""Random small projects in which several agents share files through imports and symlinks."""

import os
import posixpath

from projects import format_numbered_lines

TARGETS = ["a.md", "b.py", "docs/c.md", "docs/my d.md", "docs/deep/e.txt", "1.md", "Makefile.x"]
SHARED = ["docs/shared.md", "prompts/r.md", ".claude/commands/go.md", "bin/deploy", "tool.py"]
PROMPTS = [
    *(
        "CLAUDE.md",
        "AGENTS.md",
        "GEMINI.md",
        "docs/QWEN.md",
        ".claude/rules/r.md",
        "docs/p.prompt.md",
    ),
    *(".github/copilot-instructions.md", ".cursor/rules/r.mdc", ".opencode/commands/go.md"),
    ".claude/skills/s/SKILL.md",
]
SCOPES = {".claude/rules/r.md": "paths", ".cursor/rules/r.mdc": "globs"}
PATTERNS = ["docs/**", "docs/deep/*.txt", "docs/c.md", "**/*.py"]
TOML = ".gemini/commands/go.toml"
SCRIPTS = ("bin/deploy", "tool.py")
SYMLINKS = {
    ".gemini/GEMINI.md": "../AGENTS.md",
    "docs/CLAUDE.md": "shared.md",
    "alias.md": "docs/c.md",
}
MENTION_FORMATS = [
    *["@{}"] * 6,
    *('@"{}"', "@./{}", "@/{}", "@{}:2-3", "@{}#L2-3", "@{}#top", "@{}:2:15"),
]
PATH_FORMATS = [
    *("[keep]({})", "[keep](<{}>)", "[keep]({}#top)", "[keep](./{})", "[keep](mdc:{})"),
    *("#file:{}", "`{}`", "`{}:2-3`", "`cat {}`", "{}", "({}).", "**{}**"),
]
INLINE_TEMPLATES = [
    *["{}"] * 4,
    *(
        "{}.",
        "({})",
        "**{}**",
        "**keep {}**",
        "_{} keep_",
        "~~keep {}~~",
        "keep:{}",
        "看{}，",
        "{}'s",
    ),
    *("`{}`", "[{}](u)", "[keep]({})", '<a href="{}">keep</a>', "curl -d {}", "<!-- {} -->"),
]
BLOCK_TEMPLATES = [
    *["{} keep {}"] * 3,
    *("- {}\n- {}", "> {}\n> {}", "# {}\n{}", "<rules>\n{}\n{}\n</rules>", "```\n{}\n{}\n```"),
    "| keep | keep |\n|---|---|\n|{}|{}|",
]


def generate_project(project, rng):
    """Write a random project, and return the paths of the files that contain mentions."""
    project.write({name: format_numbered_lines(5) for name in TARGETS} | {"atpath.toml": ""})
    names = [*SHARED, *rng.sample(PROMPTS, rng.randint(2, 6))]
    for name in names:
        blocks = (_generate_block(rng, name) for _ in range(rng.randint(1, 3)))
        imports = rng.sample(SHARED, 2) if name in PROMPTS else []
        lines = "".join(f"@./{_make_relative(path, name)}\n" for path in imports)
        paths = " keep ".join(
            rng.choice(PATH_FORMATS).format(_choose_path(rng, name)) for _ in range(3)
        )
        header = f'---\n{SCOPES[name]}: "{rng.choice(PATTERNS)}"\n---\n' if name in SCOPES else ""
        project.write({name: header + "\n\n".join((lines + "keep", *blocks, paths)) + "\n"})
    quote, (first, second) = rng.choice(['"', "'", '"""', "'''"]), rng.sample(TARGETS, 2)
    prompt = f"keep @{{{first}}} @{second} !{{cat @{first}}}"
    project.write({TOML: f'description = "keep @{{{first}}}"\nprompt = {quote}{prompt}{quote}\n'})
    for symlink, target in SYMLINKS.items():
        if rng.random() < 0.4 and (project / symlink).parent.joinpath(target).exists():
            (project / symlink).symlink_to(target)
    if rng.random() < 0.2:
        os.link(project / "docs/shared.md", project / "docs/deep/GEMINI.md")
    return [*names, TOML]


def _generate_block(rng, name):
    def generate_mention():
        path = _choose_path(rng, name)
        path = rng.choice([path, path.replace(" ", "\\ ")])
        return rng.choice(INLINE_TEMPLATES).format(rng.choice(MENTION_FORMATS).format(path))

    return rng.choice(BLOCK_TEMPLATES).format(generate_mention(), generate_mention())


def _choose_path(rng, name):
    path = rng.choice([*TARGETS, "alias.md", "docs/gone.md", "docs/deep/"])
    return rng.choice([path, _make_relative(path, name), _make_relative(path, name), path.title()])


def _make_relative(path, name):
    return posixpath.relpath(path, posixpath.dirname(name) or ".")
