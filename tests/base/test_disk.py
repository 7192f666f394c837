"""Decoding of files in each supported encoding and line ending."""

import pytest

import atpath


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_results_are_independent_of_encoding_and_line_endings(project, encoding, newline):
    def encode_text(text):
        return text.replace("\n", newline).encode(encoding)

    project.write(
        {
            "café.md": encode_text("un\ndeux\ntrois\n"),
            "atpath.toml": "max-lines = 9\r\n".encode(encoding),
        }
    )
    project.write(
        {
            "a.prompt.md": encode_text(
                "---\nx: @a/b.md\n---\n@café.md:2\n```\n@no/c.md\n```\n@no/d.md"
            )
        }
    )
    assert atpath.expand("a.prompt.md").prompt.endswith("(lines 2-2 of 3) ---\ndeux\n")
    assert [(d.line, d.column, d.code) for d in atpath.check()] == [(8, 1, "missing-file")]
