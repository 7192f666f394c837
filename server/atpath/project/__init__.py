"""Finds a project's root and reads its config."""
