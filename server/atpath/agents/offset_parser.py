"""Creates the `MentionParser` of an agent whose grammar scans a whole text in one pass."""

from atpath.agents.model import MentionParser, ParsedMention
from atpath.syntax.reference import Reference


def create_offset_parser(mentions_by_offset: dict[int, ParsedMention]) -> MentionParser:
    """Return a parser that looks up the offset of a mention's `@` in `mentions_by_offset`."""

    def look_up_mention(mention: Reference) -> list[ParsedMention]:
        return [mentions_by_offset[mention.start]] if mention.start in mentions_by_offset else []

    return look_up_mention
