"""Formats a path as a mention that all agents of a file parse and resolve to that path."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from atpath.agents.model import Dialect, ParsedMention
from atpath.base.paths import (
    get_home_directory,
    is_absolute,
    is_within,
    join_path,
    to_posix_path,
    to_relative_path,
)
from atpath.db.snapshot import ResolvedPath
from atpath.semantic.model import AgentFileBinding, BaseDirectories
from atpath.semantic.targets import expand_variables
from atpath.syntax.document import Document
from atpath.syntax.mentions import iter_mention_candidates
from atpath.syntax.reference import LineRanges, MentionForm, Reference, format_line_ranges

# Every dialect with bare mentions parses a path that matches the first and not the second.
_ORDINARY_PATH = re.compile(r"[A-Za-z.][\w-]*(?:[./]+[\w-]+)*(?:\.[A-Za-z0-9]+|/)", re.ASCII)
_EMPHASIS_OR_DOTS = re.compile(r"\b_|_\b|--|\.\.")
_PROBE_PATH = "a.md"  # an ordinary path, with which a suffix is tested


class PathStyle(NamedTuple):
    """How an existing path is written, so that its replacement can look the same."""

    path: str = ""  # as written
    form: MentionForm = "bare"
    # The index of its base among the first binding's primary bases; None if it uses none of them
    base_index: int | None = None


class PathSuffix(NamedTuple):
    """The text that follows a mention's path."""

    attached: str = ""  # a line range or fragment inside the mention, such as `#L3-5`
    prose: str = ""  # text after the mention, such as ` (lines 3-5)`


class BestEffortMention(NamedTuple):
    """A mention that works for some of a file's bindings."""

    text: str | None  # None if no mention works even for the first binding
    omitted_bindings: Sequence[AgentFileBinding]


def format_mention(
    bindings: Sequence[AgentFileBinding], path: str, line_ranges: LineRanges = ()
) -> str | None:
    """Return a mention of `path` and `line_ranges`, or None if none works for all `bindings`.

    `path` is absolute, and ends with a separator if it is a directory. The result includes the `@`.
    """
    suffix = format_range_suffix(bindings, line_ranges)
    return next(iter_mention_texts(bindings, path, suffix), None)


def format_best_effort_mention(
    bindings: Sequence[AgentFileBinding], path: str, line_ranges: LineRanges = ()
) -> BestEffortMention:
    """Return a mention of `path` for the longest possible prefix of `bindings`, and the rest."""
    for count in range(len(bindings), 0, -1):
        if text := format_mention(bindings[:count], path, line_ranges):
            return BestEffortMention(text, bindings[count:])
    return BestEffortMention(None, bindings)


def iter_reformatted_mentions(
    bindings: Sequence[AgentFileBinding], reference: Reference, target: ResolvedPath
) -> Iterator[str]:
    """Yield mentions of `target` that work for all `bindings`, the most like `reference` first."""
    suffix = _convert_suffix(bindings, reference)
    path = get_path_with_slash(reference, target)
    style = detect_path_style(bindings[0].base_directories, reference, path)
    return iter_mention_texts(bindings, path, suffix, style)


def iter_mention_texts(
    bindings: Sequence[AgentFileBinding],
    path: str,
    suffix: PathSuffix,
    style: PathStyle | None = None,
) -> Iterator[str]:
    """Yield mentions of `path` that work for all `bindings`, the most like `style` first.

    `path` is absolute. `suffix` is appended without a check that the agents support it.
    """
    style = style or PathStyle()
    dialects = [binding.dialect for binding in bindings]
    forms = sorted(dialects[0].forms, key=lambda form: form != style.form)
    for written_path in _iter_shared_written_paths(bindings, path, style):
        for form in forms:
            if supported_path := _find_supported_variant(dialects, written_path, form):
                yield _format_in_form(supported_path, form, suffix.attached) + suffix.prose


def iter_unverified_mention_texts(
    bindings: Sequence[AgentFileBinding], path: str, suffix: PathSuffix
) -> Iterator[str]:
    """Yield a mention of `path` in each form of the first of `bindings`, even if it misparses."""
    for written_path in _iter_shared_written_paths(bindings[:1], path, PathStyle()):
        for form in bindings[0].dialect.forms:
            yield _format_in_form(written_path, form, suffix.attached) + suffix.prose


def get_path_with_slash(reference: Reference, target: ResolvedPath) -> str:
    """Return the path of `target`, keeping the trailing slash of a directory `reference`."""
    has_slash = target.kind == "directory" and reference.path.endswith("/")
    return target.path + os.sep if has_slash else target.path


def detect_path_style(
    base_directories: BaseDirectories, reference: Reference, target_path: str
) -> PathStyle:
    """Return the style of `reference`, whose intended target is the absolute `target_path`."""
    base_index = _find_base_index(base_directories, reference.path, target_path.rstrip(os.sep))
    return PathStyle(reference.path, reference.form, base_index)


def format_range_suffix(
    bindings: Sequence[AgentFileBinding], line_ranges: LineRanges, column: str = ""
) -> PathSuffix:
    """Return `line_ranges` in a syntax that all `bindings` support, or else as prose.

    `column` is empty or has a leading colon, as in `:15`, and is always written as prose.
    """
    if not line_ranges:
        return PathSuffix()
    numbers = format_line_ranges(line_ranges)
    dialects = [binding.dialect for binding in bindings]
    candidates = (dialect.range_prefix + numbers for dialect in dialects if dialect.range_prefix)
    for suffix in candidates:
        if _is_range_supported(dialects, suffix, line_ranges):
            return PathSuffix(suffix, f" (column {column[1:]})" if column else "")
    noun = "line" if numbers.isdigit() else "lines"
    return PathSuffix(prose=f" ({noun} {numbers}{column})")


def is_parsed_as_path(dialect: Dialect, text: str, path: str, offset: int = 0) -> bool:
    """Return whether `dialect` parses the mention at `offset` in the document `text` as `path`."""
    expected_path = _normalize_written_path(path)
    return any(
        _normalize_written_path(parsed.path) == expected_path
        for parsed in _parse_mention(dialect, text, offset)
    )


def _convert_suffix(bindings: Sequence[AgentFileBinding], reference: Reference) -> PathSuffix:
    """Return the suffix of `reference`, in another syntax if any of `bindings` misparses it."""
    suffix = reference.suffix
    line_ranges = reference.line_ranges
    dialects = [binding.dialect for binding in bindings]
    if line_ranges and not _is_range_supported(dialects, suffix, line_ranges):
        return format_range_suffix(bindings, line_ranges, reference.column_suffix)
    if suffix and not all(
        is_parsed_as_path(dialect, _format_probe(dialect, suffix), _PROBE_PATH)
        for dialect in dialects
    ):
        return PathSuffix(prose=f" ({suffix})")
    return PathSuffix(suffix)


def _is_range_supported(dialects: Sequence[Dialect], suffix: str, line_ranges: LineRanges) -> bool:
    """Return whether all `dialects` parse `suffix` as `line_ranges`."""
    expected = ParsedMention(_PROBE_PATH, line_ranges)
    return all(
        expected in _parse_mention(dialect, _format_probe(dialect, suffix)) for dialect in dialects
    )


def _find_supported_variant(
    dialects: Sequence[Dialect], written_path: str, form: MentionForm
) -> str | None:
    """Return `written_path`, with `./` if needed, if all `dialects` parse it in `form`, or None."""
    can_skip_parsing = (
        form == "bare"
        and _is_ordinary_path(written_path)
        and all(form in dialect.forms for dialect in dialects)
    )
    for variant in _list_dot_variants(written_path):
        mention_text = _format_in_form(variant, form, "")
        if can_skip_parsing or all(
            is_parsed_as_path(dialect, mention_text, variant) for dialect in dialects
        ):
            return variant
    return None


def _is_ordinary_path(written_path: str) -> bool:
    """Return whether `written_path` has nothing that any dialect could misparse."""
    if not _ORDINARY_PATH.fullmatch(written_path):
        return False
    return not _EMPHASIS_OR_DOTS.search(written_path)


def _parse_mention(dialect: Dialect, text: str, offset: int = 0) -> Sequence[ParsedMention]:
    """Return what `dialect` parses from the mention at `offset` in `text`.

    For a dialect without a grammar, return the path that the author most likely intends.
    """
    reference = next(iter_mention_candidates(text, offset), None)
    if reference is None:
        return []
    if dialect.grammar is None:
        return [ParsedMention(reference.path, reference.line_ranges)]
    parse = dialect.grammar(Document(text))
    return parse(reference)


def _format_probe(dialect: Dialect, suffix: str) -> str:
    """Return a mention of `_PROBE_PATH` with `suffix`, in the simplest form of `dialect`."""
    return _format_in_form(_PROBE_PATH, dialect.forms[0], suffix)


def _iter_shared_written_paths(
    bindings: Sequence[AgentFileBinding], path: str, style: PathStyle
) -> Iterator[str]:
    """Yield each distinct way to write the absolute `path` that all `bindings` resolve to it."""
    trailing_slash = "/" if path.endswith(os.sep) else ""
    path = os.path.normpath(path)
    all_bases = [binding.base_directories for binding in bindings]
    accepts_absolute = all(binding.dialect.accepts_absolute_paths for binding in bindings)
    seen_paths = set()
    for base_directories in all_bases:
        for written_path in _iter_written_paths(base_directories, path, style):
            if written_path in seen_paths or (is_absolute(written_path) and not accepts_absolute):
                continue
            seen_paths.add(written_path)
            if all(_find_base_index(bases, written_path, path) is not None for bases in all_bases):
                yield written_path + trailing_slash


def _iter_written_paths(
    base_directories: BaseDirectories, path: str, style: PathStyle
) -> Iterator[str]:
    """Yield ways to write `path` from `base_directories`, the most like `style` first."""
    if style.path.startswith("~/"):
        yield f"~/{to_relative_path(path, get_home_directory())}"
    if os.path.isabs(style.path) and style.base_index is not None:
        yield to_posix_path(path)
    yield from _iter_variable_paths(base_directories, path, style)
    preferred_index = style.base_index or 0
    preferred_bases = base_directories.primary[preferred_index : preferred_index + 1]
    for base in (*preferred_bases, *base_directories.primary):
        relative_path = to_relative_path(path, base)
        keeps_dot = style.path.startswith("./") and not relative_path.startswith("../")
        # Without the dot, a directory named `~` would be parsed as the home directory.
        yield f"./{relative_path}" if keeps_dot or relative_path.startswith("~/") else relative_path


def _iter_variable_paths(
    base_directories: BaseDirectories, path: str, style: PathStyle
) -> Iterator[str]:
    """Yield spellings of the absolute `path` that start with a variable.

    The variable that `style` uses is first.
    """
    variables = base_directories.variables
    candidates = [(name, directory) for name, directory in variables if style.path.startswith(name)]
    if style.base_index is None or style.path.startswith("$"):
        # A file that is distributed with a skill or a plugin is best named relative to that.
        candidates += [
            (name, directory)
            for name, directory in variables
            if name in base_directories.bundled_variables and not style.path.startswith(name)
        ]
    for name, directory in candidates:
        if is_within(path, directory):
            yield f"{name}/{to_relative_path(path, directory)}".removesuffix("/.")


def _find_base_index(
    base_directories: BaseDirectories, written_path: str, target_path: str
) -> int | None:
    """Return the index of the first primary base from which `written_path` is `target_path`.

    Return None if there is no such base.
    """
    expanded_path = expand_variables(base_directories, written_path)
    for index, base in enumerate(base_directories.primary):
        if join_path(base, expanded_path) == target_path:
            return index
    return None


def _list_dot_variants(path: str) -> list[str]:
    """Return `path` without and, where that is valid, with a leading `./`, the preferred first."""
    if path.startswith(("./", "../", "/", "~/", "${")):
        return [path]
    return [f"./{path}", path] if path.startswith("~") else [path, f"./{path}"]


def _format_in_form(path: str, form: MentionForm, suffix: str) -> str:
    """Return the mention of `path` and `suffix`, with the `@` and the quoting of `form`."""
    if form == "quoted":
        return f'@"{path}{suffix}"' if suffix.startswith("#") else f'@"{path}"{suffix}'
    if form == "braced":
        return f"@{{{path}{suffix}}}"
    if form == "escaped":
        path = path.replace(" ", "\\ ")
    return f"@{path}{suffix}"


def _normalize_written_path(path: str) -> str:
    """Return `path` without a leading `./` and trailing slashes."""
    return path.removeprefix("./").rstrip("/")
