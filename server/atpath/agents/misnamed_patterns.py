"""Creates the patterns for files that an agent misses because of a likely mistake in their path."""

from typing import Any

from atpath.agents.model import FilePattern, Role


def create_misnamed_pattern(
    glob: str, role: Role, wrong_suffix: str, correct_suffix: str, **fields: Any
) -> FilePattern:
    """Return a pattern for files that match `glob`, but should end in `correct_suffix`.

    `correct_suffix` replaces `wrong_suffix`, in any case. `fields` are passed to `FilePattern`.
    """

    def replace_suffix(path: str) -> str:
        return path[: path.lower().rindex(wrong_suffix.lower())] + correct_suffix

    return FilePattern(glob, role, correct_path=replace_suffix, **fields)


def create_miscased_pattern(name: str, **fields: Any) -> FilePattern:
    """Return a pattern for the instructions file `name` in the wrong case, at the project root.

    Below the root, `agents.md` is more likely a page about agents. `fields` are passed to
    `FilePattern`.
    """
    return create_misnamed_pattern(
        name, "instructions", name, name, depth="root", ignores_case=True, **fields
    )


def create_misnamed_skill_patterns(directory: str) -> list[FilePattern]:
    """Return patterns for `a/skill.md` and `a.md` in `directory`, which should be `a/SKILL.md`."""
    return [
        create_misnamed_pattern(
            f"{directory}/*/SKILL.md", "skill", "SKILL.md", "SKILL.md", ignores_case=True
        ),
        create_misnamed_pattern(f"{directory}/*.md", "skill", ".md", "/SKILL.md"),
    ]
