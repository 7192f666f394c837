"""The severities of diagnostics, and how the config changes them."""

from typing import TYPE_CHECKING, Literal, cast

if TYPE_CHECKING:
    from atpath.project.config import Config

Severity = Literal["error", "warning", "information", "hint"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "information", "hint")  # highest first
FAILING_SEVERITIES = frozenset({"error", "warning"})  # these make `atpath check` exit with 1


def get_configured_severity(
    config: "Config", code: str, default: Severity, *, is_secondary: bool = False
) -> Severity | None:
    """Return the severity that `config` sets for the rule `code`, or else `default`.

    Return None if the rule is off. With `is_secondary`, the violation affects only secondary
    agents, and the result is at most "information".
    """
    severity = config.rules.get(code, default)
    if severity == "off":
        return None
    if is_secondary and severity in FAILING_SEVERITIES:
        return "information"
    return cast(Severity, severity)
