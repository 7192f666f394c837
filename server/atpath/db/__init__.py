"""The query database, and its inputs: everything that the analysis reads from disk and from git.

`database` is the core. `snapshot` is the guarded view through which the other packages read.
"""
