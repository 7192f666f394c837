"""Reads and validates a project's settings, from atpath.toml or pyproject.toml."""

import os
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from atpath.base import disk
from atpath.base.errors import AtpathError
from atpath.base.gitignore import GitignoreSpec
from atpath.base.paths import is_within, to_real_path, to_relative_path
from atpath.project.options import DIRECTORY_MODES
from atpath.project.root import CONFIG_FILE_NAME

CONFIG_FILE_NAMES = (CONFIG_FILE_NAME, "pyproject.toml")  # in order of precedence


class ValidNames(NamedTuple):
    """The names that settings may use, which higher layers define."""

    agents: Collection[str]
    dialects: Collection[str]
    rules: Collection[str]
    severities: Collection[str]


class PromptPattern(NamedTuple):
    """One entry of the `prompts` table: the files that match `pattern` use `dialect`."""

    pattern: GitignoreSpec
    dialect: str


class Config(NamedTuple):
    """A project's validated settings. A field is named after its key, with `_` for `-`."""

    agents: tuple[str, ...] | None = None  # None detects the agents from their marker files
    prompts: tuple[PromptPattern, ...] = ()  # the first match wins
    exclude: GitignoreSpec = GitignoreSpec()  # prompts that a check of the whole project skips
    generated: GitignoreSpec = GitignoreSpec()  # paths that may not exist yet
    directories: str = "list"  # what a mention of a directory attaches: one of DIRECTORY_MODES
    max_lines: int = 2000  # per attached file, unless its mention has a range
    max_total_bytes: int = 262_144  # for all attachments of a prompt
    max_tokens: int | None = None  # for an expanded prompt; None is no limit
    max_context_tokens: int | None = None  # for an agent's initial context; None is no limit
    rules: Mapping[str, str] = {}  # a severity or "off", by rule code


class ConfigTable(NamedTuple):
    """A config file and its settings, which are not validated yet."""

    path: str
    text: str
    table: dict[str, object]


class SettingError(AtpathError):
    """The setting `key` is unknown or has an invalid value.

    `problem` is a clause that follows the setting's name, such as "must be a table, not 3".
    `invalid_value` is the rejected name or pattern, or None if the value has the wrong type.
    """

    def __init__(self, key: str, problem: str, invalid_value: str | None = None) -> None:
        super().__init__(f"'{key}' {problem}")
        self.key = key
        self.problem = problem
        self.invalid_value = invalid_value


class ConfigError(AtpathError):
    """The config file at `path` is unreadable or invalid.

    The message shows `path` relative to `base_directory`, followed by `problem`, which says what is
    wrong and what to do, without a final period.
    """

    def __init__(
        self, path: str, base_directory: str, problem: str, text: str = "", line: int = 0
    ) -> None:
        super().__init__(f"{to_relative_path(path, base_directory)}: {problem}")
        self.path = path
        self.problem = problem
        self.text = text  # the file's text, or "" if it is unreadable
        self.line = line  # zero-based


def validate_settings(table: Mapping[str, object], valid_names: ValidNames) -> dict[str, Any]:
    """Return the settings in `table` as keyword arguments for Config. Raises SettingError."""
    parsers = _build_parsers(valid_names)
    fields = {}
    for key, value in table.items():
        if key not in parsers:
            raise SettingError(key, f"is an unknown key (valid keys: {', '.join(parsers)})")
        try:
            fields[key.replace("-", "_")] = parsers[key](value)
        except _InvalidItemError as error:
            raise SettingError(key, str(error), error.item) from None
        except ValueError as error:
            raise SettingError(key, str(error)) from None
    return fields


def read_config_fields(root: str, base_directory: str, valid_names: ValidNames) -> dict[str, Any]:
    """Return the settings of the config file in `root` as keyword arguments for Config.

    Raises ConfigError, whose message shows the file's path relative to `base_directory`.
    """
    config = read_config_table(root, base_directory)
    try:
        return validate_settings(config.table, valid_names)
    except SettingError as error:
        problem = f"{error}. Correct or remove this setting"
        line = _find_setting_line(config.text, error)
        raise ConfigError(config.path, base_directory, problem, config.text, line) from None


def read_config_table(root: str, base_directory: str) -> ConfigTable:
    """Return the atpath.toml in `root`, or else its pyproject.toml if that has atpath settings.

    With neither, returns the path for an atpath.toml and no settings. A symlink that leaves `root`
    is skipped. Raises ConfigError, whose message shows the path relative to `base_directory`.
    """
    for name in CONFIG_FILE_NAMES:
        path = os.path.join(root, name)
        if not os.path.exists(path) or not is_within(to_real_path(path), root):
            continue
        text = _read_config_text(path, base_directory)
        if name == CONFIG_FILE_NAME:
            return ConfigTable(path, text, _parse_toml(path, text, base_directory))
        # The substring test avoids parsing a pyproject.toml that only other tools use.
        if "atpath" in text and (table := _parse_pyproject(path, text, base_directory)):
            return ConfigTable(path, text, table)
    return ConfigTable(os.path.join(root, CONFIG_FILE_NAME), "", {})


class _InvalidItemError(ValueError):
    """A setting contains `item`, a string that is not a valid name or pattern."""

    def __init__(self, problem: str, item: str) -> None:
        super().__init__(problem)
        self.item = item


def _read_config_text(path: str, base_directory: str) -> str:
    """Return the text of the config file at `path`. Raises ConfigError if it is unreadable.

    An error names the file relative to `base_directory`.
    """
    try:
        return disk.read_file(path).text
    except OSError as error:
        problem = f"the file cannot be read ({error.strerror}). Make it a readable file"
        raise ConfigError(path, base_directory, problem) from None


def _parse_toml(path: str, text: str, base_directory: str) -> dict[str, Any]:
    """Return the TOML document `text`, read from `path`. Raises ConfigError if it is invalid.

    An error names the file relative to `base_directory`.
    """
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        # Before Python 3.14, tomllib reports the position only in its message.
        match = re.search(r"at line (\d+)", str(error))
        line = int(match[1]) - 1 if match else _find_last_line(text)
        problem = f"the file is not valid TOML: {error}. Correct the syntax"
        raise ConfigError(path, base_directory, problem, text, line) from None


def _parse_pyproject(path: str, text: str, base_directory: str) -> dict[str, Any]:
    """Return the `tool.atpath` table of `text`, read from `path`, or an empty table if it has none.

    Raises ConfigError if `text` is invalid TOML, or `tool` or `tool.atpath` is not a table.
    An error names the file relative to `base_directory`.
    """
    table = _parse_toml(path, text, base_directory)
    for key in ("tool", "atpath"):
        try:
            table = _parse_table(table.get(key, {}))
        except (ValueError, RecursionError) as error:
            problem = f"'{key}' {error}. Put atpath's settings in a [tool.atpath] table"
            raise ConfigError(path, base_directory, problem, text, _find_last_line(text)) from None
    return table


def _find_last_line(text: str) -> int:
    """Return the zero-based number of the last line of `text` that is not blank."""
    return text.rstrip().count("\n")


def _find_setting_line(text: str, error: SettingError) -> int:
    """Return the zero-based line of `text` with the invalid value of `error`, or else its key.

    This is a text search, because tomllib does not record positions.
    """
    offset = max(0, text.find("[tool.atpath"))
    for word in filter(None, (error.key, error.invalid_value)):
        # A double-quoted TOML string has each backslash doubled.
        spellings = "|".join(map(re.escape, (word, word.replace("\\", "\\\\"))))
        pattern = re.compile(rf"(?m)^[^#\n]*?(?<![\w-])(?:{spellings})(?![\w-])")
        if match := pattern.search(text, offset):
            offset = match.start()
    return text.count("\n", 0, offset)


def _build_parsers(valid_names: ValidNames) -> dict[str, Callable[[object], object]]:
    """Return, for each config key, a function that converts its value or raises ValueError."""
    return {
        "agents": lambda value: _parse_choice_list(value, valid_names.agents),
        "prompts": lambda value: _parse_prompt_patterns(value, valid_names.dialects),
        "exclude": _parse_patterns,
        "generated": _parse_patterns,
        "directories": lambda value: _parse_choice(value, DIRECTORY_MODES),
        "max-lines": _parse_positive_integer,
        "max-total-bytes": _parse_positive_integer,
        "max-tokens": _parse_positive_integer,
        "max-context-tokens": _parse_positive_integer,
        "rules": lambda value: _parse_rule_severities(value, valid_names),
    }


def _parse_prompt_patterns(value: object, dialects: Collection[str]) -> tuple[PromptPattern, ...]:
    """Return the entries of `value`, a table from patterns to `dialects`. Raises ValueError."""
    return tuple(
        PromptPattern(_parse_patterns([pattern]), _parse_choice(dialect, dialects))
        for pattern, dialect in _parse_table(value).items()
    )


def _parse_rule_severities(value: object, valid_names: ValidNames) -> dict[str, str]:
    """Return `value` if it is a table from rule codes to severities or "off". Raises ValueError."""
    severities = (*valid_names.severities, "off")
    return {
        _parse_choice(code, valid_names.rules): _parse_choice(severity, severities)
        for code, severity in _parse_table(value).items()
    }


def _parse_table(value: object) -> dict[str, Any]:
    """Return `value` if it is a TOML table. Raises ValueError otherwise."""
    if not isinstance(value, dict):
        raise ValueError(f"must be a table, not {value!r}")
    return value


def _parse_choice(value: object, choices: Collection[str]) -> str:
    """Return `value` if it is one of `choices`. Raises ValueError otherwise."""
    if isinstance(value, str) and value in choices:
        return value
    problem = f"has the invalid value {value!r} (valid values: {', '.join(choices)})"
    if isinstance(value, str):
        raise _InvalidItemError(problem, value)
    raise ValueError(problem)


def _parse_choice_list(value: object, choices: Collection[str]) -> tuple[str, ...]:
    """Return the items of `value` if it is a non-empty list of `choices`. Raises ValueError."""
    if not isinstance(value, list) or not value:
        raise ValueError(f"must be a list of one or more of {', '.join(choices)}, not {value!r}")
    return tuple(_parse_choice(item, choices) for item in value)


def _parse_positive_integer(value: object) -> int:
    """Return `value` if it is an integer greater than 0. Raises ValueError otherwise."""
    if not isinstance(value, int) or isinstance(value, bool) or value < 1:
        raise ValueError(f"must be a positive integer, not {value!r}")
    return value


def _parse_patterns(value: object) -> GitignoreSpec:
    """Return the compiled form of `value`, a list of gitignore patterns. Raises ValueError."""
    if not isinstance(value, list) or not all(isinstance(pattern, str) for pattern in value):
        raise ValueError(f"must be a list of gitignore patterns, not {value!r}")
    patterns = GitignoreSpec(value)
    if patterns.invalid_patterns:
        pattern = patterns.invalid_patterns[0]
        raise _InvalidItemError(f"has the invalid gitignore pattern {pattern!r}", pattern)
    return patterns
