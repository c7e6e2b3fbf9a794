"""Bytes to text."""

import chardet

from mwtsyn_spark.errors import InputError

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def encoding_of(sample: bytes) -> str | None:
    """None if the bytes are not text."""
    return chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=len(sample) + 1)[
        "encoding"
    ]


def decode(data: bytes, name: str) -> str:
    """A small file that the user named."""
    encoding = encoding_of(data)
    if encoding is None:
        raise InputError(f"{name} is not a text file. Save it as plain text or CSV.")
    return data.decode(encoding, errors="replace")
