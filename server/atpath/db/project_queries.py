"""Decorators for the queries of the analysis, which take a `Snapshot` instead of a `Revision`."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from atpath.db.snapshot import Snapshot, run_for_project

_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")
_Node = TypeVar("_Node")
_Function = Callable[Concatenate[Snapshot, _Arguments], _Value]


def project_query(function: _Function[_Arguments, _Value]) -> _Function[_Arguments, _Value]:
    """Return `function(snapshot, *arguments)`, memoized by the project and by `arguments`."""

    @wraps(function)
    def run_query(snapshot: Snapshot, *arguments: Any) -> Any:
        return snapshot.run_project_query(function, *arguments)

    return cast("_Function[_Arguments, _Value]", run_query)


def is_query_cached(
    snapshot: Snapshot, function: Callable[..., object], *arguments: object
) -> bool:
    """Return whether the project query `function` has a valid memo for `arguments`."""
    key = snapshot.project, cast(Any, function).__wrapped__, arguments
    return snapshot.revision.is_cached(run_for_project, *key)


def document_query(function: _Function[_Arguments, _Value]) -> _Function[_Arguments, _Value]:
    """Return `function(snapshot, document, *arguments)`, memoized for one revision.

    Each edit makes a new document, so only the latest one's result is kept for each `arguments`.
    """

    @wraps(function)
    def run_query(snapshot: Snapshot, document: object, *arguments: Any) -> Any:
        view = snapshot.project if snapshot.local_results is None else snapshot
        compute = partial(function, snapshot, document, *arguments)  # type: ignore[arg-type]
        return snapshot.revision.memoize_latest((function, *arguments), (view, document), compute)

    return cast("_Function[_Arguments, _Value]", run_query)


def node_query(
    function: Callable[[Snapshot, _Node], _Value],
) -> Callable[[Snapshot, _Node], _Value]:
    """Return `function(snapshot, node)`, memoized for one revision by the identity of `node`."""

    @wraps(function)
    def run_query(snapshot: Snapshot, node: _Node) -> _Value:
        compute = partial(function, snapshot, node)
        return snapshot.revision.memoize_latest((function, id(node)), node, compute)

    return run_query
