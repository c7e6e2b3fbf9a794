import random

import numpy as np
import pytest
from handmade import terms_of, text_of, vocabulary_of

from mwtsyn_spark.corpus.vocabulary import END_ID
from mwtsyn_spark.embeddings.phrasing import INSIDE, Phrasing


def phrased(sentences, termhoods):
    vocabulary = vocabulary_of([*sentences, *termhoods])
    terms = terms_of(list(termhoods), vocabulary, termhood=np.array(list(termhoods.values())))
    tokens = Phrasing(terms, vocabulary, 5)(text_of(sentences, vocabulary))
    labels = vocabulary.keys.to_pylist() + [f"[{term}]" for term in termhoods]
    return [labels[token] for token in tokens if token not in (INSIDE, END_ID)]


def test_a_good_term_beats_a_longer_fragment_and_loses_to_a_longer_term():
    termhoods = {"wind": 1, "wind farm": 0.9, "wind farm need": 0.1, "offshore wind farm": 0.7}
    assert phrased(["wind farm need wind", "offshore wind farm"], termhoods) == [
        "[wind farm]",
        "need",
        "[wind]",
        "[offshore wind farm]",
    ]


def test_every_spelling_becomes_the_same_token():
    assert phrased(["windfarm or wind-farm"], {"wind farm": 1}) == [
        "[wind farm]",
        "or",
        "[wind farm]",
    ]


@pytest.mark.parametrize("seed", range(10))
def test_equals_taking_the_best_occurrence_one_at_a_time(seed):
    draw = random.Random(seed)
    words = draw.choices(["rotor", "blade", "tip", "speed"], k=60)
    starts = [draw.randrange(55) for _ in range(15)]
    termhoods = {" ".join(words[at : at + draw.randint(2, 4)]): draw.random() for at in starts}
    expected = list(words)
    for term in sorted(termhoods, key=lambda term: -termhoods[term] * len(term.split())):
        length = len(term.split())
        for at in range(len(words)):
            if expected[at : at + length] == term.split():
                expected[at : at + length] = [f"[{term}]", *[None] * (length - 1)]
    assert phrased([" ".join(words)], termhoods) == [token for token in expected if token]
