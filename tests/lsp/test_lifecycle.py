"""How the server exits. These tests start `atpath server` itself, without the fork server."""

import subprocess
import sys

import pytest
from lsprotocol import types

from stdio_client import Client

EXIT_TIMEOUT_SECONDS = 30


@pytest.mark.parametrize(
    ("trigger", "expected_exit_code"), [("shutdown", 0), ("exit", 1), ("closed-pipe", 1)]
)
def test_server_exits_when_session_ends(project, trigger, expected_exit_code):
    with Client(project.root) as client:
        if trigger == "shutdown":
            client.send_message(id="last", method="shutdown")
            client.wait_for_response("last")
            error = client.request_error("workspace/executeCommand")
            assert error["code"] == types.ErrorCodes.InvalidRequest
        if trigger == "closed-pipe":
            client.process.stdin.close()
        else:
            client.send_message(method="exit")
        assert client.process.wait(EXIT_TIMEOUT_SECONDS) == expected_exit_code


@pytest.mark.skipif(sys.platform != "linux", reason="needs `sleep` and POSIX signals")
def test_server_exits_with_editor_process_while_pipe_is_open(project):
    editor_process = subprocess.Popen(["sleep", "60"])
    with Client(project.root, parent_process_id=editor_process.pid) as client:
        client.check_text("a.prompt", "")
        editor_process.kill()
        editor_process.wait()
        assert client.process.wait(EXIT_TIMEOUT_SECONDS) == 1
