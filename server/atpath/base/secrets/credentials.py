"""Finds credentials by their context: the key that they are assigned to, or a URL."""

import re
import string
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from atpath.base.secrets.match import SecretConfidence, SecretMatch
from atpath.base.secrets.values import (
    is_default_password,
    is_placeholder,
    is_readable,
    is_strong,
    split_set,
    split_words,
)

# A key with a keyword such as `pass` or `token` in it, its separator, and its value.
# The match starts at the keyword, which is faster than trying every identifier. The value is in a
# lookahead because it may contain another assignment, as a connection string does.
_KEYWORDS = "pass", "pwd", "pw", "pin", "secret", "salt", "token", "key", "auth", "cred"
_ASSIGNMENT = (
    rf"(?mx) (?i: {'|'.join(_KEYWORDS)} )"
    + r"""
    [\w.-]{0,40}+
    (?P<separator>
        (?P<field> ["']?,? \s{1,80}+ ["']?[Vv]alue["']? [ ]?[:=] )    # name: KEY, value: ...
      | </key> \s{0,80}+ <string> | ["']? >                           # XML
      | :[ ][|>]-?\n | :\n (?= [ ]++ [^\s:\#-]++ (?!\S) )             # YAML, on the next line
      | (?: :[ ]str(?:ing)? | ["']?\]? ) [ \t]{0,80}+ (?: => | := | [:=](?![:=]) )
      | (?P<argument> ["'], (?=[ ]{0,80}+["']) )                      # define('KEY', '...')
      | [ ]is:?[ ] | (?P<directive> [ \t] ) )                         # requirepass ...
    (?= [ \t]{0,80}+ (?P<quote> ["'`] )? (?P<rest> [^\n]{0,200}+ ) )"""
)
# What must precede the key, for the separators that are ambiguous without it.
_KEY_PREFIXES = {
    "field": r"""(?i)(?:name|key)["']? ?[:=] ?["']?\Z""",
    "argument": r"""\( ?["']\Z""",
    "directive": r"(?:\A|\n|\bENV |\bsetenv )[ \t]*\Z",
}
# A comment, a closing tag or quote, or the next field ends an unquoted value.
_VALUE_END = r"""(?x) (?:^|\s)(?:\#|;|//) | </ | \\?["'`] | \\n | [,;](?:\s|$)
    | [;&][A-Za-z_ ]{2,30}="""
# `://user:password@host`
_URL_PASSWORD = r"""(?x) :// (?P<user> [^\s:/@"']{0,100}+ ) : (?P<password> [^\s/"']{1,200} )
    @ (?P<host> [\w.-]++ )"""
# A host name without a dot, the loopback address, or a domain for examples, tests or Docker
_LOCAL_HOST = r"[\w-]+|127\.0\.0\.1|(?:.*\.)?(?:example(?:\.\w+)?|test|docker\.internal)"

_CONTEXT_LENGTH = 80
_KEY_CHARACTERS = string.ascii_letters + string.digits + "_.-"
# A word that names a credential when it is the last word of a key
_CREDENTIAL_WORD = r"""(?x) \w*(?:password|passwd|passphrase|secret|token|apikey|secretkey)
    | (?:db|ssh|require|store|key|smtp)?pass | passwords | pwd? | auth | authorization
    | credentials? | creds | salt | pepper"""
_KEY_QUALIFIERS = split_set("""
    api secret private access account app auth encryption signing master license client admin
    session jwt hmac shared subscription service write deploy nonce
""")
# These follow the credential word without changing what the value is.
_NEUTRAL_SUFFIXES = split_set("base value data hash prod production dev staging live old")
# With one of these, a key describes a credential or names a public value.
_METADATA_WORDS = split_set("""
    name names id ids file path dir url uri endpoint ref arn type method algorithm encoder version
    pattern regex format length policy header field label address checksum fingerprint at
""")
_PUBLIC_WORDS = split_set("public publishable existing from page next continuation csrf site")


class _Assignment(NamedTuple):
    """The text up to the end of a key, followed by the groups of `_ASSIGNMENT`."""

    context: str
    separator: str  # all text between the key and the value
    field: str  # the separator if the form is `name: KEY, value: ...`, or else ""
    argument: str  # the separator if the form is `define('KEY', '...')`, or else ""
    directive: str  # the separator if the form is `KEY value`, or else ""
    quote: str  # the quote that opens the value, or ""
    rest: str  # the value and the rest of its line


def find_assigned_credential(text: str, path_match: SecretMatch) -> int | None:
    """Return the offset of a key in `text` that is assigned a credential, or None."""
    for match in _iter_assignments(text):
        context = text[max(0, match.start() - _CONTEXT_LENGTH) : match.start("separator")]
        assignment = _Assignment(context=context, **match.groupdict(""))
        if _is_credential(assignment, path_match):
            return match.start()
    return None


def find_url_password(text: str, path_match: SecretMatch) -> int | None:
    """Return the offset of a URL in `text` that contains a password, or None."""
    for match in re.finditer(_URL_PASSWORD, text):
        password = match["password"]
        is_default = password == match["user"] or is_default_password(password)
        is_local = is_readable(password) and re.fullmatch(_LOCAL_HOST, match["host"])
        is_exempt = path_match.confidence < SecretConfidence.MEDIUM and (is_default or is_local)
        if not is_exempt and not is_placeholder(password):
            return match.start()
    return None


def _iter_assignments(text: str) -> Iterator[re.Match[str]]:
    """Yield the matches of `_ASSIGNMENT` in `text`.

    Searching for each keyword first is several times faster than searching with the pattern.
    """
    lowercase_bytes = text.encode("ascii", "replace").lower()
    offsets = (
        keyword_match.start()
        for keyword in _KEYWORDS
        for keyword_match in re.finditer(keyword.encode(), lowercase_bytes)
    )
    end = 0
    for offset in sorted(offsets):
        if offset >= end and (match := re.compile(_ASSIGNMENT).match(text, offset)):
            end = match.end()
            yield match


@lru_cache(maxsize=256)
def _is_credential(assignment: _Assignment, path_match: SecretMatch) -> bool:
    """Return whether `assignment` gives a real credential, in a file classified as `path_match`."""
    key = _extract_key(assignment)
    weak_value_confidence = _get_weak_value_confidence(key)
    if weak_value_confidence is None:
        return False
    value = _extract_value(assignment)
    is_unquoted = not assignment.quote
    is_in_connection_string = assignment.context.removesuffix(key).endswith(";")
    if is_unquoted and path_match.syntax == "source" and not is_in_connection_string:
        return False
    first_word = value.partition(" ")[0] if is_unquoted else value
    if is_strong(first_word):
        return not is_placeholder(first_word) and not is_placeholder(value)

    is_prose = first_word != value and (path_match.syntax == "text" or assignment.directive)
    is_sentence = is_prose or assignment.separator.startswith(" is")
    is_reference = path_match.syntax == "kubernetes" and key in ("secret", "secretKey")
    if is_sentence or is_reference or (is_unquoted and value.startswith(("{", "["))):
        return False
    return path_match.confidence >= weak_value_confidence and not is_placeholder(value)


def _extract_key(assignment: _Assignment) -> str:
    """Return the whole key of `assignment`, or "" if its context shows that it assigns nothing."""
    before_key = assignment.context.rstrip(_KEY_CHARACTERS)
    key = assignment.context[len(before_key) :]
    for group, prefix in _KEY_PREFIXES.items():
        if getattr(assignment, group) and not re.search(prefix, before_key):
            return key if key.startswith("--") else ""
    return key


def _extract_value(assignment: _Assignment) -> str:
    """Return the value of `assignment`, without quotes, a comment or an authorization scheme."""
    value = re.split(assignment.quote or _VALUE_END, assignment.rest, maxsplit=1)[0].strip()
    return re.sub(r"^(?:Bearer|Basic|[Tt]oken) +", "", value)


@lru_cache(maxsize=1024)
def _get_weak_value_confidence(key: str) -> SecretConfidence | None:
    """Return the path confidence from which a weak value of `key` counts as a credential.

    Return None if `key` names no credential, so that not even a strong value counts.
    """
    words = [word for word in split_words(key) if word.isalpha() and word not in _NEUTRAL_SUFFIXES]
    if not words or words[-1] in _METADATA_WORDS or not _PUBLIC_WORDS.isdisjoint(words):
        return None
    if re.fullmatch(_CREDENTIAL_WORD, words[-1]):
        return SecretConfidence.MEDIUM
    if words[-1] == "key" and not _KEY_QUALIFIERS.isdisjoint(words):
        return SecretConfidence.MEDIUM
    if words[-1] == "pin" or (words[-1] == "key" and key.isupper()):
        return SecretConfidence.HIGH
    is_related = not {"password", "secret", "token"}.isdisjoint(words)
    return SecretConfidence.VERY_HIGH if is_related else None
