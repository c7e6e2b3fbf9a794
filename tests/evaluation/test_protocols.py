import numpy as np
import pyarrow as pa
import pytest
from handmade import terms_of, vocabulary_of

from mwtsyn_spark.evaluation.metrics import DEPTH, References
from mwtsyn_spark.evaluation.protocols import define
from mwtsyn_spark.ranking.neighbours import Scored

CORPUS = {"wind farm": 50, "speed of wind": 10, "wind power plant": 12, "mast": 30, "wind gust": 9}
PAIRS = [
    ("wind farm", "wind park", 1),
    ("pole tower", "mast", 30),
    ("drive train", "power train", 0),
    ("wind turbine", "wind-turbines", 5),
]


def protocol(name):
    queries, synonyms, frequency = zip(*PAIRS, strict=True)
    vocabulary = vocabulary_of([*CORPUS, *queries, *synonyms])
    references = References(
        terms_of(queries, vocabulary), terms_of(synonyms, vocabulary, np.array(frequency))
    )
    terms = terms_of(list(CORPUS), vocabulary, np.array(list(CORPUS.values())))
    return define(name, references, terms, vocabulary, 10)


def everything(candidates):
    def ranker(queries, depth):
        query, candidate = np.indices((len(queries), len(candidates))).reshape(2, -1)
        return Scored(query, candidate, np.ones(len(query)))

    return ranker


def offered(name, query):
    rows = protocol(name).rank(everything).to_pylist()
    return {row["candidate"] for row in rows if row["query"] == query}


def test_open_offers_the_corpus_terms_and_nothing_from_the_list():
    assert offered("open", "wind farm") == set(CORPUS) - {"wind farm"}


def test_paper_offers_frequent_terms_of_the_same_length_and_listed_synonyms():
    expected = {"speed of wind", "wind park", "power train", "wind-turbines"}
    assert offered("paper", "wind farm") == expected


def test_paper_offers_any_length_to_a_term_whose_synonym_has_another_length():
    assert {"mast", "wind farm", "wind power plant"} <= offered("paper", "pole tower")
    assert "wind gust" not in offered("paper", "pole tower")


def test_each_pair_gets_a_rank_or_a_reason():
    open_ = protocol("open")
    ranks = open_.locate(open_.rank(everything), {"method": "any"}).to_pydict()
    assert ranks["rank"] == [None, 4, None, None]
    assert ranks["same_length"] == [True, False, True, True]
    assert ranks["reason"] == [
        "under the floor",
        "ranked",
        "absent from the corpus",
        "a spelling of the query",
    ]


@pytest.mark.parametrize(
    ("others", "reason"),
    [(0, "query not answered"), (3, "not proposed by the method"), (DEPTH, "outranked")],
)
def test_why_a_candidate_was_missed(others, reason):
    open_ = protocol("open")
    rank = np.arange(1, others + 1)
    query = np.full(others, open_.references.queries.ids[1])
    ranking = pa.table({"query_id": query, "candidate_id": rank, "rank": rank})
    assert open_.locate(ranking, {})["reason"][1].as_py() == reason
