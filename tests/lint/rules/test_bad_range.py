"""The `bad-range` rule."""

import pytest


@pytest.mark.parametrize(
    ("suffix", "severity"),
    [(":0", "warning"), (":9-3", "warning"), (":40-50", "warning"), (":25-99", "information")],
)
def test_invalid_range_is_not_reported_as_missing_file(standard_project, suffix, severity):
    assert standard_project.check(f"@src/a.py{suffix}") == [
        ("bad-range", severity, f"@src/a.py{suffix}")
    ]
    assert bool(standard_project.get_attached_paths(f"@src/a.py{suffix}")) == (
        severity == "information"
    )
