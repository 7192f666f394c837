"""Resolves and validates the new path that a user enters when renaming a reference."""

import os
import re

from atpath.base.errors import AtpathError
from atpath.base.paths import is_within, iter_ancestors, join_path, to_relative_path
from atpath.db.git_file_modes import is_in_foreign_submodule
from atpath.db.snapshot import Snapshot
from atpath.semantic.path_resolver import get_reference_bases
from atpath.semantic.prompt_file import ResolvedReference
from atpath.semantic.targets import expand_variables
from atpath.syntax.document import Document
from atpath.syntax.mentions import iter_mention_candidates

_NON_PORTABLE_CHARACTER = r'[\0-\x1f"*:<>?\\|]|[. ]\Z|\A '
_VERSION_CONTROL_DIRECTORIES = {".git", ".hg", ".svn"}


def resolve_rename_target(
    snapshot: Snapshot, document: Document, resolved_reference: ResolvedReference, user_input: str
) -> str:
    """Return the absolute path to which `user_input` renames the target of `resolved_reference`.

    `user_input` is parsed as a mention, and resolved from the same base directory as the old path.
    Raise AtpathError if the target cannot be moved there. Nothing is moved in either case.
    """
    reference = resolved_reference.reference
    old_target = resolved_reference.target
    binding = resolved_reference.agent_resolutions[0].binding
    entered_path = _parse_entered_path(user_input.strip().removeprefix("@"), reference.suffix)
    written_path = expand_variables(binding.base_directories, reference.path)
    if reference.is_mention:
        directories = (*binding.base_directories.primary, *binding.base_directories.fallback)
    else:
        directories = get_reference_bases(snapshot, binding, document, reference)
        if written_path.startswith("/"):  # in a link, that is the root of the project
            written_path = written_path.lstrip("/")
            entered_path = entered_path.lstrip("/")
    matching_directories = (
        directory
        for directory in directories
        if join_path(directory, written_path) == old_target.path
    )
    base_directory = next(matching_directories, directories[0])
    new_path = join_path(base_directory, expand_variables(binding.base_directories, entered_path))
    if entered_path.endswith("/") and old_target.kind != "directory":
        new_path = os.path.join(new_path, os.path.basename(old_target.path))
    new_target = snapshot.resolve_path(new_path)
    if new_target.kind == "outside":
        raise AtpathError(f"{entered_path} is outside the project.")
    _validate_repository_path(snapshot, old_target.real_path)
    _validate_repository_path(snapshot, new_target.real_path)
    if os.path.lexists(new_path) and not _is_case_only_rename(old_target.path, new_path):
        raise AtpathError(f"{new_target.display_path} already exists.")
    if is_within(new_path, old_target.path):
        raise AtpathError(f"{entered_path} is inside the path being renamed. Choose another path.")
    _validate_new_components(new_path, entered_path)
    return new_path


def _parse_entered_path(text: str, current_suffix: str) -> str:
    """Return the path in `text`, a mention without its `@`, with no quotes, escapes or suffix.

    Raise AtpathError if the path is empty, or if `text` has a suffix other than `current_suffix`.
    """
    mention_text = f"@{text}"
    mentions = iter_mention_candidates(mention_text, 0)
    mention = next((mention for mention in mentions if mention.end == len(mention_text)), None)
    if mention and mention.suffix not in ("", current_suffix):
        raise AtpathError(f"{text} has {mention.suffix}. Renaming changes only the path.")
    path = mention.path if mention else text.replace("\\ ", " ")
    if not path:
        raise AtpathError("Give a new path.")
    return path.replace("\\", "/")


def _validate_repository_path(snapshot: Snapshot, real_path: str) -> None:
    """Raise AtpathError if `real_path` is in a version control directory or a git submodule."""
    relative_path = to_relative_path(real_path, snapshot.project.root)
    for component in relative_path.split("/"):
        if component.lower() in _VERSION_CONTROL_DIRECTORIES:
            raise AtpathError(f"{component} belongs to version control. Choose another path.")
    if is_in_foreign_submodule(snapshot, real_path):
        raise AtpathError(f"{relative_path} is in a git submodule.")


def _is_case_only_rename(old_path: str, new_path: str) -> bool:
    """Return whether the existing `new_path` is the file at `old_path`, in another letter case."""
    if new_path == old_path or new_path.lower() != old_path.lower():
        return False
    return not os.path.islink(new_path) and os.path.samefile(new_path, old_path)


def _validate_new_components(new_path: str, entered_path: str) -> None:
    """Raise AtpathError if the missing components of `new_path` cannot or should not be created.

    `entered_path` is the name for `new_path` in the error message.
    """
    missing_paths = [path for path in iter_ancestors(new_path) if not os.path.lexists(path)]
    if missing_paths and not os.path.isdir(os.path.dirname(missing_paths[-1])):
        raise AtpathError(f"{entered_path} has a file where a directory should be.")
    for name in map(os.path.basename, missing_paths):
        if character := re.search(_NON_PORTABLE_CHARACTER, name):
            raise AtpathError(
                f"{entered_path} has {character[0]!r}, which not every system allows there."
            )
        has_unpaired_bracket = any(
            name.count(opening) != name.count(closing) for opening, closing in ("()", "[]", "{}")
        )
        if "`" in name or has_unpaired_bracket:
            raise AtpathError(f"{entered_path} has Markdown around it. Give only the path.")
