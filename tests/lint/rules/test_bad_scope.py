"""The `bad-scope` rule."""

import pytest

import atpath

CLAUDE_RULE, QWEN_RULE = ".claude/rules/r.md", ".qwen/rules/r.md"
COPILOT_RULE, CURSOR_RULE = ".github/instructions/r.instructions.md", ".cursor/rules/r.mdc"
SOURCE_FILES = (
    "src/api/x.ts",
    "src/a.css",
    "app/[id]/page.tsx",
    "app/(shop)/cart.tsx",
    "pkg/lib/y.go",
)


@pytest.fixture(autouse=True)
def _write_source_files(project):
    project.write(dict.fromkeys(SOURCE_FILES, "") | {".gitignore": "dist/"})


def format_rule(header):
    return f"---\n{header}\n---\n\nText\n"


@pytest.mark.parametrize(
    ("name", "header", "span_text", "expected_header"),
    [
        (CLAUDE_RULE, 'globs: "**/*.css"', "globs", 'paths: "**/*.css"'),
        (CLAUDE_RULE, "description: é\nglobs: *.css", "globs", "description: é\npaths: *.css"),
        (CLAUDE_RULE, "applyTo:\n  - src/**", "applyTo", "paths:\n  - src/**"),
        (CLAUDE_RULE, "paths:\n  - **/*.ts", "paths", 'paths:\n  - "**/*.ts"'),
        (CLAUDE_RULE, "paths: ./src/**", "./src/**", "paths: src/**"),
        (CLAUDE_RULE, "paths: 'src\\api\\*.ts'", "src\\api\\*.ts", "paths: 'src/api/*.ts'"),
        (CLAUDE_RULE, 'paths: "app/[id]/**"', "app/[id]/**", 'paths: "app/\\\\[id\\\\]/**"'),
        (CLAUDE_RULE, "paths: src/**.ts", "src/**.ts", "paths: src/**/*.ts"),
        (f"pkg/{CLAUDE_RULE}", "paths: pkg/lib/**", "pkg/lib/**", "paths: lib/**"),
        (QWEN_RULE, 'paths: "*.ts"', "*.ts", 'paths: "**/*.ts"'),
        (QWEN_RULE, "paths: src/**, app/**", "src/**, app/**", 'paths: ["src/**", "app/**"]'),
        (QWEN_RULE, "paths: app/(shop)/**", "app/(shop)/**", "paths: app/\\(shop\\)/**"),
        (COPILOT_RULE, 'globs: "src/**"', "globs", 'applyTo: "src/**"'),
        (COPILOT_RULE, 'applyTo: "app/**, src/"', "src/", 'applyTo: "app/**, src/**"'),
        (COPILOT_RULE, "applyTo: /src/**", "/src/**", "applyTo: src/**"),
        (CURSOR_RULE, "paths: src/**", "paths", "globs: src/**"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_misparsed_scope_is_fixed(project, name, header, span_text, expected_header, newline):
    assert project.check(format_rule(header).replace("\n", newline), name) == [
        ("bad-scope", "warning", span_text)
    ]
    assert project.run_in_process("check", "--fix").returncode == 0
    assert (project / name).read_bytes().decode() == format_rule(expected_header).replace(
        "\n", newline
    )


def test_fix_removes_blank_line_before_front_matter(project):
    assert project.get_codes("\n" + format_rule("paths: src/**"), CLAUDE_RULE) == ["bad-scope"]
    project.run_in_process("check", "--fix")
    assert (project / CLAUDE_RULE).read_text() == format_rule("paths: src/**")


def test_fix_adds_key_to_rule_shared_by_two_agents(project):
    project.write({CURSOR_RULE: format_rule("globs: src/**,app/**"), ".claude/rules/own.md": "Own"})
    (project / CLAUDE_RULE).symlink_to(f"../../{CURSOR_RULE}")
    assert project.run_in_process("check", "--fix").returncode == 0
    assert (project / CURSOR_RULE).read_text() == format_rule(
        'paths: "src/**, app/**"\nglobs: src/**,app/**'
    )


def test_key_fix_is_unsafe_if_rule_would_never_load(project):
    project.write({CLAUDE_RULE: format_rule("globs: gone/**")})
    assert "unsafe fix: Use `paths`" in project.run_in_process("check", "--fix").stdout
    assert (project / CLAUDE_RULE).read_text() == format_rule("globs: gone/**")


def test_negated_pattern_that_widens_scope_is_warning(project):
    header = 'KEY: ["**/*.ts", "!**/x.ts"]'
    assert project.get_codes(format_rule(header.replace("KEY", "paths")), CLAUDE_RULE) == []
    assert project.check(format_rule(header.replace("KEY", "paths")), QWEN_RULE) == [
        ("bad-scope", "warning", "!**/x.ts")
    ]


@pytest.mark.parametrize(
    ("header", "span_text"),
    [
        ("paths: server/**/*.sql", "server/**/*.sql"),
        ('paths: ["src/**", "server/**"]', "server/**"),
        ('paths: "**/*.cs, **/*.csproj"', "**/*.cs"),
    ],
)
def test_unmatched_scope_gets_one_information_diagnostic(project, header, span_text):
    project.write({"apps/server/a.sql": ""} if "sql" in header else {})
    assert project.check(format_rule(header), CLAUDE_RULE) == [
        ("bad-scope", "information", span_text)
    ]


@pytest.mark.parametrize(
    ("name", "header"),
    [
        (CLAUDE_RULE, 'paths: ["**/*.ts", "**/*.mts"]'),
        (CLAUDE_RULE, "paths: dist/**"),
        (CLAUDE_RULE, 'globs: "**/*"'),
        (CLAUDE_RULE, "globs: src/**\nalwaysApply: true"),
        (CLAUDE_RULE, "globs: src/**\npaths: src/**"),
        (CLAUDE_RULE, "description: Use when: testing\npaths: **/*.ts"),
        (CLAUDE_RULE, "paths:"),
        (COPILOT_RULE, "description: On request"),
        (CURSOR_RULE, "description:\nglobs: *.ts,*.css\nalwaysApply: false"),
        (CURSOR_RULE, "globs: ./src/**"),
        (".claude/skills/s/SKILL.md", "description: d\nglobs: src/**"),
    ],
)
def test_valid_scope_is_not_reported(project, name, header):
    assert project.check(format_rule(header), name) == []


@pytest.mark.parametrize(
    "value",
    [
        "[" * 50_000,
        "&a [*a, *a]",
        '"' + "*a" * 200 + 'b"',
        '"' + "{a,b}" * 100 + '"',
        '"{1..999999999}"',
        '"' + "{" * 900 + '"',
        '"\\0 \\ud800 [z-a] \\\\"',
        "!!python/object/apply:os.abort []",
        "../../**",
    ],
    ids=lambda value: value[:20],
)
def test_pathological_scope_does_not_hang_or_raise(project, value):
    project.write(
        {name: format_rule(f"paths: {value}") for name in (CLAUDE_RULE, QWEN_RULE, COPILOT_RULE)}
    )
    project.write({"a" * 200: ""})
    assert {d.code for d in atpath.check()} <= {"bad-scope"}
    assert len(atpath.context(reads="a" * 200)) == 4


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ('---\nKEY: "src/**"\n\nText\n', "no closing `---`"),
        ('---\nKEY: "src/**"\n...\nText\n', "no closing `---`"),
        ("---\r\nKEY:\r\n  - src/**\r\n# Title\r\nText\r\n", "no closing `---`"),
        ('# Title\n\n---\nKEY: "src/**"\n---\nText\n', "below a heading"),
        ('<!--\ngenerated\n-->\n---\ndescription: d\nKEY: "src/**"\n---\n', "or a comment"),
        ('KEY: "src/**"\n---\nText\n', "no opening `---`"),
        ("KEY: src/**\n\nText\n", "no opening `---`"),
        ('+++\nKEY = ["src/**"]\n+++\nText\n', "no opening `---`"),
        (format_rule('KEY = ["src/**"]'), "followed by `=`"),
        (format_rule('KEY = [\n  "src/**",\n]'), "followed by `=`"),
        (format_rule('KEY\uff1a "src/**"'), "followed by `\uff1a`"),
        (format_rule("KEY:\n  * src/**\n  * app/**"), "start with `*`"),
        (format_rule('KEY:\n* "src/**"'), "start with `*`"),
        (format_rule("KEY:\n  + src/**"), "start with `+`"),
        (format_rule('KEY:\n  include: "src/**"'), "start with `include:`"),
        (format_rule('KEY: "src/**"').replace("\n", "\r"), "CR line endings"),
    ],
)
@pytest.mark.parametrize(
    ("name", "key"), [(CLAUDE_RULE, "paths"), (COPILOT_RULE, "applyTo"), (CURSOR_RULE, "globs")]
)
def test_malformed_scope_warns_with_its_cause(project, name, key, text, expected_message):
    assert project.check(text.replace("KEY", key), name) == [("bad-scope", "warning", key)]
    assert expected_message in atpath.check()[0].message


def test_horizontal_rule_does_not_count_as_closing_delimiter(project):
    project.write({CLAUDE_RULE: '---\npaths: "src/**"\n\nSome text.\n\n---\n\nMore text.\n'})
    (diagnostic,) = atpath.check()
    assert "no closing `---`" in diagnostic.message


def test_missing_space_after_colon_warns(project):
    assert project.check(format_rule('paths:"src/**"'), CLAUDE_RULE) == [
        ("bad-scope", "warning", "paths")
    ]


@pytest.mark.parametrize(
    "text",
    [
        '# Title\n\n```yaml\n---\npaths: "src/**"\n---\n```\n',
        '```\npaths: "src/**"\n```\n',
        '# Title\n\n    ---\n    paths: "src/**"\n    ---\n',
        'Write a scope like this:\n\n---\npaths: "src/**"\n---\n',
        "# Title\n\npaths: src/** holds the code\n",
        "# Title\n\n---\n\nPath: src/api/x.ts\n",
        "# Title\n---",
        "Path: src/api/x.ts\n\nText\n",
        "---\ndescription: d\n---\npaths: src/**\n",
        format_rule("description: |\n  paths = src/**"),
        format_rule('paths = ["**"]'),
        format_rule('globs = "src/**"\nalwaysApply = true'),
        format_rule('globs: "app/**"\npaths: src/**'),
    ],
)
def test_text_resembling_scope_is_not_reported(project, text):
    assert project.check(text, CLAUDE_RULE) == []


@pytest.mark.parametrize(
    ("header", "expected_header"),
    [
        ("paths: \u201csrc/**\u201d", "paths: src/**"),
        ("paths: \u201c**/*.ts\u201d", 'paths: "**/*.ts"'),
        ("paths:\n  - \u2018src/**\u2019", "paths:\n  - src/**"),
        ("paths: [\u201csrc/**\u201d, \u201capp/**\u201d]", "paths: [src/**, app/**]"),
    ],
)
def test_curly_quotes_around_pattern_are_fixed(project, header, expected_header):
    assert {severity for _, severity, _ in project.check(format_rule(header), CLAUDE_RULE)} == {
        "warning"
    }
    assert project.run_in_process("check", "--fix").returncode == 0
    assert (project / CLAUDE_RULE).read_text(encoding="utf-8") == format_rule(expected_header)


def test_curly_quotes_warn_when_no_file_matches(project):
    pattern = "\u201cgone/**\u201d"
    assert project.check(format_rule(f"paths: {pattern}"), CLAUDE_RULE) == [
        ("bad-scope", "warning", pattern)
    ]


@pytest.mark.parametrize(
    ("directory", "is_checked"),
    [
        *((name, True) for name in ("email", "email-templates", "apps/lightfixture", "mytemplate")),
        *((name, False) for name in ("templates/app", "test-fixtures", "a/__fixtures__/b")),
        *((name, False) for name in ("testdata", "_templates", "Tests/Fixtures")),
    ],
)
def test_sample_directories_match_by_whole_name(project, directory, is_checked):
    codes = project.get_codes(format_rule("globs: src/**"), f"{directory}/{CLAUDE_RULE}")
    assert codes == (["bad-scope"] if is_checked else [])


def test_qwen_accepts_scope_with_cr_line_endings(project):
    assert project.check(format_rule('paths: "src/**"').replace("\n", "\r"), QWEN_RULE) == []
