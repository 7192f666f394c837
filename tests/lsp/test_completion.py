"""Completion: when the list opens, which items it has, their order and their warnings."""

import time

import pytest
from lsprotocol import types

from projects import format_numbered_lines

PROMPT = "a.prompt.md"
SAMPLE_PATHS = [
    *("docs/guide.md", "src/cart.py", "src/__init__.py", "文档/设计.md"),
    *("src/app/components/Modal.tsx", ".claude/skills/tidy/SKILL.md"),
]


@pytest.fixture
def sample_project(project):
    return project.write(
        dict.fromkeys(SAMPLE_PATHS, format_numbered_lines(4)) | {"logo.png": b"\x89PNG\0"}
    )


@pytest.fixture
def extension_client(sample_project, start_extension_client):
    return start_extension_client()


async def complete_paths(editor, marked_text, name=PROMPT):
    """Return the path of each completion item at the cursor."""
    items = await editor.complete(name, marked_text)
    return [item.detail for item in items or ()]


def complete_items(client, marked_line, name=PROMPT):
    """Return the completion items at `$0` in `marked_line`, or else at its end."""
    before_cursor, _, after_cursor = marked_line.partition("$0")
    client.set_text(name, before_cursor + after_cursor)
    completions = client.request_at("completion", name, 0, len(before_cursor))
    return completions["items"] if completions else []


# When the list opens
async def test_list_is_empty_outside_mention(editor, project):
    project.write({"example.md": ""})
    for text in ("ops@example", "\\@example", "@a then", "```\n@exa$0\n```", "a.", "$HO"):
        assert not await complete_paths(editor, text)
    assert await editor.complete("README.md", "@example") is None


@pytest.mark.parametrize(
    "text",
    [
        *("Read @docs/guide.md", "Read @docs/guide.md.", "(@docs/guide.md)", "@src/cart.py:2"),
        *('@"docs/guide.md$0"', "See @src/cart.py use", "Ask @zq"),
        *("Hey @cart,", "Read @src/cart.py,"),
        *("Use $tidy", "Use $tidy.", "In $HOME"),
    ],
)
def test_list_is_empty_after_complete_path_and_in_prose(extension_client, text):
    assert complete_items(extension_client, text) == []


def test_items_report_whether_typed_text_is_complete(extension_client):
    texts = ("@", "@docs/", "@docs", "Use $", "#file:", "#file:docs/", "@cart", "@docs/g", "$ti")
    flags = [
        {item["data"]["isComplete"] for item in complete_items(extension_client, text)}
        for text in texts
    ]
    assert flags == [{True}] * 6 + [{False}] * 3


def test_complete_path_lists_longer_paths_that_contain_it(extension_client, sample_project):
    sample_project.write(dict.fromkeys(("package.json", "web/package.json", "a.ts", "a.tsx"), ""))
    for text, expected in (
        ("@package.json", ["package.json", "web/package.json"]),
        ("@a.ts", ["a.ts", "a.tsx"]),
    ):
        extension_client.wait_for_workspace()
        items = complete_items(extension_client, text)
        assert [item["detail"] for item in items] == expected
        assert items[0]["data"]["isComplete"]


def test_filter_text_contains_no_space(extension_client, sample_project):
    sample_project.write({"old specs/a b.md": ""})
    assert [" " in item["filterText"] for item in complete_items(extension_client, "@old")] == [
        False,
        False,
    ]


# Which items it has, and in what order
async def test_best_match_is_first_and_dependencies_and_ignored_files_are_omitted(editor, project):
    names = "src/cart.ts", "node_modules/z/cart.ts", "src/chart/art.ts", "src/gen/cart.ts"
    project.write({**dict.fromkeys(names, ""), "src/.gitignore": "gen/", ".agents/tips.md": ""})
    assert await complete_paths(editor, "@cart") == [
        "src/cart.ts",
        "src/chart/",
        "src/chart/art.ts",
    ]
    assert await complete_paths(editor, "@tips") == [".agents/tips.md"]
    for query in ("@HEAD", "@.git/", "@./"):
        assert not [
            path for path in await complete_paths(editor, query) if path.startswith(".git/")
        ]
    assert "src/gen/" not in await complete_paths(editor, "@src/")


async def test_typed_directory_is_listed_even_if_ignored(editor, project):
    project.write({".gitignore": "scratch/", "scratch/b.md": "", "scratch/a.md": ""})
    assert await complete_paths(editor, "@scratch/") == ["scratch/a.md", "scratch/b.md"]


async def test_typed_directory_lists_sources_before_tests(editor, project):
    project.write(dict.fromkeys(("api/route.test.ts", "api/route.ts", "api/util.ts"), ""))
    assert await complete_paths(editor, "@api/") == [
        "api/route.ts",
        "api/util.ts",
        "api/route.test.ts",
    ]


async def test_ties_prefer_open_then_mentioned_then_nearby_files(editor, project):
    directories = ["short", "x/open", "x/mentioned", "x/nearby/here"]
    project.write({f"{directory}/notes.md": "" for directory in directories})
    project.write({"CLAUDE.md": "@x/mentioned/notes.md"})
    await editor.wait_for_workspace()
    editor.set_text("x/open/notes.md", "")
    expected = [f"{directory}/notes.md" for directory in (*directories[1:], directories[0])]
    assert await complete_paths(editor, "@notes", "x/nearby/here/a.prompt.md") == expected
    assert (await complete_paths(editor, "@", "x/nearby/here/a.prompt.md"))[:3] == expected[:3]


def test_project_files_rank_above_vendored_files_and_worktrees_are_omitted(project, start_client):
    project.write({"vendor/pq/user.go": "", "internal/store/db/user.go": ""}).commit()
    project.run_git("worktree", "add", "-q", "trees/fix")
    client = start_client()
    client.wait_for_workspace()
    assert client.complete_paths(PROMPT, "@user") == [
        "internal/store/db/user.go",
        "vendor/pq/user.go",
    ]


async def test_new_file_is_completed_immediately_and_its_diagnostic_clears(editor, project):
    assert await complete_paths(editor, "@draft.md") == []
    await editor.expect_diagnostics(PROMPT, ("missing-file", "@draft.md"))
    project.write({"draft.md": ""})
    assert await complete_paths(editor, "@dra") == ["draft.md"]
    editor.set_text(PROMPT, "@draft.md")
    await editor.expect_diagnostics(PROMPT)


def test_items_follow_disk_without_file_events(project, start_client):
    project.write({"a/b/old.md": "", "a/b/moved.md": "", "a/noisy.md": "", "a/.gitignore": ""})
    client = start_client()
    client.wait_for_workspace()
    assert len(client.complete_paths("p.prompt", "@.md")) == 3
    (project / "a/b/old.md").unlink()
    (project / "a/b/moved.md").rename(project / "a/here.md")
    project.write({"a/b/new.md": "", "a/.gitignore": "noisy.md"})
    expected, deadline = ["a/b/new.md", "a/here.md"], time.monotonic() + 30
    while (actual := sorted(client.complete_paths("p.prompt", "@.md"))) != expected:
        assert time.monotonic() < deadline, actual
        time.sleep(0.1)


async def test_untitled_buffer_completes_workspace_files(editor, project):
    project.write({"a.md": ""})
    items = await editor.complete("untitled:Untitled-1", "@a.m")
    assert [(item.detail, item.kind) for item in items] == [("a.md", types.CompletionItemKind.File)]


# What an item shows
async def test_item_shows_directory_and_file_preview(editor, project):
    project.write({"src/cart.py": "total = 1\n"})
    (item,) = await editor.complete(PROMPT, "@cart")
    assert (item.label, item.label_details.description) == ("cart.py", "src/")
    resolved_item = await editor.client.completion_item_resolve_async(item)
    assert "```python\ntotal = 1\n```" in resolved_item.documentation.value


async def test_item_has_warning_where_mention_would_have_diagnostic(editor, sample_project):
    async def get_warning(name, text):
        item = (await editor.complete(name, text))[0]
        return item.tags and item.label_details.description

    assert await get_warning(PROMPT, "@logo") == "not loaded: a binary file"
    assert not await get_warning(".claude/commands/a.md", "@logo")
    assert not await get_warning("CLAUDE.md", "- See @__init")
    assert await get_warning("CLAUDE.md", "See @__init")
    assert not await get_warning(".claude/agents/a.md", "@logo")


@pytest.mark.parametrize(
    ("name", "text", "expected_warning"),
    [
        (PROMPT, "@long", "too large: the expansion keeps 2,000 lines"),
        (PROMPT, "@wide", "not loaded: too large for max-total-bytes"),
        (PROMPT, "@long$0:1-5", None),
        (".gemini/commands/a.toml", 'prompt = "@{long', "too large: Gemini CLI keeps 2,000 lines"),
        (".claude/commands/a.md", "@wide", "not loaded: too large for Claude Code"),
        ("CLAUDE.md", "@long", None),
    ],
)
async def test_item_has_warning_if_file_is_too_large(editor, project, name, text, expected_warning):
    project.write({"long.md": "x\n" * 2001, "wide.md": ("x" * 999 + "\n") * 300})
    item = (await editor.complete(name, text))[0]
    assert (item.label_details and item.label_details.description) == expected_warning


# What accepting an item inserts
async def test_accepting_item_replaces_only_mention(editor, project):
    project.write({"docs/接口说明.md": "", "lib/io.py": ""})
    for query in ("接", "接口"):
        actual = await editor.accept_completion(PROMPT, f"😀\r\n😀请看@{query}$0的内容")
        assert actual == "😀\r\n😀请看@docs/接口说明.md的内容"
    assert await editor.accept_completion(PROMPT, "@lib\\i") == "@lib/io.py"
    assert await editor.accept_completion(PROMPT, "(@io$0) first") == "(@lib/io.py) first"
    assert await editor.accept_completion(PROMPT, "@io$0first") == "@lib/io.py first"
    assert await editor.accept_completion(PROMPT, "@lib/i$0o.py.") == "@lib/io.py."
    absolute_query = f"@{project.root.as_posix()}/lib/io.p"
    assert await editor.accept_completion(PROMPT, absolute_query) == "@lib/io.py"


ACCEPTANCE_CASES = [
    (PROMPT, "@docs/gui$0d.md", "@docs/guide.md"),
    (PROMPT, "@docs/$0guide.md", "@docs/guide.md"),
    (PROMPT, "@文档/设$0计.md", "@文档/设计.md"),
    (PROMPT, "@src/ca$0r.py:2-3.", "@src/cart.py:2-3."),
    (PROMPT, "@car$0:2-3", "@src/cart.py:2-3"),
    (PROMPT, "Read @docs/$0the rest", "Read @docs/guide.md the rest"),
    (PROMPT, "Use $ti$0the rest", "Use $tidy the rest"),
    ("CLAUDE.md", "(@car$0)", "( @src/cart.py )"),
    ("CLAUDE.md", "Read @gui$0.", "Read @docs/guide.md."),
    ("CLAUDE.md", "Read @car$0.", "Read @src/cart.py ."),
    ("CLAUDE.md", "请看@gui$0。", "请看 @docs/guide.md 。"),
    ("CLAUDE.md", "<rules>\n@gui$0\n</rules>", "<rules>\n\n@docs/guide.md\n</rules>"),
    (".gemini/commands/a.toml", 'prompt = "@{gui$0"', 'prompt = "@{docs/guide.md}"'),
]


async def test_accepting_item_inserts_mention_without_diagnostics(editor, sample_project):
    for name, marked_text, expected_text in ACCEPTANCE_CASES:
        assert await editor.accept_completion(name, marked_text) == expected_text
        editor.set_text(name, expected_text)
        await editor.expect_diagnostics(name)


async def test_mention_uses_base_directory_and_syntax_of_dialect(editor, project):
    project.write({"docs/a.md": "", ".claude/skills/s/ref.md": "", "1st.md": "", "b.mdc": ""})
    assert await editor.accept_completion(".claude/CLAUDE.md", "@a.md") == "@../docs/a.md"
    assert await editor.accept_completion(".claude/CLAUDE.md", "@../docs/") == "@../docs/a.md"
    skill_text = await editor.accept_completion(".claude/skills/s/SKILL.md", "@ref")
    assert skill_text == "@${CLAUDE_SKILL_DIR}/ref.md"
    assert await editor.accept_completion("GEMINI.md", "@1st") == "@./1st.md"
    command_text = await editor.accept_completion(".gemini/commands/a.toml", 'prompt = "@{a.m$0}"')
    assert command_text == 'prompt = "@{docs/a.md}"'
    (item,) = await editor.complete("CLAUDE.md", "@b.md")
    assert item.label_details.description == "not loaded: Claude Code skips this type"


async def test_skill_name_is_completed(editor, project):
    project.write({".agents/skills/tidy/SKILL.md": "Tidy up"})
    assert await editor.accept_completion(PROMPT, "Use $ti") == "Use $tidy"


@pytest.mark.parametrize(
    ("name", "directory_mention", "file_mention"),
    [
        (PROMPT, '@"old specs/"', '@"old specs/a.md"'),
        ("CLAUDE.md", "@old\\ specs/", "@old\\ specs/a.md"),
    ],
)
async def test_completion_continues_into_directory_with_space(
    editor, project, name, directory_mention, file_mention
):
    project.write({"old specs/a.md": ""})
    assert await editor.accept_completion(name, "@old") == directory_mention
    for text in (directory_mention, f"{directory_mention}a", directory_mention.replace("/", "/$0")):
        assert await editor.accept_completion(name, text) == file_mention


def test_directory_with_space_is_escaped_although_secondary_agent_cannot_read_it(
    extension_client, sample_project
):
    sample_project.write({"docs/old specs/a.md": "", ".github/copilot-instructions.md": ""})
    extension_client.wait_for_workspace()
    item = complete_items(extension_client, "@oldsp", "CLAUDE.md")[0]
    assert item["textEdit"]["newText"] == "docs/old\\ specs/"
    (item,) = complete_items(extension_client, "@docs/old\\ specs/", "CLAUDE.md")
    assert item["textEdit"]["newText"] == "docs/old\\ specs/a.md"


def test_cursor_stays_at_end_of_completed_directory(extension_client):
    item = complete_items(extension_client, "@doc$0the rest")[0]
    assert item["textEdit"]["newText"] == "docs/$0 "
