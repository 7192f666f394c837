"""Config files and editor settings: precedence, changes while running, and invalid values."""

import pytest
from lsprotocol import types

import atpath
from projects import format_numbered_lines

PROMPT = "a.prompt.md"


def get_notices(client):
    """Return the params of each `atpath/notice` that the server has sent so far."""
    client.execute_command("atpath.openPrompts")
    return client.get_notification_params("atpath/notice")


async def test_editor_settings_apply_unless_project_config_overrides_them(editor, project):
    project.write({"a.md": format_numbered_lines(3)})
    settings = types.DidChangeConfigurationParams({"atpath": {"maxLines": 2}})
    editor.client.workspace_did_change_configuration(settings)
    editor.set_text(PROMPT, "@a.md")
    await editor.expect_diagnostics(PROMPT, ("too-large", "@a.md"))
    project.write({"atpath.toml": "max-lines = 3"})
    await editor.expect_diagnostics(PROMPT)


async def test_new_config_file_changes_project_root(editor, project):
    project.write({"a.md": "", "sub/deep/p.prompt": ""})
    editor.set_text("sub/deep/p.prompt", "@../../a.md")
    await editor.expect_diagnostics("sub/deep/p.prompt")
    project.write({"sub/atpath.toml": ""})
    event = types.FileEvent(editor.get_uri("sub/atpath.toml"), types.FileChangeType.Created)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    await editor.expect_diagnostics("sub/deep/p.prompt", ("outside-project", "@../../a.md"))


def test_invalid_config_is_reported_once_and_checks_continue(project, start_client):
    client = start_client()
    project.write({"atpath.toml": "max-lines = 'x'"})
    for text in ("@no/a.md", "@no/b.md"):
        client.request_at("hover", "a.prompt", 0, 0)
        assert len(client.check_text("a.prompt", text)) == 1
    client.wait_until(lambda: client.notifications)
    assert [notification["params"]["message"] for notification in client.notifications] == [
        "atpath: project/atpath.toml: 'max-lines' must be a positive integer, not 'x'. "
        "Correct or remove this setting. Until then, the file is not applied."
    ]


@pytest.mark.parametrize(
    ("name", "text", "expected_line"),
    [
        ("atpath.toml", "# max-lines\nexclude = []\nmax-lines = 0\n", 2),
        ("atpath.toml", '[rules]\nduplicate = "off"\ntoo-deep = "loud"\n', 2),
        ("atpath.toml", "exclude = []\nagents = [\n", 1),
        ("web/atpath.toml", "\nexclude == []\nagents = []\n", 1),
        ("pyproject.toml", "[tool.x]\ncolour = 1\n[tool.atpath]\ncolour = 1\n", 3),
    ],
)
def test_invalid_config_has_diagnostic_on_its_line_until_fixed(
    project, start_extension_client, name, text, expected_line
):
    project.write({name: text, "web/CLAUDE.md": ""})
    client = start_extension_client()
    assert client.get_workspace_codes() == [(name, "bad-config")]
    assert client.diagnostics[client.get_uri(name)][0]["range"]["start"]["line"] == expected_line
    assert [notice["uri"] for notice in get_notices(client)] == [client.get_uri(name)]
    project.write({name: ""})
    assert client.get_workspace_codes() == []


def test_invalid_setting_is_reported_and_valid_settings_apply(project, start_extension_client):
    project.write({"a.md": "1\n2\n"})
    client = start_extension_client({"maxLines": 1, "directories": "all"})
    assert [d["code"] for d in client.check_text(PROMPT, "@a.md")] == ["too-large"]
    assert [notice["setting"] for notice in get_notices(client)] == ["atpath.directories"]


def test_diagnostics_match_library_after_each_config_change(project, start_client):
    broken_prompts = ("web/CLAUDE.md", "web/old/CLAUDE.md", "kit/commands/a.md", "mine/CLAUDE.md")
    project.write(
        dict.fromkeys(broken_prompts, "@./no/a.md") | {"web/atpath.toml": "", "../skip": "mine/"}
    )
    config_changes = [
        lambda: project.write({"web/atpath.toml": 'exclude = ["old/"]'}),
        lambda: project.write({"kit/.claude-plugin/plugin.json": "{}"}),
        lambda: project.run_git("config", "core.excludesFile", str(project.root.parent / "skip")),
        lambda: project.write({"web/atpath.toml": ""}),
    ]
    client = start_client()
    for apply_change in config_changes:
        previous_codes = client.get_workspace_codes()
        apply_change()
        expected_codes = sorted((d.path, d.code) for d in atpath.check())
        assert previous_codes != client.get_workspace_codes() == expected_codes
