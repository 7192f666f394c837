"""A move reports each reference that it cannot update, with its location and the reason."""

TEXT_WITH_COMMANDS = (
    "Run `python src/a.py -v`.\n\nOr `pytest src/a.py`.\n\n```sh\ncat src/a.py\n```\n"
)
INLINE_CODE_REASON = "Not updated, because it is in a command or other inline code."
CODE_BLOCK_REASON = "Not updated, because it is in a code block."


def get_move_message(client, old_name, new_name):
    """Return the text of the only `window/showMessage` that a move causes."""
    client.request_move_edit(old_name, new_name)
    (params,) = client.get_notification_params("window/showMessage")
    return params["message"]


def get_move_notice(client, old_name, new_name):
    """Return the params of the only `atpath/notice` that a move causes."""
    client.request_move_edit(old_name, new_name)
    (notice,) = client.get_notification_params("atpath/notice")
    return notice


def test_message_lists_each_line_and_states_each_reason_once(project, start_client):
    project.write({"src/a.py": "", "CLAUDE.md": TEXT_WITH_COMMANDS})
    client = start_client(initialization_options={"extension": False})
    assert get_move_message(client, "src/a.py", "src/b.py") == (
        f"atpath: CLAUDE.md:1, CLAUDE.md:3: {INLINE_CODE_REASON} CLAUDE.md:6: {CODE_BLOCK_REASON}"
    )


def test_extension_gets_one_row_for_each_location(project, start_extension_client):
    project.write({"src/a.py": "", "CLAUDE.md": TEXT_WITH_COMMANDS})
    rows = get_move_notice(start_extension_client(), "src/a.py", "src/b.py")["locations"]
    assert [(row["label"], row["start"], row["text"], row["reason"]) for row in rows] == [
        ("CLAUDE.md:1", [0, 12], "src/a.py", INLINE_CODE_REASON),
        ("CLAUDE.md:3", [2, 11], "src/a.py", INLINE_CODE_REASON),
        ("CLAUDE.md:6", [5, 4], "src/a.py", CODE_BLOCK_REASON),
    ]


def test_location_accounts_for_move_and_its_edits(project, start_extension_client):
    project.write({"pkg/a.py": "", "pkg/CLAUDE.md": "See `pkg/a.py`, run `python pkg/a.py`"})
    (row,) = get_move_notice(start_extension_client(), "pkg", "packages")["locations"]
    assert row["label"] == "packages/CLAUDE.md:1"
    assert row["uris"] == [(project / name / "CLAUDE.md").as_uri() for name in ("packages", "pkg")]
    assert row["start"] == [0, len("See `packages/a.py`, run `python ")]


def test_warning_names_agent_that_cannot_read_updated_reference(project, start_client):
    project.write({"a.py": "", "CLAUDE.md": "[a](a.py)", ".github/copilot-instructions.md": "Hi"})
    message = get_move_message(start_client(), "a.py", "my a.py")
    assert message.startswith("atpath: CLAUDE.md:1: Updated, but not for every agent. VS Code")
    assert "%-escapes" in message


def test_broken_symlink_is_reported_once(project, start_extension_client):
    project.write({"AGENTS.md": "@a.md", "a.md": "", ".github/copilot-instructions.md": "Hi"})
    (project / "CLAUDE.md").symlink_to("AGENTS.md")
    notice = get_move_notice(start_extension_client(), "AGENTS.md", "RULES.md")
    assert notice["message"] == "atpath: CLAUDE.md: This symbolic link will break."


def test_location_in_untitled_buffer_has_buffer_uri(project, start_extension_client):
    project.write({"src/a.py": ""})
    client = start_extension_client()
    client.check_text("untitled:Untitled-1", "Run `python src/a.py`")
    (row,) = get_move_notice(client, "src/a.py", "src/b.py")["locations"]
    assert (row["label"], row["uris"]) == ("Untitled-1:1", ["untitled:Untitled-1"])


def test_notice_lists_every_prompt_that_cannot_be_updated(project, start_extension_client):
    names = [f"{letter}/GEMINI.md" for letter in "abcde"]
    project.write(dict.fromkeys(names, "@../a.md") | {"a.md": "", "CLAUDE.md": b"@\0a\0"})
    client = start_extension_client()
    assert not (client.request_move_edit("a.md", "my a.md") or {}).get("changes")
    (notice,) = client.get_notification_params("atpath/notice")
    assert {row["label"]: row["uris"] for row in notice["locations"]} == {
        **{f"{name}:1": [client.get_uri(name)] for name in names},
        "CLAUDE.md": [client.get_uri("CLAUDE.md")],
    }
