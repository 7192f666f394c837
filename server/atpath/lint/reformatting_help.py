"""The help for a mention that some agent misreads: a spelling that suits all agents of its file."""

from collections.abc import Sequence

from atpath.base.formatting import join_words
from atpath.semantic.list_item_mentions import format_list_item_mention
from atpath.semantic.mention_formatting import format_range_suffix, iter_reformatted_mentions
from atpath.semantic.prompt_file import AgentResolution, PromptFile


def format_reformatting_help(file: PromptFile, failing: Sequence[AgentResolution]) -> str:
    """Return how to write the reference that the `failing` agents misread in `file`."""
    reference, target = failing[0].resolution.reference, failing[0].resolution.target
    if reference.kind != "mention":
        return "Correct the path."
    failing_bindings = list(dict.fromkeys(result.binding for result in failing))
    resolved_reference = file.find_reference_at(reference.start)
    other_results = [
        result
        for result in (resolved_reference.agent_resolutions if resolved_reference else ())
        if result.binding not in failing_bindings
        # A secondary agent for which the mention already fails cannot get a worse result.
        and not (result.binding.is_secondary and result.resolution.is_failure)
    ]
    bindings = [*failing_bindings, *(result.binding for result in other_results)]
    is_range_lost = format_range_suffix(bindings, reference.line_ranges).prose and any(
        result.resolution.line_ranges for result in other_results
    )
    mention = next(iter_reformatted_mentions(bindings, reference, target), None)
    if mention and not is_range_lost:
        is_unchanged = mention == file.document.text[reference.start : reference.end]
        # No period follows the mention, because it would look like part of the path.
        return "Put it in a paragraph of its own." if is_unchanged else f"Write {mention}"
    primary_bindings = [binding for binding in failing_bindings if not binding.is_secondary]
    first_binding = (primary_bindings or failing_bindings)[:1]
    for group in (bindings, first_binding):
        if mention := format_list_item_mention(group, reference, target):
            return f"Write {mention} in a list item."
    if not next(iter_reformatted_mentions(first_binding, reference, target), None):
        return "Rename the file, because no spelling of this name works."
    titles = list(dict.fromkeys(binding.agent.title for binding in bindings))
    subjects = join_words(titles) if len(titles) > 1 else f"all ways that {titles[0]} reads it"
    return f"No single spelling works for {subjects}. Write the path without @, or split this file."
