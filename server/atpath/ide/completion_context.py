"""The reference at the cursor: what to search for, and which text an item replaces."""

import re
from typing import NamedTuple

from atpath.base.limits import MAX_MENTION_CHARACTERS
from atpath.base.paths import join_path
from atpath.db.snapshot import ResolvedPath, Snapshot
from atpath.semantic.heuristics.mention_intent import has_known_extension
from atpath.semantic.model import AgentFileBinding
from atpath.semantic.path_resolver import get_reference_bases
from atpath.semantic.skills import list_skill_names
from atpath.semantic.targets import resolve_written_path
from atpath.syntax.document import Document
from atpath.syntax.mentions import can_start_mention, iter_mention_candidates
from atpath.syntax.path_references import FILE_VARIABLE_PREFIX, create_empty_file_variable
from atpath.syntax.reference import Reference, ReferenceKind
from atpath.syntax.regions import QUOTING_REGIONS

# The text from a sigil to the cursor. The groups are: `open`, a path in an unclosed quote or brace;
# `directory` and `more`, as in `@"old specs/"a`; `bare`; `skill`; and `variable`, after `#file:`.
_BEFORE_CURSOR = re.compile(
    r"""(?<![A-Za-z0-9\\@/$])(?:
        @(?: ["{](?P<open>[^"}@]*)
           | ["{](?P<directory>[^"}@]*/)["}](?P<more>[^\s@"]*)
           | (?P<bare>(?:[^\s@"`，。、；！？]|(?<=\\)\ |(?<=[A-Za-z0-9/])@)*) )
      | \$(?P<skill>[\w.-]*)
      | \#file:(?P<variable>[^\s#`]*)
    )\Z""",
    re.VERBOSE,
)
_SENTENCE_PUNCTUATION = ",", ";", ":", "!", "?"  # not the period, which starts an extension
_CLOSING_DELIMITERS = {'"': '"', "{": "}"}


class CompletionContext(NamedTuple):
    """The reference that is being typed. An item replaces the text from `start` to `end`."""

    start: int  # the offset of its `@`, its `$`, or the colon of `#file:`
    end: int
    query: str  # the path up to the cursor
    suffix: str = ""  # a range or fragment, which is kept
    kind: ReferenceKind = "mention"
    resolved: ResolvedPath | None = None  # what `query` already refers to

    @property
    def is_complete(self) -> bool:
        """Whether the text is valid as it is: a lone sigil, or a path that exists."""
        return not self.query or self.resolved is not None


def find_completion_context(
    snapshot: Snapshot, binding: AgentFileBinding, document: Document, cursor: int
) -> CompletionContext | None:
    """Return the reference that is being typed at the offset `cursor` of `document`.

    Return None outside a reference, in code, and after a reference's range or punctuation.
    """
    text = document.scanned_text
    search_start = max(0, cursor - MAX_MENTION_CHARACTERS)
    last_break = max(text.rfind("\n", search_start, cursor), text.rfind("\r", search_start, cursor))
    match = _BEFORE_CURSOR.search(text, max(search_start, last_break + 1), cursor)
    if not match:
        return None
    start = match.start()
    if match["variable"] is not None:
        return _find_file_variable_context(snapshot, binding, document, start, cursor)
    if not can_start_mention(text, start) or document.get_quoting_region(start):
        return None
    if match["skill"] is not None:
        supports_skills = binding.dialect.supports_skills
        return _find_skill_context(snapshot, text, start, cursor) if supports_skills else None
    if match["directory"]:
        query = match["directory"] + match["more"]
        return CompletionContext(
            start, cursor, query, resolved=_find_existing(snapshot, binding, query)
        )
    return _find_mention_context(snapshot, binding, text, match)


def _find_mention_context(
    snapshot: Snapshot, binding: AgentFileBinding, text: str, match: re.Match[str]
) -> CompletionContext | None:
    """Return the context for the `open` or `bare` mention in `match`, which ends at the cursor.

    `text` is the text of the whole file.
    """
    start, cursor = match.span()
    is_open = match["open"] is not None
    query = match["open"] if is_open else match["bare"].replace("\\ ", " ").replace("\\", "/")
    enclosing = _find_enclosing_mention(snapshot, binding, text, start, cursor)
    if enclosing and cursor < enclosing.path_span[1]:
        return CompletionContext(start, enclosing.end, query, enclosing.suffix)
    closing_delimiter = _CLOSING_DELIMITERS[text[start + 1]] if is_open else ""
    resolved = _find_existing(snapshot, binding, query)
    if not resolved:
        ends_clause = not is_open and query.endswith(_SENTENCE_PUNCTUATION)
        if ends_clause or _is_past_path(snapshot, binding, match[0] + closing_delimiter):
            return None
    if enclosing:
        return CompletionContext(start, enclosing.end, query, enclosing.suffix, resolved=resolved)
    is_closed = is_open and text.startswith(closing_delimiter, cursor)
    return CompletionContext(start, cursor + 1 if is_closed else cursor, query, resolved=resolved)


def _is_past_path(snapshot: Snapshot, binding: AgentFileBinding, mention: str) -> bool:
    """Return whether `mention` has a line range, or starts with the path of an existing file."""
    for candidate in iter_mention_candidates(mention, 0):
        if candidate.line_ranges:
            return True
        target = resolve_written_path(snapshot, binding.base_directories, candidate.path)
        if target.kind in ("file", "secret"):
            return True
    return False


def _find_existing(snapshot: Snapshot, binding: AgentFileBinding, path: str) -> ResolvedPath | None:
    """Return what the written `path` resolves to for `binding`, or None if that does not exist."""
    target = resolve_written_path(snapshot, binding.base_directories, path) if path else None
    return target if target and target.exists else None


def _find_enclosing_mention(
    snapshot: Snapshot, binding: AgentFileBinding, text: str, start: int, cursor: int
) -> Reference | None:
    """Return the mention at `start` of `text` if it continues after `cursor`, or else None.

    An ordinary word that follows the cursor is not part of the mention.
    """
    candidates = [
        candidate
        for candidate in iter_mention_candidates(text, start)
        if candidate.end > (cursor + 1 if candidate.suffix == "#" else cursor)
        and candidate.form != "unclosed"
        and " @" not in candidate.path
    ]
    if not candidates:
        return None
    is_new_sigil = cursor == start + 1
    for candidate in candidates:
        target = resolve_written_path(snapshot, binding.base_directories, candidate.path)
        is_word = target.kind == "directory" and "/" not in candidate.path
        is_following_text = is_new_sigil and (is_word or candidate.form == "spaced")
        if target.exists and not is_following_text:
            return candidate
    first = candidates[0]
    is_path = has_known_extension(snapshot, first.path) or first.path.endswith("/")
    is_after_path = first.path_span[1] <= cursor
    return (
        first
        if first.form != "spaced" and (is_path or first.line_ranges or is_after_path)
        else None
    )


def _find_file_variable_context(
    snapshot: Snapshot, binding: AgentFileBinding, document: Document, start: int, cursor: int
) -> CompletionContext | None:
    """Return the context for the `#file:` at `start`, or None if it is complete or is in code.

    `cursor` is the offset of the cursor.
    """
    path_start = start + len(FILE_VARIABLE_PREFIX)
    query = document.scanned_text[path_start:cursor]
    reference = next((other for other in document.path_references if other.start == start), None)
    end = cursor
    if (
        reference
        and cursor < reference.path_span[1]
        and has_known_extension(snapshot, reference.path)
    ):
        end = reference.path_span[1]
    bases = get_reference_bases(snapshot, binding, document, create_empty_file_variable(start))
    targets = (snapshot.resolve_path(join_path(base, query.rstrip("."))) for base in bases)
    resolved = (
        next((target for target in targets if target.exists), None) if end == cursor else None
    )
    if resolved and resolved.kind == "file":
        return None
    if reference and document.get_reference_region(reference) in QUOTING_REGIONS:
        return None
    return CompletionContext(path_start - 1, end, query, kind="file variable", resolved=resolved)


def _find_skill_context(
    snapshot: Snapshot, text: str, start: int, cursor: int
) -> CompletionContext | None:
    """Return the context for the `$` at `start` of `text`, or None after a complete skill name.

    `cursor` is the offset of the cursor.
    """
    name_start = start + 1
    query, skill_names = text[name_start:cursor], list_skill_names(snapshot)
    enclosing_names = [
        name for name in skill_names if len(name) > len(query) and text.startswith(name, name_start)
    ]
    if not enclosing_names and query.rstrip(".") in skill_names:
        return None
    end = name_start + max(map(len, enclosing_names), default=len(query))
    return CompletionContext(start, end, query, kind="skill")
