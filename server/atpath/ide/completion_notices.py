"""The few words beside a completion item whose file would not load, or not completely."""

from collections.abc import Iterable
from contextlib import suppress

from atpath.agents import STANDARD_AGENT
from atpath.base import disk
from atpath.db.snapshot import ResolvedPath
from atpath.fix.mention_insertion import CompletionEdit
from atpath.lint.registry import get_rule_code
from atpath.project.config import Config
from atpath.semantic.attachments import get_max_lines
from atpath.semantic.model import AgentFileBinding
from atpath.semantic.reasons import RangeIgnored

_NOTICES_BY_RULE = {
    "binary-file": "not loaded: a binary file",
    "secret-file": "a likely secret",
    "outside-project": "outside the project",
    "unreadable": "not loaded: it cannot be read",
    "too-large": "not loaded: too large for {agent}",
    "bad-range": "not loaded: it has no such lines",
    "directory": "not loaded: a directory",
    "hidden-by-markup": "not loaded: Markdown hides it from {agent}",
    "unsupported-type": "not loaded: {agent} skips this type",
    "ignored-file": "not loaded: {agent} skips ignored files",
    "unsupported-syntax": "not loaded: {agent} cannot read this spelling",
}
_DEFAULT_NOTICE = "not loaded: {agent} misses it here"
_MAX_BYTES_PER_LINE = 200  # on average; this bounds what one keystroke reads
_MAX_BYTES_PER_CHARACTER = 4


def describe_load_failure(edit: CompletionEdit) -> str:
    """Return why the mention of `edit` fails for a primary agent, or "" if it does not."""
    for failure in edit.failures:
        if failure.binding.is_secondary:
            continue
        agent = _get_agent_title(failure.binding)
        reasons = failure.resolution.reasons if failure.resolution else ()
        if any(isinstance(reason, RangeIgnored) for reason in reasons):
            return f"{agent} ignores the range"
        code = get_rule_code(reasons[0]) if reasons else ""
        return _NOTICES_BY_RULE.get(code, _DEFAULT_NOTICE).format(agent=agent)
    return ""


def describe_size_limit(
    config: Config, bindings: Iterable[AgentFileBinding], target: ResolvedPath
) -> str:
    """Return which size limit of a primary agent among `bindings` `target` exceeds, or "".

    Only as much of the file is read as a limit allows, so that this can run on each keystroke.
    """
    for binding in bindings:
        if target.kind != "file" or binding.is_secondary:
            continue
        dialect, agent = binding.dialect, _get_agent_title(binding)
        max_lines = get_max_lines(config, dialect)
        max_bytes, max_characters = dialect.truncate_at_bytes, dialect.truncate_at_characters
        if max_lines and _has_more_lines(target, max_lines):
            return f"too large: {agent} keeps {max_lines:,} lines"
        if dialect.uses_project_limits and target.size > config.max_total_bytes:
            return "not loaded: too large for max-total-bytes"
        if max_bytes and target.size > max_bytes:
            return f"too large: {agent} keeps {max_bytes // 1024:,} KiB"
        if max_characters and _has_more_characters(target, max_characters):
            return f"too large: {agent} keeps {max_characters:,} characters"
    return ""


def _get_agent_title(binding: AgentFileBinding) -> str:
    """Return the title of the agent of `binding`, or "the expansion" for the standard dialect."""
    return "the expansion" if binding.agent is STANDARD_AGENT else binding.agent.title


def _has_more_lines(target: ResolvedPath, max_lines: int) -> bool:
    """Return whether the start of `target` has more than `max_lines`. False if it is unreadable."""
    if target.size > max_lines:
        with suppress(OSError):
            content = disk.read_file(target.real_path, max_lines * _MAX_BYTES_PER_LINE)
            return content.line_count > max_lines
    return False


def _has_more_characters(target: ResolvedPath, max_characters: int) -> bool:
    """Return whether `target` has more than `max_characters`. False if it is unreadable."""
    if target.size > max_characters:
        with suppress(OSError):
            content = disk.read_file(
                target.real_path, (max_characters + 1) * _MAX_BYTES_PER_CHARACTER
            )
            return len(content.lf_text) > max_characters
    return False
