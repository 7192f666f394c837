"""The table of all rules, and the text of a single reason for the views that show one.

`RULES` has the codes that `[rules]` accepts and that SARIF lists. `bad-config` belongs in neither,
because it is about the config itself; `lsp/diagnostics.py` builds it.
"""

from collections.abc import Iterable

from atpath.agents.model import Agent
from atpath.lint.explanations import UNREPORTED
from atpath.lint.message import Message, MessageContext
from atpath.lint.rule import Rule, RuleSet
from atpath.lint.rules import (
    accidental_import,
    bad_encoding,
    bad_range,
    bad_scope,
    binary_file,
    broken_import,
    directory,
    duplicate,
    hidden_by_markup,
    ignored_file,
    max_context_tokens,
    max_tokens,
    missing_file,
    outside_project,
    over_budget,
    secret_file,
    stale_path,
    stale_range,
    too_deep,
    too_large,
    touching_text,
    unread_file,
    unreadable,
    unsupported_syntax,
    unsupported_type,
    wrong_base,
    wrong_case,
)
from atpath.semantic.reasons import Reason

# In the order of docs/rules.md
_RULE_MODULES = (
    missing_file,
    stale_path,
    stale_range,
    directory,
    binary_file,
    outside_project,
    secret_file,
    unreadable,
    bad_encoding,
    bad_range,
    too_large,
    over_budget,
    wrong_case,
    touching_text,
    wrong_base,
    unsupported_syntax,
    unsupported_type,
    too_deep,
    hidden_by_markup,
    broken_import,
    accidental_import,
    ignored_file,
    duplicate,
    unread_file,
    bad_scope,
    max_tokens,
    max_context_tokens,
)
RULES: dict[str, Rule] = {module.RULE.code: module.RULE for module in _RULE_MODULES}
RULE_SET = RuleSet([*RULES.values(), UNREPORTED])


def get_rule_code(reason: Reason) -> str:
    """Return the code of the rule that reports `reason`, or "" if none does."""
    return RULE_SET.get_report(reason).code


def describe_reason(reason: Reason, path: str, agents: Iterable[Agent]) -> Message:
    """Return the message for `reason`, which `agents` have for the reference or file `path`."""
    context = MessageContext(path, tuple(dict.fromkeys(agents)))
    return RULE_SET.get_report(reason).describe(reason, context)
