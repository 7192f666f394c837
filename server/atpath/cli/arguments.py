"""The commands, their flags, and the text of `--help`."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple, NoReturn, cast

from atpath import __version__
from atpath.api.options import ApiOptions
from atpath.base.formatting import escape_unprintable
from atpath.lint.severity import SEVERITIES
from atpath.project.options import DIRECTORY_MODES


class _Command(NamedTuple):
    """A subcommand. Its module in this package has the same name."""

    summary: str
    add_arguments: Callable[[ArgumentParser], None]
    examples: Mapping[str, str]  # what each example command does


class _AgentNames:
    """The keys of a table in `atpath.agents`, which is imported only if a flag needs them."""

    def __init__(self, table_name: str) -> None:
        self._table_name = table_name

    def __iter__(self) -> Iterator[str]:
        yield from getattr(import_module("atpath.agents"), self._table_name)

    def __contains__(self, name: object) -> bool:
        return any(name == choice for choice in self)


class _Parser(ArgumentParser):
    """An argument parser that reports a usage error on one line."""

    def __init__(self, **options: Any) -> None:
        # A fixed width avoids the slow import of shutil, which measures the terminal.
        super().__init__(**options, formatter_class=partial(RawDescriptionHelpFormatter, width=100))

    def error(self, message: str) -> NoReturn:
        """Print `message` with a pointer to `--help`, and exit with 2."""
        self.exit(2, f"{self.prog}: {escape_unprintable(message)} (see {self.prog} --help)\n")


def parse_arguments(argv: Sequence[str]) -> Namespace:
    """Return the parsed `argv`. Exit the process for `--help`, `--version` or a usage error."""
    first_examples = dict(next(iter(command.examples.items())) for command in _COMMANDS.values())
    parser = _Parser(
        prog="atpath",
        description="Check and expand the @path mentions in prompt files.",
        epilog=_format_examples(first_examples),
    )
    parser.add_argument("--version", action="version", version=f"atpath {__version__}")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, command in _COMMANDS.items():
        subparser = subparsers.add_parser(name, help=command.summary, description=command.summary)
        if name in argv:  # adding the flags of the other commands would only cost time
            subparser.epilog = _format_examples(command.examples)
            command.add_arguments(subparser)
    return parser.parse_args(argv)


def get_api_options(arguments: Namespace) -> ApiOptions:
    """Return the library's keywords from `arguments`. A flag that the command lacks is None."""
    options = {key: getattr(arguments, key, None) for key in ApiOptions.__optional_keys__}
    return cast(ApiOptions, options)


def _format_examples(examples: Mapping[str, str]) -> str:
    """Return the section of `--help` that lists each command in `examples` with what it does."""
    width = max(map(len, examples))
    rows = (f"  {command:<{width}}  # {purpose}" for command, purpose in examples.items())
    return "\n".join(["examples:", *rows])


def _add_expand_arguments(parser: ArgumentParser) -> None:
    """Add the arguments of `atpath expand` to `parser`."""
    add = parser.add_argument
    add("file", metavar="FILE", help="a prompt file, or - for standard input")
    add("--format", choices=("text", "xml", "json"), default="text", help="default: text")
    add(
        "--strict",
        action="store_true",
        help="exit with 1 if a file is skipped, truncated or damaged",
    )
    add("--stdin-filename", metavar="PATH", help="expand standard input as if it were this file")
    _add_expansion_arguments(parser)


def _add_check_arguments(parser: ArgumentParser) -> None:
    """Add the arguments of `atpath check` to `parser`."""
    from atpath.cli.formats import OUTPUT_FORMATS

    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        metavar="PATH",
        help="files, directories, or - for standard input (default: the project)",
    )
    add("--output-format", choices=OUTPUT_FORMATS, default="full", help="default: full")
    add("--since", metavar="REF", help="report only the diagnostics that this commit did not have")
    add(
        "--min-severity",
        choices=SEVERITIES,
        default="hint",
        help="hide diagnostics below this severity",
    )
    add("--fix", action="store_true", help="apply the safe fixes for the reported diagnostics")
    add("--diff", action="store_true", help="print those fixes as a diff, and write nothing")
    add("--unsafe-fixes", action="store_true", help="with --fix or --diff, include unsafe fixes")
    add("--stdin-filename", metavar="PATH", help="check standard input as if it were this file")
    _add_cache_argument(parser)
    _add_expansion_arguments(parser)


def _add_tree_arguments(parser: ArgumentParser) -> None:
    """Add the arguments of `atpath tree` to `parser`."""
    add = parser.add_argument
    add("paths", nargs="*", metavar="FILE", help="files or directories (default: the project)")
    add(
        "--format",
        "--output-format",
        choices=("text", "json"),
        default="text",
        help="default: text",
    )
    _add_expansion_arguments(parser)


def _add_context_arguments(parser: ArgumentParser) -> None:
    """Add the arguments of `atpath context` to `parser`."""
    add = parser.add_argument
    add(
        "directory",
        nargs="?",
        metavar="DIR",
        help="where the agents start (default: the working directory)",
    )
    add(
        "--reads",
        action="append",
        default=[],
        metavar="FILE",
        help="a file that the agents read after they start; repeatable",
    )
    add(
        "--format",
        "--output-format",
        choices=("text", "json"),
        default="text",
        help="default: text",
    )
    add("--expand", action="store_true", help="print the text of the context")
    _add_cache_argument(parser)
    _add_project_arguments(parser)


def _add_server_arguments(parser: ArgumentParser) -> None:
    """Add the arguments of `atpath server` to `parser`."""
    parser.add_argument("--stdio", action="store_true", help="the default, and the only transport")
    _add_guard_arguments(parser)


def _add_expansion_arguments(parser: ArgumentParser) -> None:
    """Add the flags that change what a mention attaches to `parser`, and the project flags."""
    add = parser.add_argument
    add(
        "--dialect",
        choices=_AgentNames("AGENTS_BY_DIALECT"),
        metavar="NAME",
        help="read the named files as one of: %(choices)s",
    )
    add("--directories", choices=DIRECTORY_MODES, help="what a mention of a directory attaches")
    add(
        "--max-lines",
        type=int,
        metavar="N",
        help="the most lines to attach of each file (default: 2000)",
    )
    add(
        "--max-total-bytes",
        type=int,
        metavar="N",
        help="the most bytes to attach in total (default: 262144)",
    )
    _add_project_arguments(parser)


def _add_project_arguments(parser: ArgumentParser) -> None:
    """Add the flags that select the agents and the root to `parser`, and the guard flags."""
    add = parser.add_argument
    add(
        "--agent",
        action="append",
        choices=_AgentNames("AGENTS"),
        metavar="NAME",
        help="use this agent instead of detecting them: %(choices)s",
    )
    add("--root", metavar="DIR", help="use this project root instead of detecting it")
    _add_guard_arguments(parser)


def _add_cache_argument(parser: ArgumentParser) -> None:
    """Add the flag that turns off the disk cache to `parser`."""
    parser.add_argument("--no-cache", action="store_true", help="do not read or write the cache")


def _add_guard_arguments(parser: ArgumentParser) -> None:
    """Add the flags that turn off a guard to `parser`."""
    add = parser.add_argument
    add("--allow-outside", action="store_true", help="read files outside the project")
    add("--allow-secrets", action="store_true", help="read files that look like secrets")


_COMMANDS = {
    "expand": _Command(
        "print a prompt with the files that it attaches",
        _add_expand_arguments,
        {
            "atpath expand review.prompt.md": "print what the model receives",
            "atpath expand CLAUDE.md --agent claude": "print what Claude Code loads",
            "echo 'Explain @src/cart.py' | atpath expand -": "expand standard input",
        },
    ),
    "check": _Command(
        "report the mentions and paths that do not load",
        _add_check_arguments,
        {
            "atpath check": "check every prompt in the project",
            "atpath check CLAUDE.md --diff": "preview the safe fixes for one file",
            "atpath check --fix": "apply the safe fixes",
            "atpath check --since HEAD": "report only what is new since the last commit",
        },
    ),
    "context": _Command(
        "show which files each agent loads, and which it never loads",
        _add_context_arguments,
        {
            "atpath context": "show what each agent starts with",
            "atpath context --reads src/cart.py": "include what loads after reading a file",
            "atpath context --agent claude --expand": "print the text that Claude Code gets",
        },
    ),
    "tree": _Command(
        "show which files each prompt loads, with their tokens",
        _add_tree_arguments,
        {
            "atpath tree": "list every prompt, the largest first",
            "atpath tree CLAUDE.md --format json": "print one prompt's tree as JSON",
        },
    ),
    "server": _Command(
        "run the language server on standard input and output",
        _add_server_arguments,
        {"atpath server": "the command to configure in an editor"},
    ),
}
