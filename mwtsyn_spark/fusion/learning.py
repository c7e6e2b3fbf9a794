"""Fitting the model to shortlists whose pairs have been graded."""

from collections.abc import Sequence
from typing import Any

import lightgbm
import numpy as np
import pandas as pd

from mwtsyn_spark.arrays import runs_of
from mwtsyn_spark.fusion.features.pairs import Evidence
from mwtsyn_spark.fusion.model import SAME, Model

KEYS = ["corpus", "query_id", "candidate_id", "grade", "listed", "verdict"]
"""The columns of a table of examples that are not evidence."""
UNKNOWN, OTHER, ACRONYM, SYNONYM = -1, 0, 1, 2
"""Grades. An acronym is right too, but a reader wants the synonyms first."""

_COMMON = {"verbose": -1, "seed": 1, "deterministic": True, "force_col_wise": True, "max_bin": 63}
_RANKER = {
    "objective": "lambdarank",
    "label_gain": [0, 1, 6],
    "lambdarank_truncation_level": 12,
    "num_iterations": 250,
    "num_leaves": 24,
    "learning_rate": 0.06,
    "min_data_in_leaf": 40,
    "feature_fraction": 0.3,
    "lambda_l2": 5,
}
# Verdicts are few, and splits drawn at random overfit them less.
_ON_VERDICTS = {
    "extra_trees": True,
    "num_leaves": 16,
    "learning_rate": 0.07,
    "min_data_in_leaf": 10,
    "feature_fraction": 0.3,
    "lambda_l2": 5,
}
_JUDGE = _ON_VERDICTS | {"objective": "binary", "num_iterations": 700, "num_leaves": 24}
_RELATER = _ON_VERDICTS | {
    "objective": "multiclass",
    "num_class": 3,
    "num_iterations": 50,
    "learning_rate": 0.15,
}


def evidence_of(examples: pd.DataFrame) -> Evidence:
    return {name: examples[name].to_numpy() for name in examples if name not in KEYS}


def groups(examples: pd.DataFrame) -> np.ndarray:
    """A number per shortlist. Each shortlist's rows are together."""
    return examples.groupby(["corpus", "query_id"], sort=False).ngroup().to_numpy()


def fit_ranker(examples: pd.DataFrame, without: Sequence[str] = ()) -> str:
    """On the shortlists that hold a listed answer."""
    best = examples.groupby(["corpus", "query_id"])["grade"].transform("max")
    whole = examples["listed"] & (best == SYNONYM)
    # A term listed only for its acronym may well have synonyms, so it only orders short forms.
    short_forms = (best == ACRONYM) & (examples["has_short_form"] > 0)
    rows = examples[(whole | short_forms) & (examples["grade"] != UNKNOWN)]
    _, sizes = runs_of(groups(rows))
    return _fit(_RANKER, rows.drop(columns=[*KEYS, *without]), rows["grade"], group=sizes)


def fit(examples: pd.DataFrame, without: Sequence[str] = ()) -> Model:
    judged = examples[examples["verdict"] >= 0]
    evidence, verdict = judged.drop(columns=[*KEYS, *without]), judged["verdict"]
    differ = verdict != SAME
    return Model(
        fit_ranker(examples, without),
        _fit(_JUDGE, evidence, ~differ),
        _fit(_RELATER, evidence[differ], verdict[differ] - 1),
    )


def _fit(
    parameters: dict[str, Any], evidence: pd.DataFrame, labels: pd.Series, **extra: Any
) -> str:
    booster = lightgbm.train(_COMMON | parameters, lightgbm.Dataset(evidence, labels, **extra))
    return booster.model_to_string()
