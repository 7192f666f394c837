"""Wait for an editor, which runs in another process."""

import time

POLL_INTERVAL_SECONDS = 0.1


def wait_until(condition, timeout_seconds=60):
    """Call `condition` until its result is truthy, and return that result."""
    deadline = time.monotonic() + timeout_seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out after {timeout_seconds} seconds"
        time.sleep(POLL_INTERVAL_SECONDS)
    return result
