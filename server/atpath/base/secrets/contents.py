"""Scans a file's text with the checks that its path calls for."""

import re
from collections.abc import Iterator

from atpath.base.secrets import credentials, literals, tokens
from atpath.base.secrets.match import SecretConfidence, SecretMatch


def scan_text(text: str, path_match: SecretMatch) -> str:
    """Return why `text`, which has LF line endings, is a secret, or an empty string."""
    if path_match.confidence > SecretConfidence.NONE and not text.isascii():
        # Latin-1 decodes to U+FFFD, so each non-ASCII run becomes one letter in every encoding.
        # A run that starts a word also gets a space, so that CJK text reads as a sentence.
        text = re.sub(r"(?<=[A-Za-z])[^\0-\x7f]+", "e", text)
        text = re.sub(r"[^\0-\x7f]+", "e ", text)
    for description, offset in _run_checks(text, path_match):
        if offset is not None:
            line_number = text.count("\n", 0, offset) + 1
            return f"line {line_number} holds {description}"
    return ""


def _run_checks(text: str, path_match: SecretMatch) -> Iterator[tuple[str, int | None]]:
    """Yield a description and an offset in `text` for each check that `path_match` calls for.

    The offset is None if the check detects nothing.
    """
    confidence = path_match.confidence
    if confidence >= SecretConfidence.LOW and literals.is_kubernetes_manifest(text):
        path_match = path_match._replace(syntax="kubernetes")
    yield "a private key", tokens.find_private_key(text)
    yield "an access token", tokens.find_access_token(text)
    if confidence >= SecretConfidence.LOW:
        yield "a URL with a password", credentials.find_url_password(text, path_match)
        yield "a credential", credentials.find_assigned_credential(text, path_match)
        yield "the data of a Kubernetes Secret", literals.find_kubernetes_data(text)
    if confidence >= SecretConfidence.MEDIUM and path_match.syntax != "source":
        header = re.search(r"(?m)^-+ ?BEGIN [\w ]{0,30}(?:PRIVATE KEY|Static key)", text)
        yield "a private key", header.start() if header else None
        yield "a single opaque value", literals.find_single_value(text)
    # A manifest's schema says where its secrets are, and its other fields are metadata.
    if confidence >= SecretConfidence.HIGH and path_match.syntax != "kubernetes":
        yield "a value that may be a credential", literals.find_opaque_word(text)
        if confidence >= SecretConfidence.VERY_HIGH:
            yield "a value that may be a credential", literals.find_literal_value(text)
