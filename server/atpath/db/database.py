"""The query database: memoized functions that record what they read.

An *input* reads the outside world, such as the status of a path. It runs once in each revision.
A *query* is a function of inputs and of other queries. Its memo holds its value and the memos that
it read. The memo is valid in any revision in which those still have the same values, so nothing is
ever invalidated explicitly, and threads can share the memos without a lock.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import wraps
from importlib import import_module
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar, cast

from atpath.base.errors import AtpathError
from atpath.db.environment import Environment

Key: TypeAlias = tuple[Any, ...]  # the qualified name of a function, followed by its arguments
# The key, the value and the dependencies. It is a plain tuple, which is the fastest to create.
# An input has None as its dependencies. A memo with None as its key cannot be computed again.
Memo: TypeAlias = tuple[Key | None, Any, "tuple[Memo, ...] | None"]

_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")
_Function = Callable[Concatenate["Revision", _Arguments], _Value]

_MIN_COLLECTED_MEMOS = 2000
_functions_by_name: dict[str, Callable[..., Any]] = {}
_input_names: set[str] = set()
_retained_names: set[str] = set()
REPEATABLE_INPUTS: dict[str, Callable[..., Any]] = {}  # by name; those that have no side effect
TRANSIENT_QUERY_NAMES: set[str] = set()  # of those whose memos the disk cache does not store


class Database:
    """The latest memo of each key. It outlives revisions."""

    def __init__(self) -> None:
        self.memos: dict[Key, Memo] = {}
        self._live_count = 0  # the number of memos after the last garbage collection

    def collect_garbage(self, revision: "Revision") -> None:
        """Drop the memos that `revision` has not used, if their number has doubled."""
        self._live_count = self._live_count or len(revision.memos)
        if len(self.memos) > max(2 * self._live_count, _MIN_COLLECTED_MEMOS):
            memos = self.memos.copy().items()  # a copy, because other threads may add to it
            retained_memos = {key: memo for key, memo in memos if key[0] in _retained_names}
            self.memos = retained_memos | revision.memos
            self._live_count = len(self.memos)


class Revision:
    """One consistent view of `environment`, the disk and git. Only one thread may use it."""

    def __init__(self, database: Database, environment: Environment) -> None:
        self.database = database
        self.environment = environment
        self.memos: dict[Key, Memo] = {}  # those that are valid in this revision
        self.dependencies: dict[int, Memo] = {}  # of the running query, by `id`
        self.notices: dict[str, None] = {}  # an ordered set of messages for the user
        self.has_changes = False  # whether a persistent memo in `database` was added or replaced

        self._stale_keys: set[Key] = set()
        self._verified_anonymous: dict[int, tuple[Memo, bool]] = {}  # by `id`
        self._latest_results: dict[Hashable, tuple[object, Memo]] = {}

    def list_values(self, function: Callable[..., _Value]) -> list[_Value]:
        """Return the values that the query `function` has had in this revision."""
        name = get_query_name(function)
        return [memo[1] for key, memo in self.memos.items() if key[0] == name]

    def is_cached(self, function: Callable[..., object], *arguments: object) -> bool:
        """Return whether the query `function` has a valid memo for `arguments`."""
        key = (get_query_name(function), *arguments)
        return key in self.memos or self._reuse_memo(key) is not None

    def call_untracked(self, function: Callable[..., _Value], *arguments: object) -> _Value:
        """Return `function(*arguments)`, without recording what it reads.

        The caller must depend on a narrower query that changes whenever its use of the result does.
        """
        outer_dependencies, self.dependencies = self.dependencies, {}
        try:
            return function(*arguments)
        finally:
            self.dependencies = outer_dependencies

    def memoize_latest(
        self, key: Hashable, subject: object, compute: Callable[[], _Value]
    ) -> _Value:
        """Return `compute()`, memoized in this revision while `key` has the same `subject`."""
        latest = self._latest_results.get(key)
        if latest is None or (latest[0] is not subject and latest[0] != subject):
            latest = self._latest_results[key] = subject, (None, *self.call_tracked(compute, ()))
        memo = latest[1]
        self.dependencies[id(memo)] = memo
        return cast(_Value, memo[1])

    def load_memo(self, key: Key) -> Memo:
        """Return the valid memo for `key`, which is not in `memos`, computing it if necessary."""
        name = key[0]
        dependencies = None
        if name in _input_names:
            value = _functions_by_name[name](self, *key[1:])
        elif memo := self._reuse_memo(key):
            return memo
        else:
            value, dependencies = self.call_tracked(_functions_by_name[name], (self, *key[1:]))
        memo = self.database.memos.get(key)
        is_unchanged = memo is not None and memo[1] == value
        if memo is None or not is_unchanged or dependencies is not None:
            # Keeping an equal value's object lets its dependents compare it by identity.
            value = memo[1] if memo and is_unchanged else value
            memo = self.database.memos[key] = key, value, dependencies
            self.has_changes = self.has_changes or name not in TRANSIENT_QUERY_NAMES
        self.memos[key] = memo
        return memo

    def call_tracked(
        self, function: Callable[..., object], arguments: Iterable[object]
    ) -> tuple[Any, tuple[Memo, ...]]:
        """Return `function(*arguments)`, and the memos that it read, in order."""
        outer_dependencies = self.dependencies
        dependencies = self.dependencies = {}
        try:
            return function(*arguments), tuple(dependencies.values())
        except Exception:
            outer_dependencies.update(dependencies)  # a caller may turn the error into its value
            raise
        finally:
            self.dependencies = outer_dependencies

    def _reuse_memo(self, key: Key) -> Memo | None:
        """Return the memo in `database` for the query `key` if it is valid, or else None."""
        memo = self.database.memos.get(key)
        if memo is None or key in self._stale_keys:
            return None
        if not self._verify_dependencies(memo):
            if key[0] in _functions_by_name:  # else an import may still let a dependency run
                self._stale_keys.add(key)
            return None
        self.memos[key] = memo
        return memo

    def _verify_dependencies(self, memo: Memo) -> bool:
        """Return whether each dependency of `memo` has the value that it had then.

        They are compared in order, so nothing runs that computing `memo` again would not run.
        """
        for dependency in memo[2] or ():
            key = dependency[0]
            if key is None:
                if not self._verify_anonymous(dependency):
                    return False
                continue
            current = self.memos.get(key) or self._try_load_memo(dependency, key)
            if current is not dependency and (
                current is None or (current[1] is not dependency[1] and current[1] != dependency[1])
            ):
                return False
        return True

    def _verify_anonymous(self, memo: Memo) -> bool:
        """Return whether the dependencies of `memo`, which has no key, are unchanged."""
        result = self._verified_anonymous.get(id(memo))
        if result is None:
            result = self._verified_anonymous[id(memo)] = memo, self._verify_dependencies(memo)
        return result[1]

    def _try_load_memo(self, dependency: Memo, key: Key) -> Memo | None:
        """Return the valid memo for `key`, the key of `dependency`, or None if there is none now.

        A stored memo may name a module that is not imported yet. It is imported only if the memo is
        stale and is from this package, because the analysis takes longer to import than to verify.
        """
        name = key[0]
        if name not in _functions_by_name:
            memo = None if dependency[2] is None else self._reuse_memo(key)
            if memo or not name.startswith(f"{__package__}."):
                return memo
            import_module(name.rpartition(".")[0])
        try:
            return self.load_memo(key)
        except AtpathError:
            return None


def query(function: _Function[_Arguments, _Value]) -> _Function[_Arguments, _Value]:
    """Return `function(revision, *arguments)`, memoized. Its result must not be modified."""
    name = get_query_name(function)
    _functions_by_name[name] = function
    TRANSIENT_QUERY_NAMES.add(name)

    @wraps(function)
    def run_query(revision: Revision, *arguments: Any) -> Any:
        key = (name, *arguments)
        memo = revision.memos.get(key) or revision.load_memo(key)
        revision.dependencies[id(memo)] = memo
        return memo[1]

    return cast("_Function[_Arguments, _Value]", run_query)


def retained_query(function: _Function[_Arguments, _Value]) -> _Function[_Arguments, _Value]:
    """Return `function` as a query whose few, expensive memos garbage collection never drops."""
    _retained_names.add(get_query_name(function))
    return query(function)


def persistent_query(function: _Function[_Arguments, _Value]) -> _Function[_Arguments, _Value]:
    """Return `function` as a query that the disk cache stores.

    Its arguments and its result must consist of built-in types, and must hold no file's content.
    """
    run_query = query(function)
    TRANSIENT_QUERY_NAMES.remove(get_query_name(function))
    return run_query


def input_query(function: _Function[_Arguments, _Value]) -> _Function[_Arguments, _Value]:
    """Return `function` as an input. It must call no query, and the disk cache stores it."""
    _input_names.add(get_query_name(function))
    REPEATABLE_INPUTS[get_query_name(function)] = function
    return persistent_query(function)


def get_query_name(function: Callable[..., object]) -> str:
    """Return the first item of the keys of the query `function`."""
    return f"{function.__module__}.{function.__name__}"


def create_dependency_filter(predicate: Callable[[Key], bool]) -> Callable[[Memo], bool]:
    """Return a function that says whether a memo depends on a key that satisfies `predicate`."""
    results: dict[int, tuple[Memo, bool]] = {}  # by `id`

    def has_dependency(memo: Memo) -> bool:
        if id(memo) not in results:
            key, _, dependencies = memo
            is_match = key is not None and predicate(key)
            results[id(memo)] = memo, is_match or any(map(has_dependency, dependencies or ()))
        return results[id(memo)][1]

    return has_dependency


@input_query
def add_notice(revision: Revision, message: str) -> None:
    """Add `message` to `revision.notices`. As an input, it also runs when a memo is reused."""
    revision.notices[message] = None


del REPEATABLE_INPUTS[get_query_name(add_notice)]
