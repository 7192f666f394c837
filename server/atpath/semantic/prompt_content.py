"""Reads and parses a prompt file, or raises a PromptError that says why that is impossible."""

from atpath.base import limits
from atpath.base.disk import FileContent
from atpath.base.errors import PromptError
from atpath.base.paths import is_within
from atpath.db.files import is_directory
from atpath.db.guards import apply_secret_guard
from atpath.db.snapshot import ResolvedPath, Snapshot
from atpath.semantic.model import AgentFileBinding
from atpath.syntax.document import Document, DocumentFormat, parse_document


def read_prompt_document(snapshot: Snapshot, binding: AgentFileBinding) -> Document:
    """Return the parsed file of `binding`. Raise PromptError if it cannot be read or parsed."""
    return parse_prompt_content(read_prompt_content(snapshot, binding), binding.format)


def read_prompt_content(snapshot: Snapshot, binding: AgentFileBinding) -> FileContent:
    """Return the overlay or the disk content of the file of `binding`.

    Raise PromptError if the file is missing or unreadable, or if a guard withholds it.
    """
    if overlay := snapshot.get_overlay(binding.real_path):
        return overlay
    content = snapshot.read_content(_resolve_prompt_path(snapshot, binding.path))
    if isinstance(content, ResolvedPath):
        raise _build_prompt_error(snapshot, binding.path, content)
    return content


def parse_prompt_content(content: FileContent, format: DocumentFormat) -> Document:
    """Return `content` parsed as `format`. Raise PromptError if it is binary or too large."""
    if content.is_binary:
        problem = "it is a binary file, or UTF-16 with no byte order mark"
        raise PromptError("binary-file", problem, "Save it as UTF-8.")
    if content.is_truncated or len(content.text) > limits.MAX_PROMPT_CHARACTERS:
        problem = f"it is over the limit of {limits.MAX_PROMPT_CHARACTERS:,} characters"
        raise PromptError("too-large", problem, "Split the file.")
    return parse_document(content.text, format, has_bom=content.has_bom)


def _resolve_prompt_path(snapshot: Snapshot, path: str) -> ResolvedPath:
    """Resolve a prompt's `path`, which may be outside the project if the user named it directly.

    A symlink that leads out of the project stays "outside", because the project chose its target.
    """
    project = snapshot.project
    target = snapshot.resolve_path(path)
    if target.kind != "outside":
        return target
    is_home_file = project.is_home_directory and target.real_path == path
    if is_within(path, project.root) and not is_home_file:
        return target
    allowed_target = target._replace(
        kind="directory" if is_directory(snapshot.revision, path) else "file"
    )
    return apply_secret_guard(project, allowed_target)


def _build_prompt_error(snapshot: Snapshot, path: str, target: ResolvedPath) -> PromptError:
    """Return the error for the prompt at `path`, whose `target` the snapshot did not read."""
    match target.kind:
        case "missing" if snapshot.read_status(path)[0] == "symlink":
            problem = "it is a symlink to a file that does not exist"
            return PromptError("missing-file", problem, "Correct the symlink.")
        case "missing":
            return PromptError("missing-file", "no such file", "Correct the path.")
        case "directory":
            return PromptError("directory", "it is a directory", "Name a prompt file.")
        case "outside":
            problem = "it is a symlink to a file outside the project"
            return PromptError("outside-project", problem, "To read it, use --allow-outside.")
        case "secret":
            problem = f"it looks like a secret ({target.problem})"
            return PromptError("secret-file", problem, "To read it, use --allow-secrets.")
        case _:
            return PromptError("unreadable", target.problem, "Make it a readable file.")
