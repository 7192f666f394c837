"""The `wrong-case` rule."""

import os
import unicodedata


def test_unicode_normalization_follows_git_index_not_disk(project):
    composed, decomposed = (unicodedata.normalize(form, "é/café.md") for form in ("NFC", "NFD"))
    project.write({composed: "x"}).commit()
    os.renames(composed, decomposed)
    assert project.check(f"@{composed}") == []
    assert project.get_codes(f"@{decomposed}") == ["wrong-case"]
    project.run_in_process("check", "--fix")
    assert (project / "a.prompt.md").read_text(encoding="utf-8") == f"@{composed}"
