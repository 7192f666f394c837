"""No command or request reveals a canary that is outside the project root or in a secret file."""

import json
import subprocess

from projects import ATPATH, supports_symlinks
from samples import is_thorough_run
from stdio_client import Client

CANARY = "CANARY"
PRIVATE_KEY = f"-----BEGIN OPENSSH PRIVATE KEY-----\n{CANARY}{'A' * 60}\n"
PROMPTS = [
    *("a.prompt.md", "CLAUDE.md", "GEMINI.md", "QWEN.md"),
    *(".claude/commands/a.md", ".claude/agents/a.md", ".gemini/commands/a.toml"),
]
SECRET_PATHS = [
    *(".env", "sub/.env.local", "sub/id_rsa", "sub/credentials.json", ".git/notes.md", ".ENV"),
]
# The canary is in the names that only a directory listing would reveal.
OUTSIDE_PATHS = [
    *("../out.md", "../out/SKILL.md", f"../out/{CANARY}.md", "../home/me.md", f".git/{CANARY}.md"),
]
SYMLINKS = {
    "in.md": "../out.md",
    "indir": "../out",
    "sub/plain.md": "../.env",
    "gitdir": ".git",
    "sub/CLAUDE.md": "../../out.md",
    "sub/AGENTS.md": "../.env",
    "atpath.toml": "../out.toml",
    ".agents/skills/linked": "../../../out",
    ".agents/skills/t/SKILL.md": "../../../.env",
    ".smith": "../out",
}


def write_canary_files(project):
    """Write the guarded files, and return the text of a prompt that mentions them in many ways."""
    project.write(dict.fromkeys(SECRET_PATHS + OUTSIDE_PATHS, f"{CANARY} @no/{CANARY}.md"))
    project.write({"sub/deploy.txt": PRIVATE_KEY, "../out.toml": f"{CANARY} = 1"})
    project.write({".agents/skills/t/x": ""})
    if supports_symlinks():
        for name, target in SYMLINKS.items():
            (project / name).symlink_to(target)
    wrong_case_name = f"{CANARY.lower()}.md"
    mentioned_paths = [
        *("../out.md", "sub/../../out.md", "~/me.md", f"{project.root.parent}/out.md"),
        *("../out/", "../", "in.md", "in.md#L1", "IN.md", "indir/", "indir/SKILL.md"),
        *("../out/*.md", f"../out/{wrong_case_name}"),
        *SECRET_PATHS,
        *("sub/plain.md", "sub/deploy.txt", "sub/", ".git/", "gitdir/", "gitdir/notes.md"),
        *("${CLAUDE_PROJECT_DIR}/../out.md", "..%2Fout.md", "..\\out.md"),
        f"indir/{wrong_case_name}",
    ]
    text = "".join(f"@{path}\n\n@{{{path}}}\n\n`@{path}`\n\n" for path in mentioned_paths)
    project.write({"nested.md": text, ".agents/skills/s/SKILL.md": text})
    return f"prompt = '''\n{text}@nested.md\n\n$s\n\n$t\n\n$linked\n'''"


def collect_cli_output(project):
    """Return the standard output and error of every command that reads the prompts."""
    commands = [
        ["expand", name, f"--format={output_format}"]
        for name in PROMPTS
        for output_format in ("text", "xml")
    ]
    commands += [["expand", name] for name in ("sub/CLAUDE.md", "sub/AGENTS.md", ".env")]
    commands += [["check", f"--output-format={name}"] for name in ("full", "json", "sarif")]
    commands += [["check", "--diff"], ["tree"], ["tree", "--format=json"]]
    processes = (project.run(*command) for command in commands)
    return "".join(process.stdout + process.stderr for process in processes)


def collect_server_output(project, text):
    """Return all that the server sends or logs, under settings that try to disable the guards."""
    settings = {"allowOutside": True, "allowSecrets": True, "allow-outside": True}
    results = []
    with Client(project.root, initialization_options=settings, stderr=subprocess.PIPE) as client:
        client.notify("workspace/didChangeConfiguration", settings={"atpath": settings})
        for name in PROMPTS if is_thorough_run() else PROMPTS[:3]:
            results += iter_document_results(client, name, text)
        forged_item = {"label": "x", "data": [client.get_uri(PROMPTS[0]), "../out.md"]}
        results.append(client.request("completionItem/resolve", **forged_item))
        results.append(client.execute_command("atpath.tree"))
        results += client.diagnostics, client.notifications
    return json.dumps(results) + client.process.stderr.read().decode()


def iter_document_results(client, name, text):
    """Open `name` with `text`, and yield the result of each feature on each of its mentions."""
    document = {"uri": client.get_uri(name)}
    yield client.check_text(name, text)
    yield client.execute_command("atpath.expand", document["uri"])
    lines = text.split("\n")
    mention_lines = {
        index: line for index, line in enumerate(lines) if line.startswith(("@", "$", "`"))
    }
    for line_index, line in mention_lines.items():
        yield client.request_at("hover", name, line_index, 2)
        if completions := client.request_at("completion", name, line_index, len(line.rstrip("}"))):
            yield completions
            for item in completions["items"][:6]:
                yield client.request("completionItem/resolve", **item)
    for method in ("documentLink", "codeLens"):
        yield client.request(f"textDocument/{method}", textDocument=document)

    # Each request also computes "Fix all" for the whole text, so only one uses the long text.
    yield request_code_actions(client, name, line_count=len(lines))
    for line in mention_lines.values():
        yield client.check_text(name, f"prompt = '''\n{line}\n'''")
        yield request_code_actions(client, name, line_count=3)
    yield client.check_text(name, text)


def request_code_actions(client, name, line_count):
    """Return the code actions for the first `line_count` lines of `name`."""
    start, end = {"line": 0, "character": 0}, {"line": line_count, "character": 0}
    return client.request(
        "textDocument/codeAction",
        textDocument={"uri": client.get_uri(name)},
        range={"start": start, "end": end},
        context={"diagnostics": []},
    )


def test_no_output_reveals_outside_or_secret_files(project):
    text = write_canary_files(project)
    project.write(dict.fromkeys(PROMPTS, text))
    for output in (collect_cli_output(project), collect_server_output(project, text)):
        assert CANARY not in output
        assert "outside-project" in output and "secret-file" in output


def test_only_command_line_flags_disable_guards(project):
    project.write({".env": "secret", "../out.md": "outer", "a.prompt": "@.env @../out.md"})
    for flag, allowed_text, guarded_text in (
        ("--allow-outside", "outer", "secret\n"),
        ("--allow-secrets", "secret\n", "outer"),
    ):
        expansion = project.run("expand", "a.prompt", flag).stdout
        assert allowed_text in expansion and guarded_text not in expansion
        with Client(project.root, [*ATPATH, "server", flag]) as client:
            server_expansion = client.execute_command("atpath.expand", client.get_uri("a.prompt"))
            assert server_expansion["prompt"] == expansion
    project.write({"atpath.toml": 'rules = { secret-file = "off", outside-project = "off" }'})
    assert project.get_attached_paths("@.env @../out.md <!-- atpath: ignore -->") == []
    project.write({".env.example": "A="})
    assert project.get_attached_paths("@.env.example") == [".env.example"]
