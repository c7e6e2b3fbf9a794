"""Terms rewritten as single tokens, for the models that train on phrases."""

from dataclasses import dataclass

import numpy as np

from mwtsyn_spark.arrays import Array, offsets, spans
from mwtsyn_spark.corpus.vocabulary import Vocabulary
from mwtsyn_spark.terms.index import Terms
from mwtsyn_spark.terms.occurrences import Occurrences, occurrences

INSIDE = -1
"""Stands for the words of a phrase after its first."""


@dataclass(frozen=True)
class Phrasing:
    """The term in row r of `terms` becomes token `len(vocabulary) + r`."""

    terms: Terms
    vocabulary: Vocabulary
    max_length: int

    def __call__(self, words: Array) -> Array:
        """As many tokens as words. Where terms overlap, the best wins, the longer more easily."""
        found = occurrences(words, self.vocabulary, self.max_length).among(self.terms.ids)
        is_phrase = found.end - found.start > 1
        merit = (self.terms.termhood * self.terms.length)[found.term]
        order = np.lexsort((found.start, found.term, -merit, ~is_phrase))
        chosen = _without_overlap(found, order, len(words))
        start, end = found.start[chosen], found.end[chosen]
        tokens = words.copy()
        tokens[spans(start, end - start)] = INSIDE
        tokens[start] = len(self.vocabulary) + found.term[chosen]
        return tokens


def _without_overlap(found: Occurrences, order: Array, words: int) -> Array:
    """What taking the occurrences one by one in `order` would keep, in a few whole-array rounds."""
    taken = np.zeros(words, bool)
    chosen = [order[:0]]
    while len(order):
        lengths = (found.end - found.start)[order]
        places, edges = spans(found.start[order], lengths), offsets(lengths)[:-1]
        turn = np.repeat(np.arange(len(order)), lengths)
        first = np.full(words, len(order))
        np.minimum.at(first, places, turn)
        wins = np.logical_and.reduceat(first[places] == turn, edges)
        chosen.append(order[wins])
        taken[places[wins[turn]]] = True
        order = order[~np.logical_or.reduceat(taken[places], edges)]
    return np.concatenate(chosen)
