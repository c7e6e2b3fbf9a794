"""Terms as arrays: what rankers receive, for candidates and queries alike."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mwtsyn_spark.arrays import Array, whole
from mwtsyn_spark.corpus.vocabulary import END_ID, Vocabulary
from mwtsyn_spark.languages.language import Kind

COLUMNS = ["term_id", "term", "frequency", "termhood", "word_ids"]


@dataclass(frozen=True)
class Terms:
    ids: Array
    text: pa.Array
    frequency: Array
    termhood: Array
    words: Array
    """One row of word ids per term, padded with END_ID."""

    @classmethod
    def from_table(cls, table: pa.Table) -> "Terms":
        table = in_order(table)
        numbers = table.select(["term_id", "frequency", "termhood"])
        ids, frequency, termhood = (column.to_numpy() for column in numbers.columns)
        return cls(ids, whole(table["term"]), frequency, termhood, pad(table["word_ids"]))

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: Array) -> "Terms":
        ids, frequency, termhood = self.ids[rows], self.frequency[rows], self.termhood[rows]
        return Terms(ids, self.text.take(rows), frequency, termhood, self.words[rows])

    def by_id(self) -> "Terms":
        """One row for each id, in their order."""
        return self.take(np.unique(self.ids, return_index=True)[1])

    def join(self, other: "Terms") -> "Terms":
        width = max(self.words.shape[1], other.words.shape[1])
        return Terms(
            np.concatenate([self.ids, other.ids]),
            pa.concat_arrays([self.text, other.text]),
            np.concatenate([self.frequency, other.frequency]),
            np.concatenate([self.termhood, other.termhood]),
            np.concatenate([widen(self.words, width), widen(other.words, width)]),
        )

    @property
    def length(self) -> Array:
        return (self.words != END_ID).sum(axis=1)

    def content(self, vocabulary: Vocabulary) -> Array:
        """`words` without links and other function words, closed up to the left."""
        idle = vocabulary.kind[self.words] > Kind.RARE
        order = np.argsort(idle, axis=1, kind="stable")
        return np.take_along_axis(np.where(idle, END_ID, self.words), order, axis=1)


def in_order(table: pa.Table) -> pa.Table:
    """Best terms first, in an order that no partitioning changes."""
    return table.sort_by([("termhood", "descending"), ("term_id", "ascending")])


def pad(word_ids: pa.Array | pa.ChunkedArray) -> Array:
    lengths = pc.list_value_length(word_ids).to_numpy()
    used = np.arange(lengths.max(initial=1)) < lengths[:, None]
    padded = np.full(used.shape, END_ID, np.int32)
    padded[used] = pc.list_flatten(word_ids).to_numpy()
    return padded


def widen(words: Array, width: int) -> Array:
    return np.pad(words, ((0, 0), (0, width - words.shape[1])), constant_values=END_ID)


def last_words(words: Array) -> Array:
    return words[np.arange(len(words)), (words != END_ID).sum(axis=1) - 1]
