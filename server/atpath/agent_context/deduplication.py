"""How an agent reduces the files that it finds: by skill name, by list size, and by repetition."""

from collections.abc import Iterable, Sequence

from atpath.agent_context.entries import AT_START, ContextEntry
from atpath.agents.model import Agent, FilePattern
from atpath.base.unicode import count_utf8_bytes


def remove_duplicate_names(
    entries: Sequence[ContextEntry], file_patterns: Sequence[FilePattern]
) -> list[ContextEntry]:
    """Return `entries` without the skills and subagents whose name another file already has.

    A file has priority if its pattern is earlier in `file_patterns`, then if it is nested deeper.
    In the result, the entries that are only listed come last.
    """
    pattern_indexes = {id(file_pattern): index for index, file_pattern in enumerate(file_patterns)}

    def get_priority(entry: ContextEntry) -> tuple[bool, int, int]:
        binding = entry.root_binding
        is_found_later = bool(entry.condition.directory)
        return (
            is_found_later,
            pattern_indexes[id(binding.file_pattern)],
            -len(binding.search_directory),
        )

    kept = [entry for entry in entries if not entry.listing_item]
    paths_by_name: dict[tuple[bool, str], str] = {}
    for entry in sorted((entry for entry in entries if entry.listing_item), key=get_priority):
        file_pattern = entry.root_binding.file_pattern
        listing_spec = file_pattern.listing_spec
        if entry.listing_item and listing_spec and listing_spec.deduplicates_names:
            key = file_pattern.role == "subagent", entry.listing_item.name
            if paths_by_name.setdefault(key, entry.real_path) != entry.real_path:
                continue
        kept.append(entry)
    return kept


def apply_listing_limit(entries: Iterable[ContextEntry], agent: Agent) -> list[ContextEntry]:
    """Return `entries`, with only a name for each skill past the listing limit of `agent`."""
    if (remaining_characters := agent.max_listing_characters) is None:
        return list(entries)
    limited = []
    for entry in entries:
        item, role = entry.listing_item, entry.root_binding.file_pattern.role
        if item and entry.condition == AT_START and role != "subagent":
            remaining_characters -= len(item.text)
            if remaining_characters < 0:
                text = item._replace(description="").text
                entry = entry._replace(
                    text=text, size=count_utf8_bytes(text), truncated_bytes=entry.size - len(text)
                )
        limited.append(entry)
    return limited


def merge_repeated_entries(entries: Iterable[ContextEntry], agent: Agent) -> list[ContextEntry]:
    """Return one of `entries` for each file, with how often `agent` sends it in `send_count`."""
    paths_by_text: dict[str, str] = {}
    entries_by_path: dict[str, ContextEntry] = {}
    for entry in entries:
        compares_text = agent.deduplicates_by == "text" and entry.kind == "instructions"
        if compares_text and entry.text is not None:
            first_path = paths_by_text.setdefault(entry.text, entry.real_path)
            if first_path != entry.real_path:
                continue
        first = entries_by_path.setdefault(entry.real_path, entry)
        is_repeated_import = first is not entry and "import" in (first.kind, entry.kind)
        if is_repeated_import and agent.deduplicates_by != "file":
            entries_by_path[entry.real_path] = first._replace(send_count=first.send_count + 1)
    return list(entries_by_path.values())
