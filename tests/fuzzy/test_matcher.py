"""The optimized matcher, compared with the reference implementation."""

import unicodedata
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from atpath.fuzzy import shard
from atpath.fuzzy.matcher import Matcher
from fuzzy import reference_matcher
from samples import get_seed_count

CHARACTERS = "abAB1._- é接("
NAMES = st.lists(
    st.sampled_from([*CHARACTERS, *"abc", "e\u0301", "\u0301", "bbbbbbbbbbbb"]),
    min_size=1,
    max_size=7,
).map("".join)
PATHS = st.builds(
    lambda parts, end: "/".join(parts) + end,
    st.lists(NAMES | st.just("test"), min_size=1, max_size=3),
    st.sampled_from(["", "/"]),
)
QUERIES = st.text(CHARACTERS + "abab/\\É", max_size=6)
LONG_PATH = "/".join(f"subdir{n}" for n in range(60)) + "/End.java"


def build_matcher(paths):
    with patch.object(shard, "SHARD_SIZE", 3):
        return Matcher().with_changes(paths)


@st.composite
def draw_edited_path(draw, paths):
    """Return a suffix of one of `paths`, with its separators changed and up to two edits."""
    text = draw(st.sampled_from(paths))
    text = text[draw(st.integers(0, len(text) - 1)) :][:14]
    text = text.replace(draw(st.sampled_from("/._- ")), draw(st.sampled_from(["", "-", "/"])))
    for index in draw(st.lists(st.integers(0, len(text)), max_size=2)):
        tail = text[index:]
        edits = [tail[1:], "c" + tail, "c" + tail[1:], tail[1:2] + tail[:1] + tail[2:]]
        text = text[:index] + draw(st.sampled_from(edits))
    return text


@settings(max_examples=get_seed_count(100, thorough=400))
@given(
    st.lists(PATHS, min_size=1, max_size=25, unique=True),
    st.integers(0, 3),
    st.integers(1, 30),
    st.booleans(),
    st.data(),
)
def test_search_equals_reference_matcher_at_every_keystroke(
    paths, preferred_count, limit, is_large, data
):
    matcher, preferred_paths = build_matcher(paths), tuple(paths[:preferred_count])
    queries = data.draw(st.lists(QUERIES | draw_edited_path(paths), min_size=2, max_size=4))
    with patch("atpath.fuzzy.matcher.MAX_PATHS_FOR_FULL_SEARCH", 0 if is_large else len(paths)):
        for query in queries:
            for end in [*range(len(query) + 1), len(query) // 2]:
                arguments = query[:end], limit, preferred_paths
                expected = reference_matcher.search_paths(paths, *arguments, is_large)
                assert matcher.search(*arguments) == expected


@given(st.lists(st.sets(PATHS, max_size=12), min_size=2, max_size=5), QUERIES)
def test_updated_matcher_equals_rebuilt_matcher(batches, query):
    matcher, paths = Matcher(), set()
    for batch in batches:
        removed = set(sorted(paths)[::3])
        with patch.object(shard, "SHARD_SIZE", 3):
            matcher = matcher.with_changes(batch - paths, removed)
        paths = (paths | batch) - removed
        assert list(matcher) == list(build_matcher(paths))
        assert matcher.search(query) == reference_matcher.search_paths(paths, query)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("usi", "src/UserServiceImpl.java"),
        ("usresrv", None),
        ("usreservice", "src/UserServiceImpl.java"),
        ("userxervice", "src/UserServiceImpl.java"),
        ("userrservice", "src/UserServiceImpl.java"),
        ("src\\user", "src/UserServiceImpl.java"),
        ("ÉTÉ", unicodedata.normalize("NFD", "docs/été.md")),
        ("οδός", "ΟΔΌΣ.md"),
        ("istanbul", "İstanbul.md"),
        (LONG_PATH, LONG_PATH),
    ],
)
def test_search_normalizes_query(query, expected):
    paths = ["src/UserServiceImpl.java", unicodedata.normalize("NFD", "docs/été.md"), LONG_PATH]
    assert build_matcher([*paths, "ΟΔΌΣ.md", "İstanbul.md"]).search(query, 1) == (
        [expected] if expected else []
    )
