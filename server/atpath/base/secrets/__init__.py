"""Secret detection: `paths` classifies a file by its path, and `contents` scans its text.

Patterns are strings that `re` compiles on first use, which keeps them out of start-up time.
"""
