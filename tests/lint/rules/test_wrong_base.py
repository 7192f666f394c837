"""The `wrong-base` rule."""

from projects import run_fix
from samples import VSCODE_PROMPT_PATH


def test_vscode_prompt_resolves_links_and_variables_from_its_directory(project):
    project.write({"src/a.go": "", "docs/style.md": ""})
    assert project.get_codes("#file:src/a.go and [style](docs/style.md)", VSCODE_PROMPT_PATH) == [
        "wrong-base",
        "wrong-base",
    ]
    assert (
        run_fix(project, VSCODE_PROMPT_PATH)
        == "#file:../../src/a.go and [style](../../docs/style.md)"
    )
