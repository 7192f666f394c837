"""Links, `#file:` variables, plain paths and scope patterns get the same features as mentions."""

import pytest
from lsprotocol import types

from projects import format_numbered_lines

COPILOT_PROMPT = ".github/prompts/r.prompt.md"
RULE = ".claude/rules/r.md"
REFERENCE_CASES = [
    ("CLAUDE.md", "See `src/$0a.py`"),
    ("CLAUDE.md", "See ./src/$0a.py:2."),
    ("CLAUDE.md", "See [it](src/$0a.py#L2)"),
    (COPILOT_PROMPT, "See #file:../../src/$0a.py"),
    (".cursor/rules/r.mdc", "---\nalwaysApply: true\n---\n[it](mdc:src/$0a.py)"),
]


@pytest.mark.parametrize(("name", "marked_text"), REFERENCE_CASES)
async def test_each_kind_has_hover_definition_and_references(editor, project, name, marked_text):
    project.write({"src/a.py": format_numbered_lines(3), "GEMINI.md": "@src/a.py", name: ""})
    assert "line 2" in await editor.hover(name, marked_text)
    cursor = editor.set_text(name, marked_text)
    definition = await editor.client.text_document_definition_async(types.DefinitionParams(*cursor))
    assert editor.get_uri("src/a.py") in str(definition)
    params = types.ReferenceParams(types.ReferenceContext(False), *cursor)
    references = await editor.client.text_document_references_async(params)
    assert {location.uri for location in references} == {
        editor.get_uri(name),
        editor.get_uri("GEMINI.md"),
    }


@pytest.mark.parametrize(("name", "marked_text"), REFERENCE_CASES)
async def test_rename_on_each_kind_moves_file(editor, project, name, marked_text):
    project.write({"src/a.py": format_numbered_lines(3), name: ""})
    text_before_path = marked_text.partition("$0")[0].rpartition("src/")[0]
    new_path = "../../src/b.py" if "../" in text_before_path else "src/b.py"
    changes = await editor.rename(name, marked_text, new_path)
    (move,) = (change for change in changes if isinstance(change, types.RenameFile))
    assert (move.old_uri, move.new_uri) == (editor.get_uri("src/a.py"), editor.get_uri("src/b.py"))


async def test_move_preserves_path_style_of_each_kind(editor, project):
    prompts = {
        "CLAUDE.md": "`src/` and ./src/a.py:2, [it](src/a.py#L2), but src alone is a word",
        COPILOT_PROMPT: "#file:../../src/a.py",
        RULE: '---\npaths:\n  - "src/**/*.py"\n---\nBe brief',
    }
    project.write({"src/a.py": format_numbered_lines(3), **prompts})
    assert await editor.preview_move("src", "apps/src") == {
        name: text.replace("src/", "apps/src/") for name, text in prompts.items()
    }


async def test_file_variable_completes_relative_to_prompt_directory(editor, project):
    project.write({"src/shopping_cart.py": "", "src/other.py": "", COPILOT_PROMPT: ""})
    completed_text = await editor.accept_completion(COPILOT_PROMPT, "Read #file:shcart$0")
    assert completed_text.strip() == "Read #file:../../src/shopping_cart.py"
