"""Proposes and verifies every change to a user's text. Nothing here depends on LSP.

The `*_edits` and `*_fixes` modules propose candidates, each with the result that it expects.
`Verifier` alone decides whether a candidate has that result. The entry points are `Fixer` for
violations, `MovePlanner` for moved files, and `InsertionPoint` for new mentions.
"""
