"""Computes a cheap hash that changes when a project's file list has probably changed."""

import os

from atpath.base import disk

_MAX_HASHED_ENTRIES = 64
_FNV_OFFSET_BASIS = 0xCBF29CE484222325
_FNV_PRIME = 0x100000001B3
_FNV_MASK = 2**64 - 1


def compute_fingerprint(root: str, rule_files: list[str]) -> int:
    """Return a hash of the entry names in the directory `root` and the signatures of `rule_files`.

    `rule_files` are the git index and the ignore files. Only the number of entries and the first
    `_MAX_HASHED_ENTRIES` names are hashed.
    """
    try:
        entry_names = sorted(os.listdir(root))
    except OSError:
        entry_names = []
    signature_hash = hash(tuple(map(disk.read_signature, rule_files)))
    fields = str(signature_hash), str(len(entry_names)), *entry_names[:_MAX_HASHED_ENTRIES]
    return _compute_fnv1a_hash(os.fsencode("/".join(fields)))


def _compute_fnv1a_hash(data: bytes) -> int:
    """Return the 64-bit FNV-1a hash of `data`."""
    value = _FNV_OFFSET_BASIS
    for byte in data:
        value = (value ^ byte) * _FNV_PRIME & _FNV_MASK
    return value
