"""The `atpath.expand` command."""

import atpath

PROMPT = "a.prompt.md"


async def test_expand_uses_unsaved_text_and_matches_library(editor, project):
    project.write({PROMPT: "saved", "a.md": "A\n"})
    editor.set_text(PROMPT, "😀 @a.md @no/b.md\r\n")
    expected = atpath.expand(PROMPT, text=editor.texts[PROMPT]).as_json()
    assert await editor.execute_command("atpath.expand", editor.get_uri(PROMPT)) == expected


def test_expand_accepts_unsaved_texts_and_tree_lists_directory_files(project, start_client):
    project.write({"src/a.py": "saved", PROMPT: "@src/", "atpath.toml": 'directories = "read"'})
    client = start_client()
    unsaved_texts = {client.get_uri("src/a.py"): "unsaved"}
    expansion = client.execute_command("atpath.expand", client.get_uri(PROMPT), None, unsaved_texts)
    assert "\nunsaved\n" in expansion["prompt"]
    (directory_row,) = client.execute_command("atpath.tree")[0]["children"]
    assert [row["uri"] for row in directory_row["children"]] == [client.get_uri("src/a.py")]
