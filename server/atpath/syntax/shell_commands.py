"""Recognizes an `@` that is an argument of a shell command in prose, and so is no mention."""

import re
from functools import lru_cache

# Programs that take `@file` or `@scope/package` as an argument
_PROGRAMS = "curl|http|https|xh|javac|java|gcc|clang|pytest|npx|npm|pnpm|yarn|bun|bunx|az|aws|gh"
# Programs that take a prompt in quotes
_AGENTS = "claude|codex|copilot|gemini|opencode|qwen"
# An argument: a word that is not common in English prose, and that does not end a clause
_ARGUMENT = r"(?!(?:an?|are|as|at|by|from|in|is|of|per|see|the|to|with)\b)[^\s,]*[^\s,.:]"
# `-d` or `--data`, after another word
_FLAG = r"\S\ +--?[A-Za-z][\w-]*"
# The text of a line before an argument. The last alternative is one of `_PROGRAMS` with its earlier
# arguments, at the start of the line, after a separator or after "run".
_BEFORE_ARGUMENT = rf"""(?x)(?:
      !\{{[^}}]*                                                # Gemini's !{{…}}
    | ^\s*\$\ .*                                                # a shell's prompt
    | [\w\]]=["']?                                              # file=@body.json
    | {_FLAG}\ +                                                # -d @body.json
    | (?:{_FLAG}|\b(?:{_AGENTS}))[\ =]+(?:"[^"]*|'[^']*)        # -p "Is @src/ done?"
    | (?:^[\s>*+\d.)-]*|(?:[:;&|]|\b[Rr]un)\ +)(?:{_PROGRAMS})(?:\ +{_ARGUMENT})*\ +["']?
)\Z"""


@lru_cache(maxsize=256)  # an edit leaves the other lines as they were
def is_shell_argument(line_prefix: str) -> bool:
    """Return whether an `@` is a shell argument, given `line_prefix`, its line up to the `@`."""
    return bool(line_prefix.strip()) and re.search(_BEFORE_ARGUMENT, line_prefix) is not None
