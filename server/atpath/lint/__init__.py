"""Turns resolutions into violations. Each rule is one module in `rules/`."""
