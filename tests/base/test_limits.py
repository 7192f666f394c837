"""Inputs at and over the size limits, run in a process with CPU and memory limits."""

import os

import pytest

from atpath.base import limits
from projects import format_numbered_lines

resource = pytest.importorskip("resource", reason="needs POSIX")


def set_resource_limits():
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
    if os.uname().sysname == "Linux":
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


def test_huge_file_is_read_partially(project):
    with open("huge.log", "wb") as file:
        file.write(b"x" * 5000)
        file.truncate(50 * 2**30)
    result = project.run(
        "expand", "-", stdin="@huge.log @huge.log:9", preexec_fn=set_resource_limits
    )
    assert "--- File: huge.log (1 line, truncated) ---" in result.stdout
    assert "(too-large): atpath reads only the first 8 MiB" in result.stderr


def test_total_bytes_read_per_prompt_are_limited(project):
    for number in range(200):
        with open(f"{number}.log", "wb") as file:
            file.write(b"x" * 5000)
            file.truncate(8 * limits.MIB)
    text = " ".join(f"@{number}.log" for number in range(200))
    result = project.run("expand", "-", stdin=text, preexec_fn=set_resource_limits)
    assert "more than 256 MiB, so atpath does not read 199.log" in result.stderr


def test_megabyte_prompt_with_ten_thousand_mentions_expands(project):
    project.write({"a.md": format_numbered_lines(10_000)})
    text = "".join(f"- `{n}` {'word ' * 17}@a.md:{n + 1}\n" for n in range(10_000))
    assert len(text) > 10**6
    result = project.run("expand", "-", "--strict", stdin=text, preexec_fn=set_resource_limits)
    assert (result.returncode, result.stdout.count("--- File: ")) == (0, 10_000)


@pytest.mark.parametrize(
    ("fragment", "repeat_count", "expected_cause"),
    [("x", 10**8, "characters"), ("@a ", 60_000, "mentions")],
)
def test_prompt_over_limit_is_rejected_with_cause(project, fragment, repeat_count, expected_cause):
    result = project.write({"a.prompt": fragment * repeat_count}).run(
        "expand", "a.prompt", preexec_fn=set_resource_limits
    )
    assert result.returncode == 2
    assert "over the limit" in result.stderr and expected_cause in result.stderr


@pytest.mark.parametrize(
    "markup", ["@", "`", "` ``", "[", "[a](", "<!--", "<a ", "*a ", "> ", "- ", '(@"', "\\"]
)
def test_repeated_markup_does_not_hide_preceding_mention(project, markup):
    names = "a.prompt", "CLAUDE.md", "GEMINI.md", "QWEN.md", ".claude/commands/a.md"
    project.write(
        dict.fromkeys(names, f"`x` @no/a.md\n\nx {markup * 20_000} @a\n\n{markup * 20_000} @a")
    )
    result = project.run("check", "--output-format=concise", preexec_fn=set_resource_limits)
    assert result.stdout.count("no/a.md does not exist") == len(names)


def test_megabyte_of_backticks_does_not_hide_following_mention(project):
    result = project.run(
        "check", "-", stdin="`" * 10**6 + " `x` @no/a.md", preexec_fn=set_resource_limits
    )
    assert "no/a.md does not exist" in result.stdout


def test_overlapping_ranges_count_towards_byte_limit(project):
    project.write({"big.txt": format_numbered_lines(500_000)})
    text = " ".join(f"@big.txt:{first}-500000" for first in range(1, 10_000))
    assert (
        "more than 256 MiB"
        in project.run("expand", "-", stdin=text, preexec_fn=set_resource_limits).stderr
    )
