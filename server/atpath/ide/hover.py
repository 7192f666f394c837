"""The Markdown preview of a file, for a hover or a completion item."""

from collections.abc import Sequence
from pathlib import Path

from atpath.base.disk import FileContent
from atpath.base.formatting import escape_unprintable, format_count, format_tokens
from atpath.base.paths import get_extension, to_relative_path
from atpath.base.tokens import estimate_tokens
from atpath.db.snapshot import ResolvedPath, Snapshot
from atpath.ide.attachment_formats import format_extent
from atpath.ide.hover_summary import summarize_agents
from atpath.ide.markdown import escape_markdown, format_code_block
from atpath.lint.registry import describe_reason
from atpath.semantic.attachments import (
    build_directory_attachment,
    build_file_attachment,
    check_line_ranges,
)
from atpath.semantic.load_restrictions import IMAGE_EXTENSIONS, find_load_restriction
from atpath.semantic.model import AgentFileBinding, Attachment
from atpath.semantic.prompt_file import ResolvedReference
from atpath.syntax.reference import LineRanges

# In pixels. An image of this size fits in a hover without scrolling.
_MAX_IMAGE_WIDTH = 420
_MAX_IMAGE_HEIGHT = 140


def render_hover(
    snapshot: Snapshot, resolved_reference: ResolvedReference, *, scale_images: bool = False
) -> str:
    """Return Markdown that says which agents load `resolved_reference`, and previews its target.

    With `scale_images`, a large image gets a width in VS Code's own notation.
    """
    reference, target = resolved_reference.reference, resolved_reference.target
    title = target.display_path if target.exists else reference.path
    notes = summarize_agents(snapshot, resolved_reference)
    for result in resolved_reference.agent_resolutions:
        if result.resolution.attachments:
            return _render_page(title, result.resolution.attachments, notes)
    notes += _render_image(snapshot, target, scale_images)
    binding = resolved_reference.agent_resolutions[0].binding
    return _render_target(snapshot, binding, target, title, notes, reference.line_ranges)


def render_file_preview(
    snapshot: Snapshot,
    binding: AgentFileBinding,
    target: ResolvedPath,
    *,
    scale_images: bool = False,
) -> str:
    """Return Markdown that previews `target`, which the file of `binding` does not mention yet.

    It says so if the target could not load. `scale_images` is as for `render_hover`.
    """
    title = to_relative_path(target.path, snapshot.project.root)
    notes = []
    is_attached = target.exists and binding.dialect.grammar
    if is_attached and (restriction := find_load_restriction(snapshot, binding, target)):
        message = describe_reason(restriction.reason, title, [binding.agent])
        notes.append(escape_markdown(message.text))
    notes += _render_image(snapshot, target, scale_images)
    return _render_target(snapshot, binding, target, title, notes)


def _render_target(
    snapshot: Snapshot,
    binding: AgentFileBinding,
    target: ResolvedPath,
    title: str,
    notes: list[str],
    line_ranges: LineRanges = (),
) -> str:
    """Return a page with `title`, `notes`, and as much of `target` as the guards allow.

    It shows only `line_ranges`, if they are valid.
    """
    if target.kind == "directory":
        return _render_page(title, [build_directory_attachment(snapshot, target)], notes)
    content = snapshot.read_content(target)
    if not isinstance(content, FileContent):
        return _render_page(title, [], notes)
    if content.is_binary:
        return "\n\n".join((f"**{escape_markdown(title)}** · {_format_size(content.size)}", *notes))
    if check_line_ranges(line_ranges, content):
        line_ranges = ()
    result = build_file_attachment(snapshot, binding.dialect, title, content, line_ranges)
    return _render_page(title, [result.attachment], notes)


def _render_page(title: str, attachments: Sequence[Attachment], notes: list[str]) -> str:
    """Return a heading with `title` and the cost of `attachments`, then `notes`, then a code block.

    The code block has the text of a single attachment, or the paths of several.
    """
    heading_parts, code_block = [f"**{escape_markdown(title)}**"], ""
    if len(attachments) == 1:
        attachment = attachments[0]
        heading_parts.append(format_extent(attachment))
        extension = "" if attachment.kind == "directory" else get_extension(attachment.display_path)
        code_block = format_code_block(attachment.text, extension)
    elif attachments:
        paths = (escape_unprintable(attachment.display_path) for attachment in attachments)
        code_block = format_code_block("".join(f"{path}\n" for path in paths), "")
    if attachments:
        size = sum(attachment.size for attachment in attachments)
        heading_parts += _format_size(size), escape_markdown(format_tokens(estimate_tokens(size)))
    return "\n\n".join(filter(None, (" · ".join(heading_parts), *notes, code_block)))


def _render_image(snapshot: Snapshot, target: ResolvedPath, scale_images: bool) -> list[str]:
    """Return one Markdown image if `target` is an image that may be shown, or else no items.

    With `scale_images`, the image is given a size that fits in a hover.
    """
    if get_extension(target.real_path) not in IMAGE_EXTENSIONS:
        return []
    content = snapshot.read_content(target)
    if not isinstance(content, FileContent) or not content.is_binary:
        return []
    import imagesize

    path = Path(target.real_path)
    width, height = imagesize.get(path) if scale_images else (0, 0)
    divisor = max(width / _MAX_IMAGE_WIDTH, height / _MAX_IMAGE_HEIGHT)
    width_suffix = f"|width={max(1, round(width / divisor))}" if divisor > 1 else ""
    return [f"![](<{path.as_uri()}{width_suffix}>)"]


def _format_size(byte_count: int) -> str:
    """Return `byte_count` as "12 bytes" or "1.5 KB"."""
    return (
        f"{byte_count / 1024:,.1f} KB" if byte_count >= 1024 else format_count(byte_count, "byte")
    )
