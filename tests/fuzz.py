"""Coverage-guided fuzzing of the scanners: `make fuzz`. Add each failing input as a test."""

import sys
import tempfile
import zlib
from functools import partial
from pathlib import Path

import atheris

UNINSTRUMENTED = ["atpath.db", "atpath.git", "atpath.project", "atpath.workspace"]

with atheris.instrument_imports(include=["atpath"], exclude=UNINSTRUMENTED):
    import atpath.syntax.markdown_regions  # noqa: F401
    from atpath.agents import AGENTS_BY_DIALECT
    from projects import Directory
    from scanning import FILES, PIECES, parse_text, scan_text

GRAMMARS = [
    dialect
    for name, agent in AGENTS_BY_DIALECT.items()
    if (dialect := next(p.dialect for p in agent.file_patterns if p.dialect.name == name)).grammar
]
FULL_SCAN_INTERVAL = 64  # one input in this many also runs the slower resolution and fixes


def try_input(root, data):
    """Scan `data`, decoding ASCII bytes literally and other bytes as entries of `PIECES`."""
    text = "".join(chr(byte) if byte < 128 else PIECES[byte % len(PIECES)] for byte in data)
    sample, index = divmod(zlib.crc32(data), len(GRAMMARS))
    parse_text(GRAMMARS[index], text)
    if sample % FULL_SCAN_INTERVAL == 0:
        scan_text(root, GRAMMARS[index].name, text)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        root = Directory(Path(temporary_directory).resolve() / "project").write(FILES).root
        atheris.Setup(sys.argv, partial(try_input, root))
        atheris.Fuzz()
