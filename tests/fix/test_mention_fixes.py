"""Fixes to the syntax, case and base directory of a mention."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from atpath.api.options import create_revision
from atpath.base.edits import apply_edits
from atpath.fix.edit_context import create_edit_context
from atpath.fix.fixer import Fixer
from atpath.lint.check_runner import CheckRunner
from projects import Directory, format_numbered_lines, run_idempotent_fix
from samples import COMMAND_PATH, get_seed_count

SKILL_PATH = ".claude/skills/s/SKILL.md"
FILES = ["docs/style.md", "rules.md", "plan b.md", "1st.md", "docs/café.md", "docs/a_b.md", "a.py"]
MENTION_FORMATS = [
    *("@{}", '@"{}"', "@'{}'", "@/{}", "@./{}", "@{}:2-3", "@{}#L2-L3", "@{}#top"),
    *(
        lambda p: "@" + p.replace(" ", "\\ "),
        lambda p: "@" + p.replace("/", "\\"),
        lambda p: f"@{p.title()}",
    ),
]
INLINE_TEMPLATES = [
    "{}",
    "{}.",
    "({})",
    "**{}**",
    "_see {}_",
    "x:{}",
    "看{}，",
    "|{}|",
    "{}'s",
    "<b>{}</b>",
    "[{}](u)",
]
BLOCK_TEMPLATES = [
    "{}",
    "- {}",
    "> {}",
    "# {}",
    "<a>\n{}\n</a>",
    "<div>{}</div>",
    "- <a>\n  {}\n  </a>",
    "> <a>\n> {}",
]
PROMPTS = [
    "a.prompt.md",
    "CLAUDE.md",
    ".claude/CLAUDE.md",
    COMMAND_PATH,
    "GEMINI.md",
    "docs/QWEN.md",
]
MENTION_PARTS = st.tuples(
    *map(st.sampled_from, (FILES, MENTION_FORMATS, INLINE_TEMPLATES, BLOCK_TEMPLATES))
)


def list_fixes(directory, name):
    run = CheckRunner(create_revision({}))
    run.load_paths([str(directory / name)])
    file = run.get_prompt_file(str(directory / name))
    fixer = Fixer(create_edit_context(run, file))
    return [
        (diagnostic, fix)
        for diagnostic in run.get_violations(file.real_path)
        for fix in fixer.find_all_fixes(diagnostic)
    ]


@pytest.fixture(scope="module")
def shared_project(tmp_path_factory):
    files = dict.fromkeys(FILES, format_numbered_lines(9))
    return Directory(tmp_path_factory.mktemp("project").resolve()).write(
        {**files, "atpath.toml": ""}
    )


@pytest.mark.parametrize(
    ("name", "before", "code", "after"),
    [
        (".claude/CLAUDE.md", "@docs/style.md", "wrong-base", "@../docs/style.md"),
        ("CLAUDE.md", "@/docs/style.md", "wrong-base", "@docs/style.md"),
        (SKILL_PATH, "@ref.md", "wrong-base", "@${CLAUDE_SKILL_DIR}/ref.md"),
        ("CLAUDE.md", "Obey @a.py: no", "touching-text", "Obey @a.py : no"),
        ("CLAUDE.md", "(@rules.md)", "touching-text", "( @rules.md )"),
        ("GEMINI.md", "请看@rules.md。", "touching-text", "请看 @rules.md 。"),
        ("a.prompt.md", "Rules:@rules.md", "touching-text", "Rules: @rules.md"),
        ("CLAUDE.md", "@plan b.md", "unsupported-syntax", "@plan\\ b.md"),
        (COMMAND_PATH, "@plan b.md", "unsupported-syntax", '@"plan b.md"'),
        ("a.prompt.md", "@plan%20b.md:2", "unsupported-syntax", '@"plan b.md":2'),
        (COMMAND_PATH, "@rules.md:2-3", "unsupported-syntax", "@rules.md#L2-3"),
        (COMMAND_PATH, "@rules.md#L2-L3", "unsupported-syntax", "@rules.md#L2-3"),
        ("CLAUDE.md", "@rules.md#L2-3", "unsupported-syntax", "@rules.md (lines 2-3)"),
        ("GEMINI.md", "@1st.md", "unsupported-syntax", "@./1st.md"),
        ("CLAUDE.md", "@docs\\style.md", "unsupported-syntax", "@docs/style.md"),
        (
            ".gemini/commands/a.toml",
            'prompt = "@rules.md"',
            "unsupported-syntax",
            'prompt = "@{rules.md}"',
        ),
        ("CLAUDE.md", "@Docs/Style.md", "wrong-case", "@docs/style.md"),
        ("CLAUDE.md", unicodedata.normalize("NFD", "@docs/café.md"), "wrong-case", "@docs/café.md"),
        (COMMAND_PATH, "**@rules.md**", "hidden-by-markup", "@rules.md"),
        ("CLAUDE.md", "|@rules.md|", "hidden-by-markup", "| @rules.md |"),
        ("CLAUDE.md", "<a>\n@rules.md\n</a>", "hidden-by-markup", "<a>\n\n@rules.md\n\n</a>"),
        (
            "CLAUDE.md",
            "<a>\n- @rules.md\n- @1st.md\n</a>",
            "hidden-by-markup",
            "<a>\n\n- @rules.md\n- @1st.md\n</a>",
        ),
        (".claude/CLAUDE.md", 'See @"plan b.md".', "wrong-base", "See @../plan\\ b.md."),
    ],
)
def test_fix_rewrites_mention(project, name, before, code, after):
    project.write(dict.fromkeys((*FILES, ".claude/skills/s/ref.md"), format_numbered_lines(9)))
    assert set(project.get_codes(before, name)) == {code}
    assert project.run_in_process("check", "--fix").returncode == 0
    assert (project / name).read_text(encoding="utf-8") == after


@settings(max_examples=get_seed_count(100, thorough=400))
@given(
    st.sampled_from(PROMPTS),
    st.lists(MENTION_PARTS, min_size=1, max_size=3, unique_by=lambda p: p[0]),
)
def test_safe_fix_removes_only_its_diagnostic_and_loads_intended_file(shared_project, name, parts):
    text, intended_paths = "", {}
    for path, mention_format, inline_template, block in parts:
        mention = mention_format(path) if callable(mention_format) else mention_format.format(path)
        paragraph = block.format(inline_template.format(mention))
        intended_paths[len(text) + paragraph.index("@")] = path
        text += paragraph + "\n\n"
    before = shared_project.get_codes(text, name)
    for diagnostic, fix in list_fixes(shared_project, name):
        if fix.applicability == "safe":
            fixed, remaining_codes = apply_edits(text, fix.edits), before.copy()
            remaining_codes.remove(diagnostic.code)
            assert sorted(shared_project.get_codes(fixed, name)) == sorted(remaining_codes)
            assert intended_paths[diagnostic.start] in shared_project.get_attached_paths(
                fixed, name
            )
    (shared_project / name).unlink()


def test_inserted_blank_lines_do_not_split_words_in_long_line(project):
    words = "unbroken " * 100
    project.write({"a.md": "", "CLAUDE.md": f"<a>\n{words}@a.md\n"}).run_in_process(
        "check", "--fix"
    )
    assert (project / "CLAUDE.md").read_text() == f"<a>\n{words}\n\n@a.md\n"


def test_suggestion_is_offered_but_not_applied(project):
    project.write(
        {"other/a.md": "A", "docs/styles.md": "", "CLAUDE.md": "@docs/a.md @docs/style.md"}
    )
    project.write({"GEMINI.md": "Install @types/node."})
    titles = [
        (fix.title, fix.applicability)
        for name in ("CLAUDE.md", "GEMINI.md")
        for _, fix in list_fixes(project, name)
    ]
    assert titles == [
        ("Change to @other/a.md (+1 token)", "suggestion"),
        ("Change to @docs/styles.md", "suggestion"),
        ("Wrap in backticks", "unsafe"),
    ]
    assert project.run_in_process("check", "--diff").stdout == ""


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("CLAUDE.md", "@Docs/guide.md#install", "@docs/guide.md#install"),
        ("a.prompt.md", "@Docs/guide.md:2:15", "@docs/guide.md:2:15"),
        ("CLAUDE.md", "@a.md:2:15", "@a.md (line 2:15)"),
        (COMMAND_PATH, "@a.md:2:15", "@a.md#L2 (column 15)"),
        ("GEMINI.md", "@a.md#install", "@a.md (#install)"),
        ("GEMINI.md", "**Always read @a.md**", "**Always read** @a.md"),
        ("GEMINI.md", "*Read @a.md.* Go", "*Read* @a.md . Go"),
        ("GEMINI.md", "**@a.md**.", "@a.md ."),
        ("GEMINI.md", "**@a.md is the law**", "@a.md **is the law**"),
        ("GEMINI.md", "~~not @a.md~~", "~~not @a.md~~"),
        ("GEMINI.md", "**Read _all of @a.md_**", "**Read _all of_** @a.md"),
        ("CLAUDE.md", "@docs\\Guide.md", "@docs/guide.md"),
    ],
)
def test_fix_preserves_suffix_and_emphasis(project, name, before, after):
    project.write(
        {"docs/guide.md": format_numbered_lines(3), "a.md": format_numbered_lines(3), name: before}
    )
    assert run_idempotent_fix(project, name) == after
