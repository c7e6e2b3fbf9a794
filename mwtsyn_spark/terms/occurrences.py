"""Where the word sequences that could be terms occur, nested and overlapping ones included."""

from dataclasses import dataclass

import numpy as np

from mwtsyn_spark.arrays import Array, positions
from mwtsyn_spark.corpus.vocabulary import Vocabulary
from mwtsyn_spark.languages.language import Kind
from mwtsyn_spark.text.normaliser import empty_id


@dataclass(frozen=True)
class Occurrences:
    term: Array
    start: Array
    end: Array
    """One past the last word."""

    def among(self, term_ids: Array) -> "Occurrences":
        """Those of the given terms, which `term` then refers to by index."""
        index = positions(self.term, term_ids)
        found = index >= 0
        return Occurrences(index[found], self.start[found], self.end[found])


def occurrences(words: Array, vocabulary: Vocabulary, max_length: int) -> Occurrences:
    """A term starts on a content word and ends on one, or on a small number.

    Inside it, a number must follow a content word, and a link must not follow another.
    An article after a link is stepped over: "speed of the wind" is "speed of wind".
    """
    kind = vocabulary.kind[words]
    stepped_over = (kind == Kind.ARTICLE) & (np.roll(kind, 1) == Kind.LINK)
    place = np.flatnonzero(~stepped_over).astype(np.int32)
    words, kind = words[place], kind[place]
    before = np.roll(kind, 1)
    continues = (
        (kind == Kind.CONTENT)
        | ((kind == Kind.NUMBER) & (before == Kind.CONTENT))
        | ((kind == Kind.LINK) & (before != Kind.LINK))
    )
    first = np.flatnonzero(kind == Kind.CONTENT)
    ids = np.full(len(first), empty_id(vocabulary.lang), np.uint64)
    found = []
    for step in range(max_length):
        # Every sentence closes on END, so no sequence runs off the array.
        alive = continues[first + step]
        first, ids = first[alive], ids[alive]
        last = first + step
        ids = ids * vocabulary.shift[words[last]] + vocabulary.value[words[last]]
        whole = kind[last] != Kind.LINK
        found.append((ids[whole].view(np.int64), place[first[whole]], place[last[whole]] + 1))
    return Occurrences(*map(np.concatenate, zip(*found, strict=True)))
