"""Which files are in an agent's context, when they load, and their token counts."""

import json

import pytest

import atpath
from samples import LONG_SKILL, SCOPED_RULE


def get_context(directory=None, agent="claude", **options):
    (context,) = atpath.context(directory, agent=agent, **options)
    return context


def get_loaded_files(context):
    return {file.path: (file.kind, file.when, file.via) for file in context.files}


def get_omission_reasons(context):
    return {file.path: file.reason for file in context.unread}


def test_json_lists_initial_deferred_and_omitted_files(project):
    project.write({"CLAUDE.md": "Read @a.md and @gone.md now", "a.md": "x" * 400})
    project.write({"AGENTS.md": "Other", "web/CLAUDE.md": "x" * 40})
    project.write({".claude/rules/r.md": SCOPED_RULE, ".claude/skills/ship/SKILL.md": LONG_SKILL})
    (context,) = json.loads(
        project.run_in_process("context", "--agent=claude", "--format=json").stdout
    )
    common_fields = {"when": "start", "truncated": False, "via": None}
    skill = ".claude/skills/ship/SKILL.md"
    assert context.keys() == {"agent", "tokens", "files", "later", "unread"}
    assert (context["agent"], context["tokens"]) == ("claude", 7 + 100 + 4)
    assert context["files"] == [
        {**common_fields, "path": "CLAUDE.md", "kind": "instructions", "tokens": 7},
        {**common_fields, "path": "a.md", "kind": "import", "tokens": 100, "via": "CLAUDE.md"},
        {**common_fields, "path": skill, "kind": "skill", "tokens": 4},
    ]
    assert context["later"] == [
        {"path": ".claude/rules/r.md", "tokens": 3, "trigger": "on a read of src/**"},
        {"path": "web/CLAUDE.md", "tokens": 10, "trigger": "on a read in web/"},
        {"path": skill, "tokens": 125, "trigger": "when it is called"},
    ]
    assert [(row["path"], row["reason"]) for row in context["unread"]] == [
        ("gone.md", "missing-file"),
        ("AGENTS.md", "shadowed"),
    ]
    assert context == get_context().as_json()


def test_read_loads_matching_deferred_files(project):
    project.write({".claude/rules/r.md": SCOPED_RULE, "src/CLAUDE.md": "Here", "src/a.py": ""})
    context = get_context(reads="src/a.py")
    assert context.later == [] and get_loaded_files(context) == {
        ".claude/rules/r.md": ("rule", "read", None),
        "src/CLAUDE.md": ("instructions", "read", None),
    }


def test_codex_omits_nested_file_on_read(project):
    project.write({"AGENTS.md": "Top", "src/AGENTS.md": "Here", "src/a.py": ""})
    assert get_context(agent="codex").later == get_context(agent="codex").unread == []
    assert get_omission_reasons(get_context(agent="codex", reads=["src/a.py"])) == {
        "src/AGENTS.md": "other-folder"
    }


def test_import_outside_start_directory_needs_approval(project):
    project.write({"web/CLAUDE.md": "@../docs/web.md", "docs/web.md": "Web"})
    assert get_omission_reasons(get_context("web")) == {"docs/web.md": "needs-approval"}
    assert "loads only after you approve it" in get_context("web").unread[0].message
    assert "docs/web.md" in [file.path for file in get_context().later]


def test_import_of_scoped_rule_loads_at_start(project):
    project.write({".claude/rules/r.md": f"{SCOPED_RULE}\n@../../guide.md", "guide.md": "Guide"})
    assert get_loaded_files(get_context()) == {
        "guide.md": ("import", "start", ".claude/rules/r.md")
    }


def test_copilot_does_not_load_mentions_in_rule(project):
    project.write(
        {".github/instructions/go.instructions.md": "See @docs/go.md", "docs/go.md": "Go"}
    )
    assert list(get_loaded_files(get_context(agent="copilot"))) == [
        ".github/instructions/go.instructions.md"
    ]


def test_token_count_excludes_stripped_text(project):
    project.write({"AGENTS.md": "---\na: b\n---\n<!-- " + "x" * 400 + " -->\nFour"})
    assert (get_context().tokens, get_context(agent="codex").tokens) == (1, 107)


def test_file_sent_twice_is_listed_once_and_counted_twice(project):
    project.write({"AGENTS.md": "x" * 400, "CLAUDE.md": "@AGENTS.md"})
    tokens = {name: get_context(agent=name).tokens for name in ("claude", "copilot")}
    assert tokens == {"claude": 103, "copilot": 203}
    project.write({"CLAUDE.md": "x" * 400})
    assert get_context(agent="copilot").tokens == 100  # Copilot omits identical content


def test_codex_truncates_deepest_file_first(project):
    project.write({"AGENTS.md": "x" * 30_000, "a/AGENTS.md": "y" * 5000, "a/b/AGENTS.md": "z"})
    context = get_context("a/b", "codex")
    assert [(file.tokens, file.truncated) for file in context.files] == [(7500, False), (692, True)]
    assert get_omission_reasons(context) == {"a/b/AGENTS.md": "past-cap"}


def test_secret_is_counted_but_not_shown(project):
    project.write({"CLAUDE.md": "@.env", ".env": "TOKEN=" + "p" * 34})
    context = get_context(expand=True)
    assert context.files[1][:4] == (".env", "import", "start", 10) and not context.unread
    assert "TOKEN" not in context.text and "not shown here" in context.text


def test_home_and_parent_directories_require_allow_outside(project):
    project.write({"AGENTS.md": "Team", "../CLAUDE.md": "Up", "../home/.claude/CLAUDE.md": "Mine"})
    assert list(get_loaded_files(get_context())) == ["AGENTS.md"]
    assert list(get_loaded_files(get_context(allow_outside=True))) == [
        "../home/.claude/CLAUDE.md",
        "../CLAUDE.md",
    ]


def test_agents_are_detected_from_nested_marker_files(project):
    assert atpath.context() == []
    project.write({"AGENTS.md": "Team", "web/GEMINI.md": "Web", "test/fixtures/QWEN.md": "Data"})
    assert [context.agent for context in atpath.context()] == ["claude", "gemini", "codex"]


@pytest.mark.parametrize(
    ("header", "expected_cursor", "expected_vscode"),
    [
        ("alwaysApply: true\napplyTo: '**'", "start", "start"),
        ("globs: *.py, *.ts\napplyTo: 'docs/**, API/*.py'", "read", "read"),
        ("globs: *.ts\napplyTo: './src/**'", None, None),
        ("description: Money", None, None),
    ],
)
def test_cursor_and_vscode_load_rules_by_front_matter(
    project, header, expected_cursor, expected_vscode
):
    rules = {"cursor": ".cursor/rules/r.mdc", "vscode": ".github/instructions/r.instructions.md"}
    project.write(dict.fromkeys(rules.values(), f"---\n{header}\n---\nText") | {"src/api/a.py": ""})
    entries = [
        get_loaded_files(get_context(agent=name, reads="src/api/a.py")).get(rules[name])
        for name in rules
    ]
    assert [row and row[1] for row in entries] == [expected_cursor, expected_vscode]
