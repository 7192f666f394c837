"""Finds what prevents a target from loading or being shown, however its mention is written."""

from typing import NamedTuple

from atpath.agents import STANDARD_AGENT
from atpath.base import limits
from atpath.base.paths import get_extension, is_within
from atpath.db.snapshot import ResolvedPath, Snapshot
from atpath.semantic.agent_settings import find_settings_restriction
from atpath.semantic.attachments import get_directory_mode
from atpath.semantic.model import AgentFileBinding, ResolutionKind
from atpath.semantic.reasons import (
    AttachedAsImage,
    BinaryFile,
    DirectoriesDisabled,
    DirectorySkipped,
    IgnoredFileSkipped,
    InHomeDirectory,
    NeedsApproval,
    OutsideProject,
    OutsideProjectRefused,
    OverMaxBytes,
    OverReadLimit,
    Reason,
    Secret,
    SecretSent,
    Unreadable,
    UnsupportedType,
)
from atpath.semantic.search_scopes import find_repository_root

IMAGE_EXTENSIONS = {"png", "jpg", "jpeg", "gif", "webp"}


class LoadRestriction(NamedTuple):
    """Why a target is not attached, and the kind of resolution that results."""

    reason: Reason
    kind: ResolutionKind = "blocked"  # "loads" if the agent sends what atpath does not show


def find_load_restriction(
    snapshot: Snapshot, binding: AgentFileBinding, target: ResolvedPath
) -> LoadRestriction | None:
    """Return the restriction on the existing `target` for `binding`, or None if it loads normally.

    The file is read only if its name and size pass all checks.
    """
    if restriction := _find_metadata_restriction(snapshot, binding, target):
        return restriction
    if target.kind == "directory":
        return None
    read_limit = max(limits.MAX_BYTES_PER_PROMPT, snapshot.project.config.max_total_bytes)
    if snapshot.read_budget.character_count > read_limit:
        return LoadRestriction(OverReadLimit())
    content = snapshot.read_content(target)
    if isinstance(content, ResolvedPath):  # reading showed that it is a secret or is unreadable
        return _find_metadata_restriction(snapshot, binding, content)
    snapshot.read_budget.add_file(target.real_path, len(content.text))
    if not content.is_binary:
        return _find_size_restriction(binding, content.size)
    if _is_attached_as_image(binding, target):
        return LoadRestriction(AttachedAsImage(), "loads")
    return LoadRestriction(BinaryFile())


def get_outside_restriction(
    snapshot: Snapshot, binding: AgentFileBinding, written_path: str
) -> LoadRestriction:
    """Return the restriction for `binding` on `written_path`, which leads out of the project.

    The result does not depend on whether the path exists.
    """
    if _needs_approval(binding, ""):
        return LoadRestriction(NeedsApproval())
    is_in_home = written_path.startswith("~/") or snapshot.project.is_home_directory
    reason = InHomeDirectory() if is_in_home else OutsideProject()
    if not binding.dialect.grammar:
        return LoadRestriction(reason, "pointer")
    policy = "loads" if snapshot.project.is_home_directory else binding.dialect.outside_policy
    if policy == "refuses":
        return LoadRestriction(OutsideProjectRefused())
    is_sent = binding.agent is not STANDARD_AGENT and (is_in_home or policy == "loads")
    return LoadRestriction(reason, "loads" if is_sent else "blocked")


def _find_metadata_restriction(
    snapshot: Snapshot, binding: AgentFileBinding, target: ResolvedPath
) -> LoadRestriction | None:
    """Return the restriction that follows from the path, kind or size of `target`, or None."""
    if reason := _find_access_problem(snapshot, binding, target):
        return LoadRestriction(reason)
    dialect = binding.dialect
    is_ignored = dialect.skips_ignored_files and snapshot.filter_ignored([target.display_path])
    if target.kind == "secret":
        is_supported = dialect.supports_extension(target.real_path)
        if binding.agent is not STANDARD_AGENT and is_supported and not is_ignored:
            return LoadRestriction(SecretSent(evidence=target.problem), "loads")
        return LoadRestriction(Secret(evidence=target.problem))
    if target.kind == "directory":
        if not dialect.directory_mode:
            return LoadRestriction(DirectorySkipped())
        if get_directory_mode(snapshot.project.config, dialect) == "ignore":
            return LoadRestriction(DirectoriesDisabled())
    if target.kind == "file" and not dialect.supports_extension(target.real_path):
        return LoadRestriction(UnsupportedType(extension=get_extension(target.real_path)))
    if is_ignored:
        return LoadRestriction(IgnoredFileSkipped())
    if _is_attached_as_image(binding, target):
        return None
    return _find_size_restriction(binding, target.size)


def _find_access_problem(
    snapshot: Snapshot, binding: AgentFileBinding, target: ResolvedPath
) -> Reason | None:
    """Return why the agent of `binding` cannot or may not open `target`, or None if it can."""
    refuses_outside = binding.dialect.outside_policy == "refuses"
    if refuses_outside and not is_within(target.real_path, _get_allowed_root(snapshot, binding)):
        return OutsideProjectRefused()
    if target.kind == "unreadable":
        return Unreadable(problem=target.problem)
    if reason := find_settings_restriction(snapshot, binding, target):
        return reason
    if _needs_approval(binding, target.real_path):
        return NeedsApproval()
    return None


def _get_allowed_root(snapshot: Snapshot, binding: AgentFileBinding) -> str:
    """Return the directory outside of which the agent of `binding` refuses to import files."""
    if binding.file_pattern.search_scope == "home":
        return binding.search_directory
    if binding.start_directory:
        return find_repository_root(snapshot, binding.start_directory)
    return snapshot.project.root


def _needs_approval(binding: AgentFileBinding, real_path: str) -> bool:
    """Return whether the agent asks the user before the file of `binding` imports `real_path`.

    An empty `real_path` stands for any path outside the start directory.
    """
    if binding.dialect.outside_policy != "asks" or binding.file_pattern.search_scope == "home":
        return False
    return binding.start_directory is not None and not is_within(real_path, binding.start_directory)


def _find_size_restriction(binding: AgentFileBinding, size: int) -> LoadRestriction | None:
    """Return a restriction if the agent of `binding` drops a file of `size` bytes, or else None."""
    max_bytes = binding.dialect.max_bytes
    if max_bytes and size > max_bytes:
        return LoadRestriction(OverMaxBytes(max_bytes=max_bytes))
    return None


def _is_attached_as_image(binding: AgentFileBinding, target: ResolvedPath) -> bool:
    """Return whether `target` has an image extension, and `binding` supports images."""
    return binding.dialect.supports_images and get_extension(target.real_path) in IMAGE_EXTENSIONS
