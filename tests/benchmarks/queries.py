"""Generates the queries that a user might type to find a given file."""

import random
import re
from collections import defaultdict
from functools import wraps
from itertools import islice
from string import ascii_lowercase, digits
from typing import NamedTuple


class Query(NamedTuple):
    style: str
    text: str
    intended_path: str


def split_words(name):
    return re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name) or [name]


def take_prefix(rng, directories, name):
    return name[: rng.randint(4, 14)]


def take_stem(rng, directories, name):
    return name.rpartition(".")[0] or name


def take_inner_words(rng, directories, name):
    words = split_words(name.rpartition(".")[0] or name)
    start = name.index(rng.choice(words))
    return name[start : start + rng.randint(5, 14)]


def abbreviate_words(rng, directories, name):
    return "".join(word[: rng.randint(1, 4)] for word in split_words(name)[:5])


def drop_letters(rng, directories, name):
    return (name[0] + "".join(letter for letter in name[1:] if rng.random() > 0.25))[:14]


def join_parent_and_name(rng, directories, name):
    return f"{directories[-1]}/{name[: rng.randint(3, 10)]}"


def join_short_parent_and_name(rng, directories, name):
    return f"{directories[-1][: rng.randint(3, 6)]}/{name[: rng.randint(3, 10)]}"


def join_ancestor_and_name(rng, directories, name):
    return f"{rng.choice(directories)[: rng.randint(3, 8)]}{rng.choice(['/', ''])}{name[:10]}"


PARTIAL_STYLES = [
    *(take_prefix, take_stem, take_inner_words, abbreviate_words, drop_letters),
    *(join_parent_and_name, join_short_parent_and_name, join_ancestor_and_name),
]


def generate_queries(paths, count, seed):
    """Return `count` queries that contain part of a path, equally many in each style."""
    rng = random.Random(seed)
    nested_paths = [path for path in paths if "/" in path and path.isascii() and " " not in path]
    queries = []
    for number in range(count):
        path, style = rng.choice(nested_paths), PARTIAL_STYLES[number % len(PARTIAL_STYLES)]
        *directories, name = path.split("/")
        queries.append(Query(style.__name__, style(rng, directories, name).lower()[:24], path))
    return queries


def generate_latency_queries(paths, seed):
    """Return the queries for a latency benchmark: fewer where `paths` makes the peers slow."""
    return generate_queries(paths, 48 if len(paths) > 200_000 else 160, seed)


def generate_variant_queries(paths, count, seed):
    """Return `count` queries that identify a file by a variant of its name.

    Each style gets equally many. `paths` may include directories, which end with `/`.
    """
    rng, index = random.Random(seed), IdentificationIndex(paths)
    files = [path for path in paths if "/" in path and path[-1] != "/" and path.isascii()]
    queries = []
    for style in VARIANT_STYLES:
        candidates = rng.sample(files, len(files))
        variants = ((style(rng, *split_path(path)), path) for path in candidates)
        identified = (
            Query(style.__name__, query, path)
            for query, path in variants
            if query and index.is_identified(query, path, has_typo=style in TYPO_STYLES)
        )
        queries += islice(identified, count // len(VARIANT_STYLES))
    return queries


class IdentificationIndex:
    """Decides whether a query identifies a path. It shares no code with the matcher.

    A path's keys are its name and its parent followed by its name, each whole or truncated at any
    dot, in lower case and with only letters and digits. A query identifies a path if it equals a
    key of that path and of at most two others. For a typo, one edit away counts as equal.
    """

    def __init__(self, paths):
        self.paths_by_key = defaultdict(set)
        for path in paths:
            parent, name = ["", *path.rstrip("/").split("/")][-2:]
            for end in re.finditer(r"(?<=.)\.|$", name):
                for key in (name[: end.start()], parent + name[: end.start()]):
                    self.paths_by_key[normalize_key(key)].add(path)

    def is_identified(self, query, path, has_typo):
        key = normalize_key(query)
        keys = {key, *list_edits(key)} if has_typo else {key}
        paths = set().union(*(self.paths_by_key.get(variant, ()) for variant in keys))
        return path in paths and len(paths) <= 3


def normalize_key(text):
    return re.sub(r"[\W_]", "", text.lower())


def list_edits(key):
    """Yield every string that is one edit away from `key`."""
    for index in range(len(key) + 1):
        head, tail = key[:index], key[index:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for character in ascii_lowercase + digits:
            yield head + character + tail
            yield head + character + tail[1:]


def split_path(path):
    """Return the name of the parent of `path`, and its own name without the last extension."""
    parent, name = path.split("/")[-2:]
    return parent, name.rpartition(".")[0] or name


def join_words(rng, parts):
    """Return `parts` in kebab, snake, dotted, camel or Pascal case."""
    parts = [part.lower() for part in parts]
    capitalized = [part.capitalize() for part in parts]
    camel_case, pascal_case = "".join([parts[0], *capitalized[1:]]), "".join(capitalized)
    return rng.choice([*(separator.join(parts) for separator in "-_."), camel_case, pascal_case])


def change_separator(rng, parent, stem):
    query = join_words(rng, split_words(stem))
    return query if len(split_words(stem)) > 1 and query != stem else None


def omit_separator(rng, parent, stem):
    return "".join(split_words(stem)).lower() if len(split_words(stem)) > 1 else None


def join_directory_and_name(rng, parent, stem):
    return join_words(rng, [*split_words(parent), *split_words(stem)])


def split_for_typo(rng, stem):
    """Return `stem` in lower case, with `-` or nothing between words, split at a random index."""
    text = rng.choice(["-", ""]).join(split_words(stem)).lower()
    if len(normalize_key(text)) < 5:
        return None
    index = rng.randrange(len(text))
    return text[:index], text[index:]


def create_typo_style(edit):
    """Return a style that applies `edit(rng, tail)` at a random index of the name."""

    @wraps(edit)
    def apply_typo(rng, parent, stem):
        if parts := split_for_typo(rng, stem):
            query = parts[0] + edit(rng, parts[1])
            return query if normalize_key(query) != normalize_key(stem) else None
        return None

    return apply_typo


@create_typo_style
def transpose_letters(rng, tail):
    return tail[1:2] + tail[0] + tail[2:]


@create_typo_style
def substitute_letter(rng, tail):
    return rng.choice(ascii_lowercase) + tail[1:]


@create_typo_style
def omit_letter(rng, tail):
    return tail[1:]


@create_typo_style
def insert_letter(rng, tail):
    return rng.choice(ascii_lowercase) + tail


TYPO_STYLES = [transpose_letters, substitute_letter, omit_letter, insert_letter]
VARIANT_STYLES = [change_separator, omit_separator, join_directory_and_name, *TYPO_STYLES]


def list_prefixes(query):
    """Return the text after each keystroke of `query`."""
    return [query[:end] for end in range(1, len(query) + 1)]
