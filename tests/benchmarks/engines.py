"""Adapters for fuzzy matchers that have their paths loaded.

`measure_keystroke(query)` returns the milliseconds that one takes to find the top 50 matches.
"""

import fcntl
import json
import os
import pty
import struct
import subprocess
import tempfile
import termios
import time
from pathlib import Path

from atpath.fuzzy.matcher import Matcher
from benchmarks import peers


def measure_cpu_time(action, *arguments):
    """Return the milliseconds of CPU time that `action` takes in this process."""
    start = time.process_time()
    action(*arguments)
    return (time.process_time() - start) * 1000


class Engine:
    def clear(self):
        """Reset the query to the empty string."""

    def close(self):
        """Release the engine's resources."""


class Atpath(Engine):
    def __init__(self, paths):
        self.matcher = Matcher().with_changes(paths)
        self.matcher.build_indexes("names")
        self.matcher.build_indexes("paths")

    def measure_keystroke(self, query):
        return measure_cpu_time(self.matcher.search, query)


class Frizbee(Engine):
    """Searches base names, and full paths only if too few match. That is its fastest use."""

    def __init__(self, paths):
        peers.ensure_pypi_peers()
        import frizbee

        self.matcher_type = frizbee.Matcher
        self.names = frizbee.Haystacks([path.rpartition("/")[2] for path in paths])
        self.paths = frizbee.Haystacks(paths)

    def measure_keystroke(self, query):
        def search_paths():
            matcher = self.matcher_type(query, max_items=50)
            if "/" in query or len(matcher.match_list(self.names)) < 50:
                matcher.match_list(self.paths)

        return measure_cpu_time(search_paths)


class Fuzzysort(Engine):
    """Timed inside its own process, so the time excludes the communication with it."""

    def __init__(self, paths):
        script = Path(__file__).with_name("fuzzysort.mjs")
        library = peers.ensure_npm_peers() / "fuzzysort/fuzzysort.js"
        command = ["node", "--max-old-space-size=8000", script, library]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self._send_line(json.dumps(paths))

    def measure_keystroke(self, query):
        return self._send_line(query)["milliseconds"]

    def search_top_five(self, query):
        return self._send_line(query)["topFive"]

    def _send_line(self, line):
        print(line, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def close(self):
        self.process.kill()


class Fzf(Engine):
    """Driven through a pseudoterminal. It sleeps between searches, so this measures CPU time."""

    def __init__(self, paths):
        program = peers.ensure_conda_peers() / "fzf"
        self.terminal, child_terminal = pty.openpty()
        fcntl.ioctl(child_terminal, termios.TIOCSWINSZ, struct.pack("4H", 10, 60, 0, 0))
        with tempfile.TemporaryFile("w+") as listing:
            print(*paths, sep="\n", file=listing, flush=True)
            listing.seek(0)
            self.process = subprocess.Popen(
                [program, "--scheme=path", "--sync", "--bind=result:bell"],
                stdin=listing,
                stdout=child_terminal,
                stderr=child_terminal,
                start_new_session=True,
                preexec_fn=lambda: fcntl.ioctl(child_terminal, termios.TIOCSCTTY, 0),
                env={**os.environ, "TERM": "xterm"},
            )
        self._press_key("")
        time.sleep(0.5)
        termios.tcflush(self.terminal, termios.TCIFLUSH)

    def measure_keystroke(self, query):
        start_ms = self._get_cpu_time()
        self._press_key(query[-1])
        return self._get_cpu_time() - start_ms

    def clear(self):
        self._press_key("\x15")

    def close(self):
        self.process.kill()

    def _press_key(self, key):
        os.write(self.terminal, key.encode())
        while b"\a" not in os.read(self.terminal, 65536):
            pass

    def _get_cpu_time(self):
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e6
