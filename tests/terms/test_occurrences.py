"""The kernels of `terms`, without Spark."""

import dataclasses

import handmade
import naive
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwtsyn_spark.arrays import whole
from mwtsyn_spark.config import TermsConfig
from mwtsyn_spark.corpus.analysis import analyse_text, split_tokens
from mwtsyn_spark.corpus.sentences import encode_block, word_ids
from mwtsyn_spark.languages.language import Kind
from mwtsyn_spark.terms import forms
from mwtsyn_spark.terms.counts import wanted_floor
from mwtsyn_spark.terms.occurrences import occurrences

WORDS = ["wind", "Wind", "farm", "farms", "windfarm", "wind-farm", "of", "the", "is", "2", "2-D"]
VOCABULARY = handmade.vocabulary_of([*WORDS, "wind the"])

quick = settings(derandomize=True, max_examples=80, deadline=None)
sentence = st.lists(st.sampled_from(WORDS), min_size=1, max_size=9).map(" ".join)
corpora = st.lists(sentence, min_size=1, max_size=6)


def block_of(sentences):
    tokens, keys = zip(*(analyse_text(text, "en") for text in sentences), strict=True)
    paragraphs = pa.table({"source": ["file"] * len(keys), "tokens": tokens, "keys": keys})
    return encode_block(paragraphs, VOCABULARY)


def described(blocks, ids):
    """What `describe_terms` does on each side of its shuffle."""
    spellings, examples = [], []
    for block in map(block_of, blocks):
        words, tokens = word_ids(block), split_tokens(whole(block["tokens"]))
        found = occurrences(words, VOCABULARY, 5).among(np.array(ids, np.int64))
        spellings.append(forms.count_forms(found, tokens, words, VOCABULARY))
        examples.append(forms.pick_examples(found, block, tokens, words, VOCABULARY, 2))
    merged, commonest = forms.merge_forms(pa.concat_tables(spellings))
    best = forms.merge_examples(pa.concat_tables(examples), 2)
    return merged.to_pylist(), commonest["word_ids"].to_pylist(), best.to_pylist()


@quick
@given(sentence, st.integers(2, 6))
def test_occurrences_equal_a_naive_scan(text, max_length):
    found = occurrences(word_ids(block_of([text])), VOCABULARY, max_length)
    expected = naive.occurrences(analyse_text(text, "en")[1].split(), "en", max_length)
    assert sorted(zip(found.term, found.start, found.end, strict=True)) == sorted(expected)


def test_nested_and_overlapping_terms_all_count():
    found = occurrences(word_ids(block_of(["wind wind wind"])), VOCABULARY, 5)
    assert sorted(np.unique(found.term, return_counts=True)[1]) == [1, 2, 3]


def test_no_term_crosses_a_sentence_or_a_word_cut_from_the_vocabulary():
    kind = np.where(np.array(VOCABULARY.keys) == "is", Kind.RARE, VOCABULARY.kind)
    words = word_ids(block_of(["wind", "farm is wind"]))
    found = occurrences(words, dataclasses.replace(VOCABULARY, kind=kind), 5)
    assert (found.end - found.start).tolist() == [1, 1, 1]


@quick
@given(corpora)
def test_spellings_equal_a_naive_count_and_no_blocking_changes_anything(sentences):
    sentences = [*sentences, "wind"]
    expected = naive.spellings(sentences, "en")
    together = spellings, _, examples = described([sentences], list(expected))
    assert [{f["form"]: f["count"] for f in some} for some in spellings] == list(expected.values())
    assert all(e["form"] in e["sentence"] for some in examples for e in some)
    assert described([[text] for text in reversed(sentences)], list(expected)) == together


@pytest.mark.parametrize(
    ("words", "floor"), [(50, 1), (100_000, 1), (300_000, 2), (3_000_000, 3), (10**9, 10)]
)
def test_the_floor_follows_the_corpus_unless_it_is_set(words, floor):
    assert wanted_floor(words, TermsConfig()) == floor
    assert wanted_floor(words, TermsConfig(min_frequency=4)) == 4
