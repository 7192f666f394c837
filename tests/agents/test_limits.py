"""Size, depth and count limits of individual agents."""


def test_size_limits_depend_on_dialect(project):
    project.write({"big.md": "x\n" * 140_000})
    assert project.expand("@big.md", "CLAUDE.md").files[0].lines == 140_000
    assert project.get_codes("@big.md#L1-2", ".claude/commands/a.md") == ["too-large"]
    assert project.expand('prompt = "@{big.md}"', ".gemini/commands/a.toml").files[0].lines == 2000
    assert project.get_codes('prompt = "@{big.md"', ".gemini/commands/a.toml") == [
        "unsupported-syntax"
    ]


def test_copilot_limits_import_depth_size_and_count(project):
    project.write({f"{n}.md": f"@{n + 1}.md" for n in range(1, 12)})
    assert len(project.get_attached_paths("@1.md", "AGENTS.md", agent="copilot")) == 8
    project.write({f"d/{n}.md": "" for n in range(70)} | {"big.md": "x" * 600_000})
    text = "@big.md " + " ".join(f"@d/{n}.md" for n in range(70))
    assert project.get_codes(text, "AGENTS.md", agent="copilot") == [
        "too-large",
        *["over-budget"] * 6,
    ]
