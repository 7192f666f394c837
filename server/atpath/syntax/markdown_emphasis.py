"""An inline rule for markdown-it that pairs the delimiters `*` and `_` as the marked lexer does.

CommonMark searches backwards from each closer, and may use part of an opener. marked searches
forwards from an opener, and requires all of it to be closed.
"""

import re
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from markdown_it.common.utils import isMdAsciiPunct, isPunctChar
from markdown_it.rules_inline import StateInline

# A run of one delimiter that no whitespace follows
_OPENER = re.compile(r"\*+(?=[^\s*])|_+(?=[^\s_])")
_DELIMITER_RUNS = {"*": re.compile(r"\*+"), "_": re.compile("_+")}
# An inline link, a code span or a tag. A delimiter inside one closes nothing outside it.
_INLINE_ELEMENT = re.compile(r"\[[^\[\]]*\]\([^()]*(?:\([^()]*\)[^()]*)*\)|`[^`]*`|<[^<>]*>")
_ESCAPED_PUNCTUATION = r"\\[!-/:-@\[-`{-~]"
_MAX_RUNS_PER_OPENER = 50  # so that a line full of delimiters takes linear time


class _Closer(NamedTuple):
    """The delimiters that end an emphasis."""

    end: int  # the offset after them
    delimiter_count: int  # consumed on each side: 1 for emphasis, 2 for strong emphasis


def parse_emphasis(state: StateInline, silent: bool) -> bool:
    """Push the tokens of the emphasis at `state.pos`, and return whether there is one.

    The rule never matches if `silent` is true.
    """
    if silent:
        return False
    opener = _OPENER.match(state.src, state.pos, state.posMax)
    if not opener or not _can_open_emphasis(opener[0][0], state.pending, state.src[opener.end()]):
        return False
    is_in_link = state.posMax < len(state.src) and state.linkLevel > 0
    text = state.src if is_in_link else _mask_inline_elements(state.src)
    closer = _find_closer(text, opener, state.posMax)
    if closer is None:
        return False

    outer_end = state.posMax
    state.push("em_open", "em", 1)
    state.pos += closer.delimiter_count
    state.posMax = closer.end - closer.delimiter_count
    state.md.inline.tokenize(state)
    state.push("em_close", "em", -1)
    state.pos = closer.end
    state.posMax = outer_end
    return True


def _can_open_emphasis(delimiter: str, text_before: str, next_character: str) -> bool:
    """Return whether a run of `delimiter` between `text_before` and `next_character` can open."""
    previous_character = text_before.rstrip("_")[-1:]
    if _classify_character(next_character) != "punctuation":
        return delimiter == "*" or not previous_character.isalnum()
    if not previous_character:
        return True
    return _classify_character(previous_character) != "word" and previous_character != "*"


def _find_closer(text: str, opener: re.Match[str], end: int) -> _Closer | None:
    """Return the delimiters in `text` that close `opener` before the offset `end`, or None."""
    delimiter = opener[0][0]
    opener_length = len(opener[0])
    unclosed_count = opener_length
    skipped_count = 0
    runs = _DELIMITER_RUNS[delimiter].finditer(text, opener.end(), end)
    for run in islice(runs, _MAX_RUNS_PER_OPENER):
        run_length = len(run[0])
        before = _classify_character(text[run.start() - 1])
        after = _classify_character(text[run.end()]) if run.end() < end else "space"
        if before == after and (before == "space" or (before == "word" and delimiter == "_")):
            continue  # literal text, as in `a * b` or `snake_case`
        if before == "space" or (before == "punctuation" and after == "word"):
            unclosed_count += run_length  # opens a nested emphasis
            continue
        if before == after and opener_length % 3 and (opener_length + run_length) % 3 == 0:
            skipped_count += run_length  # CommonMark's rule of three
            continue
        unclosed_count -= run_length
        if unclosed_count <= 0:
            used_count = run_length + min(0, unclosed_count + skipped_count)
            delimiter_count = 1 if min(opener_length, used_count) % 2 else 2
            return _Closer(run.start() + used_count, delimiter_count)
    return None


@lru_cache(maxsize=1)
def _mask_inline_elements(text: str) -> str:
    """Return `text` with links, code spans, tags and escapes replaced by filler of equal length."""
    text = _INLINE_ELEMENT.sub(lambda match: f"[{'a' * (len(match[0]) - 2)}]", text)
    return re.sub(_ESCAPED_PUNCTUATION, "++", text)


def _classify_character(character: str) -> Literal["space", "punctuation", "word"]:
    """Return the class of `character` that decides what a delimiter next to it does."""
    if character.isspace():
        return "space"
    return "punctuation" if isMdAsciiPunct(ord(character)) or isPunctChar(character) else "word"
