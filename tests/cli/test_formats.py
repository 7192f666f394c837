"""The full, JSON, GitHub and SARIF output formats."""

import json

import atpath


def test_json_output_equals_library_result(sample_project):
    expanded = json.loads(sample_project.run("expand", "CLAUDE.md", "--format=json").stdout)
    assert expanded == atpath.expand("CLAUDE.md").as_json()
    assert [(f["path"], f["lines"], f["truncated"]) for f in expanded["files"]] == [
        ("a.md", 1, False),
        ("c.md", 40, False),
    ]
    assert [(s["path"], s["reason"]) for s in expanded["skipped"]] == [("b.py", "touching-text")]
    result = sample_project.run("check", "--output-format=json")
    assert json.loads(result.stdout) == [d._asdict() for d in atpath.check()]
    assert atpath.check()[0][:7] == ("CLAUDE.md", 2, 6, 2, 11, "touching-text", "warning")
    assert result.returncode == 1


def test_full_format_shows_source_line_and_fix(sample_project):
    assert sample_project.run("check").stdout.splitlines()[1:] == [
        " 2 | Read @b.py.",
        "   |      ^^^^^",
        "   = fix: Add a space after the mention",
        "",
        "Checked 1 prompt: 1 warning. --fix applies 1 safe fix.",
    ]


def test_github_and_sarif_formats_escape_special_characters(project):
    project.write({"a,b %0A.prompt": '@"no/[x]/%0A\x1b.md"'})
    (line,) = project.run("check", "--output-format=github").stdout.splitlines()
    assert line.startswith("::warning file=a%2Cb %250A.prompt,line=1,col=1,endLine=1,endColumn=18,")
    assert ":1:1: no/[x]/%250A\\x1b.md does not exist" in line
    (result,) = json.loads(project.run("check", "--output-format=sarif").stdout)["runs"][0][
        "results"
    ]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"] == {
        "uri": "a%2Cb%20%250A.prompt"
    }
    assert result["message"]["text"].startswith("no/\\[x\\]/")


def test_github_and_sarif_formats_have_repository_relative_paths_and_help(project):
    project.write({"sub/atpath.toml": "", "sub/x/CLAUDE.md": "@no/a.md"})
    line = project.run("check", "--output-format=github", cwd=project / "sub/x").stdout
    assert "file=sub/x/CLAUDE.md," in line and "::sub/x/CLAUDE.md:1:1: no/a.md" in line
    (run,) = json.loads(project.run("check", "--output-format=sarif", cwd=project / "sub").stdout)[
        "runs"
    ]
    location = run["results"][0]["locations"][0]["physicalLocation"]
    assert location["artifactLocation"]["uri"] == "sub/x/CLAUDE.md"
    assert all(
        f"ignore[{rule['id']}]" in rule["help"]["text"] for rule in run["tool"]["driver"]["rules"]
    )
