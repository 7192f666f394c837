"""Whether an `@word` without a target is intended as a path. Most are not."""

import os
import re
from typing import Literal

from atpath.agents.model import Dialect
from atpath.base.paths import get_extension, join_path
from atpath.db.snapshot import Snapshot
from atpath.semantic.heuristics.package_names import is_package_name
from atpath.semantic.model import AgentFileBinding, IntendedTarget
from atpath.semantic.targets import resolve_written_path
from atpath.syntax.document import Document
from atpath.syntax.reference import Reference

MentionIntent = Literal[
    "path",  # a path that is expected to exist
    "optional path",  # a path that may be absent on purpose
]

# After one of these, an `@` belongs to an expression or an address, as in `file=@data.json`.
_OPERATOR_CHARACTERS = "=+-.%&#$"
_PLACEHOLDER = r"""(?x)
      [${}<>*=] | \(\) | \.\.\. | YYYY | (^|/)path/to(/|$)
    | ^[A-Za-z][\w+.-]+:    # a scheme, or an MCP server's resource
    | ^[^/]*\(              # a decorator's call
    | [\w-]\[ | \][\w-]     # report_[name].md, but not a route such as [id]/page.tsx
"""
# Further link targets that are not file paths
_LINK_PLACEHOLDER = r"""(?x)
      ^(www\.|[\w-]+\.(com|org|net|io|dev|ai)(/|$))    # an address without its scheme
    | [\[\]|^\\"'`,] | … | (?i:xxx|nnn) | ^[A-Z_]+_(URL|PATH|LINK)
"""
_WINDOWS_DRIVE = r"[A-Za-z]:[/\\]\w"
_HOME_DIRECTORY = r"/(home|Users|root)/"
# Not `/lib`, `/bin` or `/app`, which are common aliases
_SYSTEM_DIRECTORY = r"/(etc|usr|var|opt|tmp|mnt|srv|proc|private|Volumes|Library|workspaces?)/."
# A JavaScript module does not import these, so a path with one is not an import alias.
_NON_MODULE_EXTENSIONS = {
    "md",
    "txt",
    "rst",
    "pdf",
    "csv",
    "log",
    "conf",
    "ini",
    "toml",
    "sh",
    "py",
    "sql",
}
_EXTENSION = r"[^/]\.[A-Za-z][A-Za-z0-9]*\Z"
_WELL_KNOWN_NAMES = """
    Makefile Dockerfile Containerfile Justfile justfile Gemfile Rakefile Procfile Brewfile
    Jenkinsfile Vagrantfile Caddyfile Pipfile LICENSE README CHANGELOG CODEOWNERS go.mod go.sum
    .gitignore .editorconfig .dockerignore .env.example
"""
# Not those that also end attributes or host names: `@user.id`, `@mock.patch`, `@example.org`
_WELL_KNOWN_EXTENSIONS = """
    md mdc mdx markdown txt rst adoc tex pdf doc docx xls xlsx pptx ipynb
    json jsonc json5 jsonl yaml yml toml ini cfg conf xml csv tsv sql prisma graphql gql proto lock
    html htm css scss sass js jsx mjs cjs ts tsx mts cts vue svelte astro erb hbs ejs j2
    py pyi rb rs go java kt kts scala gradle groovy swift dart php cs csproj sln fs vb
    c h cc cpp cxx hpp zig lua ex exs erl hs clj jl nix sol tf tfvars hcl cmake mk
    sh bash zsh ps1 bat png jpg jpeg gif webp svg ico mp3 mp4 wav
"""
# Products whose names look like a file's, as `Next.js` does
_JS_PRODUCTS = """
    alpine angular auth backbone chart d3 day discord ember ethers express moment nest next node
    nuxt p5 pdf react solid three video vue web3
"""
# These are not used as package scopes or import aliases.
_COMMON_DIRECTORY_NAMES = {
    "src",
    "doc",
    "docs",
    "test",
    "tests",
    "spec",
    "specs",
    "scripts",
    "notes",
}


def infer_mention_intent(
    snapshot: Snapshot, binding: AgentFileBinding, intended: IntendedTarget
) -> MentionIntent | None:
    """Return what `intended`, a mention without a target, is intended as, by its path's shape.

    Return None if it is probably not a path, but a handle, package, decorator or placeholder.
    """
    path = intended.reference.path
    base_directories = binding.base_directories
    if path.isalpha() and not _is_well_known_name(path):
        return None
    variable = next((name for name, _ in base_directories.variables if path.startswith(name)), "")
    if _has_placeholder(snapshot, binding, path, len(variable)):
        return None
    if re.match(_WINDOWS_DRIVE, path):
        return "path"
    if intended.target.kind == "outside":
        return None if path.startswith("/") and _is_import_alias(snapshot, path) else "path"
    has_shape = _has_path_shape if "/" in path else _has_file_name_shape
    if not variable and not has_shape(snapshot, binding, path):
        return None
    if base_directories.is_portable and variable not in base_directories.bundled_variables:
        return "optional path"  # it names a file of whichever project the prompt runs in
    if "/" not in path and binding.file_pattern.role in ("command", "skill", "draft"):
        return "optional path"  # commands probe for optional files, such as `@Cargo.toml`
    return "path"


def is_other_syntax(dialect: Dialect, document: Document, reference: Reference) -> bool:
    """Return whether the `@` of `reference`, which has no target, is another language's syntax.

    It is if it follows an operator, or if it starts `@{` and `dialect` has no such form.
    """
    if reference.form in ("braced", "unclosed") and "braced" not in dialect.forms:
        return True
    if reference.start == 0:
        return False
    return document.scanned_text[reference.start - 1] in _OPERATOR_CHARACTERS


def is_file_link_target(path: str) -> bool:
    """Return whether `path`, the target of a link or `#file:`, looks like an actual file path."""
    if not ("/" in path or re.search(_EXTENSION, path) or _is_well_known_name(path)):
        return False
    return not (re.search(_PLACEHOLDER, path) or re.search(_LINK_PLACEHOLDER, path))


def is_prose_with_slash(path: str) -> bool:
    """Return whether `path` reads as two words, like `client/server`, when it is not quoted."""
    first, _, second = path.partition("/")
    return first.isalpha() and second.isalpha() and first not in _COMMON_DIRECTORY_NAMES


def is_glob(snapshot: Snapshot, binding: AgentFileBinding, path: str) -> bool:
    """Return whether `path` has a `*` below an existing directory that is not a package scope."""
    literal_prefix, star, _ = path.partition("*")
    directory, _, _ = literal_prefix.rpartition("/")
    if not star or not directory or re.search(r"[$<]", path):
        return False
    return _is_directory_and_not_package(snapshot, binding, directory)


def has_known_extension(snapshot: Snapshot, path: str) -> bool:
    """Return whether the extension of `path` is well known, or occurs in the project."""
    extension = get_extension(path)
    if extension in _WELL_KNOWN_EXTENSIONS.split():
        return True
    return bool(extension) and snapshot.has_extension(extension)


def _is_well_known_name(path: str) -> bool:
    """Return whether `path` is a conventional file name, such as `Makefile` or `LICENSE`."""
    return path in _WELL_KNOWN_NAMES.split()


def _is_import_alias(snapshot: Snapshot, path: str) -> bool:
    """Return whether the absolute `path` is probably an import alias, as in `@/lib/utils`.

    The result must not depend on whether `path` exists outside the project on this machine.
    """
    if re.match(_HOME_DIRECTORY, path) or re.match(_SYSTEM_DIRECTORY, path):
        return False
    first_component = path.split("/")[1]
    if snapshot.resolve_path(join_path(snapshot.project.root, first_component)).exists:
        return True
    return get_extension(path) not in _NON_MODULE_EXTENSIONS


def _has_placeholder(snapshot: Snapshot, binding: AgentFileBinding, path: str, start: int) -> bool:
    """Return whether `path` has a placeholder, such as `<name>`, from the offset `start` on.

    The name of an existing directory is not a placeholder, however unusual it is.
    """
    while placeholder := re.search(_PLACEHOLDER, path[start:]):
        slash_offset = path.find("/", start + placeholder.end())
        if slash_offset < 0:
            return True
        start = slash_offset + 1
        if not _is_directory(snapshot, binding, path[:start]):
            return True
    return False


def _has_file_name_shape(snapshot: Snapshot, binding: AgentFileBinding, name: str) -> bool:
    """Return whether `name`, which has no slash, looks like the name of a file."""
    stem, _, last_part = name.lower().rpartition(".")
    if last_part == "js" and stem in _JS_PRODUCTS.split():
        return False
    extension = get_extension(name)
    if extension and extension == get_extension(binding.path):
        return True
    return _is_well_known_name(name) or has_known_extension(snapshot, name)


def _has_path_shape(snapshot: Snapshot, binding: AgentFileBinding, path: str) -> bool:
    """Return whether `path`, which has a slash, looks like a file path and not like a package."""
    if path.startswith("/"):
        is_in_root = path.startswith(snapshot.project.root + os.sep)
        return is_in_root or re.match(_HOME_DIRECTORY, path) is not None
    if path.startswith(("./", "../", "~/")):
        return True
    scope, package, *subpath = path.split("/")
    if path.endswith("/") or re.search(_EXTENSION, path):
        prefix = f'{scope}/{package}"' if package else path
        return not is_package_name(snapshot, binding, prefix)
    can_be_scope = scope not in _COMMON_DIRECTORY_NAMES and not scope.startswith(".")
    if (can_be_scope and not subpath) or scope == "types":
        return False
    return _is_directory_and_not_package(snapshot, binding, scope)


def _is_directory_and_not_package(snapshot: Snapshot, binding: AgentFileBinding, path: str) -> bool:
    """Return whether `path` is an existing directory, and no package name starts with `@path/`."""
    if not _is_directory(snapshot, binding, path):
        return False
    return not is_package_name(snapshot, binding, f"{path}/")


def _is_directory(snapshot: Snapshot, binding: AgentFileBinding, path: str) -> bool:
    """Return whether `path` resolves to a directory from the base directories of `binding`."""
    return resolve_written_path(snapshot, binding.base_directories, path).kind == "directory"
