"""One way of writing each character."""

import re
import unicodedata

import xxhash

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff\ufffe\uffff™®©]")
_APOSTROPHE = re.compile("[‘’ʼ´′\x92]")
_BACKTICK = re.compile(r"(?<=[^\W\d_])`(?=[^\W\d_])")
_HYPHEN = re.compile(r"[‐‑–−](?:(?<=[‐‑])|(?<=[^\W\d].)(?=[^\W\d]))")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_MARK = re.compile("[\u0300-\u036f]")


def tidy(text: str) -> str:
    """Composed accents, plain apostrophes, hyphens and spaces, and no typographic ligatures."""
    if not text.isascii():
        text = _APOSTROPHE.sub("'", _INVISIBLE.sub("", text))
        text = _HYPHEN.sub("-", unicodedata.normalize("NFKC", text))
    if "`" in text:
        text = _BACKTICK.sub("'", text)
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(_CONTROL.sub(" ", text).split())


def untie(word: str) -> str:
    return word.replace("œ", "oe").replace("æ", "ae")


def unaccent(word: str) -> str:
    return word if word.isascii() else _MARK.sub("", unicodedata.normalize("NFD", untie(word)))


def folded(text: str) -> str:
    """As a header or a verdict is compared: without case or accents."""
    return unaccent(tidy(text).lower())


def text_hash(text: str) -> int:
    """The same in every process, and of 63 bits, so that it fits a signed column."""
    return xxhash.xxh3_64_intdigest(text.encode()) >> 1
