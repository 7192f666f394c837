"""`textDocument/rename` on a reference. test_edits.py has the cases that also run on Windows."""

import pytest
from pygls.exceptions import JsonRpcException


async def test_rename_updates_selected_reference_regardless_of_context(editor, project):
    project.write({"a.py": "", "CLAUDE.md": ""})
    for marked_text in ("Never import `a$0.py`", "Run `python a$0.py -v`"):
        text_change, _ = await editor.rename("CLAUDE.md", marked_text, "b.py")
        assert editor.get_edited_text("CLAUDE.md", text_change.edits) == marked_text.replace(
            "a$0", "b"
        )


async def test_rename_rejects_target_that_reference_cannot_express(editor, project):
    project.write({"a.md": "", "GEMINI.md": ""})
    expected_errors = {
        "`docs/c.md`": "Markdown around it",
        "(docs/c.md)": "Markdown around it",
        ".git/x.md": "version control",
        "docs/.GIT/x.md": "version control",
        "my a.md": "Cannot rename. GEMINI.md: .* no spelling of my a.md .* Gemini CLI",
    }
    for new_name, expected_error in expected_errors.items():
        with pytest.raises(JsonRpcException, match=expected_error):
            await editor.rename("GEMINI.md", "@a$0.md", new_name)
    assert not editor.client.messages
