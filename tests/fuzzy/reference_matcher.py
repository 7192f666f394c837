"""A reference implementation of the matcher that tests one path at a time."""

import re
import unicodedata
from functools import cache

from atpath.fuzzy import tiers
from atpath.fuzzy.ranking import get_rank_key, get_weighted_length

SEPARATORS = "-_./ "


def search_paths(paths, query, limit=50, preferred_paths=(), is_large=False):
    """Return the best matches. `is_large` simulates exceeding `MAX_PATHS_FOR_FULL_SEARCH`."""
    ranked = list(
        dict.fromkeys([*preferred_paths, *sorted(paths, key=lambda p: (get_rank_key(p), p))])
    )
    if not query:
        return ranked[:limit]
    short_paths = [path for path in ranked if get_weighted_length(path) <= tiers.MAX_SHORT_LENGTH]
    matches, has_word_match = [], False
    for kind, is_match in list_tiers(remove_accents(query).replace("\\", "/")):
        short_only = {
            "fuzzy": is_large and has_word_match,
            "segments": is_large and matches,
            "loose": matches,
        }.get(kind)
        for path in short_paths if short_only else ranked:
            normalized_path = remove_accents(path.rstrip("/"))
            if is_match(normalized_path, normalized_path.rpartition("/")[2]):
                matches.append(path)
                has_word_match = has_word_match or kind == "words"
    return list(dict.fromkeys(matches))[:limit]


def list_tiers(raw_query):
    """Return (kind, predicate of a whole path and its name) for each tier, best first."""
    literal = raw_query.lower()
    query = "".join(
        f"-{character}" if character.isupper() and raw_query[:index][-1:].islower() else character
        for index, character in enumerate(raw_query)
    ).lower()
    letters, literal_name = remove_separators(query), literal.rpartition("/")[2]
    words = [word for word in re.split(f"[{SEPARATORS}]", query) if word]
    is_one_word, allows_typo = query == letters, len(letters) >= tiers.MIN_LETTERS_FOR_TYPO

    def has_literal_name(path, name):
        return name.lower() == literal_name

    def has_literal_prefix(path, name):
        return literal[-1] in SEPARATORS and name.lower().startswith(literal_name)

    def match_from_segment(text):
        return scan_query(text, query, find_segment_starts(text, query), skip_separators)

    def has_whole_stem(path, name):
        return any(
            is_stem_end(path, end) for end in filter_ends_in_name(path, match_from_segment(path))
        )

    def has_directory_and_prefix(path, name):
        return filter_ends_in_name(path, match_from_segment(path))

    def has_words_prefix(path, name):
        return scan_query(name, query, find_segment_starts(name, query), skip_to_word)

    def has_stem_typo(path, name):
        return allows_typo and any(is_stem_end(name, end) for end in match_typo(name, letters, [0]))

    def has_path_typo(path, name):
        return allows_typo and filter_ends_in_name(
            path, match_typo(path, letters, find_word_starts(path))
        )

    def has_all_words(text):
        starts = find_word_starts(text)
        return len(words) > 1 and all(
            any(text.lower().startswith(word, start) for start in starts) for word in words
        )

    def match_from_word(text, advance):
        return scan_query(text, query, find_word_starts(text), advance)

    def match_segments(path, skipped):
        """Each typed `/` may first skip the regular expression `skipped`."""

        def advance(text, index, character):
            if character != "/":
                return skip_to_word(text, index, character, "-_. ")
            slashes = (match.start() for match in re.finditer("/", text))
            return {
                position
                for position in slashes
                if position >= index and re.fullmatch(skipped, text[index:position])
            }

        ends = scan_query(path, query, find_word_starts(path), advance, "-_. ", "/")
        return filter_ends_in_name(path, ends) if "/" in query else ends

    def match_abbreviation(text, starts):
        return scan_query(text, query, starts, advance_to_any_word, literals="/")

    def has_path_abbreviation(path, name):
        return filter_ends_in_name(path, match_abbreviation(path, find_word_starts(path)))

    def has_segment_starts(path, name):
        return filter_ends_in_name(path, match_from_word(path, advance_to_any_segment))

    if not letters:
        return [("words", has_literal_name), ("words", has_literal_prefix)]
    if "/" in query:
        return [
            ("words", lambda path, name: f"/{path.lower()}".endswith(f"/{literal}")),
            ("words", lambda path, name: literal_name and has_whole_stem(path, name)),
            ("words", lambda path, name: match_segments(path, "")),
            ("words", lambda path, name: match_segments(path, "[^/]*")),
            ("words", lambda path, name: literal_name and match_from_word(name, skip_to_word)),
            ("partial", lambda path, name: match_segments(path, ".*")),
            ("loose", has_path_abbreviation),
            ("loose", has_path_typo),
            ("loose", lambda path, name: filter_ends_in_name(path, match_subsequence(path, query))),
            ("loose", lambda path, name: match_subsequence(path, query)),
        ]
    return [
        ("words", has_literal_name),
        ("words", has_whole_stem),
        ("words", has_literal_prefix),
        ("words", has_words_prefix),
        ("words", lambda path, name: match_from_word(name, skip_to_word)),
        ("fuzzy" if is_one_word else "words", has_directory_and_prefix),
        ("fuzzy", has_stem_typo),
        ("partial", lambda path, name: match_abbreviation(name, find_segment_starts(name, query))),
        ("partial", lambda path, name: match_abbreviation(name, find_word_starts(name))),
        ("partial", lambda path, name: scan_query(name, query, range(len(name)), skip_separators)),
        ("fuzzy", lambda path, name: has_all_words(name)),
        ("fuzzy", lambda path, name: allows_typo and match_typo(name, letters, [0])),
        (
            "fuzzy",
            lambda path, name: allows_typo and match_typo(name, letters, find_word_starts(name)),
        ),
        (
            "fuzzy",
            lambda path, name: (
                name.lower()[0] == query[0] and match_subsequence(name, query[1:], start=1)
            ),
        ),
        ("segments", has_segment_starts),
        ("partial", lambda path, name: match_segments(path, "")),
        ("loose", lambda path, name: match_from_word(path, advance_to_any_segment)),
        ("segments", lambda path, name: has_all_words(path)),
        ("loose", has_path_typo),
        ("loose", lambda path, name: match_subsequence(name, query)),
        ("loose", lambda path, name: match_subsequence(path, query)),
    ]


def scan_query(text, query, starts, advance, separators=SEPARATORS, literals=""):
    """Return the index after each match of `query` in `text` from one of `starts`.

    `advance(text, index, character)` returns the indexes to try next. The first character and
    `literals` match literally. Any other separator in `query` consumes no character.
    """
    indexes = {start + 1 for start in starts if text.lower().startswith(query[0], start)}
    if query[0] in SEPARATORS:
        indexes = {find_letter(text, index, separators) for index in indexes}
    for character in query[1:]:
        indexes = {
            next_index for index in indexes for next_index in advance(text, index, character)
        }
        if character not in SEPARATORS or character in literals:
            indexes = {index + 1 for index in indexes if text.lower().startswith(character, index)}
    return indexes


def skip_separators(text, index, character):
    return {find_letter(text, index)}


def skip_to_word(text, index, character, separators=SEPARATORS):
    if character in SEPARATORS and index not in find_word_starts(text):
        return set()
    return {find_letter(text, index, separators)}


def advance_to_any_word(text, index, character):
    starts = {start for start in find_word_starts(text) if start >= index}
    return starts if character in "-_. " else {index, *starts}


def advance_to_any_segment(text, index, character):
    starts = {match.end() for match in re.finditer("/", text) if match.start() >= index}
    if character in SEPARATORS:
        starts = {find_letter(text, start) for start in starts}
    return starts | skip_to_word(text, index, character)


def match_subsequence(text, query, start=0):
    """Return the index after the earliest match, if there is one."""
    index = start
    for character in query:
        if character in "-_. ":
            options = find_word_starts(text)
        else:
            options = [
                position for position, other in enumerate(text.lower()) if other == character
            ]
        index = min((position for position in options if position >= index), default=None)
        if index is None:
            return set()
        index += character not in "-_. "
    return {index}


def match_typo(text, letters, starts):
    """Return the index after each run from one of `starts` that is within one edit of `letters`."""
    return {
        end
        for start in starts
        for end in range(start + 1, len(text) + 1)
        if text[end - 1] not in SEPARATORS
        and is_within_one_edit(letters, remove_separators(text[start:end].lower()))
    }


def is_within_one_edit(raw_query, actual):
    for index in range(len(raw_query)):
        head, tail = raw_query[:index], raw_query[index:]
        other = actual[index : index + 1]
        edits = (tail[1:], other + tail[1:], other + tail, tail[1:2] + tail[0] + tail[2:])
        if any(head + edit == actual for edit in edits):
            return True
    return False


def filter_ends_in_name(path, ends):
    return {end for end in ends if end > path.rfind("/")}


def is_stem_end(text, index):
    return text[index : index + 1] in ("", ".")


def find_letter(text, index, separators=SEPARATORS):
    return len(text) - len(text[index:].lstrip(separators))


def find_segment_starts(text, query):
    starts = [0, *(match.end() for match in re.finditer("/", text))]
    return starts if query[0] in SEPARATORS else [find_letter(text, start) for start in starts]


@cache
def find_word_starts(text):
    starts = r"[^A-Za-z0-9]|(?<![A-Za-z])[A-Za-z]|(?<![0-9])[0-9]|(?<=[a-z])[A-Z]|[A-Z](?=[a-z])"
    return [match.start() for match in re.finditer(starts, text)]


def remove_separators(text):
    return re.sub(f"[{SEPARATORS}]", "", text)


def remove_accents(text):
    decomposed = unicodedata.normalize("NFD", text)
    return unicodedata.normalize("NFC", re.sub("([A-Za-z])[\u0300-\u036f]+", r"\1", decomposed))
