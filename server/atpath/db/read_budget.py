"""Counts how much text one prompt has caused to be read, so that a limit can stop it."""


class ReadBudget:
    """The characters read since the last `reset`. It does not matter whether a cache had them."""

    def __init__(self) -> None:
        self.character_count = 0
        self._counted_paths: set[str] = set()

    def reset(self) -> None:
        """Start counting again, for another prompt or another version of its text."""
        self.character_count = 0
        self._counted_paths = set()

    def add_file(self, real_path: str, character_count: int) -> None:
        """Count the `character_count` characters of the file at `real_path`, only once."""
        if real_path not in self._counted_paths:
            self._counted_paths.add(real_path)
            self.character_count += character_count
