"""Compares references with the git history, to find stale paths and stale line ranges."""
