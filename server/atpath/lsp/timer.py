"""A timer on the event loop that has at most one pending call."""

import asyncio
from collections.abc import Callable


class Timer:
    """Calls `callback` once, when the delay that was set last has passed."""

    def __init__(self, callback: Callable[[], None]) -> None:
        self._callback = callback
        self._handle: asyncio.TimerHandle | None = None

    @property
    def is_active(self) -> bool:
        """Whether a call is pending."""
        return self._handle is not None

    def restart(self, delay_seconds: float) -> None:
        """Call the callback after `delay_seconds`, instead of at any time that was set before."""
        self.cancel()
        self._handle = asyncio.get_running_loop().call_later(delay_seconds, self._fire)

    def start_by(self, delay_seconds: float) -> None:
        """Call the callback after `delay_seconds`, unless it is due sooner."""
        deadline = asyncio.get_running_loop().time() + delay_seconds
        if not self._handle or self._handle.when() > deadline:
            self.restart(delay_seconds)

    def cancel(self) -> None:
        """Cancel the pending call, if there is one."""
        if self._handle:
            self._handle.cancel()
            self._handle = None

    def _fire(self) -> None:
        self._handle = None
        self._callback()
