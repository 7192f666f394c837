"""Tells the user which references a move breaks, where they are, and why."""

from collections.abc import Sequence

from atpath.base.formatting import join_words
from atpath.lsp.notices import NoticeLocation, show_warning
from atpath.lsp.transport import Server

_MAX_LISTED_LOCATIONS = 10


def show_move_warnings(server: Server, locations: Sequence[NoticeLocation]) -> None:
    """Show one warning about the distinct `locations`, or nothing if there are none.

    The extension lists the locations itself, so for several of them its message has only a count.
    """
    # Two buffers that show one file through a symlink may have the same warning.
    locations_by_key = {
        (location.label, location.line, location.column, location.explanation): location
        for location in locations
    }
    locations = list(locations_by_key.values())
    if server.has_extension and len(locations) > 1:
        message = (
            f"This move breaks references in {len(locations):,} locations. Review and fix them."
        )
        show_warning(server, message, locations=locations)
    elif locations:
        show_warning(server, _format_locations(locations), locations=locations)


def _format_locations(locations: Sequence[NoticeLocation]) -> str:
    """Return a text with each distinct explanation in `locations`, preceded by its labels.

    The locations after the first `_MAX_LISTED_LOCATIONS` are only counted, with their files.
    """
    labels_by_explanation: dict[str, dict[str, None]] = {}  # the values are ordered sets
    for location in locations[:_MAX_LISTED_LOCATIONS]:
        labels_by_explanation.setdefault(location.explanation, {})[location.label] = None
    sentences = [
        f"{', '.join(labels)}: {explanation}"
        for explanation, labels in labels_by_explanation.items()
    ]
    if omitted_locations := locations[_MAX_LISTED_LOCATIONS:]:
        paths = list(dict.fromkeys(location.display_path for location in omitted_locations))
        sentences.append(f"And {len(omitted_locations):,} more, in {join_words(paths)}.")
    return " ".join(sentences)
