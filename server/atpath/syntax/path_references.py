"""Finds the references that are not mentions: links, `#file:` variables and plain paths.

Most words that look like a path are not one. Later stages use the disk and the git history to
tell them apart.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from atpath.base.limits import MAX_MENTION_CHARACTERS
from atpath.syntax.reference import RANGE_PATTERN, MentionForm, Reference, ReferenceKind, Span

FILE_VARIABLE_PREFIX = "#file:"
CURSOR_SCHEME = "mdc:"  # Cursor's rules link to files as `[a](mdc:src/a.ts)`

# A link target in angle brackets (group 1), or a bare one with balanced parentheses (group 2)
_LINK_TARGET = r"<([^<>\n]{1,1024})>|((?:[^\s()<>]|\([^\s()]{0,80}\)){1,1024}+)"
# `](target`, followed by `)` or a title
_INLINE_LINK = rf"""\]\([ \t]*(?:{_LINK_TARGET})(?=[ \t]*\)|[ \t]+["'])"""
# `[label]: target` at the start of a line, but not a footnote
_LINK_DEFINITION = (
    rf"""(?m)^ {{0,3}}\[[^\]^\n]+\]:[ \t]*(?:{_LINK_TARGET})(?=[ \t\r]*$|[ \t]+["'(])"""
)
# The start of a target that is no path: a URL scheme (but not `a.py:3`), `//`, `#`, `@`, `?` or `~`
_NON_FILE_TARGET = re.compile(r"[A-Za-z][\w+.-]*:(?!\d)|//|[#@?~]")
# A line range at the end of a target, a fragment, or a query
_TARGET_SUFFIX = rf"{RANGE_PATTERN}\Z|[#?].*"
# The backslash of a Markdown escape, as in `my\_notes.md`
_ESCAPE_BACKSLASH = r"\\(?=[_*()\[\]])"

# `#file:` at the start of a word, and its target
_FILE_VARIABLE = r"#file:(?<!\w#file:)([^\s`\"'<>]{1,1024})"
# A last path component that is `.` or `..`
_DOT_COMPONENT = r"(?:^|/)\.\.?\Z"
_TRAILING_PUNCTUATION = ".,;:!?)]*_"

# A code span that has only the characters of a relative path, and spaces
_CODE_SPAN_PATH = r"`([\w.-][\w .'-]{0,200}+(?:/[\w .'-]{1,200}+){0,20}+/?)`"
# The rest of a word, from a slash or from an inner dot. Two patterns that each start with a literal
# are three times as fast as one. Calls, closing tags and comment markers do not match.
_PATH_LIKE_WORD_ENDS = (
    re.compile(r"/(?:(?<=[^\s</]/)|(?<=\s/)(?=[\w.]))\S*"),
    re.compile(r"\.[A-Za-z]\w*+(?!\.?\w*\()\S*"),
)
# One component of a path. It may be a route segment of a web framework: `[id]` or `(group)`.
_PATH_COMPONENT = r"(?:[\w.+-]++|(?<=[\w/])@|\[+\.*\w+\]+(?=[/.])|\(\w+\)(?=/))++"
# A position that is not inside a word, a mention, a variable or a glob, and starts no link target
_PATH_START = r"(?<![\w./\\@$~:%{}+-])(?<!\]\()(?<![*>](?=[./_-]))"
# A path (group 1) and its optional line range (group 2)
_PLAIN_PATH = re.compile(
    rf"{_PATH_START}(/?{_PATH_COMPONENT}(?:/{_PATH_COMPONENT})*+/?)({RANGE_PATTERN})?"
)
# The end of a path that has an extension, or whose name starts with a dot
_FILE_NAME = re.compile(r"\.(?:(?<=[^/.]\.)[A-Za-z][A-Za-z0-9]{0,11}|(?<![^/]\.)[a-z][\w.-]+)\Z")
# A URL, or a braced or quoted mention, and the rest of its word
_URL_OR_ENCLOSED_MENTION = r"""[\w+.-]+://.*|@[{"].*"""
_CJK_CHARACTER = "[\u2e80-\ud7af\uff00-\uffef]"
# The CJK text directly before or after a path. Chinese and Japanese put no space around one.
_CJK_AROUND_PATH = (
    rf"^[^/.]*{_CJK_CHARACTER}(?=[A-Za-z.][\w-]*[/.])"
    rf"|(?<=[A-Za-z0-9]){_CJK_CHARACTER}+(?![^/.]*[/.]\w)"
)


# A plain path's offset in its whitespace-delimited word, the path, and its line range or ""
_PathInWord = tuple[int, str, str]


def find_path_references(text: str, body_span: Span) -> list[Reference]:
    """Return the links, `#file:` variables and plain paths in `body_span` of `text`, by offset.

    A code span that may be one path with spaces precedes the paths inside it, which it overlaps.
    """
    plain_paths = {reference.start: reference for reference in _iter_plain_paths(text, body_span)}
    explicit_references = [*_iter_links(text, body_span), *_iter_file_variables(text, body_span)]
    for reference in explicit_references:
        plain_paths.pop(reference.path_span[0], None)
    references = [
        *_iter_code_span_paths(text, body_span),
        *explicit_references,
        *plain_paths.values(),
    ]
    return sorted(references, key=lambda reference: reference.start)


def create_empty_file_variable(start: int) -> Reference:
    """Return the reference for a `#file:` at the offset `start` that has no path yet."""
    end = start + len(FILE_VARIABLE_PREFIX)
    return Reference(kind="file variable", start=start, end=end, path="", path_span=(end, end))


def _iter_links(text: str, body_span: Span) -> Iterator[Reference]:
    """Yield the inline links, and then the link definitions, to files in `body_span` of `text`."""
    has_definition = "]:" in text and re.search(r"\n {0,3}\[", f"\n{text}")
    patterns = (_INLINE_LINK, _LINK_DEFINITION) if has_definition else (_INLINE_LINK,)
    for pattern in patterns:
        for match in re.compile(pattern).finditer(text, *body_span):
            has_angle_brackets = bool(match[1])
            start, end = match.span(1 if has_angle_brackets else 2)
            path_start = start
            if text.startswith(CURSOR_SCHEME, start):
                path_start += len(CURSOR_SCHEME)
            if path_start == end or _NON_FILE_TARGET.match(text, path_start):
                continue
            form: MentionForm = "quoted" if has_angle_brackets else "bare"
            yield _decode_link(_parse_target("link", text, start, (path_start, end), form))


def _decode_link(link: Reference) -> Reference:
    """Return `link` with the percent-encoding and the Markdown escapes in its path decoded."""
    if "%" in link.path:
        from urllib.parse import unquote

        link = link._replace(path=unquote(link.path), form="percent")
    return (
        link._replace(path=re.sub(_ESCAPE_BACKSLASH, "", link.path)) if "\\" in link.path else link
    )


def _iter_file_variables(text: str, body_span: Span) -> Iterator[Reference]:
    """Yield the `#file:` variables in `body_span` of `text`, without trailing punctuation."""
    if FILE_VARIABLE_PREFIX not in text:
        return
    for match in re.compile(_FILE_VARIABLE).finditer(text, *body_span):
        target = match[1]
        if not re.search(_DOT_COMPONENT, target):
            target = target.rstrip(_TRAILING_PUNCTUATION)
        if target and target[0] != "#":
            target_span = match.start(1), match.start(1) + len(target)
            yield _parse_target("file variable", text, match.start(), target_span, "bare")


def _parse_target(
    kind: ReferenceKind, text: str, start: int, target_span: Span, form: MentionForm
) -> Reference:
    """Return the reference at `start`, splitting `target_span` of `text` into path and suffix."""
    path_start, end = target_span
    suffix_match = re.compile(_TARGET_SUFFIX).search(text[path_start:end], 1)
    path_end = path_start + suffix_match.start() if suffix_match else end
    return Reference(
        kind=kind,
        start=start,
        end=end,
        path=text[path_start:path_end],
        path_span=(path_start, path_end),
        form=form,
        suffix=text[path_end:end],
        suffix_start=path_end,
    )


def _iter_code_span_paths(text: str, body_span: Span) -> Iterator[Reference]:
    """Yield the code spans in `body_span` of `text` that may be a path with spaces.

    Names like `Makefile`, which have no extension to identify them, are yielded too.
    """
    for match in re.compile(_CODE_SPAN_PATH).finditer(text, *body_span):
        path = match[1]
        form: MentionForm
        if " " in path and (path[-1] == "/" or _FILE_NAME.search(path)) and " -" not in path:
            form = "spaced"
        elif path.endswith("file") and path.istitle() and path.isalpha():
            form = "bare"
        else:
            continue
        start, end = match.span(1)
        yield Reference(
            kind="plain path", start=start, end=end, path=path, path_span=(start, end), form=form
        )


def _iter_plain_paths(text: str, body_span: Span) -> Iterator[Reference]:
    """Yield everything in `body_span` of `text` that looks like a path without spaces."""
    word_ends = {
        match.end()
        for pattern in _PATH_LIKE_WORD_ENDS
        for match in pattern.finditer(text, *body_span)
    }
    single_line = text.replace("\n", " ")
    previous_end = body_span[0]
    for word_end in sorted(word_ends):
        word_start = single_line.rfind(" ", previous_end, word_end) + 1 or previous_end
        previous_end = word_end
        if word_end - word_start > MAX_MENTION_CHARACTERS or text.endswith("\\ ", 0, word_start):
            continue
        for offset, path, suffix in _find_paths_in_word(text[word_start:word_end]):
            start = word_start + offset
            path_end = start + len(path)
            end = path_end + len(suffix)
            yield Reference(
                "plain path", start, end, path, (start, path_end), "bare", suffix, path_end
            )


@lru_cache(maxsize=16_384)
def _find_paths_in_word(word: str) -> tuple[_PathInWord, ...]:
    """Return the parts of `word` that end in a file name, or are a relative path with a slash."""
    if "://" in word or "@{" in word or '@"' in word:
        word = re.sub(_URL_OR_ENCLOSED_MENTION, "", word)
    if not word.isascii():
        word = re.sub(_CJK_AROUND_PATH, lambda match: " " * len(match[0]), word)
    paths = []
    for match in _PLAIN_PATH.finditer(word):
        path = match[1].rstrip(".")
        is_relative_path = "/" in path and path[0] != "/" and path.strip("./")
        if is_relative_path or (_FILE_NAME.search(path) and not word.startswith("(", match.end())):
            has_range = match[2] and path == match[1]
            paths.append((match.start(), path, match[2] if has_range else ""))
    return tuple(paths)
