"""Estimates how many tokens a text costs a model."""

BYTES_PER_TOKEN = 4


def estimate_tokens(byte_count: int) -> int:
    """Return the approximate number of tokens in `byte_count` bytes of text, rounded up."""
    return (byte_count + BYTES_PER_TOKEN - 1) // BYTES_PER_TOKEN
