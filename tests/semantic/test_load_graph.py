"""Which imports are followed, in which order and dialect."""

from projects import list_paths_and_codes


def test_imported_file_inherits_dialect(project):
    project.write({"a.py": ""})
    assert project.get_codes("Read @a.py.", "notes.md") == []
    project.write({"CLAUDE.md": "@notes.md"})
    assert project.get_codes("Read @a.py.", "notes.md") == ["touching-text"]


def test_imported_source_code_is_not_checked(project):
    project.write({"CLAUDE.md": "@a.py", "a.py": "# see @docs/gone.md\n@cache.py\ndef f(): ..."})
    assert list_paths_and_codes() == []


def test_skills_load_first_and_only_their_mentions_are_followed(project):
    skill = "---\nname: tidy\n---\nUse @style.md and $other\n"
    project.write({".agents/skills/tidy/SKILL.md": skill, ".claude/skills/tidy/SKILL.md": "no"})
    project.write(
        {".smith/skills/other/SKILL.md": "x", "style.md": "@c.md", "b.md": "$other", "c.md": ""}
    )
    for text in ("@b.md with $tidy.", "/tidy @b.md"):
        result = project.expand(text)
        assert [f.path for f in result.files] == [
            ".agents/skills/tidy/SKILL.md",
            "b.md",
            "style.md",
        ]
        assert "--- Skill Context: tidy (.agents/skills/tidy/SKILL.md) ---\nUse @" in result.prompt
    assert project.get_attached_paths("not /tidy, `$tidy`, a$tidy or $tidy-up") == []
