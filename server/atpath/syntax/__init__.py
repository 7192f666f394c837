"""Parses the text of one file. This package knows no agent and does not access the disk."""
