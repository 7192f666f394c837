"""Ways to point a link, a `#file:`, a plain path or a pattern at a new path, in the same style."""

import re
from collections.abc import Iterator, Sequence

from atpath.base.edits import TextEdit
from atpath.base.paths import join_path, to_relative_path
from atpath.fix.candidates import EditCandidate, ExpectedResolutions
from atpath.syntax.document import Document
from atpath.syntax.reference import LineRanges, Reference
from atpath.syntax.regions import PROSE_REGIONS


def propose_path_edits(
    document: Document,
    reference: Reference,
    path: str,
    base_directories: Sequence[str],
    expected: ExpectedResolutions,
) -> Iterator[EditCandidate]:
    """Yield candidates that point `reference` at the absolute `path`.

    They write `path` relative to each of `base_directories` in turn, so put the likeliest first.
    """
    start, end = reference.path_span
    for base_directory in dict.fromkeys(base_directories):
        relative_path = _format_relative_path(reference, path, base_directory)
        for spelling in _iter_path_spellings(reference, relative_path):
            if spelling != document.text[start:end]:
                edits = (TextEdit(start, end, spelling),)
                yield EditCandidate(f"Change to {spelling}", reference, edits, expected)


def propose_enclosed_path(
    document: Document,
    reference: Reference,
    path: str,
    base_directory: str,
    expected: ExpectedResolutions,
) -> Iterator[EditCandidate]:
    """Yield the candidate, if any, that points `reference` at `path` and adds delimiters around it.

    These are `<>` for a link that has none, and backticks for a plain path in prose.
    The path is written relative to `base_directory`.
    """
    if _is_unquoted_link(reference):
        opening, closing = "<", ">"
    elif (
        reference.kind == "plain path" and document.get_reference_region(reference) in PROSE_REGIONS
    ):
        opening, closing = "`", "`"
    else:
        return
    start, end = reference.path_span
    relative_path = _format_relative_path(reference, path, base_directory)
    # The opening delimiter is a separate edit, so that the verifier finds the reference after it.
    edits = (
        TextEdit(reference.start, reference.start, opening),
        TextEdit(start, end, relative_path),
        TextEdit(reference.end, reference.end, closing),
    )
    yield EditCandidate(f"Change to {opening}{relative_path}{closing}", reference, edits, expected)


def sort_base_indexes(
    base_directories: Sequence[str], reference: Reference, target_path: str
) -> list[int]:
    """Return all indexes of `base_directories`, with the matching directories first.

    A directory matches if the path of `reference` leads from it to `target_path`.
    """
    relative_path = reference.path.lstrip("/")
    return sorted(
        range(len(base_directories)),
        key=lambda index: join_path(base_directories[index], relative_path) != target_path,
    )


def build_range_edit(reference: Reference, new_ranges: LineRanges) -> TextEdit:
    """Return the edit that changes the line numbers in the suffix of `reference` to `new_ranges`.

    Only the line numbers change, so `#L3-L5` and `:3:15` keep their form.
    """
    suffix = reference.suffix
    without_column = (
        suffix.replace(reference.column_suffix, "", 1) if reference.column_suffix else suffix
    )
    old_ranges = re.finditer(r"\d+(?P<last>[-–]L?\d+)?", without_column)
    new_numbers: list[str] = []
    for old_range, new_range in zip(old_ranges, new_ranges, strict=False):
        new_numbers.append(str(new_range.first))
        if old_range["last"]:
            new_numbers.append(str(new_range.last))
    unused_numbers = iter(new_numbers)
    new_text = re.sub(r"\d+", lambda old_number: next(unused_numbers, old_number[0]), suffix[1:])
    start, end = reference.suffix_span
    return TextEdit(start + 1, end, new_text)


def _format_relative_path(reference: Reference, path: str, base_directory: str) -> str:
    """Return `path` relative to `base_directory`, in the style of `reference`.

    The result keeps a leading `/` or `./`, and a trailing `/`.
    """
    relative_path = to_relative_path(path, base_directory)
    if reference.path.startswith("/"):
        relative_path = f"/{relative_path}"
    elif reference.path.startswith("./") and not relative_path.startswith("../"):
        relative_path = f"./{relative_path}"
    return f"{relative_path}/" if reference.path.endswith("/") else relative_path


def _is_unquoted_link(reference: Reference) -> bool:
    """Return whether `reference` is a link destination without delimiters such as `<>`."""
    return reference.kind == "link" and reference.form != "quoted"


def _iter_path_spellings(reference: Reference, relative_path: str) -> Iterator[str]:
    """Yield the ways to write `relative_path` as the path of `reference`, the best first."""
    if _is_unquoted_link(reference):
        from urllib.parse import quote

        # A link whose escapes are for more than spaces stays fully percent-encoded.
        if reference.form == "percent" and " " not in reference.path:
            yield quote(relative_path)
        else:
            yield re.sub(r"[ #?%<>]", lambda character: quote(character[0]), relative_path)
        yield quote(relative_path)
        return
    yield relative_path
    if reference.kind == "plain path" and "/" not in relative_path:
        yield f"./{relative_path}"  # a bare word is not recognized as a path
