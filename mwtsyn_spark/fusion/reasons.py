"""The evidence on a pair, in words that a person can check."""

from collections.abc import Iterator

import numpy as np

from mwtsyn_spark.arrays import Array
from mwtsyn_spark.fusion.features.pairs import Evidence

_MOST = 4


def reasons(evidence: Evidence) -> list[list[str]]:
    """Per pair, its strongest reasons, for and against: what the text says comes first."""
    found: list[list[str]] = [[] for _ in evidence["shared_words"]]
    for holds, wording, values in _tests(evidence):
        rows = np.flatnonzero(holds)
        for row, value in zip(rows.tolist(), values[rows].tolist(), strict=True):
            if len(found[row]) < _MOST:
                found[row].append(wording.format(value))
    return [some or ["only loosely alike"] for some in found]


def _tests(evidence: Evidence) -> Iterator[tuple[Array, str, Array]]:
    def at_least(name: str, bar: float, wording: str) -> tuple[Array, str, Array]:
        return evidence[name] >= bar, wording, evidence[name]

    lost, gained, shared = (evidence[f"{part}_words"] for part in ("lost", "gained", "shared"))
    yield at_least("cue_alias", 1, "one is called the other in the text ({:.0f}x)")
    yield at_least("cue_bracket", 1, "written as X (Y) in the text ({:.0f}x)")
    abbreviates = np.abs(evidence["abbreviation_fit"]) >= 0.6
    yield abbreviates, "the letters of one spell out the other", shared
    yield at_least("cue_both", 2, "listed side by side, as different things ({:.0f}x)")
    yield at_least("cue_versus", 1, "set against each other in the text ({:.0f}x)")
    contrasted = evidence["best_swap_by_coordinated"] + evidence["best_swap_by_opposed"] >= 0.03
    yield contrasted, "the words that differ are listed or opposed elsewhere", shared
    yield at_least("best_swap_by_prefix", 0.5, "the words that differ part only by a prefix")
    yield at_least("cue_either", 1, "written as X or Y in the text ({:.0f}x)")
    yield at_least("shared_gloss", 0.4, "the text gives both the same abbreviation or gloss")
    yield (lost == 0) & (gained == 0), "the same words, differently arranged", shared
    yield (lost == 0) & (gained > 0), "holds all the query's words, and more", shared
    yield (lost > 0) & (gained == 0), "holds only some of the query's words", shared
    yield at_least("best_swap_by_naming", 0.15, "the words that differ gloss each other elsewhere")
    yield at_least("worst_gained_by_stem", 0.7, "the words that differ share a stem")
    yield at_least(
        "worst_gained_by_slots", 0.08, "the words that differ swap in other terms ({:.2f})"
    )
    if "encoder_similarity" in evidence:
        yield at_least("encoder_similarity", 0.7, "close in meaning, to the encoder ({:.2f})")
    yield at_least("context_similarity", 0.5, "used in similar contexts ({:.2f})")
    yield at_least("swap_similarity", 0.5, "the words that differ are used alike ({:.2f})")
    yield at_least("paragraphs_overlap", 0.1, "found in the same paragraphs ({:.2f})")
    yield at_least("composed_similarity", 0.5, "made of similar words ({:.2f})")
