"""Bytes to text."""

import re

import chardet
from resiliparse.parse.encoding import bytes_to_str

from mwtsyn_spark.errors import InputError

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_BYTES = "latin-1"
# Terminals, DOS and PDF converters leave these in text.
_STRAY_CONTROLS = bytes.maketrans(b"\1\2\3\a\b\x1a\x1b\x1c\x1d\x1e\x1f", b" " * 11)
_SERVED_PAGE = re.compile(
    r'\s*(<(!doctype|!--|\?xml|html|head|meta)|<\w[^>]*>.{0,9999}?</\w+>\s*(<|$)|\{\s*"[^"]*"\s*:)',
    re.I | re.S,
)
_CLAUSE = re.compile(rb"(?<=[.,] )|(?<=\n)")


def encoding_of(sample: bytes) -> str | None:
    """What to open a stream in, before its lines are `mended`. None if the bytes are not text."""
    found = chardet.detect(sample.translate(_STRAY_CONTROLS), include_encodings=_ENCODINGS)
    encoding = found["encoding"]
    return encoding and (encoding if re.match("(?i)utf-(16|32)", encoding) else _BYTES)


def mended(text: str, encoding: str, legacy: str = "cp1252") -> str:
    """UTF-8 or else `legacy`, clause by clause: one stray byte must not decide a file."""
    if encoding != _BYTES or text.isascii():
        return text
    data = text.encode(_BYTES)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return "".join(bytes_to_str(c, fallback_encodings=[legacy]) for c in _CLAUSE.split(data))


def decoded(data: bytes, legacy: str = "cp1252") -> str:
    encoding = encoding_of(data[:1024]) or _BYTES
    return mended(data.decode(encoding, errors="replace"), encoding, legacy)


def decode(data: bytes, name: str) -> str:
    """A small file that the user named."""
    # A short binary can pass for UTF-16, but no text holds a null.
    if encoding_of(data) is None or "\0" in (text := decoded(data)):
        raise InputError(f"{name} is not a text file. Save it as plain text or CSV.")
    if _SERVED_PAGE.match(text):
        raise InputError(
            f"{name} is a web page or a server's reply, not the file itself. Does it ask for a "
            "sign-in? Download the file, or give its direct link."
        )
    return text
