"""Unicode normalization, case folding and sizes."""


def to_nfc(text: str) -> str:
    """Return `text` in Unicode normalization form C, where accents are composed."""
    if text.isascii():
        return text
    from unicodedata import normalize

    return normalize("NFC", text)


def to_nfd(text: str) -> str:
    """Return `text` in Unicode normalization form D, where accents are decomposed."""
    from unicodedata import normalize

    return normalize("NFD", text)


def fold_case(text: str) -> str:
    """Return `text` in NFC and lowercase, with exactly as many characters as `to_nfc(text)`."""
    # `lower` turns `İ` into two characters, and `Σ` into `ς` only at the end of a word.
    return to_nfc(text).replace("İ", "i").lower().replace("ς", "σ")


def is_cjk(character: str) -> bool:
    """Return whether `character` is East Asian wide, full-width or half-width.

    Chinese, Japanese and Korean text uses such characters, and may put no space before a word.
    """
    if character.isascii():
        return False
    from unicodedata import east_asian_width

    return east_asian_width(character) in "WFH"


def count_utf8_bytes(text: str) -> int:
    """Return the size of `text` in UTF-8, where a lone surrogate takes three bytes."""
    return len(text) if text.isascii() else len(text.encode(errors="surrogatepass"))
