"""How terms are really written: their spellings, and sentences that use them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mwtsyn_spark.arrays import (
    Array,
    from_key,
    lists,
    offsets,
    place_in_run,
    run_starts,
    runs_of,
    spans,
    to_key,
    whole,
)
from mwtsyn_spark.corpus.analysis import plain_text
from mwtsyn_spark.corpus.sentences import sentence_numbers
from mwtsyn_spark.corpus.vocabulary import Vocabulary
from mwtsyn_spark.languages.language import Kind
from mwtsyn_spark.terms.index import pad
from mwtsyn_spark.terms.occurrences import Occurrences

_READABLE_TOKENS = (8, 45)
# An example's cost: its 0 to 3 faults, then a random draw. With its term, they fill an int64.
_FAULT_BITS, _DRAW_BITS = 2, 36
# Sentences of the same words share a hash. Their text then decides, so partitions never do.
_TIES = ["hash", "sentence", "source"]


def count_forms(
    found: Occurrences, tokens: pa.Array, words: Array, vocabulary: Vocabulary
) -> pa.Table:
    # Strings are built once per spelling, not per occurrence.
    spelling = pa.array(_signatures(found, tokens, words)).dictionary_encode()
    code = spelling.indices.to_numpy()
    sample = np.empty(len(spelling.dictionary), np.int64)
    sample[code] = np.arange(len(code))
    start, lengths = found.start[sample], (found.end - found.start)[sample]
    ids = words[spans(start, lengths)]
    counted = vocabulary.kind[ids] != Kind.ARTICLE
    owner = np.repeat(np.arange(len(sample)), lengths)
    return pa.table(
        {
            "term": found.term[sample],
            "form": _written(tokens, start, lengths),
            "count": np.bincount(code, minlength=len(sample)),
            "word_ids": lists(ids[counted], np.bincount(owner[counted], minlength=len(sample))),
        }
    )


def merge_forms(forms: pa.Table) -> tuple[pa.Array, pa.Table]:
    """Per term, in order: its list of spellings, and the row of the commonest."""
    # One spelling may have been read as different words ("type 2", "type 2-"): the commonest win.
    ids = pad(forms["word_ids"])
    forms = forms.take(np.argsort(ids @ np.arange(1, 1 + ids.shape[1])))
    rows = forms.append_column("row", pa.array(np.arange(len(forms))))
    merged = rows.group_by(["term", "form"]).aggregate([("count", "sum"), ("row", "min")])
    # Descending, so that a tie goes to lower case.
    merged = merged.sort_by(
        [("term", "ascending"), ("count_sum", "descending"), ("form", "descending")]
    )
    starts, sizes = runs_of(merged["term"].to_numpy())
    columns = [whole(merged["form"]), whole(merged["count_sum"])]
    entries = pa.StructArray.from_arrays(columns, ["form", "count"])
    return lists(entries, sizes), forms.take(merged["row_min"].take(starts))


def pick_examples(
    found: Occurrences,
    block: pa.Table,
    tokens: pa.Array,
    words: Array,
    vocabulary: Vocabulary,
    k: int,
) -> pa.Table:
    """Prefer a readable sentence in which the term stands alone. Its hash settles ties."""
    sentence_of = sentence_numbers(words)
    sentence = sentence_of[found.start]
    size = np.bincount(sentence_of)
    awkward = (size < _READABLE_TOKENS[0]) | (size > _READABLE_TOKENS[1])
    content = vocabulary.kind[words] == Kind.CONTENT
    faults = awkward[sentence].astype(np.int64) + content[found.start - 1] + content[found.end]
    draw = block["hash"].to_numpy()[sentence] >> (63 - _DRAW_BITS)
    cost = to_key(faults, draw, _DRAW_BITS)
    text = pa.table([block["hash"], plain_text(whole(block["tokens"])), block["source"]], _TIES)
    rank = np.argsort(pc.sort_indices(text, [(name, "ascending") for name in _TIES]).to_numpy())
    rows = _cheapest(found.term, cost, rank[sentence], k)
    return pa.table(
        {
            "term": found.term[rows],
            "cost": cost[rows],
            "sentence": text["sentence"].take(sentence[rows]),
            "source": block["source"].take(sentence[rows]),
            "form": _written(tokens, found.start[rows], (found.end - found.start)[rows]),
        }
    )


def merge_examples(examples: pa.Table, k: int) -> pa.Array:
    """Per term, in order."""
    order = pc.sort_indices(
        examples, [(name, "ascending") for name in ("term", "cost", *_TIES[1:])]
    )
    term, cost = (examples[name].take(order).to_numpy() for name in ("term", "cost"))
    rows = run_starts(term, cost)
    best = examples.take(order.take(rows[place_in_run(term[rows]) < k]))
    entries = whole(best.select(["sentence", "source", "form"]).to_struct_array())
    return lists(entries, runs_of(best["term"].to_numpy())[1])


def _cheapest(term: Array, cost: Array, tie: Array, k: int) -> Array:
    """Each term's `k` rows of lowest distinct cost."""
    key = to_key(term, cost, _DRAW_BITS + _FAULT_BITS)
    rows = np.argsort(key)
    _, rows = from_key(np.minimum.reduceat(to_key(tie[rows], rows), run_starts(key[rows])))
    return rows[place_in_run(term[rows]) < k]


def _signatures(found: Occurrences, tokens: pa.Array, words: Array) -> Array:
    """A hash of each occurrence: a random number per token and word, weighted by its place."""
    codes = tokens.dictionary_encode()
    salt = np.random.default_rng(0).integers(1 << 62, size=len(codes.dictionary))
    salted = salt[codes.indices.to_numpy()] * (2 * words.astype(np.int64) + 1)
    plain, weighted = offsets(salted), offsets(salted * np.arange(len(salted)))
    start, end = found.start, found.end
    placed = weighted[end] - weighted[start] - (start - 1) * (plain[end] - plain[start])
    return placed + found.term


def _written(tokens: pa.Array, start: Array, lengths: Array) -> pa.Array:
    joined = pc.binary_join(lists(tokens.take(spans(start, lengths)), lengths), "")
    return pc.utf8_rtrim(joined, " -'")
