"""Builds LSP diagnostics from violations and config errors."""

from functools import cache
from pathlib import Path

from lsprotocol import types

from atpath.base.formatting import escape_unprintable
from atpath.lint.severity import SEVERITIES
from atpath.lint.violation import Violation
from atpath.lsp import convert
from atpath.lsp.capabilities import ClientFeatures
from atpath.lsp.documents import OpenDocuments
from atpath.project.config import ConfigError

_SOURCE = "atpath"
_BAD_CONFIG_CODE = "bad-config"
# An editor may validate these itself. Their diagnostics are marked, so that a client can hide them.
_LINK_REFERENCE_KINDS = "link", "file variable"


def build_diagnostic(
    documents: OpenDocuments, violation: Violation, features: ClientFeatures
) -> types.Diagnostic:
    """Return the diagnostic for `violation`, with only the optional properties in `features`."""
    is_faded = violation.code == "duplicate" and _can_fade_text(features)
    is_link = violation.resolution and violation.resolution.reference.kind in _LINK_REFERENCE_KINDS
    related_information = []
    if features.diagnostic_related_information:
        for related in violation.related:
            location = documents.build_location(
                related.real_path, related.text, related.start, related.end
            )
            related_information.append(
                types.DiagnosticRelatedInformation(location, related.message)
            )
    line_index = documents.get_line_index(violation.text)
    return types.Diagnostic(
        convert.to_range(line_index, violation.start, violation.end),
        violation.message,
        severity=types.DiagnosticSeverity(SEVERITIES.index(violation.severity) + 1),
        code=violation.code,
        source=_SOURCE,
        tags=[types.DiagnosticTag.Unnecessary] if is_faded else None,
        data="link" if is_link and features.diagnostic_data else None,
        related_information=related_information or None,
        code_description=_get_rule_link(violation.code, features),
    )


def build_truncation_hint(
    documents: OpenDocuments, violation: Violation, features: ClientFeatures
) -> types.Diagnostic | None:
    """Return the hint that fades the text from `violation` to the end of the file.

    Return None unless an agent truncates the file there. A client that cannot fade text gets
    None too, since it would underline the rest of the file.
    """
    if not (violation.marks_truncation and _can_fade_text(features)):
        return None
    line_index = documents.get_line_index(violation.text)
    return types.Diagnostic(
        convert.to_range(line_index, violation.start, len(violation.text)),
        f"This text is past the limit of {violation.bindings[0].agent.title}.",
        severity=types.DiagnosticSeverity.Hint,
        code=violation.code,
        source=_SOURCE,
        tags=[types.DiagnosticTag.Unnecessary],
    )


def build_config_diagnostic(
    documents: OpenDocuments, error: ConfigError, features: ClientFeatures
) -> types.Diagnostic:
    """Return the `bad-config` diagnostic that marks the line of `error` in the config file."""
    line_index = documents.get_line_index(error.text)
    last_line = len(line_index.line_starts) - 1
    start, end = line_index.get_line_span(min(error.line, last_line))
    problem = error.problem[0].upper() + error.problem[1:]
    message = f"{problem}. Fix this error. Until then, atpath uses the last valid settings."
    return types.Diagnostic(
        convert.to_range(line_index, start, end),
        escape_unprintable(message),
        severity=types.DiagnosticSeverity.Error,
        code=_BAD_CONFIG_CODE,
        source=_SOURCE,
        code_description=_get_rule_link(_BAD_CONFIG_CODE, features),
    )


def _can_fade_text(features: ClientFeatures) -> bool:
    """Return whether `features` include the `Unnecessary` tag, which clients show as faded text."""
    return types.DiagnosticTag.Unnecessary in features.diagnostic_tags


def _get_rule_link(rule_code: str, features: ClientFeatures) -> types.CodeDescription | None:
    """Return the documentation link for `rule_code`, or None if it is missing or unsupported."""
    return _build_rule_link(rule_code) if features.diagnostic_code_description else None


@cache
def _build_rule_link(rule_code: str) -> types.CodeDescription | None:
    """Return a link to the section `rule_code` of the package's rules.md, or None if it is absent.

    An installed package contains a copy of docs/rules.md, so that the link works offline.
    """
    page = Path(__file__).parent.with_name("rules.md")
    return types.CodeDescription(f"{page.as_uri()}#{rule_code}") if page.exists() else None
