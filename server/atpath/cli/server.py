"""The command `atpath server`."""

import gc
import logging
import sys
from argparse import Namespace

from atpath.lsp.lifecycle import serve
from atpath.project.options import UserOptions


def run_command(arguments: Namespace) -> int:
    """Run the language server with the guard flags in `arguments`, and return its exit status."""
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    logging.getLogger("pygls").setLevel(logging.ERROR)
    gc.freeze()  # imported modules are never freed, so no collection needs to scan them
    gc.set_threshold(20_000)  # a collection delays requests, and there is little to collect
    gc.enable()
    sys.setswitchinterval(0.00005)  # so that a request soon interrupts the index's thread
    return serve(
        UserOptions(allow_outside=arguments.allow_outside, allow_secrets=arguments.allow_secrets)
    )
