"""The company that each whole term keeps: words near it, words next to it, paragraphs it is in."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from scipy import sparse

from mwtsyn_spark.arrays import (
    Array,
    from_key,
    largest_of_each,
    low_bits,
    offsets,
    pack,
    runs_of,
    sum_by_key,
    to_key,
    unpack,
)
from mwtsyn_spark.corpus.sentences import sentence_numbers, word_ids
from mwtsyn_spark.corpus.vocabulary import WORD_BITS, Vocabulary
from mwtsyn_spark.languages.language import Kind
from mwtsyn_spark.spark import kernels
from mwtsyn_spark.terms.index import Terms
from mwtsyn_spark.terms.occurrences import occurrences

VIEWS = ("near", "next", "paragraphs")
# `columns` are packed int32, and `weights` packed float32.
PROFILES = pa.schema(
    {
        "row": pa.int32(),
        "view": pa.int8(),
        "columns": pa.binary(),
        "weights": pa.binary(),
    }
)

_WINDOW = 4
SAMPLE = 200
"""Occurrences looked at per term: a common term costs no more than this."""
_NEAR, _NEXT, _PARAGRAPHS = range(len(VIEWS))
_KEPT = np.array([80, 40, 400])
"""Columns kept per term, in each view."""
_VIEW_BITS = 2


def find_profiles(
    sentences: DataFrame, terms: Terms, vocabulary: Vocabulary, max_length: int, buckets: int
) -> DataFrame:
    shared = kernels.share(sentences, (terms.ids, terms.frequency, vocabulary))

    def scatter(block: pa.Table) -> Iterator[tuple[str, pa.Table, Array]]:
        keys, counts = np.unique(_company(block, max_length, *shared.value), return_counts=True)
        term, _ = from_key(keys, _VIEW_BITS + WORD_BITS)
        yield "counts", pa.table({"key": keys, "count": counts.astype(np.int32)}), term

    def gather(parts: kernels.Parts) -> pa.Table:
        keys, counts = (column.to_numpy() for column in parts["counts"].columns)
        return _weigh(*sum_by_key(keys, counts), shared.value[2])

    needed = sentences.select("paragraph", "words")
    return kernels.exchange(needed, scatter, gather, PROFILES, buckets, 6 << 20)


def profile_matrices(table: pa.Table, terms: int) -> dict[str, sparse.csr_array]:
    """One matrix per view, with a unit row for each term that the table has."""
    matrices = {}
    for view, name in enumerate(VIEWS):
        rows = table.filter(pc.field("view") == view).sort_by("row")
        sizes = np.zeros(terms, np.int64)
        sizes[rows["row"].to_numpy()] = pc.binary_length(rows["columns"]).to_numpy() // 4
        weights, columns = unpack(rows["weights"], np.float32), unpack(rows["columns"], np.int32)
        edges = offsets(sizes).astype(np.int32)
        matrices[name] = sparse.csr_array((weights, columns, edges), (terms, 1 << WORD_BITS))
    return matrices


def _company(
    block: pa.Table, max_length: int, term_ids: Array, frequency: Array, vocabulary: Vocabulary
) -> Array:
    """A key of (term, view, column) for each thing seen with a sampled occurrence."""
    words = word_ids(block)
    found = occurrences(words, vocabulary, max_length).among(term_ids)
    sentence_of = sentence_numbers(words)
    sentence = sentence_of[found.start]
    # The draw is the paragraph's, so two terms are sampled in the same paragraphs.
    paragraph = low_bits(block["paragraph"].to_numpy()[sentence], WORD_BITS)
    drawn = paragraph * frequency[found.term] < (SAMPLE << WORD_BITS)
    term, start, end, sentence = (a[drawn] for a in (found.term, found.start, found.end, sentence))

    def key(term: Array, view: int, column: Array) -> Array:
        return to_key(to_key(term, view, _VIEW_BITS), column, WORD_BITS)

    # A word on the left and the same word on the right are two columns.
    keys = [
        key(term, _NEXT, to_key(words[start - 1], 0, 1)),
        key(term, _NEXT, to_key(words[end], 1, 1)),
        key(term, _PARAGRAPHS, paragraph[drawn]),
    ]
    content = vocabulary.kind[words] == Kind.CONTENT
    places, earlier = np.flatnonzero(content), np.cumsum(content) - content
    for step in range(_WINDOW):
        for nth in (earlier[start] - 1 - step, earlier[end] + step):
            place = places.take(nth, mode="clip")
            near = (sentence_of[place] == sentence) & (nth >= 0) & (nth < len(places))
            keys.append(key(term[near], _NEAR, words[place[near]]))
    return np.concatenate(keys)


def _weigh(keys: Array, counts: Array, vocabulary: Vocabulary) -> pa.Table:
    """Each term's most telling columns, weighted by how much likelier the term makes them."""
    group, column = from_key(keys, WORD_BITS)
    _, view = from_key(group, _VIEW_BITS)
    starts, sizes = runs_of(group)
    total = np.repeat(np.add.reduceat(counts, starts), sizes)
    usual = (vocabulary.count + 20.0) / vocabulary.count.sum()
    usual[0] = 0.04  # END, which the vocabulary does not count
    chance = usual.take(np.where(view == _NEXT, from_key(column, 1)[0], column), mode="clip")
    weight = np.where(view == _PARAGRAPHS, 1, np.sqrt(counts) * np.log1p(counts / total / chance))
    kept = largest_of_each(group, _KEPT[view[starts]], weight)
    group, column, weight = group[kept], column[kept], weight[kept]
    starts, sizes = runs_of(group)
    weight /= np.repeat(np.sqrt(np.add.reduceat(weight**2, starts)), sizes)
    row, view = from_key(group[starts], _VIEW_BITS)
    return pa.table(
        {
            "row": row,
            "view": view,
            "columns": pack(column.astype(np.int32), sizes),
            "weights": pack(weight.astype(np.float32), sizes),
        }
    )
