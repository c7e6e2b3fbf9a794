"""The learned part: trees that rank a shortlist, and trees that judge a pair."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mwtsyn_spark.arrays import Array, first_of_each, place_in_run
from mwtsyn_spark.fusion.features.pairs import Evidence
from mwtsyn_spark.fusion.forest import Forest, features_of
from mwtsyn_spark.ranking.neighbours import Scored

SAME, BROADER, NARROWER, RELATED = range(4)
"""What a candidate is to the query."""
_RELATIONS = np.array(["synonym", "broader", "narrower", "related"], dtype=object)
_SECOND_LOOK = 40
"""The judge can reorder this many of the ranker's best. Fixed, so that `--top` changes no rank."""
_JUDGE_WEIGHT = 0.35
"""Of the log of its confidence, in the final score."""
_LEAST_CONFIDENCE = 1e-3
_SURE, _SURE_BY_RANK = 0.8, 4
"""A pair of this confidence is lifted to this rank at worst."""


@dataclass(frozen=True)
class Model:
    """Three sets of trees, in LightGBM's text format."""

    ranker: str
    """Learned from reference lists: which candidate is the likeliest synonym, if there is one."""
    judge: str
    """Learned from verdicts on the pairs of any term: whether both name the same thing."""
    relater: str
    """From the same verdicts: if they do not, whether it is broader, narrower or related."""

    @property
    def features(self) -> list[str]:
        """Those that its trees were trained on."""
        names = (name for trees in vars(self).values() for name in features_of(trees))
        return list(dict.fromkeys(names))

    def compile(self) -> None:
        for trees in vars(self).values():
            _forest(trees)

    def rank(
        self, query: Array, candidate: Array, evidence: Evidence, depth: int
    ) -> tuple[Array, Array, Array]:
        """The rows of each query's best pairs in order, their scores, and their confidence."""
        score = predict(self.ranker, evidence)
        rows = Scored(query, candidate, score).best_rows(max(depth, _SECOND_LOOK))
        confidence = predict(self.judge, take(evidence, rows))
        looked_at = place_in_run(query[rows]) < _SECOND_LOOK
        judged = confidence * looked_at
        score = score[rows] + _JUDGE_WEIGHT * np.log(np.maximum(judged, _LEAST_CONFIDENCE))
        score = _lift(query[rows], score, np.where(judged >= _SURE, judged, 0))
        best = Scored(query[rows], candidate[rows], score).best_rows(depth)
        return rows[best], score[best], confidence[best]

    def relations(self, evidence: Evidence, confidence: Array) -> Array:
        others = predict(self.relater, evidence) * (1 - confidence)[:, None]
        likeliest = np.column_stack([confidence, others]).argmax(axis=1)
        # A short form needs less proof if its letters fit, or if the text ties it to the term.
        tied = (evidence["query_naming_share"] >= 0.5) | (evidence["shared_gloss"] >= 0.5)
        hinted = tied | (np.abs(evidence["abbreviation_fit"]) >= 0.6)
        same = confidence >= np.where(hinted, 0.1, 0.3)
        return np.where((evidence["has_short_form"] > 0) & same, "acronym", _RELATIONS[likeliest])


def _lift(query: Array, score: Array, sure: Array) -> Array:
    """The ranker puts acronyms after synonyms. What the judge is sure of must stay in sight."""
    leading = first_of_each(query, _SURE_BY_RANK, (-score,))
    bar = np.full(query.max() + 1, np.inf)
    np.minimum.at(bar, query[leading], score[leading])
    return np.where(sure > 0, np.maximum(score, bar[query] + sure / 100), score)


def take(evidence: Evidence, rows: Array) -> Evidence:
    return {name: values[rows] for name, values in evidence.items()}


def predict(trees: str, evidence: Evidence) -> Array:
    return _forest(trees)(evidence)


_forest = lru_cache(8)(Forest)
