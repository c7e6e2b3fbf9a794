"""Corpus text on its way into a file."""

import re

# Controls, which XML and line-based formats cannot hold, and marks that reorder what is displayed.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]+")


def printable(text: str) -> str:
    return text if text.isprintable() else " ".join(_UNSAFE.sub(" ", text).split())
