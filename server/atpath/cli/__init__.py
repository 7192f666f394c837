"""The command line. Each command's module is imported only when it runs."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import NoReturn

from atpath.base.errors import AtpathError
from atpath.cli.arguments import parse_arguments
from atpath.cli.terminal import print_notice

_EXIT_ERROR = 2
_EXIT_INTERRUPTED = 130  # 128 + SIGINT, as shells report it
_EXIT_BROKEN_PIPE = 141  # 128 + SIGPIPE


def main() -> NoReturn:
    """Run the command in `sys.argv`, and end the process with its exit status."""
    gc.disable()  # a run is short and creates few cycles; the server enables it again
    _configure_streams()
    arguments = parse_arguments(sys.argv[1:])
    try:
        status = import_module(f"atpath.cli.{arguments.command}").run_command(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        os._exit(_EXIT_BROKEN_PIPE)
    except KeyboardInterrupt:
        status = _EXIT_INTERRUPTED
    except (AtpathError, OSError) as error:
        print_notice(str(error))
        status = _EXIT_ERROR
    except Exception as error:
        print_notice(f"internal error, please report it: {error!r}")
        status = _EXIT_ERROR
    sys.stderr.flush()
    os._exit(status)  # freeing every object first would only make the run longer


def _configure_streams() -> None:
    """Replace closed standard streams with the null device, and write UTF-8 with LF everywhere."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
