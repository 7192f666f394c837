"""Document links, go to definition and find references."""

from lsprotocol import types

from projects import format_numbered_lines

PROMPT = "a.prompt.md"


async def test_link_definition_and_references_resolve_mention_with_range(editor, project):
    project.write(
        {"a.py": format_numbered_lines(9), "CLAUDE.md": "@n.md", "n.md": "See @./a.py `@a.py`"}
    )
    cursor = editor.set_text(PROMPT, "@a$0.py:4-5 @no/b.py")
    client = editor.client
    (link,) = await client.text_document_document_link_async(
        types.DocumentLinkParams(cursor.document)
    )
    assert link.target == editor.get_uri("a.py") + "#L4"
    definition = await client.text_document_definition_async(types.DefinitionParams(*cursor))
    assert editor.get_range_text("a.py", definition.range) == "line 4\nline 5\n"
    params = types.ReferenceParams(types.ReferenceContext(True), *cursor)
    prompt_reference, imported_reference = await client.text_document_references_async(params)
    assert editor.get_range_text(PROMPT, prompt_reference.range) == "@a.py:4-5"
    assert editor.get_range_text("n.md", imported_reference.range) == "@./a.py"
