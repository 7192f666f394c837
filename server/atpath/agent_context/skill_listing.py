"""What an agent tells its model about a skill, a command or a subagent before it is invoked."""

import os
import re
from typing import NamedTuple

from atpath.agent_context.reasons import (
    BomBeforeFrontMatter,
    DescriptionTooLong,
    InvalidSkillName,
    InvalidYaml,
    LateFrontMatter,
    MissingField,
    NestedSkill,
)
from atpath.agents.front_matter import SkillListingSpec, get_fields, matches_condition
from atpath.base.paths import join_path, to_relative_path
from atpath.db.snapshot import Snapshot
from atpath.semantic.model import AgentFileBinding
from atpath.semantic.reasons import Reason
from atpath.syntax.document import Document
from atpath.syntax.front_matter import find_late_front_matter_offset, parse_front_matter

_SKILL_FILE_NAME = "SKILL.md"


class ListingItem(NamedTuple):
    """One row in an agent's list of skills, commands or subagents."""

    name: str
    description: str
    is_model_invocable: bool  # otherwise only the user can invoke it, and the row is not sent

    @property
    def text(self) -> str:
        """The row as it is counted in the context."""
        return f"{self.name}: {self.description}\n" if self.description else f"{self.name}\n"


def build_listing_item(
    snapshot: Snapshot, binding: AgentFileBinding, document: Document
) -> ListingItem | Reason | None:
    """Return how the agent of `binding` lists `document`, or the reason why it does not.

    Return None for a file that is not intended to be listed.
    """
    file_pattern = binding.file_pattern
    if not (spec := file_pattern.listing_spec):
        return None
    top_directory = join_path(binding.search_directory, file_pattern.glob.partition("*")[0])
    path = to_relative_path(binding.path, top_directory).removesuffix(f"/{_SKILL_FILE_NAME}")
    if file_pattern.role == "skill":
        if _is_intentionally_unlisted(snapshot, spec, top_directory, path.split("/")):
            return None
        if "/" in path and spec.nesting == "none":
            return NestedSkill()
        default_name = os.path.basename(path)
    else:
        default_name = path.removesuffix(".md")
    return _check_front_matter(spec, document) or _parse_item(spec, document, default_name)


def _is_intentionally_unlisted(
    snapshot: Snapshot, spec: SkillListingSpec, top_directory: str, components: list[str]
) -> bool:
    """Return whether a skill is in a hidden directory, or is part of another skill or a plugin.

    `components` is the path of the skill's directory below `top_directory`.
    """
    is_hidden = any(name.startswith(".") for name in components)
    if is_hidden and not spec.allows_hidden_directories:
        return True
    if spec.nesting == "any" or len(components) == 1:
        return False
    markers = [_SKILL_FILE_NAME]
    if spec.nesting == "none":
        if components[0].startswith((".", "_")):  # such as `_archive/`
            return True
        markers.append(".claude-plugin")
    return any(
        snapshot.resolve_path(
            join_path(top_directory, "/".join([*components[:depth], marker]))
        ).exists
        for depth in range(1, len(components))
        for marker in markers
    )


def _check_front_matter(spec: SkillListingSpec, document: Document) -> Reason | None:
    """Return why an agent with `spec` cannot use the front matter of `document`, or None."""
    if find_late_front_matter_offset(document.text):
        return LateFrontMatter()
    if document.has_bom and not spec.allows_bom:
        return BomBeforeFrontMatter()
    front_matter = parse_front_matter(document.text)
    is_discarded = not front_matter.is_valid and not get_fields(front_matter, spec.recovery)
    if is_discarded and spec.body_fallback != "line":
        return InvalidYaml()
    if spec.requires_front_matter and not front_matter.fields:
        return MissingField(key="description")
    return None


def _parse_item(
    spec: SkillListingSpec, document: Document, default_name: str
) -> ListingItem | Reason:
    """Return the item that `spec` reads from `document`, or why its fields are not acceptable.

    `default_name` is used if the front matter does not give the name.
    """
    fields = get_fields(parse_front_matter(document.text), spec.recovery)
    values = {key: field.text for key, field in fields.items() if field.text}
    if missing_keys := [key for key in spec.required_keys if key not in values]:
        return MissingField(key=missing_keys[-1])
    name = values.get("name", default_name) if spec.name_source == "field" else default_name
    if not re.fullmatch(spec.name_pattern, name):
        return InvalidSkillName(name=name)
    max_length = spec.max_description_length
    if max_length and len(values.get("description", "")) > max_length:
        return DescriptionTooLong(max_characters=max_length)
    if spec.body_fallback and "description" not in values:
        body_start, _ = document.body_span
        body = document.text[body_start:].strip()
        values["description"] = body.partition("\n")[0] if spec.body_fallback == "line" else body
    description = " ".join(values[key].strip() for key in spec.sent_keys if key in values)
    return ListingItem(
        name=name,
        description=description[: spec.truncate_description_at or max_length],
        is_model_invocable=not matches_condition(fields, spec.hidden_conditions),
    )
