"""The library: `check`, `context` and `expand`. The CLI calls the same functions."""
