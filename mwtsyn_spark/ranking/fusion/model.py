"""The learned part, stored as JSON: trees that rank a shortlist, and trees that judge a pair."""

import json
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from typing import Any

import numpy as np

from mwtsyn_spark import storage
from mwtsyn_spark.arrays import Array, first_of_each, place_in_run
from mwtsyn_spark.errors import InputError
from mwtsyn_spark.ranking.fusion.forest import Forest
from mwtsyn_spark.ranking.search import Scored

Evidence = dict[str, Array]

FORMAT = 1
SAME, BROADER, NARROWER, RELATED = range(4)
"""What a candidate is to the query."""
_RELATIONS = np.array(["synonym", "broader", "narrower", "related"], dtype=object)
_SECOND_LOOK = 40
"""The judge can reorder this many of the ranker's best. Fixed, so that `--top` changes no rank."""
_JUDGE_WEIGHT = 0.35
_LEAST_CONFIDENCE = 1e-3
_SURE, _SURE_BY_RANK = 0.8, 4


@dataclass(frozen=True)
class Model:
    """Three sets of trees, in LightGBM's text format."""

    ranker: str
    """Learned from reference lists: which candidate is the likeliest synonym, if there is one."""
    judge: str
    """Learned from verdicts on the pairs of any term: whether both name the same thing."""
    relater: str
    """From the same verdicts: if they do not, whether it is broader, narrower or related."""

    def rank(
        self, query: Array, candidate: Array, evidence: Evidence, depth: int
    ) -> tuple[Array, Array, Array]:
        """The rows of each query's best pairs in order, their scores, and their confidence."""
        score = predict(self.ranker, evidence)
        rows = Scored(query, candidate, score).best_rows(max(depth, _SECOND_LOOK))
        confidence = predict(self.judge, take(evidence, rows))
        looked_at = place_in_run(query[rows]) < _SECOND_LOOK
        score = score[rows] + _JUDGE_WEIGHT * np.log(
            np.maximum(confidence * looked_at, _LEAST_CONFIDENCE)
        )
        score = _lift(
            query[rows], score, np.where(looked_at & (confidence >= _SURE), confidence, 0)
        )
        best = Scored(query[rows], candidate[rows], score).best_rows(depth)
        return rows[best], score[best], confidence[best]

    def relations(self, evidence: Evidence, confidence: Array) -> Array:
        others = predict(self.relater, evidence) * (1 - confidence)[:, None]
        likeliest = np.column_stack([confidence, others]).argmax(axis=1)
        # A short form needs less proof if its letters fit, or if the text ties it to the term.
        tied = (evidence["naming_of_query"] >= 0.5) | (evidence["shared_name"] >= 0.5)
        hinted = tied | (np.abs(evidence["abbreviation"]) >= 0.6)
        same = confidence >= np.where(hinted, 0.1, 0.3)
        return np.where((evidence["short_form"] > 0) & same, "acronym", _RELATIONS[likeliest])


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


def variant(with_encoder: bool) -> str:
    return "encoder" if with_encoder else "corpus"


def load(file: storage.Location | None, with_encoder: bool) -> Model:
    """From the user's file, or the one in the package."""
    content = _content(file)
    try:
        if variant(with_encoder) not in content["variants"]:
            raise InputError(
                f"{file} was trained without an encoder. Add --set ranking.encoder=none."
            )
        model = Model(**content["variants"][variant(with_encoder)])
        # So that damaged trees are met now, not in the job's last stage.
        used = (
            {name for t in vars(model).values() for name in _forest(t).features} if file else set()
        )
    except InputError:
        raise
    except Exception:  # damaged trees fail in many ways
        raise _not_a_model(file) from None
    if unknown := used and used - set(_forest(load(None, with_encoder).ranker).features):
        raise InputError(
            f"{file} needs the feature {min(unknown)!r}, which this release does not compute. "
            f"Train it again: mwtsyn train corpora.toml --output WORK --to {file}"
        )
    return model


def trained_terms(file: storage.Location | None) -> set[str] | None:
    """The marks of the terms in its training pairs, if the file records them."""
    marks = _content(file).get("trained_terms")
    return None if marks is None else set(str(marks).split())


def dumps(
    variants: dict[str, Model], trained_on: Any, terms: set[str] | None = None, seal: str = ""
) -> bytes:
    content = {
        "format": FORMAT,
        "checksum": seal,
        "trained_on": trained_on,
        "trained_terms": None if terms is None else " ".join(sorted(terms)),
        "variants": {name: vars(model) for name, model in variants.items()},
    }
    return json.dumps(content, indent=1).encode()


def _content(file: storage.Location | None) -> dict[str, Any]:
    data = (
        storage.read_input(file) if file else files(__package__).joinpath("model.json").read_bytes()
    )
    try:
        content: dict[str, Any] = json.loads(data)
        version = content["format"]
    except (ValueError, KeyError, TypeError):
        raise _not_a_model(file) from None
    if version != FORMAT:
        raise InputError(f"{file} is a model of format {version}, not {FORMAT}. Train it again.")
    return content


def _not_a_model(file: storage.Location | None) -> InputError:
    return InputError(f"{file} is not a model that `mwtsyn train` wrote.")
