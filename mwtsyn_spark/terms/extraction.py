"""The `terms` table, in one pass over the corpus and one shuffle."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from mwtsyn_spark.arrays import Array, whole
from mwtsyn_spark.config import TermsConfig
from mwtsyn_spark.corpus.analysis import split_tokens
from mwtsyn_spark.corpus.sentences import word_ids
from mwtsyn_spark.corpus.vocabulary import Vocabulary
from mwtsyn_spark.spark import kernels
from mwtsyn_spark.store import schemas
from mwtsyn_spark.terms import forms
from mwtsyn_spark.terms.index import pad
from mwtsyn_spark.terms.occurrences import occurrences
from mwtsyn_spark.terms.termhood import boundaries, count_neighbours, termhood


def describe_terms(
    sentences: DataFrame,
    frequent: pa.Table,
    vocabulary: Vocabulary,
    config: TermsConfig,
    buckets: int,
) -> DataFrame:
    """`frequent` is the rows of `term_counts` that reach the floor."""
    ids, frequency = frequent["term_id"].to_numpy(), frequent["frequency"].to_numpy()
    shared = kernels.share(sentences, (ids, frequency, vocabulary))

    def scatter(block: pa.Table) -> Iterator[tuple[str, pa.Table, Array]]:
        ids, _, vocabulary = shared.value
        words, tokens = word_ids(block), split_tokens(whole(block["tokens"]))
        found = occurrences(words, vocabulary, config.max_length).among(ids)
        yield "neighbours", *count_neighbours(found, words)
        spellings = forms.count_forms(found, tokens, words, vocabulary)
        yield "forms", spellings, spellings["term"].to_numpy()
        examples = forms.pick_examples(found, block, tokens, words, vocabulary, config.examples)
        yield "examples", examples, examples["term"].to_numpy()

    def gather(parts: kernels.Parts) -> pa.Table:
        ids, frequency, vocabulary = shared.value
        spellings, commonest = forms.merge_forms(parts["forms"])
        term, words = commonest["term"].to_numpy(), pad(commonest["word_ids"])
        edges = boundaries(parts["neighbours"], vocabulary)
        return pa.table(
            {
                "term_id": ids[term],
                "term": commonest["form"],
                "length": pc.list_value_length(commonest["word_ids"]),
                "frequency": frequency[term],
                "termhood": termhood(words, frequency[term], edges, vocabulary),
                "forms": spellings,
                "examples": forms.merge_examples(parts["examples"], config.examples),
                "word_ids": commonest["word_ids"],
                "boundaries": pa.StructArray.from_arrays(list(edges.values()), list(edges)),
            }
        )

    return kernels.exchange(sentences, scatter, gather, schemas.TERMS, buckets, 40 << 20)
