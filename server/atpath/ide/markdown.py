"""Puts users' text into Markdown so that it is never rendered as markup."""

import re

from atpath.base.formatting import escape_unprintable

_MAX_LINES = 20
_MAX_LINE_CHARACTERS = 200
# VS Code's language IDs, for the extensions that differ from them
_LANGUAGES = {
    **{"md": "markdown", "mdc": "markdown", "mdx": "markdown", "txt": "text", "yml": "yaml"},
    **{"py": "python", "pyi": "python", "rs": "rust", "rb": "ruby", "kt": "kotlin", "h": "c"},
    **{"js": "javascript", "mjs": "javascript", "cjs": "javascript", "jsx": "javascriptreact"},
    **{"ts": "typescript", "tsx": "typescriptreact", "cs": "csharp", "hpp": "cpp", "cc": "cpp"},
}
# A character that could start markup, an automatic link or one of VS Code's `$(icon)`s
_MARKUP_CHARACTER = (
    r"[\\`*\[\]<>&|$]|~(?!\d)|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|(?<=\w)@|^[#+-]"
)
# What a hover adds to users' text: a code block, an escape, an image or a bold marker
_GENERATED_MARKUP = (
    r"(?ms)^(?P<fence>`{3,})[^\n]*\n(?P<code>.*?)\n(?P=fence)$"
    r"|\\(?P<escaped>.)"
    r"|\n\n!\[\]\(<[^>]*>\)"
    r"|\*\*"
)


def escape_markdown(text: str) -> str:
    """Return `text` on one line, with a backslash only before what could be markup."""
    return re.sub(_MARKUP_CHARACTER, r"\\\g<0>", escape_unprintable(text))


def format_code_block(text: str, extension: str) -> str:
    """Return the first lines of `text` as a fenced code block for the file type `extension`.

    Return "" if `text` is empty.
    """
    if not text:
        return ""
    lines = text.removesuffix("\n").split("\n", _MAX_LINES)
    if len(lines) > _MAX_LINES:
        lines[-1] = "…"
    body = "\n".join(line[:_MAX_LINE_CHARACTERS] for line in lines)
    longest_backtick_run = max(map(len, re.findall("`+", body)), default=0)
    fence = "`" * max(3, longest_backtick_run + 1)
    language = _LANGUAGES.get(extension, extension if extension.isalnum() else "text")
    return f"{fence}{language}\n{body}\n{fence}"


def strip_markdown(markdown: str) -> str:
    """Return a hover's `markdown` as plain text, without bold markers, images, fences and escapes.

    This inverts `escape_markdown` and `format_code_block`, so users' text is restored.
    """
    return re.sub(
        _GENERATED_MARKUP, lambda match: match["code"] or match["escaped"] or "", markdown
    )
