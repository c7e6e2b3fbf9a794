"""A corpus past every limit of size is ranked all the same, and the summary says what rose."""

import pyarrow.compute as pc
import pytest
import samples

import mwtsyn_spark
from mwtsyn_spark.commands.summary import describe

LIMITS = {
    "vocabulary.max_words": 100,
    "terms.max_terms": 300,
    "ranking.max_patterns": 1,
    "contexts.max_pairs": 500,
}
LIST = "The wind farm and wind park."
METHODS = ["fusion", "semi-comp-llr-cos"]


@pytest.fixture(scope="module")
def squeezed(spark, tmp_path_factory):
    corpus = samples.write_corpus(tmp_path_factory.mktemp("corpus"), [*samples.english(), LIST])
    settings = samples.QUICK | LIMITS | {"ranking.encoder": "none"}
    output = tmp_path_factory.mktemp("squeezed")
    return mwtsyn_spark.run(corpus, output, methods=METHODS, settings=settings, spark=spark)


def test_the_summary_names_each_limit_that_was_reached(squeezed, english_run):
    assert [name for name in LIMITS if name in describe(squeezed)] == list(LIMITS)
    assert [name for name in LIMITS if name in describe(english_run)] == []


def test_each_floor_is_the_lowest_that_fits(squeezed):
    counts = squeezed.manifest["counts"]
    for table, column, floor, limit in [
        ("term_counts", "frequency", counts["frequency_floor"], "terms.max_terms"),
        ("cooccurrence", "count", squeezed.manifest["context_floor"], "contexts.max_pairs"),
    ]:
        values = squeezed.read(table)[column].to_numpy()
        assert (values >= floor).sum() <= LIMITS[limit] < (values >= floor - 1).sum()


def test_the_words_left_out_are_counted(squeezed, english_run):
    counts = squeezed.manifest["counts"]
    tokens = squeezed.read("vocabulary")["count"].to_numpy().sum() + counts["rare_words"]
    assert counts["rare_words"] > 0
    assert tokens == english_run.read("vocabulary")["count"].to_numpy().sum() + 7  # LIST's


def test_every_method_still_answers(squeezed):
    assert set(pc.unique(squeezed.read("candidates")["method"]).to_pylist()) == set(METHODS)
