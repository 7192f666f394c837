"""Runs git: tracked and ignored files, the log, renames and blame."""
