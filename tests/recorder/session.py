"""Runs one agent on one row, against a mock API that records each request and rejects it."""

import json
import os
import subprocess
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from recorder.launchers import LAUNCHERS
from recorder.layout import build_project, get_agent_name

_ERROR_RESPONSE = '{"error":{"code":400,"type":"invalid_request_error","message":"kept"}}'


class NoRequestError(Exception):
    """The agent ended without calling its model."""


def capture_requests(row):
    """Run the agent of `row`, and return the bodies of its requests to the model."""
    requests, launcher = [], LAUNCHERS[get_agent_name(row)]
    pending_reads = [row["reads"]] if "reads" in row else []

    class MockHandler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            requests.append(json.dumps(body, ensure_ascii=False))
            status, content_type, response = 400, "application/json", _ERROR_RESPONSE
            if pending_reads and body.get("tools"):
                status, content_type = 200, "text/event-stream"
                response = launcher.format_read_call(str(root / pending_reads.pop()))
            self.send_response(status)
            self.send_header("content-type", content_type)
            self.send_header("content-length", str(len(response.encode())))
            self.end_headers()
            self.wfile.write(response.encode())

        def log_message(self, *_):
            pass

    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary_directory,
        ThreadingHTTPServer(("127.0.0.1", 0), MockHandler) as mock_server,
    ):
        threading.Thread(target=mock_server.serve_forever, args=(0.01,), daemon=True).start()
        root, home = (
            build_project(Path(temporary_directory), row),
            Path(temporary_directory, "home"),
        )
        cwd = root / row.get("cwd", ".")
        home.mkdir(exist_ok=True)
        command, env = launcher.prepare(
            row, f"http://127.0.0.1:{mock_server.server_port}", home, root
        )
        env |= {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "PWD": str(cwd),
            "TMPDIR": temporary_directory,
        }
        env |= {"LANG": "C.UTF-8"}
        try:
            process = subprocess.run(
                command,
                cwd=cwd,
                env=env,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=120,
            )
        except subprocess.TimeoutExpired as error:
            raise NoRequestError(str(error)) from None
        finally:
            mock_server.shutdown()
    if len(requests) < 1 + ("reads" in row):
        raise NoRequestError(repr((process.stdout + process.stderr)[-800:]))
    return "\n".join(requests)
