"""Runs git so that it executes no program from a repository's config, and fetches nothing."""

import os
import threading
import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from atpath.git.executable import find_git_executable

if TYPE_CHECKING:
    from subprocess import CompletedProcess, Popen

# Hooks and editors set these, which would select another repository or change what a path means.
_REMOVED_VARIABLES = {
    *("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_COMMON_DIR"),
    *(f"GIT_{kind}_PATHSPECS" for kind in ("LITERAL", "GLOB", "NOGLOB", "ICASE")),
}
# With little input, the duration of these depends on the machine and not on the repository.
_CHEAP_SUBCOMMANDS = ("config", "check-ignore", "rev-parse")
_MAX_CHEAP_STDIN_LENGTH = 10_000
_SLOW_SECONDS = 0.25
_TIMEOUT_SECONDS = 60
_CLOSE_TIMEOUT_SECONDS = 0.25
_CHUNK_BYTES = 65_536


class GitRunner:
    """Runs git in `directory`, which is the working tree's `top_level` or a directory below it."""

    def __init__(self, top_level: str, directory: str) -> None:
        self._top_level = top_level
        self._directory = directory

    def run(self, arguments: Sequence[str], stdin: str = "") -> "CompletedProcess[bytes] | None":
        """Run git with `arguments` and wait for it. Return None if it cannot start or times out.

        `stdin` is the text for its standard input.
        """
        import subprocess

        start_time = time.monotonic()
        is_cheap = arguments[0] in _CHEAP_SUBCOMMANDS and len(stdin) < _MAX_CHEAP_STDIN_LENGTH
        _latency.running_processes.append(arguments)
        if is_cheap:
            _latency.start_times.append(start_time)
        try:
            return subprocess.run(
                self._build_command(arguments),
                input=os.fsencode(stdin),
                capture_output=True,
                env=self._build_environment(),
                timeout=_TIMEOUT_SECONDS,
                check=False,
            )
        except (OSError, ValueError, subprocess.TimeoutExpired):
            return None
        finally:
            _latency.running_processes.remove(arguments)
            if is_cheap:
                _latency.start_times.remove(start_time)
                _latency.last_duration = time.monotonic() - start_time

    def stream(self, arguments: Sequence[str]) -> "GitOutputStream":
        """Start git with `arguments` and return its output stream. Raises OSError."""
        from subprocess import DEVNULL, PIPE, Popen

        process = Popen(
            self._build_command(arguments),
            bufsize=0,
            stdin=DEVNULL,
            stdout=PIPE,
            stderr=DEVNULL,
            env=self._build_environment(),
        )
        return GitOutputStream(process)

    def _build_command(self, arguments: Sequence[str]) -> list[str]:
        """Return the command line for `arguments`. Raises FileNotFoundError if PATH has no git."""
        executable = find_git_executable()
        if not executable:
            raise FileNotFoundError("git")
        directory_options = "-C", self._directory, f"--work-tree={self._top_level}"
        return [executable, "-c", "core.fsmonitor=", *directory_options, *arguments]

    def _build_environment(self) -> dict[str, str]:
        """Return the environment for git: limited to this repository, with no fetching or locks."""
        inherited = {
            name: value for name, value in os.environ.items() if name not in _REMOVED_VARIABLES
        }
        return inherited | {
            "GIT_CEILING_DIRECTORIES": os.path.dirname(self._top_level),
            "GIT_ALLOW_PROTOCOL": "none",  # a partial clone must not fetch
            "GIT_NO_LAZY_FETCH": "1",
            "GIT_OPTIONAL_LOCKS": "0",
            "GIT_FLUSH": "0",
        }


class GitOutputStream:
    """The output of a git process, buffered by a thread so that git never waits for the caller."""

    def __init__(self, process: "Popen[bytes]") -> None:
        from queue import SimpleQueue

        self._process = process
        self._is_closed = False
        self._chunks: SimpleQueue[bytes] = SimpleQueue()  # an empty chunk marks the end
        self._thread = threading.Thread(target=self._drain_stdout, daemon=True)
        self._thread.start()

    def iter_fields(self) -> Iterator[str]:
        """Yield each NUL-terminated output field. Raises OSError if git fails or times out."""
        from queue import Empty

        partial_field = b""
        try:
            while chunk := self._chunks.get(timeout=_TIMEOUT_SECONDS):
                complete, separator, partial_field = (partial_field + chunk).rpartition(b"\0")
                if separator:
                    yield from os.fsdecode(complete).split("\0")
        except Empty:
            raise TimeoutError from None
        if self._process.returncode:
            raise ChildProcessError

    def close(self) -> None:
        """Kill the process and stop reading its output."""
        # On Windows the process is only a launcher, and git itself exits when its pipe is closed.
        self._is_closed = True
        self._process.kill()
        self._thread.join(_CLOSE_TIMEOUT_SECONDS)

    def _drain_stdout(self) -> None:
        """Queue the output until it ends or the stream is closed, then queue an empty chunk."""
        _latency.running_processes.append(self)
        with self._process as process:
            while process.stdout and not self._is_closed:
                chunk = process.stdout.read(_CHUNK_BYTES)
                if not chunk:
                    break
                self._chunks.put(chunk)
        _latency.running_processes.remove(self)
        self._chunks.put(b"")


class _Latency:
    """The timing of cheap git commands, which shows how slow git is on this machine."""

    def __init__(self) -> None:
        self.last_duration = 0.0  # in seconds
        self.start_times: list[float] = []  # of the commands that are still running
        self.running_processes: list[object] = []  # one item for each, whether cheap or not


_latency = _Latency()


def is_git_running() -> bool:
    """Return whether any thread is waiting for a git process."""
    return bool(_latency.running_processes)


def is_git_slow() -> bool:
    """Return whether the last cheap git command, or a running one, has exceeded `_SLOW_SECONDS`.

    If so, even a short wait for a git result is unlikely to succeed.
    """
    now = time.monotonic()
    longest_running = now - min(_latency.start_times, default=now)
    return max(_latency.last_duration, longest_running) > _SLOW_SECONDS
