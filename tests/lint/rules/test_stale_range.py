"""The `stale-range` rule."""

import pytest

import atpath
from projects import list_diagnostics, move_with_git, run_fix
from samples import SOURCE_CODE, generate_source


@pytest.mark.parametrize(
    "text",
    [
        *("@a.py:{}-{}", "@a.py#L{}-L{}", "`a.py:{}-{}`", "[a](a.py#L{}-L{})"),
        *("@a.py (lines {}-{})", "`a.py` (lines {}-{})", "[a](a.py) (lines {},{})"),
    ],
)
def test_range_is_tracked_through_commits_and_working_tree(project, text):
    project.write({"a.py": SOURCE_CODE, "a.prompt.md": text.format(12, 14)}).commit()
    project.write({"a.py": "one\n" + SOURCE_CODE}).commit().write(
        {"a.py": "two\none\n" + SOURCE_CODE}
    )
    assert list_diagnostics() == [("a.prompt.md", "stale-range", "warning")]
    assert run_fix(project, "a.prompt.md") == text.format(12, 14)
    assert run_fix(project, "a.prompt.md", unsafe=True) == text.format(14, 16)
    assert list_diagnostics() == []


@pytest.mark.parametrize("text", ["@{}/a.py:{}", "`{}/a.py:{}`", "[a]({}/a.py#L{})"])
def test_range_is_tracked_into_moved_file(project, text):
    project.write({"src/a.py": SOURCE_CODE, "a.prompt.md": text.format("src", 12)}).commit()
    move_with_git(project.write({"src/a.py": "one\n" + SOURCE_CODE}), "src", "lib")
    assert run_fix(project, "a.prompt.md", unsafe=True) == text.format("lib", 13)


@pytest.mark.parametrize(
    ("code", "prompt", "expected"),
    [
        (SOURCE_CODE + "more\n", "@a.py:12-14", []),
        (SOURCE_CODE.replace("\n", "\r\n"), "@a.py:12-14", []),
        ("one\n" + SOURCE_CODE, "Now @a.py:12-14", []),
        ("one\n" + SOURCE_CODE.replace("= 12", "= 0"), "@a.py:12-14", ["information"]),
        ("one\n" + SOURCE_CODE + SOURCE_CODE, "@a.py:12-14", ["information"]),
    ],
)
def test_unmoved_or_ambiguous_range_has_no_fix(project, code, prompt, expected):
    project.write({"a.py": SOURCE_CODE, "a.prompt.md": "@a.py:12-14"}).commit()
    project.write({"a.py": code, "a.prompt.md": prompt})
    assert [severity for *_, severity in list_diagnostics()] == expected
    assert run_fix(project, "a.prompt.md", unsafe=True) == prompt


@pytest.mark.parametrize("is_code_committed", [False, True])
def test_fixed_range_committed_before_code_is_not_stale(project, is_code_committed):
    code = generate_source("x")
    project.write({"m.py": code, "CLAUDE.md": "See `m.py:10-12`\n"}).commit()
    for shift in (2, 5) if is_code_committed else (2,):
        project.write({"m.py": generate_source("y", shift) + code})
        assert run_fix(project, unsafe=True) == f"See `m.py:{10 + shift}-{12 + shift}`\n"
        project.run_git("commit", "-qm", "Update the range", "CLAUDE.md")
        assert list_diagnostics() == []
        if is_code_committed:
            project.commit()
            assert list_diagnostics() == []


@pytest.mark.parametrize(
    "template",
    [
        "import os\n\ndef f():\n    run_f()\n    {}\n\ndef g():\n    run_g()\n    {}\n",
        "package m\n\nfunc f() {{\n\trunF()\n\t{}\n}}\nfunc g() {{\n\trunG()\n\t{}\n}}\n",
    ],
)
def test_range_is_not_moved_to_identical_text_elsewhere(project, template):
    project.write({"m.py": template.format("return None", "return 2"), "CLAUDE.md": "See `m.py:5`"})
    project.commit().write({"m.py": template.format("return 1", "return None")})
    (diagnostic,) = atpath.check()
    assert diagnostic.severity == "information" and "changed" in diagnostic.message


def test_safe_fix_does_not_hide_stale_range(project):
    text = "@a.py:3-5 with @b.py:3-5 and x:@c.py\n"
    files = {name: generate_source(name[0], 40) for name in ("a.py", "b.py", "c.py")}
    project.write({**files, "p.prompt.md": text}).commit()
    project.write({name: f"import os\n{code}" for name, code in files.items()})
    move_with_git(project, "a.py", "new.py")
    assert run_fix(project, "p.prompt.md") == text.replace("x:", "x: ")
    project.commit()
    actual = run_fix(project, "p.prompt.md", unsafe=True)
    assert actual == "@new.py:4-6 with @b.py:4-6 and x: @c.py\n"
