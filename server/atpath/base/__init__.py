"""Utilities that know nothing about prompts: text, paths, bounded reads, limits and secrets."""
