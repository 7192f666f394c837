"""The result of classifying a path."""

from enum import IntEnum, auto
from typing import Literal, NamedTuple

# In "source" only quoted values are literals. In "text" a colon may introduce a sentence.
# "kubernetes" is detected from the content, not from the path.
Syntax = Literal["data", "source", "text", "kubernetes"]


class SecretConfidence(IntEnum):
    """How strongly a path indicates a secret. Each level adds to the checks of the one before."""

    NONE = auto()  # source and documents: private keys and access tokens
    LOW = auto()  # configuration: strong credentials, and URLs with a password
    MEDIUM = auto()  # `auth.json`: weak credentials, and a single opaque value
    HIGH = auto()  # `app.env`: any opaque word
    VERY_HIGH = auto()  # `secrets.yaml`: any literal value that is not metadata
    CERTAIN = auto()  # `.env`: withheld without being read


class SecretMatch(NamedTuple):
    """How strongly a path indicates a secret, and how to parse the file when it is scanned."""

    confidence: SecretConfidence
    syntax: Syntax = "data"
    reason: str = ""  # set only when `confidence` is CERTAIN
