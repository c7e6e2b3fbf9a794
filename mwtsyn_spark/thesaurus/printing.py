"""Text on its way to a terminal or a file."""

import re

# Controls, which XML and line-based formats cannot hold, and marks that reorder what is displayed.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]+")


def printable(text: str) -> str:
    return text if text.isprintable() else " ".join(_UNSAFE.sub(" ", text).split())


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def percent(confidence: float) -> int:
    """Rounded down, so that no pair is shown as surer than the exports take it to be."""
    return int(confidence * 100 + 1e-9)


def short_source(source: str) -> str:
    """A web address whole. Of a file only the name: what we write gets sent around."""
    is_web = source.lower().startswith(("http://", "https://"))
    return printable(source if is_web else source.rpartition("/")[2])
