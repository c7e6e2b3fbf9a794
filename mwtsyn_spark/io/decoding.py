"""Bytes to text."""

import re

import chardet

from mwtsyn_spark.io.errors import InputError

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# Terminals, DOS and PDF converters leave these in text, which chardet would then call binary.
_STRAY_CONTROLS = bytes.maketrans(b"\1\2\3\a\b\x1a\x1b\x1c\x1d\x1e\x1f", b" " * 11)
_SERVED_PAGE = re.compile(
    r'\s*(<(!doctype|!--|\?xml|html|head|meta)|<\w[^>]*>.{0,9999}?</\w+>\s*(<|$)|\{\s*"[^"]*"\s*:)',
    re.I | re.S,
)


def encoding_of(data: bytes) -> str | None:
    """None if the bytes are not text."""
    text = data.translate(_STRAY_CONTROLS)
    return chardet.detect(text, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]


def decoded(data: bytes, declared: str | None = None) -> str:
    """A page's `declared` charset counts only if it is not Unicode, as many pages are wrong."""
    found = encoding_of(data)
    is_legacy = declared and found in (None, "Windows-1252")
    return data.decode((declared if is_legacy else found) or "utf-8", "replace")


def decode(data: bytes, name: str) -> str:
    """A small file that the user named."""
    encoding = encoding_of(data)
    # A short binary can pass for UTF-16, but no text holds a null.
    if not encoding or "\0" in (text := data.decode(encoding, "replace")):
        raise InputError(f"{name} is not a text file. Save it as plain text or CSV.")
    if _SERVED_PAGE.match(text):
        raise InputError(
            f"{name} is a web page or a server's reply, not the file itself. Does it ask for a "
            "sign-in? Download the file, or give its direct link."
        )
    return text
