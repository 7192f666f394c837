"""Generates random prompts from containers, emphasis, punctuation and unusual file names.

python -m recorder.compose SEED COUNT prints them as rows for the recorder.
"""

import json
import random
import sys

PATHS = [
    *("docs/a.md", "docs/b.md", "README.md", "Makefile", "./docs/a.md", "docs/deep/inner.md"),
    *("docs/my notes.md", "docs/my\\ notes.md", '"docs/my notes.md"', "docs/说明.md", "说明.md"),
    *("docs/café.md", "docs/snake_case_name.md", "docs/__init__.py", "docs/a&b.md", "docs/c#.md"),
    *("docs/v1.2-notes.md", "docs/logo@2x.md", "docs/UPPER.MD", "1-first.md", "_partial.md"),
    *(".github/guide.md", ".cursor/rules/style.mdc", "app/[id]/page.tsx", "app/(shop)/page.tsx"),
    *("app/$slug.tsx", "app/+page.svelte", "infra/main.tf", "link.md", "docs/uses-sibling.md"),
    *("chain/hop3.md", "code/uses.py", "docs/gone.md", "docs/b.md#L3-5", "docs/b.md:4"),
    *("docs/b.md#top", "docs/b.md#7-9"),
]
MENTION_PREFIXES = [*[""] * 12, "(", '"', "'", "[", "Rules:", "请看", "。", "-", "/", "\\", "*"]
MENTION_SUFFIXES = [*[""] * 8, *".,;:!?)]}\"'>*_/。", "...", ").", "'s", "…", "?!", "\\"]
INLINE_TEMPLATES = [
    *["{}"] * 4,
    *("Read {} first", "Then {}", "{} and more", "(see {})", "**{}**", "*see {} now*"),
    *("_see {}_", "__{}__", "~~{}~~", "`{}`", "` {} `", "``a ` {} ``", "a ` {}", "[{}](u)"),
    *("[see {} here](u)", "[a]({})", "![a {} b](u)", "<b>{}</b>", '<a title=" {} ">x</a>'),
    "<!-- {} -->",
]
BLOCK_TEMPLATES = [
    *["{}"] * 4,
    *("# {}", "{}\n===", "{}\n---", "- {}", "- {}\n- {}", "1. {}", "2. {}", "- [ ] {}", "* {}\n{}"),
    *("- x\n\n  {}", "- x\n  - {}\n  {}", "- x\n  <rules>\n  {}", "- x\n<rules>\n{}", "> {}"),
    *("> {}\n{}", "> > {}", "> - {}", "- > {}", "> x\n<rules>\n{}", "    {}", "```\n{}\n```"),
    *("~~~md\n{}\n~~~", "- x\n  ```\n  {}\n  ```", "<rules>\n{}\n</rules>", "<div>{}</div>"),
    *("<details>\n\n{}\n\n</details>", "<!-- c --> {}", "<!--\n{}\n-->", "</rules>", "***"),
    "| h | i |\n|---|---|\n| {} | x |",
]
PROMPTS_AND_AGENTS = [
    *[("CLAUDE.md", "claude"), ("AGENTS.md", "copilot")] * 3,
    *((".claude/commands/probe.md", "claude"), (".opencode/commands/probe.md", "opencode")),
    *(("GEMINI.md", "gemini"), ("QWEN.md", "qwen")),
]


def generate_prompt(rng, get_path=None, blocks=3):
    """Return a prompt of 1 to `blocks` blocks. `get_path()` gives the path for each mention."""

    def generate_phrase():
        path = get_path() if get_path else rng.choice(PATHS)
        return rng.choice(INLINE_TEMPLATES).format(
            f"{rng.choice(MENTION_PREFIXES)}@{path}{rng.choice(MENTION_SUFFIXES)}"
        )

    def generate_line():
        return " ".join(generate_phrase() for _ in range(rng.randint(1, 2)))

    templates = rng.choices(BLOCK_TEMPLATES, k=rng.randint(1, blocks))
    return "".join(
        template.format(generate_line(), generate_line()) + rng.choice(["\n", "\n\n"])
        for template in templates
    )


if __name__ == "__main__":
    rng = random.Random(int(sys.argv[1]))
    for number in range(int(sys.argv[2])):
        prompt, agent = PROMPTS_AND_AGENTS[number % len(PROMPTS_AND_AGENTS)]
        row = {"prompt": prompt, "agent": agent, "text": generate_prompt(rng)}
        print(json.dumps(row, ensure_ascii=False))
