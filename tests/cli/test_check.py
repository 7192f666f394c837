"""Path handling in `atpath check`."""


def test_reported_paths_are_relative_to_working_directory(sample_project):
    (sample_project / "sub").mkdir()
    result = sample_project.run("check", "--output-format=concise", cwd=sample_project / "sub")
    assert result.stdout.startswith("../CLAUDE.md:2:6: warning[touching-text] ")
    assert sample_project.run("check", ".", cwd=sample_project / "sub").returncode == 0


def test_stdin_filename_selects_dialect_and_base_directory(sample_project):
    result = sample_project.run(
        "check", "--stdin-filename=.claude/CLAUDE.md", "--output-format=concise", stdin="@b.py"
    )
    assert result.stdout.startswith(".claude/CLAUDE.md:1:1: warning[wrong-base]")
