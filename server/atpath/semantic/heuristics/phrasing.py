"""What the words around a reference say about its target. These are heuristics for English."""

import os
import re
from functools import lru_cache
from typing import NamedTuple

from atpath.base.lines import find_line_span
from atpath.syntax.document import Document
from atpath.syntax.reference import Reference

_MAX_DISTANCE = 80  # the number of characters that are examined on each side of a reference
# A `_BEFORE` pattern matches the text before a reference, and an `_AFTER` pattern that after it.
_OPENING_MARKUP = r"""[\s:*`"'(\[]* (?:[^\[\]]*\]\()? \Z"""
_ABSENT_BEFORE = rf"""(?xi)\b(?:
      (?:create|generate|produce|touch|scaffold)s?
        (?:\ (?:an?|the|new|empty|file|folder|directory|at|in|called|named))*
    | (?:write|save|output|export|dump|log)s?\b [^.;`]{{0,40}}?
        (?<!ing\ )(?<!refer\ )(?<!such\ ) \b(?:to|as|into)
    | (?:never|do\ not|don't)\ (?:add|introduce|commit)\b [^.;,:(]{{0,30}}
    | (?:create|generate|produce)s?\ an?\ [^.;,`]{{0,40}}\(
    | outputs?(?:\ file)?[*]*:
    | if(?:\ an?|\ there\ is(?:\ an?)?)
    | (?:no|not|old|former(?:ly)?|previously|was|removed|deleted|(?:renamed|moved)\ from)
        (?:\ (?:in|at|the))?
) {_OPENING_MARKUP}"""
_ABSENT_AFTER = r"""(?xi) [\s*`"'),/-]* \(? (?:
      (?:if|when|where)\ (?:it\ |one\ |is\ )*(?:exists?|present|available|any(?!\ *\w))
    | (?:is|are|was|were|has\ been|have\ been)\ (?:now\ )?
        (?:removed|deleted|gone|renamed|replaced|retired)
    | (?:no\ longer|does\ not|doesn't)\ exist
    | (?:optional|removed|deleted)\b
)"""
_CONDITION_BEFORE = rf"(?xi)\b(?:if|when|unless|whether) {_OPENING_MARKUP}"
_CONDITION_AFTER = (
    r"""(?xi) [\s*`"')/]* (?:already\ )? (?:exists?|is\ (?:not\ )?(?:present|missing))"""
)
_EXAMPLE_BEFORE = r"(?i)\b(?:format|example|e\.g\.)[\s:,*]*\[[^\[\]]*\]\(\Z"
_OBSOLETE_BEFORE = rf"""(?xi)\b(?:
      (?<!not\ )(?<!never\ )(?<!n't\ ) (?:move|rename|migrate|delete|remove|replace)(?:\ the)?
    | (?:never|do\ not|don't|no\ longer|avoid|stop)\ (?:import|us|referenc|requir|depend)\w*
        (?:\ (?:anything|code|from|on|the))*
    | used\ to\ (?:be|live)(?:\ (?:in|at))? | lived\ (?:in|at) | instead\ of
) {_OPENING_MARKUP}"""
_RELEASE = r"(?: \d{4}-\d\d(?:-\d\d)? | (?:v|version\ )\d+(?:\.\d+)* | \d+\.\d+\.\d+ )"
_CHANGE = r"(?:added|changed|created|fixed|migrated|moved|refactored|removed|renamed|replaced)"
_CHANGELOG_ENTRY = (
    rf"(?xi) \W* (?: (?:in\ )? (?!\d+\.\d+\.\d+\ \w) {_RELEASE} | {_CHANGE} )\b(?![./-]\w)"
)
_CHANGELOG_TITLE = rf"""(?xi) \W* (?:
    change\ ?log | (?:recent\ )?changes | (?:version\ )?history | release[ _-]notes | {_CHANGE}
    | (?:(?>{_RELEASE}|\d+\.\d+)\W*+)+
) \W*"""


class _SurroundingText(NamedTuple):
    """The text on each side of a reference, within its line."""

    before: str
    after: str


def is_described_as_absent(document: Document, reference: Reference) -> bool:
    """Return whether the text says to create `reference`, or calls it optional or removed."""
    return _describes_absence(_get_surrounding_text(document, reference))


@lru_cache(maxsize=256)  # each agent asks, after each edit
def _describes_absence(text: _SurroundingText) -> bool:
    """Return `is_described_as_absent` for the reference that `text` surrounds."""
    if re.match(_CONDITION_AFTER, text.after) and re.search(_CONDITION_BEFORE, text.before):
        return True
    return bool(re.search(_ABSENT_BEFORE, text.before) or re.match(_ABSENT_AFTER, text.after))


def is_example_link(document: Document, link: Reference) -> bool:
    """Return whether `link` is in quotation marks, or is introduced as an example."""
    line_start, _ = find_line_span(document.text, link.start)
    before = document.text[line_start : link.start]
    is_quoted = before.count('"') % 2 == 1 and document.text.startswith(')"', link.end)
    return is_quoted or re.search(_EXAMPLE_BEFORE, before[-2 * _MAX_DISTANCE :]) is not None


def is_described_as_historical(
    document: Document, document_path: str, reference: Reference
) -> bool:
    """Return whether the text names `reference` as a former path, or as one to stop using.

    That includes any path in a changelog, which the file name in `document_path` can indicate. Such
    a sentence stays true when the file moves, and would become false if it were updated.
    """
    if re.search(_OBSOLETE_BEFORE, _get_surrounding_text(document, reference).before):
        return True
    line_start, _ = find_line_span(document.text, reference.start)
    if re.compile(_CHANGELOG_ENTRY).match(document.text, line_start, reference.start):
        return True
    file_stem, _ = os.path.splitext(os.path.basename(document_path))
    heading = _get_preceding_heading(document.text, reference.start)
    return any(re.fullmatch(_CHANGELOG_TITLE, title) for title in (file_stem, heading))


def _get_preceding_heading(text: str, offset: int) -> str:
    """Return the start of the last `#` heading line before `offset`, or "" if `text` has none."""
    start, end = find_line_span(text, text.rfind("\n#", 0, offset) + 1)
    line = text[start:end]
    return line[:_MAX_DISTANCE] if line.startswith("#") else ""


def _get_surrounding_text(document: Document, reference: Reference) -> _SurroundingText:
    """Return up to `_MAX_DISTANCE` characters on each side of `reference`, within its line."""
    line_start, line_end = find_line_span(document.text, reference.start)
    start = max(line_start, reference.start - _MAX_DISTANCE)
    end = min(line_end, reference.end + _MAX_DISTANCE)
    return _SurroundingText(
        before=document.text[start : reference.start], after=document.text[reference.end : end]
    )
