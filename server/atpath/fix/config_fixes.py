"""The fix that adds a path to the config's `generated` list."""

import re
from typing import TYPE_CHECKING

from atpath.base.disk import FileContent
from atpath.base.edits import TextEdit, compute_minimal_edits
from atpath.base.errors import AtpathError
from atpath.base.gitignore import escape_pattern
from atpath.base.lines import detect_newline
from atpath.db.snapshot import Snapshot
from atpath.fix.candidates import ConfigValuePrepended, FileEditCandidate
from atpath.fix.edit_context import create_unbound_context
from atpath.fix.model import Fix, FixTargetFile
from atpath.fix.verifier import Verifier
from atpath.project.config import read_config_table
from atpath.project.root import CONFIG_FILE_NAME

if TYPE_CHECKING:
    from tomlkit import TOMLDocument
    from tomlkit.container import Container


def propose_generated_path_fix(snapshot: Snapshot, display_path: str) -> Fix | None:
    """Return the fix that adds `display_path` to `generated`, creating the config if necessary.

    Return None if the config is invalid or not editable, or if another setting would change.
    """
    root = snapshot.project.root
    try:
        config_path = read_config_table(root, root).path
    except AtpathError:
        return None
    config_file = snapshot.resolve_path(config_path)
    if config_file.kind == "missing":
        target_file = FixTargetFile(config_path, None)
    elif isinstance(content := snapshot.read_content(config_file), FileContent):
        target_file = FixTargetFile(config_file.real_path, content.text)
    else:
        return None
    text = target_file.text or ""
    table_keys = () if config_path.endswith(CONFIG_FILE_NAME) else ("tool", "atpath")
    change = ConfigValuePrepended(table_keys, "generated", escape_pattern(display_path))
    edits = _compute_config_edits(text, change)
    candidate = FileEditCandidate(f"Mark {display_path} as generated", edits, change)
    verifier = Verifier(create_unbound_context(snapshot, config_file.real_path, text))
    if verifier.verify_file_edit(candidate) is None:
        return None
    return Fix(candidate.title, edits, "suggestion", target_file)


def _compute_config_edits(text: str, change: ConfigValuePrepended) -> list[TextEdit]:
    """Return the minimal edits that make `change` to the TOML `text`, or none if that fails."""
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    newline = detect_newline(text)
    try:
        document = tomlkit.parse(text)
        rendered_text = document.as_string()
        _prepend_value(document, change, newline)
    except (TOMLKitError, KeyError, TypeError, RecursionError):
        return []
    edits = []
    for edit in compute_minimal_edits(rendered_text, document.as_string()):
        start = _find_source_offset(text, rendered_text, edit.start)
        new_text = re.sub(r"\r?\n", newline, edit.text)  # tomlkit ends its own lines with LF
        edits.append(TextEdit(start, start + edit.end - edit.start, new_text))
    return edits


def _find_source_offset(text: str, rendered_text: str, offset: int) -> int:
    """Return the offset in `text` that corresponds to `offset` in tomlkit's `rendered_text`.

    The texts differ where tomlkit regroups an array of tables that has other tables in between.
    """
    if rendered_text[:offset] == text[:offset]:
        return offset
    header_start = rendered_text.rfind("\n[", 0, offset) + 1
    table_prefix = rendered_text[header_start:offset]
    source_start = text.find(table_prefix)
    return source_start + len(table_prefix) if source_start >= 0 else offset


def _prepend_value(document: "TOMLDocument", change: ConfigValuePrepended, newline: str) -> None:
    """Make `change` in `document`. A new list goes on the first line of its table, if possible.

    Raise KeyError if the table is missing, and TypeError if it or the list has another type.
    `newline` is the line ending of the file.
    """
    import tomlkit
    from tomlkit.items import Array

    table = document
    for key in change.table_keys:
        table = table[key]
    quoted_value = tomlkit.string(change.value).as_string()
    if change.key in table:
        old_array = table[change.key]
        if not isinstance(old_array, Array):
            raise TypeError(f"{change.key} is not a list")
        # `Array.insert` would adjust the white space around the existing items.
        after_bracket = old_array.as_string().removeprefix("[")
        separator = "" if after_bracket.strip() == "]" else ", "
        table[change.key] = tomlkit.array(f"[{quoted_value}{separator}{after_bracket}")
        return
    new_array = tomlkit.array(f"[{quoted_value}]")
    section = _find_section(document, change.table_keys)
    if section is None:
        table[change.key] = new_array
    else:
        new_array.trivia.trail = newline
        section.body.insert(0, (tomlkit.key(change.key), new_array))


def _find_section(container: "Container", table_keys: tuple[str, ...]) -> "Container | None":
    """Return the contents below the `[header]` for `table_keys`, or `container` if that is empty.

    Return None if the table has no header, as with an inline table or dotted keys.
    """
    from tomlkit.items import Table

    if not table_keys:
        return container
    # A table such as `tool` can be in several parts, with other tables between them.
    for key, item in container.body:
        if key is None or key.key != table_keys[0] or not isinstance(item, Table):
            continue
        if len(table_keys) == 1 and item.is_super_table():
            continue
        section = _find_section(item.value, table_keys[1:])
        if section is not None:
            return section
    return None
