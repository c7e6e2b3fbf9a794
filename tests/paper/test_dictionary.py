import numpy as np
from handmade import terms_of, vocabulary_of

from mwtsyn_spark.paper.dictionary import DictionaryRules, synonym_table
from mwtsyn_spark.ranking.distribution import rank_block


def ranked(query, corpus_terms, pairs, lang="en", frequency=5):
    vocabulary = vocabulary_of([query, *corpus_terms], lang)
    candidates = terms_of(corpus_terms, vocabulary, frequency)
    ranker = DictionaryRules(candidates, vocabulary, synonym_table(pairs, vocabulary))
    found = rank_block(ranker, terms_of([query], vocabulary), candidates, np.array([10]))
    return list(zip(found["candidate"].to_pylist(), found["score"].to_pylist(), strict=True))


def test_the_papers_example():
    corpus = ["collecteur général", "collecteur commun", "collecteur solaire", "usage habituel"]
    pairs = [("général", other) for other in ("habituel", "ordinaire", "commun")]
    assert ranked("collecteur général", corpus, pairs, "fr") == [("collecteur commun", 1)]


def test_swapping_both_components_ranks_below_swapping_one():
    corpus = ["energy provision", "energy supply", "power provision", "supply power"]
    pairs = [("energy", "power"), ("supply", "provision")]
    assert ranked("power supply", corpus, pairs) == [
        ("energy supply", 1),
        ("power provision", 1),
        ("energy provision", 0.5),
    ]


def test_a_component_may_have_several_words_and_entries_are_normalised():
    corpus = ["wind power plant", "power plant"]
    assert ranked("wind farm", corpus, [("Power_Plants", "farm")]) == [("wind power plant", 1)]


def test_a_phrasal_verb_lends_nothing_to_its_verb():
    corpus = ["launch speed", "off peak"]
    assert ranked("take speed", corpus, [("take off", "launch")]) == []
    assert ranked("take speed", corpus, [("take", "launch")]) == [("launch speed", 1)]


def test_the_result_must_be_attested():
    assert ranked("wind farm", ["wind park"], [("farm", "park")], frequency=0) == []


def test_entries_unknown_to_the_corpus_match_nothing():
    assert (
        ranked("wind farm", ["wind park"], [("farm", "ranch"), ("park", "garden"), ("?", "!")])
        == []
    )
    assert ranked("wind farm", ["wind park"], []) == []
