"""Whether a link or `#file:` that does not resolve is intended to name a file of the project."""

from atpath.semantic.heuristics.example_regions import is_example_region
from atpath.semantic.heuristics.mention_intent import is_file_link_target
from atpath.semantic.heuristics.phrasing import is_described_as_absent, is_example_link
from atpath.syntax.document import Document
from atpath.syntax.reference import Reference


def is_intended_as_file_link(document: Document, link: Reference) -> bool:
    """Return whether the author of `document` expects `link` to name an existing file."""
    if link.path.startswith("/"):
        return False  # it is probably a route of a website
    if not is_file_link_target(link.path):
        return False
    if is_example_link(document, link) or is_described_as_absent(document, link):
        return False
    return not is_example_region(document.get_reference_region(link))
