"""An open document whose file is deleted is not a prompt. One that was never saved is."""

import shutil

import pytest

PROMPT = "api/CLAUDE.md"
TEXT = "Read @../a.md and @no/b.md"
UNTITLED_NEW_FILES = {"experimental": {"newFilesAreUntitled": True}}


def get_edited_uris(client, old_name, new_name):
    return set((client.request_move_edit(old_name, new_name) or {}).get("changes", ()))


def wait_for_codes(client, name, expected_codes):
    uri = client.get_uri(name)
    client.wait_until(
        lambda: [d["code"] for d in client.diagnostics.get(uri, [])] == expected_codes
    )


def assert_is_prompt(client, name, *, expected):
    uri = client.get_uri(name)
    assert (uri in get_edited_uris(client, "a.md", "c.md")) == expected
    references = client.execute_command("atpath.references", client.get_uri("a.md"))
    assert (uri in [location["uri"] for location in references]) == expected
    assert (uri in client.execute_command("atpath.openPrompts")) == expected
    assert bool(client.request_at("hover", name, 0, 7)) == expected
    wait_for_codes(client, name, ["missing-file"] if expected else [])


def test_document_is_not_prompt_until_file_is_restored(project, start_client):
    project.write({"a.md": "", PROMPT: TEXT})
    client = start_client()
    client.check_text(PROMPT, TEXT)
    shutil.rmtree(project / "api")
    assert_is_prompt(client, PROMPT, expected=False)
    assert client.execute_command("atpath.tree") == []
    assert "CLAUDE.md" not in str(client.execute_command("atpath.contextView", None))
    client.set_text(PROMPT, f"{TEXT} again")
    assert_is_prompt(client, PROMPT, expected=False)
    project.write({PROMPT: "The buffer's text takes precedence over this"})
    assert_is_prompt(client, PROMPT, expected=True)


def test_diagnostics_follow_deletion_without_request_or_file_event(project, start_client):
    project.write({"a.md": "", PROMPT: TEXT})
    client = start_client()
    assert client.check_text(PROMPT, TEXT)
    (project / PROMPT).unlink()
    wait_for_codes(client, PROMPT, [])
    project.write({PROMPT: TEXT})
    wait_for_codes(client, PROMPT, ["missing-file"])


def test_new_file_is_prompt_until_saved_and_deleted(project, start_client):
    project.write({"a.md": ""})
    client = start_client()
    client.check_text(PROMPT, TEXT)
    assert_is_prompt(client, PROMPT, expected=True)
    project.write({PROMPT: TEXT})
    assert_is_prompt(client, PROMPT, expected=True)
    (project / PROMPT).unlink()
    assert_is_prompt(client, PROMPT, expected=False)


def test_missing_file_counts_as_deleted_if_new_files_are_untitled(project, start_client):
    project.write({"a.md": ""})
    client = start_client(capabilities=UNTITLED_NEW_FILES)
    client.set_text(PROMPT, TEXT)
    client.set_text("untitled:1", "Read @a.md and @no/b.md")
    assert_is_prompt(client, PROMPT, expected=False)
    assert_is_prompt(client, "untitled:1", expected=True)


def test_mention_of_deleted_open_file_is_reported(project, start_client):
    project.write({"CLAUDE.md": "@docs/notes.md", "docs/notes.md": TEXT, "a.md": ""})
    client = start_client()
    client.set_text("docs/notes.md", TEXT)
    assert client.check_text("CLAUDE.md", "@docs/notes.md")[0]["code"] != "missing-file"
    (project / "docs/notes.md").unlink()
    wait_for_codes(client, "CLAUDE.md", ["missing-file"])
    assert_is_prompt(client, "docs/notes.md", expected=False)


@pytest.mark.parametrize("deleted_name", ["CLAUDE.md", "AGENTS.md"])
def test_only_buffers_whose_path_still_resolves_are_edited(project, start_client, deleted_name):
    project.write({"AGENTS.md": "@a.md", "a.md": ""})
    (project / "CLAUDE.md").symlink_to("AGENTS.md")
    client = start_client()
    client.check_text("AGENTS.md", "@a.md")
    client.check_text("CLAUDE.md", "@a.md")
    (project / deleted_name).unlink()
    expected_uris = {client.get_uri("AGENTS.md")} if deleted_name == "CLAUDE.md" else set()
    assert get_edited_uris(client, "a.md", "c.md") == expected_uris


def test_opening_symlink_keeps_unsaved_text_of_target(project, start_client):
    project.write({"notes.md": "saved", "CLAUDE.md": "@notes.md"})
    (project / "link.md").symlink_to("notes.md")
    client = start_client()
    client.set_text("notes.md", "unsaved")
    client.set_text("link.md", "saved")
    expansion = client.execute_command("atpath.expand", client.get_uri("CLAUDE.md"))
    assert "unsaved" in expansion["prompt"]
