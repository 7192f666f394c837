"""Lists the mentions that an author may have intended with one `@`.

Scanning never fails. A later stage selects the candidate whose path exists. Throughout this module,
`sigil_offset` is the offset of the `@`, and a token is the unbroken text that follows it.
"""

import re
from collections.abc import Iterator

from atpath.base.limits import MAX_MENTION_CHARACTERS
from atpath.base.lines import get_last_line
from atpath.base.unicode import is_cjk
from atpath.syntax.reference import RANGE_PATTERN, MentionForm, Reference

# Text up to unescaped whitespace, or up to an `@` that follows no letter, digit or slash
_TOKEN = re.compile(r"(?:[^\s@\\\0]+|\\ ?|(?<=[A-Za-z0-9/])@)*")
# A token that needs no trimming: ASCII path characters that end in a letter or a digit
_SIMPLE_PATH = re.compile(r"[\w./-]*[A-Za-z0-9]", re.ASCII)
_CLOSING_DELIMITERS = {'"': '"', "'": "'", "“": "”", "‘": "’", "{": "}"}
_FORMS_BY_DELIMITER: dict[str, MentionForm] = {'"': "quoted", "{": "braced"}  # or else "fancy"
_OPENING_BRACKETS = {")": "(", "]": "[", "}": "{", ">": "<"}
_TRAILING_PUNCTUATION = ".,;:!?'*_~\\"
_MAX_LOOKBEHIND_LENGTH = 200  # how much text before a mention is searched for an open emphasis
_MAX_PREFIX_CANDIDATES = 4

# Simple mentions never need the patterns below, so they are compiled on first use.
# A line range or a fragment at the end
_SUFFIX = rf"(?:{RANGE_PATTERN}|#.*)\Z"
# A backslash that escapes a space or a Markdown character (group 1)
_ESCAPE = r"\\([ _*\[\]()])"
# What always ends a path: a quote, `|`, CJK or typographic punctuation, `</`, `<br` or `'s`
_PATH_TERMINATOR = r"[`\"|，。、；：！？（）【】「」『』《》“”‘’…—]|</|<br\b|'s\b"
# An extension and its optional line range, if punctuation or non-ASCII text follows directly
_EXTENSION_BEFORE_PROSE = rf"[^./\[(]\.[A-Za-z0-9]+(?:{RANGE_PATTERN})?+(?=[,;!?*<]|--|[^\0-\x7f])"
_BRACKET = r"[][(){}<>]"
# Delimiters that are not emphasis: a glob in another mention, or underscores inside a word
_NON_EMPHASIS_DELIMITERS = r"@\S+/[*_]+|(?<=[^\W_])_+(?=[^\W_])"
# Punctuation or a non-ASCII character that directly follows a letter or a digit
_POSSIBLE_PATH_END = r"(?<=[A-Za-z0-9])(?:[(\[:,;!?'*]|[^\0-\x7f])"
# Up to five words, each after a single space
_FOLLOWING_WORDS = r"(?: [^\s@]+){1,5}"


def iter_mention_candidates(text: str, sigil_offset: int) -> Iterator[Reference]:
    """Yield each way to read the `@` at `sigil_offset` in `text` as a mention, best first.

    Use the first candidate if none of the paths exists. Nothing is yielded if no path follows.
    """
    text_after = text[sigil_offset + 1 : sigil_offset + 1 + MAX_MENTION_CHARACTERS]
    if text_after[:1] in _CLOSING_DELIMITERS:
        yield from _iter_enclosed_candidates(sigil_offset, text_after)
        return
    token = _match_prefix(_TOKEN, text_after)
    trimmed_token = token
    if not _SIMPLE_PATH.fullmatch(token):
        text_before = text[max(0, sigil_offset - _MAX_LOOKBEHIND_LENGTH) : sigil_offset]
        trimmed_token = _trim_trailing_prose(token, text_before)
    if not trimmed_token.partition("#")[0]:
        return
    best_candidate = _parse_bare_mention(sigil_offset, trimmed_token)
    yield best_candidate
    if trimmed_token.endswith("*"):
        return  # a glob is not a mention of the directory before it

    alternatives = (token.rstrip(_TRAILING_PUNCTUATION), token, *_list_path_prefixes(token))
    for alternative in dict.fromkeys(alternatives):
        if alternative and alternative != trimmed_token:
            yield _parse_bare_mention(sigil_offset, alternative)
        if "#" in alternative or ":" in alternative:
            yield create_literal_mention(sigil_offset, alternative)
    path = best_candidate.path
    if "%" in path:
        from urllib.parse import unquote

        yield best_candidate._replace(path=unquote(path), form="percent")
    if "\\" in path:
        yield best_candidate._replace(path=path.replace("\\", "/"), form="backslash")
    yield from _iter_spaced_candidates(sigil_offset, token, text_after)


def create_literal_mention(sigil_offset: int, path: str) -> Reference:
    """Return the mention of `path` at `sigil_offset`, without parsing a suffix or escapes in it."""
    path_start = sigil_offset + 1
    end = path_start + len(path)
    return Reference(
        kind="mention", start=sigil_offset, end=end, path=path, path_span=(path_start, end)
    )


def can_start_mention(text: str, sigil_offset: int) -> bool:
    """Return whether the `@` at `sigil_offset` in `text` can start a mention.

    It cannot after a backslash, or inside a word, a path or an email address.
    """
    if sigil_offset == 0 or text[sigil_offset - 1] in " \n":
        return True
    if text[sigil_offset - 1] in "\\@/":
        return False
    # Up to three underscores may open an emphasis around the mention.
    previous_character = text[max(0, sigil_offset - 4) : sigil_offset].rstrip("_")[-1:]
    return not previous_character.isalnum() or is_cjk(previous_character)


def _iter_enclosed_candidates(sigil_offset: int, text_after: str) -> Iterator[Reference]:
    """Yield the candidates for an `@` where `text_after` starts with a quote or a brace.

    `sigil_offset` is the offset of the `@` in the document.
    """
    opener = text_after[0]
    content, closer, remainder = text_after[1:].partition(_CLOSING_DELIMITERS[opener])
    if not closer:
        if opener == "{":
            yield _parse_unclosed_mention(sigil_offset, content)
        return
    stripped_content = content.strip()
    if not stripped_content or "\n" in content or "\r" in content:
        return

    content_start = sigil_offset + 2
    path_start = content_start + content.index(stripped_content)
    end = content_start + len(content) + 1
    without_suffix = Reference(
        kind="mention",
        start=sigil_offset,
        end=end,
        path=stripped_content,
        path_span=(path_start, path_start + len(stripped_content)),
        form=_FORMS_BY_DELIMITER.get(opener, "fancy"),
    )
    if outer_range := _match_prefix(re.compile(RANGE_PATTERN), remainder):
        yield without_suffix._replace(
            end=end + len(outer_range), suffix=outer_range, suffix_start=end
        )
        return

    # Inside the delimiters, `:3` is probably a line range, but `#a` is probably part of the name.
    path, suffix = _split_suffix(stripped_content)
    path_end = path_start + len(path)
    with_suffix = without_suffix._replace(
        path=path, path_span=(path_start, path_end), suffix=suffix, suffix_start=path_end
    )
    if with_suffix.line_ranges:
        yield with_suffix
        yield without_suffix
    else:
        yield without_suffix
        if suffix:
            yield with_suffix


def _parse_unclosed_mention(sigil_offset: int, text_after_brace: str) -> Reference:
    """Return the mention for an `@{` without a `}`. Its path is `{` if no token follows.

    `sigil_offset` is the offset of the `@` in the document. `text_after_brace` is the text after
    the `{`.
    """
    token = _match_prefix(_TOKEN, text_after_brace).rstrip("\"'")
    path_start = sigil_offset + 2
    end = path_start + len(token)
    return Reference(
        kind="mention",
        start=sigil_offset,
        end=end,
        path=token or "{",
        path_span=(path_start, end),
        form="unclosed",
    )


def _parse_bare_mention(sigil_offset: int, token: str) -> Reference:
    """Return the mention for the unquoted `token`, with its suffix split and escapes decoded.

    `sigil_offset` is the offset of the `@` in the document.
    """
    raw_path, suffix = _split_suffix(token)
    path = re.sub(_ESCAPE, r"\1", raw_path) if "\\" in raw_path else raw_path
    path_start = sigil_offset + 1
    path_end = path_start + len(raw_path)
    return Reference(
        kind="mention",
        start=sigil_offset,
        end=path_start + len(token),
        path=path,
        path_span=(path_start, path_end),
        form="bare" if path == raw_path else "escaped",
        suffix=suffix,
        suffix_start=path_end,
    )


def _split_suffix(token: str) -> tuple[str, str]:
    """Return the path in `token`, and the line range or fragment that follows it or else ""."""
    if ("#" in token or ":" in token) and (match := re.compile(_SUFFIX).search(token, 1)):
        return token[: match.start()], match[0]
    return token, ""


def _trim_trailing_prose(token: str, text_before: str) -> str:
    """Return `token` without the punctuation, markup and prose that follow the path in it.

    `text_before` shows whether a final `*` or `_` closes an emphasis or belongs to a glob.
    """
    if terminator := re.search(_PATH_TERMINATOR, token):
        token = token[: terminator.start()]
    if extension := re.search(_EXTENSION_BEFORE_PROSE, token):
        token = token[: extension.end()]
    token = _truncate_at_unmatched_bracket(token)
    path = token.rstrip(_TRAILING_PUNCTUATION)
    if path.endswith(("/", ".")):
        # Formatters parse the asterisks of `@a/*, @b/*` as emphasis, and write underscores.
        for delimiter in "*_":
            if delimiter in token[len(path) :] and not _has_open_emphasis(text_before, delimiter):
                return token.rstrip(".,;:!?")
    return path


def _truncate_at_unmatched_bracket(token: str) -> str:
    """Return `token` up to the first closing bracket that matches no opening bracket in it."""
    open_brackets: list[str] = []
    for match in re.finditer(_BRACKET, token):
        bracket = match[0]
        if bracket not in _OPENING_BRACKETS:
            open_brackets.append(bracket)
        elif not open_brackets or open_brackets.pop() != _OPENING_BRACKETS[bracket]:
            return token[: match.start()]
    return token


def _has_open_emphasis(text: str, delimiter: str) -> bool:
    """Return whether the last line of `text` leaves an emphasis with `delimiter` unclosed."""
    line = re.sub(_NON_EMPHASIS_DELIMITERS, "", get_last_line(text))
    # A run of delimiters that touches text. One between spaces is a bullet.
    run_pattern = rf"[{delimiter}]+(?=[^\s{delimiter}]|\Z)|(?<=[^\s{delimiter}])[{delimiter}]+"
    return len(re.findall(run_pattern, line)) % 2 == 1


def _list_path_prefixes(token: str) -> list[str]:
    """Return the prefixes of `token` that may be a path which prose follows without a space."""
    prefixes = [
        token[: match.start()]
        for match in re.finditer(_POSSIBLE_PATH_END, token)
        if "/" not in token[match.start() :]
    ]
    return prefixes[:_MAX_PREFIX_CANDIDATES]


def _iter_spaced_candidates(sigil_offset: int, token: str, text_after: str) -> Iterator[Reference]:
    """Yield the candidates that join `token` with the next words, as in `@plan b.md`.

    `text_after` is the text after the `@`. A candidate's last word has a slash or an inner dot.
    `sigil_offset` is the offset of the `@` in the document.
    """
    words = _match_prefix(re.compile(_FOLLOWING_WORDS), text_after[len(token) :]).split()
    for index, word in enumerate(words):
        if "." not in word[:-1] and "/" not in word:
            continue
        last_word = _trim_trailing_prose(word, text_before="*")  # so a final `*` is emphasis
        spaced_token = " ".join((token, *words[:index], last_word))
        yield _parse_bare_mention(sigil_offset, spaced_token)._replace(form="spaced")


def _match_prefix(pattern: re.Pattern[str], text: str) -> str:
    """Return the prefix of `text` that `pattern` matches, or "" if there is none."""
    match = pattern.match(text)
    return match[0] if match else ""
