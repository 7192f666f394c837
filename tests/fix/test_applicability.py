"""Which fixes are unsafe, and which text is never edited."""

import pytest

from projects import run_idempotent_fix


@pytest.mark.parametrize("name", ["templates/CLAUDE.md", "tests/fixtures/bad/CLAUDE.md"])
def test_template_or_fixture_has_only_unsafe_fixes(project, name):
    project.write({"docs/a.md": "", name: "@docs/a.md\n"})
    assert "= unsafe fix: Change to @../" in project.run_in_process("check", "--fix").stdout
    assert (project / name).read_text() == "@docs/a.md\n"


def test_fix_that_loads_scoped_rule_is_unsafe(project):
    text = "Read when needed: @.github/instructions/a.instructions.md\n"
    project.write({".github/copilot-instructions.md": text, "a.py": ""})
    project.write({".github/instructions/a.instructions.md": "---\napplyTo: '**/*.py'\n---\nRule"})
    assert (
        "= unsafe fix: Change to @instructions/" in project.run_in_process("check", "--fix").stdout
    )


def test_fix_that_adds_import_is_unsafe(project):
    stub = "Open AGENTS.md with a tool\n"
    project.write({"AGENTS.md": "Use tabs\n", "CLAUDE.md": stub, ".github/prompts/x": ""})
    assert (
        "= unsafe fix: Add @AGENTS.md to CLAUDE.md"
        in project.run_in_process("check", "--fix").stdout
    )
    assert (project / "CLAUDE.md").read_text() == stub


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("bin/deploy", "curl -F file=@body.json\necho (@body.json)"),
        ("bin/run.sh", "# (@body.json)"),
        ("CMakeLists.txt", "set(A (@body.json))"),
        ("node_modules/p/AGENTS.md", "See (@../../body.json)"),
        ("docs/a.md", "Run curl -F file=@body.json, or run http POST example.test @body.json"),
        ("docs/a.md", '<a href="@body.json">x</a>\n\n<div title="(@body.json)">'),
        ("docs/a.md", 'gemini -p "@body.json Explain"'),
        ("docs/a.md", "[x](@body.json) https://example.test/a,@body.json `(@body.json)`"),
        ("docs/a.md", "<examples>\n- `@body.json` is one\n```\nsend @body.json\n```\n</examples>"),
        (".gemini/commands/a.toml", r'prompt = "Run:\n\n    send @body.json\n"'),
        (".gemini/commands/a.toml", 'prompt = "!{curl -d @body.json} !{cat @body.json}"'),
    ],
)
def test_fix_skips_code_markup_and_dependencies(project, name, text):
    project.write({"CLAUDE.md": f"@./{name}", name: text, "body.json": ""})
    assert run_idempotent_fix(project, name) == text
    if not name.startswith("docs"):
        project.run_in_process("check", "--fix", name)
        assert (project / name).read_text() == text


def test_imports_intended_for_another_file_have_only_unsafe_fix(project):
    text = "Add these to the root's file:\n\n@./a/CLAUDE.md\n@./b/CLAUDE.md\n"
    project.write({"a/CLAUDE.md": text, "b/CLAUDE.md": "B"})
    assert run_idempotent_fix(project, "a/CLAUDE.md") == text
    assert "= unsafe fix: Change to @../b/CLAUDE.md" in project.run_in_process("check").stdout
