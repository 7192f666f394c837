import pytest

from projects import format_numbered_lines, move_with_git
from samples import SOURCE_CODE


@pytest.fixture
def stale_project(project):
    """A repository whose CLAUDE.md names src/a.py, which the last commit moved to src/c.py."""
    project.write({"src/a.py": SOURCE_CODE, "src/b.py": format_numbered_lines(9)})
    project.write({"CLAUDE.md": "See `src/a.py`"})
    project.commit().run_git("config", "uploadpack.allowFilter", "true")
    return move_with_git(project, "src/a.py", "src/c.py")
