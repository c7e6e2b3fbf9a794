from math import log

import handmade
import naive
import numpy as np
import pyarrow as pa
import pytest
import samples
from chispa import assert_approx_df_equality
from hypothesis import given, settings
from hypothesis import strategies as st

from mwtsyn_spark.arrays import pack
from mwtsyn_spark.config import ContextsConfig
from mwtsyn_spark.contexts.association import weights
from mwtsyn_spark.contexts.cooccurrence import cooccurrence
from mwtsyn_spark.languages.language import Kind, language
from mwtsyn_spark.text.tokens import tokeniser


def counted(spark, sentences, window):
    vocabulary = handmade.vocabulary_of(sentences)
    lengths = np.array([len(handmade.ids_of(text, vocabulary)) + 1 for text in sentences])
    table = pa.table({"words": pack(handmade.text_of(sentences, vocabulary), lengths)})
    frame = spark.createDataFrame(table).repartition(3)
    found = cooccurrence(frame, vocabulary, ContextsConfig(window=window), buckets=3)
    return found.select("word", "context", "count", "mi", "lo", "llr")


def test_a_table_worked_out_on_paper(spark):
    # One content word each side. "of" is stepped over, and no pair crosses a sentence:
    #   wind-farm twice, farm-rotor once, and each pair is seen from both ends.
    # Margins: wind 2, farm 3, rotor 1, of 6 in all.
    #   wind, farm:  a=2 b=0 c=1 d=3, expected 1, 1, 2, 2
    #   farm, rotor: a=1 b=2 c=0 d=3, expected 0.5, 2.5, 0.5, 2.5
    wind_farm = 2, log(2), log(2.5 * 3.5 / 0.75), 2 * (2 * log(2) + log(1 / 2) + 3 * log(3 / 2))
    farm_rotor = 1, log(2), log(1.5 * 3.5 / 1.25), 2 * (log(2) + 2 * log(0.8) + 3 * log(1.2))
    found = counted(spark, ["wind farm of rotor", "wind farm", "rotor"], window=1)
    expected = [
        ("wind", "farm", *wind_farm),
        ("farm", "wind", *wind_farm),
        ("farm", "rotor", *farm_rotor),
        ("rotor", "farm", *farm_rotor),
    ]
    assert_approx_df_equality(
        found, spark.createDataFrame(expected, found.schema), 1e-12, ignore_row_order=True
    )


@pytest.mark.parametrize("sentences", [["wind", "is of"], ["wind wind wind"]])
def test_no_pair_at_all_and_a_word_beside_itself(spark, sentences):
    found = {row[:2]: row[2:] for row in counted(spark, sentences, window=3).collect()}
    expected = naive.cooccurrence([["wind"] * text.count("wind") for text in sentences], 3)
    assert found == {pair: pytest.approx(values) for pair, values in expected.items()}


def test_a_whole_run_equals_a_naive_count(english_run):
    label = dict(
        zip(*english_run.read("vocabulary", ["key", "word"]).to_pydict().values(), strict=True)
    )
    keys = (tokeniser("en").analyse(text)[1].split() for text in samples.english())
    content = [[label[k] for k in some if language("en").kind(k) == Kind.CONTENT] for some in keys]
    expected = naive.cooccurrence(content, 3)
    rows = english_run.read("cooccurrence").to_pylist()
    assert sorted((row["word"], row["context"]) for row in rows) == sorted(expected)
    np.testing.assert_allclose(
        [[row[name] for name in ("count", "mi", "lo", "llr")] for row in rows],
        [expected[row["word"], row["context"]] for row in rows],
        atol=1e-7,
    )


cell = st.integers(0, 3) | st.integers(0, 10**10)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(cell, cell, cell, cell)
def test_weights_hold_for_empty_cells_and_huge_counts(a, b, c, d):
    a += 1
    total = a + b + c + d
    found = weights(np.array([a]), np.array([a + b], float), np.array([a + c], float), total)
    assert [found[name][0] for name in ("mi", "lo", "llr")] == pytest.approx(
        naive.weights(a, b, c, total), abs=1e-9 + total * 1e-13
    )
