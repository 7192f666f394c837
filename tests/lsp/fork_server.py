"""Starts server processes by forking one that has already imported the server's modules.

Those imports take longer than most tests. Each test still gets a process of its own, which runs
the command line's `main` with the test's standard streams, working directory and environment.

    fork_server.py listen SOCKET                 forks on request, until its standard input closes
    fork_server.py connect SOCKET atpath server  behaves like `atpath server`
"""

import gc
import json
import os
import select
import signal
import socket
import sys
import threading
import traceback
from contextlib import suppress

STANDARD_STREAMS = [0, 1, 2]


def run_forked(socket_path, argv):
    """Run `argv` in a forked process that has this process's streams, and return its exit code."""
    request = {"argv": argv, "cwd": os.getcwd(), "environment": dict(os.environ)}
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(socket_path)
        socket.send_fds(connection, [b"\0"], STANDARD_STREAMS)
        connection.sendall(json.dumps(request).encode() + b"\n")
        return int(connection.makefile().readline())


def accept_connections(socket_path):
    """Print a line once `socket_path` is listening, then fork a supervisor for each connection."""
    from pygls.protocol import default_converter

    import atpath.cli.server

    default_converter()  # the first call in a process resolves every lsprotocol type annotation
    gc.freeze()  # a collection in a child would otherwise copy every page
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(socket_path)
        listener.listen()
        print("ready", flush=True)
        while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
            connection, _ = listener.accept()
            with connection:
                _fork_call(_supervise_server, connection, atpath.cli.main)
            _reap_children(os.WNOHANG)
    _reap_children(options=0)


def _reap_children(options):
    """Wait for each child that has exited, or for all children unless `options` is `WNOHANG`."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, options) != (0, 0):
            pass


def _supervise_server(connection, entry_point):
    """Run one server and send its exit code. Kill it if `connection` closes first."""
    _, descriptors, _, _ = socket.recv_fds(connection, 1, len(STANDARD_STREAMS))
    request = json.loads(connection.makefile().readline())
    process_id = _fork_call(_run_server, request, descriptors, entry_point)

    def kill_on_disconnect():
        with suppress(ConnectionError):
            connection.recv(1)
        with suppress(ProcessLookupError):
            os.kill(process_id, signal.SIGKILL)

    threading.Thread(target=kill_on_disconnect, daemon=True).start()
    _, wait_status = os.waitpid(process_id, 0)
    with suppress(ConnectionError):
        connection.sendall(b"%d\n" % os.waitstatus_to_exitcode(wait_status))


def _run_server(request, descriptors, entry_point):
    for descriptor, stream in zip(descriptors, STANDARD_STREAMS, strict=True):
        os.dup2(descriptor, stream)
        os.close(descriptor)
    # The inherited object has cached whether the previous descriptor 2 was seekable.
    sys.stderr = open(2, "w", buffering=1, closefd=False)  # noqa: SIM115
    os.chdir(request["cwd"])
    os.environ.clear()
    os.environ.update(request["environment"])
    sys.argv = request["argv"]
    entry_point()


def _fork_call(function, *arguments):
    """Call `function` in a child process that exits afterwards, and return the child's id."""
    if process_id := os.fork():
        return process_id
    try:
        function(*arguments)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


if __name__ == "__main__":
    _, mode, socket_path, *argv = sys.argv
    if mode == "listen":
        accept_connections(socket_path)
    else:
        sys.exit(run_forked(socket_path, argv))
