"""The text of one file, with its structure parsed lazily and cached."""

import re
from bisect import bisect_right
from typing import Literal
from weakref import WeakValueDictionary

from atpath.base import limits
from atpath.base.edits import TextEdit, apply_edits
from atpath.base.lazy import cached_property
from atpath.base.lines import get_last_line
from atpath.syntax.path_references import find_path_references
from atpath.syntax.reference import Reference, Span
from atpath.syntax.regions import CODE_REGIONS, QUOTING_REGIONS, MarkdownContext, Region
from atpath.syntax.shell_commands import is_shell_argument

DocumentFormat = Literal[
    "markdown",  # with optional YAML front matter
    "toml",  # a command whose `prompt` string is the body
    "source",  # a file that is not a text document
]

_FRONT_MATTER_DELIMITER = r"---[ \t]*(?:\r\n?|\n|\Z)"
# TOML's `prompt =`, and the quotes that open its string (group 1)
_PROMPT_KEY = r"""(?m)^[ \t]*["']?prompt["']?[ \t]*=[ \t]*("{3}|'{3}|"|')"""
# A blank line that an unindented line follows
_SECTION_BREAK = re.compile(r"\n[ \t\r]*\n(?=\S)")
# The start of a fence or an HTML block, either of which can continue past a section break
_FENCE_OR_HTML_START = re.compile(r"(?m)^ {0,3}(?:```|~~~|<)")
# `[label]:` at the start of a line, possibly after list or block quote markers
_LINK_DEFINITION = r"(?m)^[^\w\n\[]*\d*\W{0,2}\[.+\]:"
# A line that is only a placeholder such as `{{NAME}}`
_PLACEHOLDER_LINE = r"(?m)^\{\{[A-Z_]+\}\}\s*$"
# Code, HTML and links each need one of these.
_MARKUP_STARTS = ("`", "~~~", "<", "[", "    ", "\t")
_MAX_LINE_PREFIX_LENGTH = 500  # how much of a line is searched for a URL or a shell command
# Each replacement is as long as its escape, which preserves offsets.
_WHITESPACE_BY_ESCAPE = {"\\n": "\r\n", "\\r": "  ", "\\t": "  "}


class Document:
    """A text and its structure. Use `parse_document` to share an instance and its caches."""

    def __init__(
        self, text: str, format: DocumentFormat = "markdown", *, has_bom: bool = False
    ) -> None:
        self.text = text
        self.format = format
        self.has_bom = has_bom  # the file starts with a byte order mark, which `text` omits
        if format == "toml":
            body_span, toml_quotes = _find_toml_prompt(text)
        else:
            body_span, toml_quotes = find_body_span(text), ""
        self.body_span = body_span  # the part of `text` that is sent to the model
        self.toml_quotes = toml_quotes  # the quotes around the body in TOML, or else ""
        # `text` with the same offsets, but with TOML's `\n`, `\r` and `\t` as whitespace
        self.scanned_text = (
            _replace_whitespace_escapes(text, body_span) if '"' in toml_quotes else text
        )
        self._section_boundaries = [body_span[0]]  # extended on demand
        self._regions_by_offset: dict[int, Region] = {}
        # By the start of a section, and then by the offset of a sigil in that section
        self._contexts_by_section: dict[int, dict[int, MarkdownContext]] = {}

    @cached_property
    def at_sign_offsets(self) -> list[int]:
        """The offset of each `@` that a character other than whitespace follows."""
        return [match.start() for match in re.finditer(r"@(?=\S)", self.scanned_text)]

    @cached_property
    def path_references(self) -> list[Reference]:
        """The links, `#file:` variables and plain paths in the body, up to the mention limit."""
        references = find_path_references(self.scanned_text, self.body_span)
        return references[: limits.MAX_MENTIONS_PER_PROMPT]

    @cached_property
    def is_template(self) -> bool:
        """Whether a whole line is a `{{PLACEHOLDER}}`, so that the text is used elsewhere."""
        return re.search(_PLACEHOLDER_LINE, self.text) is not None

    @cached_property
    def text_without_metadata(self) -> str:
        """The text without its front matter and its block-level HTML comments."""
        body_start, _ = find_body_span(self.text)
        body = self.text[body_start:]
        if "<!--" not in body:
            return body
        from atpath.syntax.markdown_regions import find_comment_blocks

        edits = []
        for start, end in find_comment_blocks(body):
            remainder = _strip_html_comments(body[start:end])
            edits.append(TextEdit(start, end, remainder if remainder.strip() else ""))
        return apply_edits(body, edits)

    def get_reference_region(self, reference: Reference) -> Region:
        """Return the region that contains `reference`, which may be of any kind."""
        if reference.is_mention:
            return self.get_region(reference.start)
        if reference.kind == "scope pattern":
            return "front matter"
        return self._document_with_path_sigils.get_region(reference.path_span[0])

    def get_region(self, offset: int) -> Region:
        """Return the region that contains the sigil at `offset`, as its author would see it.

        Unlike `get_markdown_context`, this also recognizes bare URLs and shell commands.
        """
        if offset not in self._regions_by_offset:
            region = self.get_quoting_region(offset) or self._compute_unquoted_region(offset)
            self._regions_by_offset[offset] = region
        return self._regions_by_offset[offset]

    def get_quoting_region(self, offset: int) -> Region | None:
        """Return the region of the sigil at `offset` if it is in `QUOTING_REGIONS`, or None."""
        if self.format == "source":
            return "source"
        if self.body_span[0] <= offset < self._first_markup_offset:
            return None
        region = self.get_markdown_context(offset).region
        is_toml_code = self.format == "toml" and region in CODE_REGIONS
        if is_toml_code and self.scanned_text.startswith("@{", offset):
            return None  # `@{path}` in a TOML command is a directive, not an example
        return region if region in QUOTING_REGIONS else None

    def get_markdown_context(self, offset: int) -> MarkdownContext:
        """Return the Markdown context of the sigil at `offset`.

        The body is parsed as Markdown whatever `format` is, because an agent may do the same.
        """
        if not self.body_span[0] <= offset < self.body_span[1]:
            return MarkdownContext("front matter")
        start, end = self.get_section_span(offset)
        if start not in self._contexts_by_section:
            from atpath.syntax.markdown_regions import locate_sigils

            self._contexts_by_section[start] = locate_sigils(self.scanned_text[start:end])
        return self._contexts_by_section[start][offset - start]

    def get_section_span(self, offset: int) -> Span:
        """Return the span of the section that contains `offset`, which must be in the body.

        A section is a part of the body that parses the same alone as in its context. Parsed
        sections are cached by their text, so after an edit only one is parsed again.
        """
        boundaries = self._section_boundaries
        while (count := len(boundaries)) and boundaries[count - 1] < min(
            offset + 1, self.body_span[1]
        ):
            # Unlike `append`, this is correct if another thread has added the same boundary.
            boundaries[count : count + 1] = [self._find_section_end(boundaries[count - 1])]
        end_index = min(bisect_right(boundaries, offset), len(boundaries) - 1)
        return boundaries[end_index - 1], boundaries[end_index]

    def _compute_unquoted_region(self, offset: int) -> Region:
        """Return the region of the sigil at `offset`, which is in none of `QUOTING_REGIONS`."""
        markdown_region: Region = "text"
        if offset >= self._first_markup_offset:
            markdown_region = self.get_markdown_context(offset).region
        if markdown_region in ("tag", "link"):
            return markdown_region
        prefix_start = max(self.body_span[0], offset - _MAX_LINE_PREFIX_LENGTH)
        line_prefix = get_last_line(self.scanned_text[prefix_start:offset])
        word_prefix = line_prefix.rpartition(" ")[2]
        if "://" in word_prefix:
            return "link"
        if is_shell_argument(line_prefix):
            return "command"
        return "html" if markdown_region == "html" else "text"

    def _find_section_end(self, start: int) -> int:
        """Return the end offset of the section that begins at the offset `start`.

        An unindented line after a blank line ends every block except a fence or an HTML block.
        """
        text = self.scanned_text
        body_end = self.body_span[1]
        if self._is_single_section:
            return body_end
        search_start = start
        while section_break := _SECTION_BREAK.search(text, search_start, body_end):
            section = text[start : section_break.end()]
            if not _has_unclosed_block(section):
                return section_break.end()
            # Doubling the section on each attempt keeps the total time linear.
            search_start = section_break.end() + len(section)
        return body_end

    @cached_property
    def _document_with_path_sigils(self) -> "Document":
        """A copy in which `$` replaces the first character of each path in `path_references`.

        The Markdown parser reports the regions of sigils only.
        """
        path_starts = {reference.path_span[0] for reference in self.path_references}
        edits = (TextEdit(start, start + 1, "$") for start in path_starts)
        return Document(apply_edits(self.text, edits), self.format)

    @cached_property
    def _is_single_section(self) -> bool:
        """Whether the body must be parsed whole, because of a link definition or a lone CR.

        A link definition can affect any paragraph, and the section patterns require LF.
        """
        text = self.scanned_text
        if "]:" in text and re.search(_LINK_DEFINITION, text):
            return True
        return text.count("\r") != text.count("\r\n")

    @cached_property
    def _first_markup_offset(self) -> int:
        """The offset of the first possible code, HTML or link in the body, or the body's end.

        The text before it needs no parser, so most short prompts never import markdown-it.
        """
        offsets = (self.scanned_text.find(markup, *self.body_span) for markup in _MARKUP_STARTS)
        return min((offset for offset in offsets if offset >= 0), default=self.body_span[1])


_documents: WeakValueDictionary[tuple[str, DocumentFormat, bool], Document] = WeakValueDictionary()


def parse_document(
    text: str, format: DocumentFormat = "markdown", *, has_bom: bool = False
) -> Document:
    """Return the `Document` for `text`. Callers share one instance while any of them holds it.

    `has_bom` says whether the file starts with a byte order mark.
    """
    key = text, format, has_bom
    if document := _documents.get(key):
        return document
    return _documents.setdefault(key, Document(text, format, has_bom=has_bom))


def find_body_span(text: str) -> Span:
    """Return the span of `text` after its front matter, or of all of `text` if there is none."""
    if text.startswith("---") and (opening := re.match(_FRONT_MATTER_DELIMITER, text)):
        for closing in re.compile(_FRONT_MATTER_DELIMITER).finditer(text, opening.end()):
            starts_line = text[closing.start() - 1] in "\r\n"
            if starts_line:
                return closing.end(), len(text)
    return 0, len(text)


def _has_unclosed_block(section: str) -> bool:
    """Return whether `section`, which ends with a blank line, leaves a fence or HTML block open."""
    if not _FENCE_OR_HTML_START.search(section):
        return False
    from atpath.syntax.markdown_regions import has_only_closed_blocks

    return not has_only_closed_blocks(section)


def _strip_html_comments(html: str) -> str:
    """Return `html` without its closed comments."""
    # Searching past the last `-->` would take quadratic time on many unclosed comments.
    before, last_closer, after = html.rpartition("-->")
    return re.sub(r"(?s)<!--.*?-->", "", before + last_closer) + after


def _find_toml_prompt(text: str) -> tuple[Span, str]:
    """Return the span inside the `prompt` string of the TOML `text`, and the quotes around it.

    Both are empty if there is no such string. An unclosed string extends to the end of `text`.
    """
    key = re.search(_PROMPT_KEY, text)
    if not key:
        return (0, 0), ""
    quotes = key[1]
    # In a basic string, matching each escape skips the quotes that are escaped.
    escape_alternative = r"\\.|" if '"' in quotes else ""
    for match in re.compile(f"(?s){escape_alternative}{quotes}").finditer(text, key.end()):
        if match[0] == quotes:
            return (key.end(), match.start()), quotes
    return (key.end(), len(text)), quotes


def _replace_whitespace_escapes(text: str, span: Span) -> str:
    """Return `text` with each TOML whitespace escape in `span` replaced by two characters.

    An escaped newline becomes CRLF and the other escapes become spaces, so offsets do not change.
    """
    start, end = span
    replaced = re.sub(
        r"\\.", lambda escape: _WHITESPACE_BY_ESCAPE.get(escape[0], escape[0]), text[start:end]
    )
    return text[:start] + replaced + text[end:]
