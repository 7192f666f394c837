"""Prints unified diffs that `git apply` and `patch` accept."""

import os
import re
import sys
from collections.abc import Iterable, Iterator

from atpath.base.formatting import escape_unprintable

_NEEDS_QUOTING = rb'[\0-\x1f"\\]'


def compute_diff(path: str, old_data: bytes, new_data: bytes) -> Iterator[bytes]:
    """Yield the lines of the diff that turns `old_data` into `new_data` in the file `path`."""
    from difflib import diff_bytes, unified_diff

    old_lines, new_lines = (re.findall(rb".*\n|.+", data) for data in (old_data, new_data))
    old_label, new_label = _format_label(f"a/{path}"), _format_label(f"b/{path}")
    for line in diff_bytes(unified_diff, old_lines, new_lines, old_label, new_label):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def print_diff(lines: Iterable[bytes]) -> None:
    """Write `lines` to standard output: unchanged to a pipe, and escaped to a terminal."""
    if not sys.stdout.isatty():
        sys.stdout.buffer.writelines(lines)
        return
    for line in lines:
        text = line.decode(errors="replace").rstrip("\r\n").expandtabs()
        sys.stdout.write(f"{escape_unprintable(text)}\n")


def _format_label(path: str) -> bytes:
    """Return `path` as git writes it in a diff header: quoted if needed, or ended by a tab."""
    label = os.fsencode(path)
    if re.search(_NEEDS_QUOTING, label):
        return b'"%s"' % re.sub(_NEEDS_QUOTING, lambda match: b"\\%03o" % match[0][0], label)
    return label + b"\t" if b" " in label else label
