"""Text on its way to a terminal or a file."""

import re
from collections.abc import Mapping
from typing import Any

# Controls, which XML and line-based formats cannot hold, and marks that reorder what is displayed.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]+")


def printable(text: str) -> str:
    return text if text.isprintable() else " ".join(_UNSAFE.sub(" ", text).split())


def count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def percent(confidence: float) -> int:
    """Rounded down, so that no pair is shown as surer than the exports take it to be."""
    return int(confidence * 100 + 1e-9)


def training_note(metrics: Mapping[str, Any]) -> str | None:
    """Why a row of `metrics` cannot be taken at its word. It goes wherever the figure does."""
    seen = metrics.get("queries_trained_on")
    if seen is None and metrics["method"] == "fusion":
        return "Too high if its model was trained on these pairs, which is not recorded"
    if not seen:
        return None
    unseen = metrics["map_unseen"]
    rest = "" if unseen is None else f" (MAP {unseen:.1f} on the rest)"
    return f"Too high: its model was trained on the pairs of {seen:,} of these queries{rest}"


def short_source(source: str) -> str:
    """A web address whole. Of a file only the name: what we write gets sent around."""
    is_web = source.lower().startswith(("http://", "https://"))
    return printable(source if is_web else source.rpartition("/")[2])
