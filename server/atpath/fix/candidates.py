"""Unverified edits, each with the result that `Verifier` must find after applying them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from atpath.base.edits import TextEdit
from atpath.semantic.model import AgentFileBinding, Resolution
from atpath.semantic.reasons import Reason
from atpath.syntax.reference import Reference, Span


class ExpectedResolution(NamedTuple):
    """The worst acceptable resolution of an edited reference, for one binding."""

    resolution: Resolution | None  # None if the text must not be a reference with an effect
    # The types of reason that the actual resolution may have besides those of `resolution`
    tolerated_reasons: frozenset[type[Reason]] = frozenset()


ExpectedResolutions = Mapping[AgentFileBinding, ExpectedResolution]


class EditCandidate(NamedTuple):
    """Edits to one reference and to the text around it. No edit starts inside a mention."""

    title: str
    reference: Reference
    edits: tuple[TextEdit, ...]
    expected: ExpectedResolutions = {}  # a binding that is absent must keep its resolution
    affected_end: int = 0  # other candidates that start before this offset wait for a later batch
    is_allowed_in_code: bool = False  # never true for a safe fix

    @property
    def span(self) -> Span:
        """The start and end offsets of all text that the edits replace or affect."""
        start = min(edit.start for edit in self.edits)
        end = max(edit.end for edit in self.edits)
        return start, max(end, self.affected_end)


class IssuesRemoved(NamedTuple):
    """Each of `bindings` loses a file issue with one of `reason_types`, by a front matter edit."""

    bindings: Sequence[AgentFileBinding]
    reason_types: frozenset[type[Reason]]


class FileImported(NamedTuple):
    """The agent of `binding` loads that binding's file through a mention in the edited file."""

    binding: AgentFileBinding
    importer_path: str  # of the edited file, with symlinks unresolved


class RuleSuppressed(NamedTuple):
    """An ignore comment for the rule `code` takes effect."""

    code: str


class ConfigValuePrepended(NamedTuple):
    """A list in the config has `value` as its new first item, and no other setting changes."""

    table_keys: tuple[str, ...]  # lead from the top of the TOML file to the table with the list
    key: str
    value: str


class FileEditCandidate(NamedTuple):
    """Edits that are about a file as a whole, not about one reference."""

    title: str
    edits: list[TextEdit]
    expected: IssuesRemoved | FileImported | RuleSuppressed | ConfigValuePrepended
