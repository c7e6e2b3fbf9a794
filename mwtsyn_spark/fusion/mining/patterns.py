"""Pairs of terms that the text itself relates: X (Y), X also called Y, X and Y."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from mwtsyn_spark.arrays import Array, from_key, run_starts, spans, to_key, whole
from mwtsyn_spark.corpus.analysis import plain_text
from mwtsyn_spark.corpus.sentences import sentence_numbers, word_ids
from mwtsyn_spark.corpus.vocabulary import WORD_BITS, Vocabulary
from mwtsyn_spark.languages.language import Kind, read_file
from mwtsyn_spark.spark import kernels
from mwtsyn_spark.terms.index import Terms
from mwtsyn_spark.terms.occurrences import Occurrences, occurrences
from mwtsyn_spark.text.tokens import tokeniser

CUES = {
    "bracket": "X (Y)",
    "alias": "X, also called Y",
    "either": "X or Y",
    "both": "X and Y",
    "versus": "X versus Y",
    "kind": "X such as Y",
}
"""Each language's cues.toml has its phrases for these."""
CUE_NUMBERS = {name: number for number, name in enumerate(CUES)}
NAMING = ("bracket", "alias", "either")
"""The cues that can give a thing a second name."""

# `left` and `right` are rows of the term index. `clean` counts the times that each term filled
# its whole side, with no content word just beyond it.
PATTERNS = pa.schema(
    {
        "left": pa.int32(),
        "right": pa.int32(),
        "cue": pa.int8(),
        "count": pa.int32(),
        "clean": pa.int32(),
        "sentence": pa.string(),
        "source": pa.string(),
    }
)
_MOST_PADDING = 4
"""Words on each side of a cue: X ", which is also" called Y."""


class Cue(NamedTuple):
    """In word ids: its phrases, and the words that may pad them on each side."""

    phrases: set[tuple[int, ...]]
    before: Array
    after: Array


def read_cues(vocabulary: Vocabulary) -> dict[str, Cue]:
    data = read_file(vocabulary.lang, "cues")
    number = {k: n for n, k in enumerate(vocabulary.keys.to_pylist())}

    def ids(phrase: str) -> tuple[int, ...]:
        keys = tokeniser(vocabulary.lang).analyse(phrase)[1].split()
        return tuple(number.get(key, -1) for key in keys)

    return {
        cue: Cue(
            set(map(ids, data["cues"][cue])),
            np.array(ids(data["before"][cue])),
            np.array(ids(data["after"])),
        )
        for cue in CUES
    }


def find_patterns(
    sentences: DataFrame, terms: Terms, vocabulary: Vocabulary, max_length: int, buckets: int
) -> DataFrame:
    shared = kernels.share(sentences, (terms.ids, vocabulary, read_cues(vocabulary)))

    def scatter(block: pa.Table) -> Iterator[tuple[str, pa.Table, Array]]:
        table = _merge(match_block(block, max_length, *shared.value))
        yield "pairs", table, table["key"].to_numpy()

    def gather(parts: kernels.Parts) -> pa.Table:
        table = _merge(parts["pairs"])
        cue_and_left, right = from_key(table["key"].to_numpy(), WORD_BITS)
        cue, left = from_key(cue_and_left, WORD_BITS)
        for name, values in {"left": left, "right": right, "cue": cue}.items():
            table = table.append_column(name, pa.array(values))
        return table

    return kernels.exchange(sentences, scatter, gather, PATTERNS, buckets, 40 << 20)


def match_block(
    block: pa.Table, max_length: int, term_ids: Array, vocabulary: Vocabulary, cues: dict[str, Cue]
) -> pa.Table:
    words = word_ids(block)
    found = occurrences(words, vocabulary, max_length).among(term_ids)
    kind = vocabulary.kind[words]
    by_end, by_start = _Side(found, found.end, len(words)), _Side(found, found.start, len(words))
    parts = []
    for number, cue in enumerate(CUES):
        start, end = _gaps(words, cues[cue])
        gap, left = by_end.at(start, every=cue in NAMING)
        pair, right = by_start.at(end[gap], every=cue in NAMING)
        left = left[pair]
        after = kind[found.end[right]]
        closed = after == Kind.PUNCTUATION if cue == "bracket" else after > Kind.RARE
        clean = closed & (kind[found.start[left] - 1] > Kind.RARE)
        cue_and_left = to_key(np.full(len(left), number), found.term[left], WORD_BITS)
        key = to_key(cue_and_left, found.term[right], WORD_BITS)
        keep = (found.term[left] != found.term[right]) & (closed | (cue != "bracket"))
        parts.append((key[keep], clean[keep], found.end[left][keep]))
    key, clean, place = map(np.concatenate, zip(*parts, strict=True))
    sentence = sentence_numbers(words)[place]
    # Only a naming cue is ever quoted, which spares the shuffle most of the text.
    quoted = pa.array(sentence, mask=from_key(key, 2 * WORD_BITS)[0] >= len(NAMING))
    return pa.table(
        {
            "key": key,
            "count": np.ones(len(key), np.int32),
            "clean": clean.astype(np.int32),
            # A clean use is quoted if there is one, and a sentence's hash settles the rest.
            "cost": to_key(~clean, block["hash"].to_numpy()[sentence] >> 1, 62),
            "sentence": plain_text(whole(block["tokens"])).take(quoted),
            "source": block["source"].take(quoted),
        }
    )


def _merge(matches: pa.Table) -> pa.Table:
    """One row per key, with its counts summed and its cheapest sentence."""
    key = matches["key"].to_numpy()
    preference = [(name, "ascending") for name in ("key", "cost", "source", "sentence")]
    order = pc.sort_indices(matches, preference).to_numpy()
    starts = run_starts(key[order])
    sums = {
        name: np.add.reduceat(matches[name].to_numpy()[order], starts)
        for name in ("count", "clean")
    }
    first = matches.drop_columns(list(sums)).take(order[starts])
    return pa.table(dict(zip(first.column_names, first.columns, strict=True)) | sums)


class _Side:
    """Occurrences by the position of one of their edges, shortest first."""

    def __init__(self, found: Occurrences, edge: Array, size: int) -> None:
        self._order = np.argsort(edge, kind="stable")
        self._count = np.bincount(edge, minlength=size + 1)
        self._first = np.cumsum(self._count) - self._count

    def at(self, places: Array, every: bool) -> tuple[Array, Array]:
        """Indexes into `places`, and the occurrences there: all, or the shortest and longest."""
        count = self._count[places]
        owner = np.repeat(np.arange(len(places)), count)
        nth = spans(np.zeros_like(count), count)
        keep = every | (nth == 0) | (nth == count[owner] - 1)
        return owner[keep], self._order[(self._first[places][owner] + nth)[keep]]


def _gaps(words: Array, cue: Cue) -> tuple[Array, Array]:
    """Where each use of a cue starts and ends, padding included."""
    starts, ends = [], []
    for phrase in cue.phrases:
        at = np.flatnonzero(words == phrase[0])
        for step, word in enumerate(phrase[1:], 1):
            at = at[words[at + step] == word]
        starts.append(at)
        ends.append(at + len(phrase))
    start, end = np.concatenate(starts), np.concatenate(ends)
    for _ in range(_MOST_PADDING):
        start = start - np.isin(words[start - 1], cue.before)
        end = end + np.isin(words[end], cue.after)
    return start, end
