"""atpath itself, as the agent for the prompts that belong to no other agent.

Its dialect, "standard", reads a mention as the author intended it.
"""

from atpath.agents.model import Agent, Dialect, FilePattern, MentionParser, ParsedMention
from atpath.base.unicode import is_cjk
from atpath.syntax.document import Document
from atpath.syntax.mentions import can_start_mention
from atpath.syntax.reference import Reference

# The punctuation that may directly precede a mention
_OPENING_PUNCTUATION = "([{<>|\"'*_~“‘«—–"
# The directories that are searched for the skill that `$name` refers to
SKILL_DIRECTORIES = (".smith/skills", ".agents/skills", ".gemini/skills", ".claude/skills")


def _create_parser(document: Document) -> MentionParser:
    """Return the standard dialect's parser for the mentions in `document`."""
    text = document.text

    def parse_mention(mention: Reference) -> list[ParsedMention]:
        """Return the path and lines of `mention`, or nothing if this dialect sees text there."""
        previous_character = text[mention.start - 1] if mention.start else " "
        is_at_word_start = (
            previous_character.isspace()
            or previous_character in _OPENING_PUNCTUATION
            or is_cjk(previous_character)
        )
        if not is_at_word_start or not can_start_mention(text, mention.start):
            return []
        if mention.form not in _STANDARD_DIALECT.forms or document.get_quoting_region(
            mention.start
        ):
            return []
        is_line_range = mention.suffix.startswith((":", "#L"))
        return [ParsedMention(mention.path, mention.line_ranges if is_line_range else ())]

    return parse_mention


_STANDARD_DIALECT = Dialect(
    name="standard",
    grammar=_create_parser,
    forms=("bare", "quoted", "escaped"),
    range_prefix=":",
    bases=("root", "file directory", "working directory"),
    supports_skills=True,
    directory_mode="list",
    uses_project_limits=True,
    truncate_at_line_length=2000,
)
_PROMPT_GLOBS = """
    *.prompt.md *.prompt *.prompt.txt prompts/**/*.md prompts/**/*.txt
    *.mdc *.instructions.md *.agent.md *.chatmode.md copilot-instructions.md SKILL.md
    .*/commands/**/*.md .*/command/**/*.md
    .windsurf/rules/**/*.md .windsurf/workflows/**/*.md .windsurfrules
    .agent/workflows/**/*.md .kilocode/workflows/**/*.md
"""
_DRAFT_GLOBS = ("gemini-edit-*/buffer.txt", "qwen-edit-*/buffer.txt")

AGENT = Agent(
    "standard",
    "atpath",
    version="",
    marker_files=(),
    file_patterns=(
        *(FilePattern(glob, "prompt", _STANDARD_DIALECT) for glob in _PROMPT_GLOBS.split()),
        *(FilePattern(glob, "draft", _STANDARD_DIALECT) for glob in _DRAFT_GLOBS),
    ),
)
