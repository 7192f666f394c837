"""Formats numbers, lists and untrusted text for display."""

from collections.abc import Sequence


def format_tokens(token_count: int, prefix: str = "~") -> str:
    """Return `token_count` in compact form between `prefix` and its unit, as in `~1.2k tokens`."""
    unit = "token" if token_count == 1 else "tokens"
    return f"{prefix}{format_compact_number(token_count)} {unit}"


def format_compact_number(number: int) -> str:
    """Return `number` in thousands, such as `1.2k`, or in full if it is less than 1,000."""
    return f"{number / 1000:.1f}k" if number >= 1000 else str(number)


def format_count(count: int, noun: str, plural: str = "") -> str:
    """Return `count` with `noun`, as in `1,200 files`. `plural` defaults to `noun` plus `s`."""
    if count != 1:
        noun = plural or f"{noun}s"
    return f"{count:,} {noun}"


def join_words(words: Sequence[str], conjunction: str = "and") -> str:
    """Return `words` joined with commas and a final `conjunction`, as in `a, b and c`."""
    if len(words) <= 1:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def escape_unprintable(text: str) -> str:
    """Return `text` with each unprintable character replaced by its Python escape sequence.

    The result stays on one line and cannot control a terminal.
    """
    if text.isprintable():
        return text
    return "".join(
        character if character.isprintable() else character.encode("unicode_escape").decode()
        for character in text
    )
