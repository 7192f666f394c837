"""Finds private keys and well-known access tokens, whose format identifies them in any file."""

import re
import string
from collections.abc import Iterator

from atpath.base.secrets.values import is_readable

# The end of a PEM header, and the start of the key's base64 body.
# Line breaks may be escaped or quoted, and headers such as `Comment:` may precede the body.
_PEM_KEY = r"""(?x) PRIVATE\ KEY(?:\ BLOCK)?-----
    (?: [\s"',+\#>]{1,200}+ | \\{1,4}[rn] | [A-Z][\w-]{2,20}:\ [^\n\\]{0,200}+ ){1,20}+
    [A-Za-z0-9+/]{40,100}+ (?!\.\.\.)"""
# The start of the private part of a PuTTY key file
_PUTTY_KEY = r"Private-Lines: \d+\s+[A-Za-z0-9+/]{40}"
# A token with a known prefix. The one group that matches is the token's random part.
_TOKEN = r"""(?ax)
    # A token starts a word, or follows a string escape, a URL escape or an ANSI color code.
    (?: (?<![A-Za-z0-9]) | (?<=\\[nrt]) | (?<=%[0-9A-F]{2}) | (?<=[\[\d;]\dm) | (?<=/bot) )
    (?: (?: gh[pousr]_ | npm_ ) ([A-Za-z0-9]{36,255})            # GitHub, npm
      | github_pat_ (\w{50,255})
      | gl(?:pat|dt|rt|ptt)- ([\w-]{20,255})                     # GitLab
      | (?:AKIA|ASIA) ([A-Z0-9]{16}) \b                          # AWS
      | (?:xox[abeprs]|xapp-\d-\w{9,12})- (?:\d{1,15}-){1,3} ([A-Za-z0-9]{16,255})  # Slack
      | (?: (?<=/B[A-Z0-9]{8}/) | (?<=/B[A-Z0-9]{10}/) ) ([A-Za-z0-9]{24}) \b    # Slack webhook
      | (?:[sr]k_live|whsec)_ ([A-Za-z0-9]{20,255})              # Stripe
      | sk-(?:ant|proj|svcacct|admin|or)- ([\w-]{32,255})        # Anthropic, OpenAI, OpenRouter
      | (?:sk-|gsk_|xai-|pplx-|hf_|r8_) ([A-Za-z0-9]{32,255})    # other model providers
      | AIza ([\w-]{35}) | GOCSPX- ([\w-]{28}) | (?<=ya29\.) ([\w-]{50,255})     # Google
      | pypi-Ag ([\w-]{50,255})
      | (?<=SG\.[\w-]{22}\.) ([\w-]{43})                         # SendGrid
      | (?:do[opr]_v1_|shp(?:at|ss|ca)_|dapi|sbp_|rubygems_) ([a-f0-9]{32,64})
      | (?:dckr_pat_|lin_api_|ntn_|glsa_|sb_secret_) ([\w-]{27,255})
      | AGE-SECRET-KEY-1 ([A-Z0-9]{50,60})
      | (?<=client-key-data:\ ) (\w{40,255}) )"""
# Text that shows that a token is an example
_PLACEHOLDER = (
    r"(?i:example|placeholder|redacted|dummy|sample|xxxxx|0{8}|abcdefg|1234567)|your|YOUR"
)
_MIN_DISTINCT_CHARACTERS = 8

_TOKEN_BYTES = (string.ascii_letters + string.digits + "_-").encode()
# Translates each byte that can be in a token to 1, and every other byte to 0.
_MASK_TABLE = bytes(byte in _TOKEN_BYTES for byte in range(256))
_SHORTEST_TOKEN_MASK = b"\1" * 20


def find_private_key(text: str) -> int | None:
    """Return the offset of a private key in `text`, or None."""
    for marker, pattern in (("PRIVATE KEY", _PEM_KEY), ("Private-Lines", _PUTTY_KEY)):
        if marker in text and (match := re.search(pattern, text)):
            return match.start()
    return None


def find_access_token(text: str) -> int | None:
    """Return the offset of a well-known access token in `text` that is no placeholder, or None."""
    for start, end in _iter_candidate_spans(text):
        for match in re.compile(_TOKEN).finditer(text, start, end):
            if _is_random("".join(match.groups(""))):
                return match.start()
    return None


def _is_random(body: str) -> bool:
    """Return whether `body`, a token without its prefix, is generated and not a placeholder."""
    is_phrase = len(re.findall(r"[_-]", body)) >= 2 and is_readable(body)
    is_varied = len(set(body)) >= _MIN_DISTINCT_CHARACTERS
    return is_varied and not is_phrase and not re.search(_PLACEHOLDER, body)


def _iter_candidate_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the span of each run of token characters in `text` that is long enough for a token.

    This prefilter is many times faster than searching all of `text` with `_TOKEN`.
    """
    mask = text.encode("ascii", "replace").translate(_MASK_TABLE) + b"\0"
    end = 0
    while (start := mask.find(_SHORTEST_TOKEN_MASK, end)) >= 0:
        end = mask.find(b"\0", start)
        yield start, end
