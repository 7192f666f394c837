"""A formatted mention resolves to the path that it was formatted from."""

import tempfile
from pathlib import Path

from hypothesis import assume, given, settings
from hypothesis import strategies as st

import atpath
from atpath.agents import AGENTS_BY_DIALECT
from atpath.api.options import create_revision
from atpath.db.snapshot import open_snapshot
from atpath.semantic.discovery import create_dialect_binding
from atpath.semantic.mention_formatting import format_mention
from projects import Directory

SEGMENTS = st.text("aB1 ._-#@()[]$&'~+说é,%!", min_size=1, max_size=6).filter(
    lambda s: s.strip(". ") and s[-1] not in ". "
)


@settings(max_examples=400)
@given(
    st.sampled_from(sorted(set(AGENTS_BY_DIALECT) - {"claude-agent"})),
    st.lists(SEGMENTS, min_size=1, max_size=2),
    st.sampled_from(["", ".md"]),
)
def test_formatted_mention_loads_its_path(name, segments, extension):
    path = "/".join(segments) + extension
    with tempfile.TemporaryDirectory() as temporary_directory:
        root = Directory(Path(temporary_directory).resolve()).write({path: "x"}).root
        binding = create_dialect_binding(
            open_snapshot(create_revision({"root": root}), str(root / "prompt.md")),
            name,
            str(root / "prompt.md"),
        )
        mention = format_mention([binding], str(root / path))
        assume(mention and binding.dialect.supports_extension(path))
        text = f'prompt = "{mention}"' if name == "gemini-command" else f"Read {mention} first"
        loaded = atpath.expand(text=text, root=root, dialect=name).files
        assert [file.path for file in loaded] == [path]
