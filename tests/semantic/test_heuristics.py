"""Heuristics that distinguish project paths from packages, commands, examples and prose."""

import pytest

import atpath
from projects import list_diagnostics, move_with_git
from samples import COMMAND_PATH, SOURCE_CODE, generate_source


@pytest.mark.parametrize(
    "text",
    [
        "Plan: move `src/old.py` to `lib/new.py`.",
        "`src/old.py` becomes lib/new.py",
        "TODO: rename src/old.py",
        "Never import `src/old.py`",
        "Do not use `src/old.py` in new code",
        "- 2025-03-01: sped up `src/old.py`",
        "- Fixed a crash in `src/old.py`",
        "## [1.2.0] - 2025-03-01\n\n- Faster `src/old.py`",
        "## Changelog\n\nThe first version had only `src/old.py`",
        "We use a client/server design",
        "Respect the client/server split",
    ],
)
def test_moved_path_is_not_reported_in_plan_prohibition_or_changelog(project, text):
    files = {"src/old.py": generate_source("x"), "client/server/a.py": generate_source("y")}
    project.write({**files, "CLAUDE.md": text}).commit()
    move_with_git(move_with_git(project, "src/old.py", "lib/new.py"), "client", "web")
    assert list_diagnostics() == []


@pytest.mark.parametrize("is_written_later", [False, True])
@pytest.mark.parametrize("reference", ["@docs/style.md", "[the guide](docs/style.md)"])
@pytest.mark.parametrize(
    "sentence",
    [
        "Write code according to {}",
        "Read {} when any test fails",
        "Read {} if it exists",
        "Create {}",
    ],
)
def test_wording_does_not_lower_severity_of_deleted_target(
    project, sentence, reference, is_written_later
):
    prompt = {"CLAUDE.md": sentence.format(reference)}
    project.write({"docs/style.md": "Use tabs", **({} if is_written_later else prompt)}).commit()
    project.run_git("rm", "-q", "docs/style.md")
    project.commit().write(prompt)
    assert list_diagnostics() == [("CLAUDE.md", "missing-file", "warning")]


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        ("Write code according to @docs/style.md", "warning"),
        ("Read @docs/style.md when any test fails", "warning"),
        ("If @docs/style.md says so, use tabs", "warning"),
        ("If @docs/style.md exists, follow it", "information"),
        ("Read @docs/style.md if any.", "information"),
        ("Write the plan to @docs/style.md", "information"),
    ],
)
def test_wording_lowers_severity_of_target_that_never_existed(project, text, severity):
    assert project.check(text, "CLAUDE.md") == [("missing-file", severity, "@docs/style.md")]


def test_extension_distinguishes_file_name_from_dotted_word(project):
    files = "@deploy.sh @main.go @server.js @spec.pdf @banner.jpg @Program.cs @util.h @app.dart"
    words = "@Next.js @node.js @user.id @mock.patch @example.org @app.route @john.doe"
    project.write({"other.js": ""})
    assert [row[2] for row in project.check(f"{files} {words}", "CLAUDE.md")] == files.split()


@pytest.mark.parametrize(
    "text",
    [
        "- **paths**: (no @acme/* deps)",
        "5. @shared/_, @features/_",
        "Use @supabase/ssr and @acme/a, or @acme/a/dist/x.js. Ask @Sam about @Next.js",
        'gemini -p "@src/ @lib/ @gone/a.md Is it done?"',
        "Run curl -F file=@body.json -d @gone/b.json https://example.test/?q=@gone/c.md",
        "- npx @acme/tool/bin/x.js, then $ echo\n$ cat @gone/a.md",
    ],
)
@pytest.mark.parametrize("name", ["CLAUDE.md", COMMAND_PATH, "a.prompt.md", ".cursor/rules/a.mdc"])
def test_package_names_and_command_arguments_are_not_reported(project, text, name):
    project.write(dict.fromkeys(("supabase/a.sql", "acme/x", "src/a", "lib/a", "body.json"), ""))
    project.write({"packages/a/package.json": '{"name": "@acme/a"}'})
    project.write({"apps/b/package.json": '{"devDependencies": {"@acme/tool": "1"}}'})
    assert project.check(text, name) == []


@pytest.mark.parametrize(
    "text",
    ["Use the --force flag as in @gone/a.md", "- npm scripts are in @gone/a.md", "-See @gone/a.md"],
)
def test_mention_in_prose_about_command_is_reported(project, text):
    assert project.get_codes(text, "CLAUDE.md") == ["missing-file"]


def test_existing_route_directory_is_not_placeholder(project):
    project.write({"app/[...slug]/page.tsx": "", "app/$id/a.ts": ""})
    text = "@app/[...slug]/gone.tsx @app/$id/gone.ts @app/[...other]/a.tsx @app/[...slug]/$NAME.ts"
    assert [span_text for *_, span_text in project.check(text)] == text.split()[:2]


@pytest.mark.parametrize(
    "text",
    [
        "[a](https://example.com/a.md) [b](#top) [c](mailto:a@example.com) [d](/pricing)",
        "[a]({name}.md) [b](path/to/file.md) [c](url)",
        "`[a](gone.md)`\n\n```\n[a](gone.md)\n```",
        "[a](build/out.md)",
        "Cite in this format: [Title](title.pdf)",
        "`src/never.py` and src/never.py were never there",
        "[a](docs/my%20notes.md#top) [b](<docs/my notes.md>)",
    ],
)
def test_urls_placeholders_and_valid_links_are_not_reported(project, text):
    project.write({".gitignore": "build/", "src/a.py": "", "docs/my notes.md": ""})
    project.write({"CLAUDE.md": text}).commit()
    assert list_diagnostics() == []


@pytest.mark.parametrize(
    "phrase", ["Write the plan to", "Never commit a draft or", "Create a plan ("]
)
def test_wording_exempts_only_its_own_occurrence_of_plain_path(project, phrase):
    text = f"{phrase} `docs/plan.md`.\nThen follow `docs/plan.md`."
    project.write({"docs/plan.md": "", "CLAUDE.md": text}).commit().run_git("rm", "docs/plan.md")
    assert [diagnostic.line for diagnostic in atpath.check()] == [2]


@pytest.mark.parametrize(
    ("name", "text", "expected_count"),
    [
        ("CLAUDE.md", "The code is in `src/`", 1),
        (".claude/commands/go.md", "Search `src/` for the pattern", 0),
        (".claude/commands/go.md", "Search `src/a.py` for the pattern", 1),
        ("CLAUDE.md", "```js\nload('src/a.py', 'src/a.py')\n```", 0),
        ("CLAUDE.md", "```js\nload('src/b/c.py')\n```", 1),
        ("CLAUDE.md", '```sh\npython "src/a.py"\n```', 1),
        ("CLAUDE.md", "Give each package a `src/` folder", 0),
        ("CLAUDE.md", "As in [their `src/a.py`](https://example.com/a)", 0),
        ("CLAUDE.md", "See `src/a.py` and [this](https://example.com/a)", 1),
    ],
)
def test_moved_path_is_not_reported_in_example(project, name, text, expected_count):
    move_with_git(
        project.write({"src/a.py": SOURCE_CODE, "src/b/c.py": "", name: text}).commit(),
        "src",
        "core",
    )
    assert len(list_diagnostics()) == expected_count


def test_package_scope_is_not_confused_with_directory_of_same_name(project):
    project.write({"supabase/config.toml": ""})
    assert project.get_codes("@supabase/ssr") == []
    assert project.get_codes("@supabase/supabase-js/dist/a.js") == ["missing-file"]
    project.write({"package.json": '{"dependencies": {"@supabase/supabase-js": "2"}}'})
    assert project.get_codes("@supabase/ssr @supabase/supabase-js/dist/a.js") == []
    assert project.get_codes("@supabase/gone.sql") == ["missing-file"]
