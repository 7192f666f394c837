"""Generates the projects that are measured, and caches them in the temporary directory."""

import hashlib
import lzma
import random
import subprocess
import tempfile
import time
from pathlib import Path

from projects import Directory

CACHE_DIRECTORY = Path(tempfile.gettempdir()).resolve() / "atpath-bench"


def read_paths(source):
    """Return the paths in `source`: a directory, or a file with one per line that may be .xz."""
    if source.is_dir():
        files = (path for path in source.rglob("*") if path.is_file())
        names = (path.relative_to(source).as_posix() for path in files)
        paths = [n.replace("node_modules/", "modules/") for n in names if "__pycache__" not in n]
        return sorted(path for path in paths if ".git/" not in path)
    with (lzma.open if source.suffix == ".xz" else open)(source, "rt", encoding="utf-8") as file:
        return file.read().splitlines()


def resize_paths(paths, size):
    """Return `size` paths, sampled from `paths` and, if those are too few, from prefixed copies."""
    copy_prefixes = [f"copy{n}/" for n in range(1, -(-size // len(paths)))]
    all_paths = [prefix + path for prefix in ("", *copy_prefixes) for path in paths]
    return sorted(random.Random(0).sample(all_paths, size))


def create_repository(files):
    """Return a repository that has `files` committed. It is reused for the same `files`."""
    digest = hashlib.sha256(repr(files).encode()).hexdigest()[:12]
    repository = Directory(CACHE_DIRECTORY / digest)
    if not (repository / ".git/ready").exists():
        repository.write(files).run_git("init", "-q")
        repository.run_git("config", "gc.auto", "0")
        repository.run_git("add", "--force", ".")
        repository.commit().write({".git/ready": ""})
        subprocess.run(["sync"])
        time.sleep(2)  # atpath does not trust a directory's modification time that is this recent
    return repository


def generate_prose(rng, word_count):
    vocabulary = "the cart total keep each change small and test it before you ship `code` **rule**"
    return " ".join(rng.choices(vocabulary.split(), k=word_count))


def generate_sources(count):
    rng = random.Random(1)
    return {
        f"src/part{n % 10}/module_{n}.py": "".join(
            f"# {generate_prose(rng, 9)}\n" for _ in range(rng.randint(20, 300))
        )
        for n in range(count)
    }


def generate_typical_prompt(format_reference):
    """Return about 4 KB of Markdown with ten references, one of which is broken."""
    rng, names = random.Random(2), [*generate_sources(9), "src/gone.py"]
    return "".join(
        f"## Part {n}\n\n"
        f"{generate_prose(rng, 40)} {format_reference(name)} {generate_prose(rng, 8)}.\n\n"
        f"- {generate_prose(rng, 8)}\n- {generate_prose(rng, 8)}\n\n"
        + ("" if n % 3 else "```sh\nmake test\n```\n\n")
        for n, name in enumerate(names)
    )


def generate_instructions(paths):
    """Return instructions, rules and skills of all eight agents for directories in `paths`."""
    rng = random.Random(3)
    directories = sorted({path.rpartition("/")[0] for path in paths if path.count("/") > 1})
    directories = rng.sample(directories, min(40, len(paths) // 25))

    def generate_body():
        return f"{generate_prose(rng, 400)}\n\nSee @docs/guide.md for more.\n"

    files = {
        "docs/guide.md": generate_prose(rng, 400),
        "CLAUDE.md": "@AGENTS.md\n",
        "opencode.json": "{}",
    }
    files |= {name: generate_body() for name in ("AGENTS.md", "GEMINI.md", "QWEN.md")}
    for n, directory in enumerate(directories):
        files[f"{directory}/AGENTS.md"] = generate_prose(rng, 200)
        files[f"{directory}/CLAUDE.md"] = "@AGENTS.md\n"
        for name, key in (
            (f".claude/rules/r{n}.md", "paths"),
            (f".github/instructions/r{n}.instructions.md", "applyTo"),
            (f".cursor/rules/r{n}.mdc", "globs"),
        ):
            files[name] = f'---\n{key}: "{directory}/**"\n---\n{generate_prose(rng, 200)}\n'
        front_matter = f"---\nname: s{n}\ndescription: {generate_prose(rng, 20)!r}\n---\n"
        text = front_matter + generate_body()
        files[f".claude/skills/s{n}/SKILL.md"] = files[f".claude/commands/c{n}.md"] = text
    return files


def create_small_prompts_repository(count):
    """Return a repository of `count` prompts with three mentions each and almost no other text.

    That is the worst case in a comparison with a native linter.
    """
    names = list(generate_sources(200))
    prompts = {
        f".claude/commands/task{n}.md": "Read @{} and @{} then @{}\n".format(
            *random.Random(n).sample(names, 3)
        )
        for n in range(count)
    }
    return create_repository({**generate_sources(200), **prompts})
