"""The commands that format a mention for a file: `atpath.mention` and `atpath.insert`."""

from projects import format_numbered_lines

PROMPT = "a.prompt.md"


async def test_new_mention_is_formatted_for_every_agent(editor, project):
    project.write({"Makefile": "", "my notes.md": ""})
    makefile_uri, prompt_uri = editor.get_uri("Makefile"), editor.get_uri("AGENTS.md")
    assert await editor.accept_completion("AGENTS.md", "@Makef") == "@Makefile"
    assert not (await editor.complete("AGENTS.md", "@notes"))[0].tags
    project.write({"atpath.toml": 'agents = ["claude", "copilot"]'})
    await editor.wait_for_workspace()
    assert await editor.accept_completion("AGENTS.md", "@Makef") == "@./Makefile"
    assert await editor.execute_command("atpath.mention", makefile_uri, prompt_uri) == "@./Makefile"
    (item,) = await editor.complete("AGENTS.md", "@notes")
    assert item.label_details.description == "not loaded: Copilot CLI cannot read this spelling"


def test_mention_is_not_formatted_for_prompt_of_another_project(project, start_client):
    project.write({"CLAUDE.md": "", "web/atpath.toml": "", "web/CLAUDE.md": "", "web/a.md": ""})
    project.write({"b.md": "", "../other/atpath.toml": "", "../other/CLAUDE.md": ""})
    client = start_client()

    def get_mention(file, prompt):
        return client.execute_command(
            "atpath.mention", client.get_uri(file), client.get_uri(prompt)
        )

    assert get_mention("b.md", "../other/CLAUDE.md") is None
    assert get_mention("b.md", "web/CLAUDE.md") is None
    assert get_mention("web/a.md", "CLAUDE.md") == "@web/a.md"


def test_paste_formats_and_pads_mentions_for_target_prompt(project, start_extension_client):
    paths = ["docs/guide.md", "src/cart.py"]
    project.write(dict.fromkeys(paths, format_numbered_lines(4)) | {"logo.png": b"\x89PNG\0"})
    client = start_extension_client()

    def paste_files(name, marked_line, pasted_paths, *line_range):
        """Return (resulting text, *caveats), or None if `name` is not a prompt."""
        client.set_text(name, marked_line.replace("$0", ""))
        cursor = {"line": 0, "character": marked_line.index("$0")}
        selection = {"start": cursor, "end": cursor}
        uris = [client.get_uri(path) for path in pasted_paths]
        insertion = client.execute_command(
            "atpath.insert", client.get_uri(name), selection, uris, *line_range
        )
        return insertion and (marked_line.replace("$0", insertion["text"]), *insertion["caveats"])

    assert paste_files("docs/CLAUDE.md", "See ($0)", paths) == (
        "See ( @guide.md @../src/cart.py )",
    )
    assert paste_files(".claude/commands/a.md", "See$0.", ["src/cart.py"], [2, 3]) == (
        "See @src/cart.py#L2-3.",
    )
    assert paste_files(PROMPT, "$0", ["logo.png"]) == (
        "@logo.png",
        "@logo.png: not loaded: a binary file",
    )
    assert paste_files("README.md", "$0", ["docs/guide.md"]) is None
