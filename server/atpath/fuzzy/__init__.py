"""Fuzzy path search for completion. Its index may be out of date, so it never proves existence."""
