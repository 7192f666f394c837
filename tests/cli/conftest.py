import pytest

from projects import format_numbered_lines


@pytest.fixture
def sample_project(project):
    """A project with a chain of two imports and one `touching-text` diagnostic."""
    return project.write(
        {
            "CLAUDE.md": "😀 @a.md\nRead @b.py.\n",
            "a.md": "@c.md\n",
            "b.py": "",
            "c.md": format_numbered_lines(40),
        }
    )
