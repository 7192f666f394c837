"""Warnings that pop up in the editor. The extension adds a button to each."""

from collections.abc import Sequence
from typing import NamedTuple

from lsprotocol import types

from atpath.base.formatting import escape_unprintable
from atpath.lsp.transport import Server


class NoticeLocation(NamedTuple):
    """A position in a file, or a whole file, that a notice is about."""

    display_path: str
    uris: Sequence[str]  # the editor opens the first that exists, since a move may be cancelled
    explanation: str  # a sentence that says what is wrong there
    line: int | None = None  # 0-based; None for the whole file
    column: int = 0  # 0-based, in the client's position encoding
    reference_text: str = ""  # of the reference that starts at `line` and `column`

    @property
    def label(self) -> str:
        """`display_path`, followed by a colon and the 1-based line number if there is a line."""
        return self.display_path if self.line is None else f"{self.display_path}:{self.line + 1}"


def show_warning(
    server: Server,
    message: str,
    *,
    uri: str | None = None,
    setting: str | None = None,
    locations: Sequence[NoticeLocation] = (),
) -> None:
    """Show `message` in the editor as a warning, with the prefix "atpath: ".

    The extension adds a button that lists `locations`, or opens the file `uri` or the `setting`,
    or else opens the log. Other clients get only the message.
    """
    message = "atpath: " + escape_unprintable(message)
    if server.has_extension:
        rows = [_serialize_location(location) for location in locations]
        notice = {"message": message, "uri": uri, "setting": setting, "locations": rows}
        server.protocol.notify("atpath/notice", notice)
    else:
        message = message.replace("](", "]\u200b(")  # some editors would render a Markdown link
        server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))


def _serialize_location(location: NoticeLocation) -> dict[str, object]:
    """Return `location` as a JSON object for the `atpath/notice` notification."""
    return {
        "label": escape_unprintable(location.label),
        "text": escape_unprintable(location.reference_text),
        "reason": escape_unprintable(location.explanation),
        "uris": location.uris,
        "start": None if location.line is None else [location.line, location.column],
    }
