"""Classifies one value as a placeholder, as readable words, or as a strong credential."""

import re


def split_set(words: str) -> frozenset[str]:
    """Return the whitespace-separated `words` as a set."""
    return frozenset(words.split())


# An expression that a template engine, a shell or the reader replaces.
TEMPLATE = r"""(?x)
      \$?\{\{ [^{}]{0,500}+ \}\} | \{% [^{}]{0,300}+ \} | <% [^<>]{0,300}+ >
    | [$\#%]\{ [^{}\n]{0,200}+ \} | \$\( [^()\n]{0,200}+ \) | \{ \w{1,60}+ \}
    | < [\w\ ./-]{1,80}+ > | !!! [\w\ ]{1,80}+ !!!
    | %\(? [A-Za-z_]{3,60}+ (?:%|\)s) | %env\( [\w:]{1,80}+ \)%
    | \$ (?<!\w\$) (?:env:)?
      (?: [A-Z_][A-Z0-9_]*+ | [a-z]++ (?:[A-Z][a-z]{2,}+)*+ | [a-z0-9]*+_\w++ ) \b"""
# The start of a value that is no literal.
_REFERENCE = r"""(?x)
      [*&][a-z][A-Za-z_-]+ $ | ![A-Za-z]+ (?:\ |$)       # a YAML alias, anchor or tag
    | ENC[\[(] | (?:op|vault|env|file|arn):             # encrypted, or stored elsewhere
    | \$?\{\{ | \$[{(] | <% | __\w+__ $ | @[\w.]+@ $    # a template
    | (?:\([a-z]+\ )? \.[A-Z][a-z]+\.                   # a Go template expression
    | (?:process|os)\.env | [a-z]{2,}\.[A-Za-z_.]{3,}\( # code
    | .{0,20} \\[sdwS][*+{]                             # a regular expression
    | [~^]? \d+\.\d+\.\d                                # the version of a package like `basic-auth`
    """
# Text that marks a value as one to replace, such as `your-key` or `changeme`
_PLACEHOLDER_MARKER = r"""(?ix) example | placeholder | redacted | \b(?:your|dummy|fake)[_-]
    | (?:change|replace) [_ -]? (?:me|this|it)"""
# Characters that hide part of a value
_MASK = r"(?i)xxxx|\*\*\*|\.\.\."
_PLACEHOLDER_WORDS = split_set("your sample dummy fake mock todo insert here")
# A value made only of these words describes a credential or a setting.
_LABEL_WORDS = split_set("""
    true false yes no on off null nil none undefined empty required optional string enabled
    disabled basic bearer inherit password pass passwd pwd secret token key api access auth client
    user username db my new the enter xxx
""")
# A word followed by `123`, or a well-known default such as `admin`
_DEFAULT_PASSWORD = r"""(?ix) [a-z]{1,12} 123\d* !?
    | (?: p[a@]ssw[o0]rd | pass | secret | admin | root | guest | test | postgres | mysql ) \d?"""
# Characters that are typed in order, and so are not random
_SEQUENCE = r"(?i)abcdef|123456|000000|abc123|123abc"
# A term that mixes letters and digits, such as `v2`, `64bit` or `sha256`
_TECHNICAL_TERM = r"""(?ix) [a-z]{0,2} \d{1,5} [a-z]{0,3}
    | (?: base|sha|utf|ipv|o?auth|amd|arm|aes|tlsv?|http|python|node|sqlite|pkcs|argon|log|neo|win )
      \d{1,3} [a-z]{0,2}"""
_SYMBOLS = frozenset("!#$%&()*+;<=>?@[]^`{|}~")
_MIN_STRONG_LENGTH = 8
_MAX_WORD_LENGTH = 20


def is_placeholder(value: str) -> bool:
    """Return whether `value` is empty, refers to a value elsewhere, or only describes one."""
    if re.match(_REFERENCE, value) or re.search(_PLACEHOLDER_MARKER, value):
        return True
    literal = re.sub(TEMPLATE, " ", value)
    if re.search(_MASK, value) or (literal != value and is_readable(literal)):
        return True
    words = split_words(value)
    is_instruction = not _PLACEHOLDER_WORDS.isdisjoint(words) and is_readable(value)
    return is_instruction or _LABEL_WORDS.issuperset(words)


def is_strong(value: str) -> bool:
    """Return whether `value`, which is no placeholder, is unlike a name or a default password."""
    if len(value) < _MIN_STRONG_LENGTH or is_default_password(value):
        return False
    is_url_or_path = re.match(r"\w+://|[.~]*/[a-z.]{3,}/", value)
    if is_url_or_path or re.search(_SEQUENCE, value):
        return False
    if " " in value:  # generated salts may contain spaces, but have more symbols than prose
        return len(_SYMBOLS.intersection(value)) >= 10
    has_symbol_and_digit = re.search(r"[!@#$%&*]", value) and re.search(r"\d", value)
    return bool(has_symbol_and_digit and "/" not in value) or not is_readable(value)


def is_default_password(value: str) -> bool:
    """Return whether `value` is a password that local development setups commonly share."""
    return bool(re.fullmatch(_DEFAULT_PASSWORD, value))


def is_readable(value: str) -> bool:
    """Return whether `value` consists of words, identifiers, short numbers and punctuation."""
    segments = re.findall(r"[A-Za-z0-9]+", value)
    is_fragmented = len(segments) > 2 and sum(map(len, segments)) < 4 * len(segments)
    if is_fragmented and len(_SYMBOLS.intersection(value)) >= 3:
        return False
    return all(map(_is_readable_segment, segments))


def split_words(identifier: str) -> list[str]:
    """Return the lowercase words and numbers of `identifier`, in snake, kebab or camel case."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", identifier)]


def _is_readable_segment(segment: str) -> bool:
    """Return whether the alphanumeric `segment` is pronounceable words or a technical term."""
    if not segment.isalpha():
        has_regular_case = segment[1:] == segment[1:].lower() or segment.isupper()
        return has_regular_case and bool(re.fullmatch(_TECHNICAL_TERM, segment))
    words = split_words(segment)
    # Random letters change case often, which splits them into many short words.
    has_short_words = len(words) > 2 and len(segment) < 3.5 * len(words)
    return not has_short_words and not any(
        len(word) > _MAX_WORD_LENGTH or re.search(r"[^aeiouy]{7}", word) for word in words
    )
