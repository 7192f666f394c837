"""Secret handling in hovers."""

from samples import PASSWORD
from stdio_client import Client


def test_hover_and_directory_expansion_withhold_same_secrets(project):
    project.write({"d/auth.yaml": f"password: {PASSWORD}\r\n", "d/.npmrc": "fund=false\n"})
    listing = project.expand("@d/").prompt
    assert "auth.yaml" in listing and PASSWORD not in listing
    project.write({"atpath.toml": 'directories = "read"'})
    assert project.get_attached_paths("@d/") == ["d/.npmrc"]
    with Client(project.root) as client:
        client.check_text("a.prompt.md", "@d/auth.yaml\n@d/.npmrc\n@d/\n")
        hovers = [str(client.request_at("hover", "a.prompt.md", line, 2)) for line in range(3)]
    assert "Not loaded" in hovers[0] and "fund=false" in hovers[1]
    assert PASSWORD not in "".join(hovers)
