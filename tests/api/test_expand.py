"""`atpath.expand` with and without `agent`."""

import atpath


def test_expand_returns_text_that_selected_agent_receives(project):
    project.write({"a.md": "A", ".cursor/rules/r.mdc": "See @a.md", "AGENTS.md": "See (@a.md)"})
    assert [file.path for file in atpath.expand(".cursor/rules/r.mdc").files] == ["a.md"]
    for name, agent in ((".cursor/rules/r.mdc", "cursor"), ("AGENTS.md", "codex")):
        result = atpath.expand(name, agent=agent)
        assert (result.prompt, result.pointers) == ((project / name).read_text(), ["a.md"])
    assert [len(atpath.expand("AGENTS.md", agent=a).files) for a in ("claude", "copilot")] == [0, 1]
    assert atpath.expand(text="(@a.md)", agent="copilot").files
    unread_result = project.run_in_process("expand", "AGENTS.md", "--agent=gemini", "--strict")
    assert (unread_result.returncode, unread_result.stdout) == (1, "")
    assert "Gemini CLI does not read this file" in unread_result.stderr
    project.write({"CLAUDE.md": "Be kind"})
    assert (
        "reads CLAUDE.md instead" in atpath.expand("AGENTS.md", agent="claude").skipped[0].message
    )
    project.write({"CLAUDE.md": "@AGENTS.md"})
    assert atpath.expand("AGENTS.md", agent="claude").skipped[0].reason == "touching-text"
