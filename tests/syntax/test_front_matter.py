"""Front matter parses identically with and without libyaml, which the .vsix does not bundle."""

import subprocess
import sys

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from atpath.syntax import front_matter as module
from atpath.syntax.front_matter import _parse_front_matter_block, parse_front_matter

FRAGMENTS = [
    *"?:, \t[]{}#\"'\\-*!&|>%@~é\xa0\x85\n",
    "a",
    "null",
    ": ",
    "\r\n",
    "\n  ",
    "\nk: ",
    "\\n",
]


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("key: [file?]", ["file?"]),
        ("key: [a?b, c ? d]", ["a?b", "c ? d"]),
        ("key:\tvalue", ["value"]),
        ("key: a\tb\t# comment", ["a\tb"]),
        ('key: "a"\t', ["a"]),
        ("key: [a,\tb]", ["a", "b"]),
        ("key: >-\t\n  a\n  b", ["a b"]),
        ("key: a\n  \tb\n\n  c", ["a b\nc"]),
        ("key:\n\t\n  - a", ["a"]),
        ('key: "a\\n\\"b\\""', ['a\n"b"']),
    ],
)
def test_valid_entry_parses_to_expected_values(entry, expected):
    parsed = parse_front_matter(f"---\nname: a\n{entry}\nlast: b\n---\n")
    assert parsed.is_valid
    assert [field.key.text for field in parsed.fields] == ["name", "key", "last"]
    assert [value.text for value in parsed.fields[1].values] == expected


@pytest.mark.parametrize(
    "entry", ["key: [a] [b]", "key: a: b", "key:\n\t- a", "key: *.ts", 'key: "\\UFFFFFFFF"']
)
def test_invalid_entry_invalidates_front_matter(entry):
    assert not parse_front_matter(f"---\nname: a\n{entry}\n---\n").is_valid


@settings(max_examples=1500)
@given(
    st.sampled_from(["{}", "a{}", '"{}"', "'{}'"]), st.lists(st.sampled_from(FRAGMENTS), max_size=5)
)
def test_fast_path_equals_yaml_parser(template, fragments):
    source = f"name: a\nkey: {template.format(''.join(fragments))}\nlast: b\n"
    try:
        expected = tuple(module._iter_yaml_fields(source, source, 0, allows_tags=True))
    except yaml.YAMLError:
        expected = None
    assert module._parse_mapping(source, 0, len(source)) == expected


def test_check_output_is_identical_without_libyaml(project):
    skill = "---\nname: {}\ndescription: A skill\n{}\n---\nBody\n"
    entries = {"optional": "argument-hint: [file?]", "tab": "a:\tb", "broken": "a: [b"}
    project.write({f".gemini/skills/{n}/SKILL.md": skill.format(n, e) for n, e in entries.items()})
    project.write({f".github/skills/{n}/SKILL.md": skill.format(n, e) for n, e in entries.items()})
    script = "import sys; sys.modules['yaml._yaml'] = None; from atpath.cli import main; main()"
    command = [sys.executable, "-c", script, "check"]
    output = subprocess.run(command, capture_output=True, encoding="utf-8").stdout
    assert output == project.run("check").stdout
    assert {name for name in entries if f"skills/{name}/" in output} == {"broken"}


def test_spans_are_identical_without_libyaml(monkeypatch):
    text = "---\r\ndescription: 说明 🙂\r\npaths:\r\n  - 'é/**' # c\r\n  - b\r\n---\r\n"
    libyaml_result = parse_front_matter(text)
    _parse_front_matter_block.cache_clear()
    monkeypatch.delattr(yaml, "CBaseLoader", raising=False)
    assert parse_front_matter(text) == libyaml_result
    assert [text[slice(*value.span)] for value in libyaml_result.fields[1].values] == [
        "'é/**'",
        "b",
    ]
