"""Run the bundled server. Under `python -I -S`, no module can be imported from a workspace."""

import os
import sys

sys.path.insert(0, os.path.join(os.path.dirname(os.path.abspath(__file__)), "bundled", "libs"))

from atpath.cli import main

main()
