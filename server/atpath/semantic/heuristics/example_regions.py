"""The regions in which a reference is intended to work. Elsewhere, it is only an example."""

from atpath.syntax.regions import PROSE_REGIONS, Region


def is_example_region(region: Region) -> bool:
    """Return whether a reference in `region` is only an example: it is not in prose or a link."""
    return region not in PROSE_REGIONS and region != "link"


def is_pointer_region(region: Region) -> bool:
    """Return whether a model is expected to follow a path in `region`: prose, a link or a tag."""
    return region == "tag" or not is_example_region(region)


def is_missing_path_region(region: Region, *, is_parsed_by_agent: bool) -> bool:
    """Return whether an `@path` in `region` that has no target counts as a broken mention.

    It does in prose. In a link or a tag, it does only if `is_parsed_by_agent`.
    """
    return is_pointer_region(region) if is_parsed_by_agent else region in PROSE_REGIONS
