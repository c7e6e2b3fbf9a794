"""The evidence on a pair, in words that a person can check."""

from collections.abc import Iterator

import numpy as np

from mwtsyn_spark.arrays import Array
from mwtsyn_spark.ranking.fusion.model import Evidence

_MOST = 4


def reasons(evidence: Evidence) -> list[list[str]]:
    """Per pair, its strongest reasons, for and against: what the text says comes first."""
    found: list[list[str]] = [[] for _ in evidence["shared"]]
    for holds, wording, values in _tests(evidence):
        rows = np.flatnonzero(holds)
        for row, value in zip(rows.tolist(), values[rows].tolist(), strict=True):
            if len(found[row]) < _MOST:
                found[row].append(wording.format(value))
    return [some or ["only loosely alike"] for some in found]


def _tests(evidence: Evidence) -> Iterator[tuple[Array, str, Array]]:
    def at_least(name: str, bar: float, wording: str) -> tuple[Array, str, Array]:
        return evidence[name] >= bar, wording, evidence[name]

    lost, gained, shared = evidence["lost"], evidence["gained"], evidence["shared"]
    yield at_least("cue_alias", 1, "one is called the other in the text ({:.0f}x)")
    yield at_least("cue_bracket", 1, "written as X (Y) in the text ({:.0f}x)")
    yield np.abs(evidence["abbreviation"]) >= 0.6, "the letters of one spell out the other", shared
    yield at_least("cue_both", 2, "listed side by side, as different things ({:.0f}x)")
    yield at_least("cue_versus", 1, "set against each other in the text ({:.0f}x)")
    contrasted = evidence["swap_coordinated"] + evidence["swap_opposed"] >= 0.03
    yield contrasted, "the words that differ are listed or opposed elsewhere", shared
    yield at_least("swap_prefix", 0.5, "the words that differ part only by a prefix")
    yield at_least("cue_either", 1, "written as X or Y in the text ({:.0f}x)")
    yield at_least("shared_name", 0.4, "the text gives both the same abbreviation or gloss")
    yield (lost == 0) & (gained == 0), "the same words, differently arranged", shared
    yield (lost == 0) & (gained > 0), "holds all the query's words, and more", shared
    yield (lost > 0) & (gained == 0), "holds only some of the query's words", shared
    yield at_least("swap_naming", 0.15, "the words that differ gloss each other elsewhere")
    yield at_least("gained_worst_stem", 0.7, "the words that differ share a stem")
    yield at_least("gained_worst_slots", 0.08, "the words that differ swap in other terms ({:.2f})")
    if "encoder" in evidence:
        yield at_least("encoder", 0.7, "close in meaning, to the encoder ({:.2f})")
    yield at_least("context", 0.5, "used in similar contexts ({:.2f})")
    yield at_least("residual_cosine", 0.5, "the words that differ are used alike ({:.2f})")
    yield at_least("paragraphs", 0.1, "found in the same paragraphs ({:.2f})")
    yield at_least("composed", 0.5, "made of similar words ({:.2f})")
