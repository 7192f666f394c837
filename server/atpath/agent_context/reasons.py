"""Why a file or a skill is absent from an agent's context."""

from atpath.semantic.reasons import Reason

# A file is not in the context.


class OptedOut(Reason):
    """The rule's front matter excludes this agent."""


class OtherStartDirectory(Reason):
    """The agent reads the file only if it starts in or below `directory`, a path from the root."""

    directory: str


class PastSizeLimit(Reason):
    """The instruction files in parent directories use all of the agent's `limit_bytes`."""

    limit_bytes: int


# A skill is not in the list that the agent sends to its model.


class MissingField(Reason):
    """The front matter lacks the required `key`."""

    key: str


class InvalidYaml(Reason):
    """The front matter is not valid YAML, and the agent cannot recover it."""


class LateFrontMatter(Reason):
    """Blank lines precede the front matter."""


class BomBeforeFrontMatter(Reason):
    """A byte order mark precedes the front matter."""


class InvalidSkillName(Reason):
    """The agent does not accept `name`."""

    name: str


class DescriptionTooLong(Reason):
    """The description is longer than `max_characters`."""

    max_characters: int


class NestedSkill(Reason):
    """The skill is not a direct child of the skills directory."""
