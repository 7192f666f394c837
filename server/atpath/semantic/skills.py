"""Resolves `$name` and a leading `/name`, with which the standard dialect attaches a skill."""

import re
from collections.abc import Iterator

from atpath.agents.standard import SKILL_DIRECTORIES
from atpath.base.disk import FileContent
from atpath.base.paths import join_path
from atpath.db.snapshot import ResolvedPath, Snapshot
from atpath.semantic.load_restrictions import find_load_restriction, get_outside_restriction
from atpath.semantic.model import AgentFileBinding, Resolution
from atpath.syntax.document import Document, find_body_span
from atpath.syntax.reference import Reference

_SKILL_NAME = r"([^\W_](?:[\w.-]{0,126}[^\W_])?)(?![\w/-])"
_SLASH_REFERENCE = f"/{_SKILL_NAME}"
_DOLLAR_REFERENCE = rf"\$(?<![A-Za-z0-9\\$/@]\$){_SKILL_NAME}"


def resolve_skill_references(
    snapshot: Snapshot, binding: AgentFileBinding, document: Document
) -> Iterator[Resolution]:
    """Yield a resolution, without attachments, for each installed skill that `document` names.

    A skill's reference to itself is skipped.
    """
    if not binding.dialect.supports_skills:
        return
    for reference in _iter_skill_references(snapshot, document):
        target = find_skill(snapshot, reference.path)
        if not target or target.real_path == binding.real_path:
            continue
        resolution = Resolution(reference, target, "loads")
        if target.kind == "outside":
            yield resolution.as_not_loaded(get_outside_restriction(snapshot, binding, "").reason)
        elif restriction := find_load_restriction(snapshot, binding, target):
            yield resolution.as_not_loaded(restriction.reason)
        else:
            yield resolution


def list_skill_names(snapshot: Snapshot) -> list[str]:
    """Return the sorted names of the subdirectories of the project's skill directories."""
    skill_names = set()
    for relative_directory in SKILL_DIRECTORIES:
        directory = snapshot.resolve_path(join_path(snapshot.project.root, relative_directory))
        for entry_name in snapshot.list_names(directory):
            if entry_name.endswith("/"):
                skill_names.add(entry_name.removesuffix("/"))
    return sorted(skill_names)


def find_skill(snapshot: Snapshot, name: str) -> ResolvedPath | None:
    """Return the `SKILL.md` of the skill called `name`, or None if no skill directory has it."""
    for directory in SKILL_DIRECTORIES:
        path = join_path(snapshot.project.root, f"{directory}/{name}/SKILL.md")
        target = snapshot.resolve_path(path)
        if target.kind not in ("missing", "directory"):
            return target
    return None


def get_skill_body(content: FileContent) -> FileContent:
    """Return the `content` of a `SKILL.md` without its front matter and leading blank lines."""
    body_start, body_end = find_body_span(content.lf_text)
    return FileContent(
        content.lf_text[body_start:body_end].lstrip("\n"),
        content.size,
        has_decode_errors=content.has_decode_errors,
        is_truncated=content.is_truncated,
    )


def _iter_skill_references(snapshot: Snapshot, document: Document) -> Iterator[Reference]:
    """Yield the leading `/name` and each unquoted `$name` in `document` of an installed skill."""
    text = document.text
    body_start, body_end = document.body_span
    if "$" not in text and not text.startswith("/", body_start):
        return
    installed_names = set(list_skill_names(snapshot))
    slash_match = re.compile(_SLASH_REFERENCE).match(text, body_start)
    if slash_match and slash_match[1] in installed_names:
        yield _create_skill_reference(slash_match)
    for match in re.compile(_DOLLAR_REFERENCE).finditer(text, body_start, body_end):
        if match[1] in installed_names and not document.get_quoting_region(match.start()):
            yield _create_skill_reference(match)


def _create_skill_reference(match: re.Match[str]) -> Reference:
    """Return the reference for `match`, whose first group is the skill's name."""
    return Reference(
        kind="skill", start=match.start(), end=match.end(), path=match[1], path_span=match.span(1)
    )
