"""The `ignored-file` rule."""


def test_ignored_file_is_reported_unless_tracked_or_prompt_is_private(project):
    project.write({".gitignore": "*.log", "a.log": "", "b.log": ""}).run_git("add", "-f", "b.log")
    assert project.check("@a.log @b.log") == [("ignored-file", "information", "@a.log")]
    assert project.check("@a.log", "CLAUDE.local.md") == []
