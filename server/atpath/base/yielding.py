"""Lets long-running work on another thread yield to the server's requests."""

from collections.abc import Callable

# Called between small steps of long work, so that a server can pause it for requests.
YieldCallback = Callable[[], object]


def skip_yield() -> None:
    """Do nothing. This is the `YieldCallback` for work that never has to pause."""
