"""The language server, which is the only package that uses LSP types.

`lifecycle.serve` is the entry point. `session.Session` holds the state, and the modules in
`handlers` translate between protocol messages and the other packages.
"""
