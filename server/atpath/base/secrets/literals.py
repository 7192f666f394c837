"""Finds values that may be secrets because of the file that they are in, whatever their key is."""

import re

from atpath.base.secrets.values import (
    TEMPLATE,
    is_placeholder,
    is_readable,
    is_strong,
    split_set,
    split_words,
)

# A `#`, `;` or `//` comment, to the end of its line
_COMMENT = r"(?<!\S)(?:#|;|//).*"
# A `[section]` line of an INI or TOML file
_SECTION_HEADER = r"(?m)^\[[\w .\"-]++\][ \t]*+$"
# A quoted or bare value in JSON, YAML, TOML or INI, with its key if it has one
_ENTRY = r"""(?x) [\s,{}\[\]-]*+
    (?: ["']? (?P<key> [^\s"':=,{}\[\]]++ ) ["']? [ \t]*+ [:=] [ \t]*+ )?
    (?P<value> "[^"\n]*+" | '[^'\n]*+' | [^\n,{}\[\]]*+ )"""
_METADATA_KEYS = split_set("""
    name namespace kind type version description title label host hostname port user username
    email region url uri endpoint path file provider database adapter environment schema
""")
_KUBERNETES_SECRET = r"(?m)^[ -]*+kind: [\"']?Secret\b"
# A `data:` or `stringData:` key, and the more deeply indented lines below it
_KUBERNETES_DATA = r"(?m)^( *+)(?:data|stringData):(?P<entries>.*+(?:\n(?:\1 .*+|[{#].*+)?+)*+)"


def find_single_value(text: str) -> int | None:
    """Return the offset of the value if `text` is one opaque value, possibly wrapped, or None."""
    uncommented = _mask_matches(_COMMENT, text)
    # One word, after any full lines of base64
    match = re.fullmatch(r"\s*+((?:[\w+/]{40,}+\n)*+\S*+)\s*+", uncommented)
    value = match[1].strip("\"',;\n") if match else ""
    # Structured data and `key=value` are not single values.
    if not match or re.match(r"[{\[<]|[\w./:@-]+=[^=]", value) or is_placeholder(value):
        return None
    return match.start(1) if value.isalnum() or not is_readable(value) else None


def find_opaque_word(text: str) -> int | None:
    """Return the offset of a word in `text` that is neither readable nor a placeholder, or None."""
    text = _mask_matches(TEMPLATE, text)
    for word in dict.fromkeys(re.findall(r"[^\s\"',;=]+", text)):
        if (not is_readable(word) or is_strong(word)) and not is_placeholder(word):
            return text.find(word)
    return None


def find_literal_value(text: str, exempt_keys: frozenset[str] = _METADATA_KEYS) -> int | None:
    """Return the offset of a value in `text` that is no placeholder, or None.

    A value is skipped if the last word of its key is in `exempt_keys`.
    """
    for pattern in (TEMPLATE, _COMMENT, _SECTION_HEADER):
        text = _mask_matches(pattern, text)
    for match in re.finditer(_ENTRY, text):
        value = match["value"].strip("\"'; \t")
        is_exempt = not exempt_keys.isdisjoint(split_words(match["key"] or "")[-1:])
        if not (is_exempt or re.fullmatch(r"\d{0,3}", value) or is_placeholder(value)):
            return match.start("value")
    return None


def find_kubernetes_data(text: str) -> int | None:
    """Return the offset of a literal value in the data of a Kubernetes Secret, or None.

    `text` is the text of the whole file.
    """
    document_start = 0
    for document in text.split("\n---"):
        if "Secret" in document and re.search(_KUBERNETES_SECRET, document):
            for block in re.finditer(_KUBERNETES_DATA, document):
                offset = find_literal_value(block["entries"], exempt_keys=frozenset())
                if offset is not None:
                    return document_start + block.start("entries") + offset
        document_start += len(document) + len("\n---")
    return None


def is_kubernetes_manifest(text: str) -> bool:
    """Return whether `text` is a Kubernetes manifest in YAML, or a template for one."""
    return all(
        key in text and re.search(f"(?m)^[ -]*+{key}", text) for key in ("apiVersion: ", "kind: ")
    )


def _mask_matches(pattern: str, text: str) -> str:
    """Replace each match of `pattern` with spaces, which preserves the offsets in `text`."""
    return re.sub(pattern, lambda match: " " * len(match[0]), text)
