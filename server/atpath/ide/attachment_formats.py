"""Formats attachments as plain text or XML, so that no file can forge a header or a tag."""

import re
from collections.abc import Callable

from atpath.base.formatting import escape_unprintable
from atpath.semantic.model import Attachment

_HEADER_START = r"(?m)^(?=--- (?:File|Directory|Skill Context): )"
_INVALID_IN_XML = "[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"


def format_as_text(attachments: list[Attachment]) -> str:
    """Return each of `attachments` under a `--- File: ... ---` header."""
    return "\n".join(map(_format_text_section, attachments))


def format_as_xml(attachments: list[Attachment]) -> str:
    """Return `attachments` as one `<files>` element."""
    return f"<files>\n{''.join(map(_format_xml_element, attachments))}</files>\n"


ATTACHMENT_FORMATS: dict[str, Callable[[list[Attachment]], str]] = {
    "text": format_as_text,
    "xml": format_as_xml,
}


def format_extent(attachment: Attachment) -> str:
    """Return how much of its file `attachment` has, such as "3 lines" or "lines 2-4 of 9"."""
    count = attachment.attached_count
    if attachment.line_ranges:
        ranges = ",".join(f"{lines.first}-{lines.last}" for lines in attachment.line_ranges)
        extent = f"lines {ranges} of {attachment.total_count}"
    elif attachment.kind == "directory":
        extent = f"{count} {'entry' if count == 1 else 'entries'}"
    else:
        extent = f"{count} {'line' if count == 1 else 'lines'}"
    return f"{extent}, truncated" if attachment.is_truncated else extent


def _format_text_section(attachment: Attachment) -> str:
    """Return the header and text of `attachment`. Lines that look like a header are escaped."""
    path, text = escape_unprintable(attachment.display_path), attachment.text
    if attachment.kind == "skill":
        title = f"Skill Context: {escape_unprintable(attachment.skill_name)} ({path})"
        text += "[truncated]\n" if attachment.is_truncated else ""
    else:
        title = f"{attachment.kind.title()}: {path} ({format_extent(attachment)})"
    if text.startswith("---") or "\n---" in text:
        text = re.sub(_HEADER_START, r"\\", text)
    final_newline = "" if text[-1:] in ("", "\n") else "\n"
    return f"--- {title} ---\n{text}{final_newline}"


def _format_xml_element(attachment: Attachment) -> str:
    """Return `attachment` as one `<file>` element."""
    return (
        "<file>\n"
        f"<path>{_escape_xml(escape_unprintable(attachment.display_path))}</path>\n"
        f"<metadata>{format_extent(attachment)}</metadata>\n"
        f"<content>{_escape_xml(attachment.text)}</content>\n"
        "</file>\n"
    )


def _escape_xml(text: str) -> str:
    """Return `text` as XML character data. CDATA is used, because it keeps source code readable."""
    text = re.sub(_INVALID_IN_XML, "\ufffd", text)
    if not re.search("[<&]|]]>", text):
        return text
    return f"<![CDATA[{text.replace(']]>', ']]]]><![CDATA[>')}]]>"
