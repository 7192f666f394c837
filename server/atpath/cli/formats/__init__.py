"""The output formats of `atpath check`. To add one, write its function and list it here."""

from collections.abc import Callable, Iterable

from atpath.cli.formats.report import CheckReport
from atpath.cli.formats.structured import format_github, format_json, format_sarif
from atpath.cli.formats.text import format_concise_report, format_full_report

OUTPUT_FORMATS: dict[str, Callable[[CheckReport], Iterable[str]]] = {
    "full": format_full_report,
    "concise": format_concise_report,
    "json": format_json,
    "github": format_github,
    "sarif": format_sarif,
}
# The services that read these formats resolve paths from the repository root.
REPOSITORY_RELATIVE_FORMATS = ("github", "sarif")
