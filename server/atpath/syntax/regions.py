"""Types that describe the markup around a sigil (`@` or `$`) in a document."""

from typing import Literal, NamedTuple

Region = Literal[
    "text",
    "html",  # the text of an HTML block
    "tag",  # inside `<…>`
    "link",  # a link's target, an image, or a URL
    "code span",
    "code block",
    "comment",
    "front matter",  # or, in a TOML command, anything outside the `prompt` string
    "command",  # an argument of a shell command that is written in prose
    "source",  # anywhere in a file that is not a text document
]
PROSE_REGIONS: tuple[Region, ...] = ("text", "html")
CODE_REGIONS: tuple[Region, ...] = ("code span", "code block")
# Regions that mark their text as an example or as metadata, and not as an instruction
QUOTING_REGIONS: tuple[Region, ...] = (*CODE_REGIONS, "comment", "front matter", "source")


class MarkdownContext(NamedTuple):
    """The Markdown around one sigil. A text run is plain text with no inline markup in it."""

    region: Region
    # The sigil starts a text run, or follows whitespace in one.
    starts_word: bool = False
    # The number of characters that follow the sigil in its text run
    remaining_text_length: int = 0
    # The sigil starts a word in the direct text of a list item, even inside inline markup.
    is_in_list_item: bool = False
    # The sigil is inside a list, a table or an HTML block, or in a code block whose lines have
    # the prefix of a block quote.
    is_in_container: bool = False
    # The sigil is outside any comment, in an HTML block that starts with one.
    follows_comment: bool = False
