import lightgbm
import numpy as np
import pandas as pd
import pytest

from mwtsyn_spark.fusion import model_files
from mwtsyn_spark.fusion.forest import Forest


def assert_as_lightgbm(text, rows):
    """On values at the thresholds and just beside them, with zeros, infinities and gaps."""
    booster, draw = lightgbm.Booster(model_str=text), np.random.default_rng(0)
    values = {name: [0, np.nan, np.inf, -np.inf] for name in booster.feature_name()}
    nodes = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    for node in (node for node in nodes if "threshold" in node):
        nodes += [node["left_child"], node["right_child"]]
        at = np.float32(np.clip(node["threshold"], -1e30, 1e30))
        beside = np.nextafter(at, np.float32([-np.inf, np.inf]))
        values[booster.feature_name()[node["split_feature"]]] += [at, *beside]
    columns = {name: draw.choice(np.float32(some), rows) for name, some in values.items()}
    expected = booster.predict(np.column_stack(list(columns.values())))
    np.testing.assert_allclose(Forest(text)(columns), expected, rtol=1e-12)


@pytest.mark.parametrize("with_encoder", [True, False])
@pytest.mark.parametrize("part", ["ranker", "judge", "relater"])
def test_the_shipped_trees(with_encoder, part):
    assert_as_lightgbm(getattr(model_files.load(None, with_encoder), part), 501)


@pytest.mark.parametrize("rows", [1, 8, 999])
@pytest.mark.parametrize(
    "shape",
    [
        {"num_leaves": 2},
        {"num_leaves": 300, "min_data_in_leaf": 1},
        {"min_gain_to_split": 5, "learning_rate": 0.5},
        {"min_data_in_leaf": 5000},
    ],
    ids=["one split", "over 256 leaves", "uneven", "no split"],
)
def test_trees_of_any_shape(shape, rows):
    draw = np.random.default_rng(1)
    data = pd.DataFrame(draw.normal(size=(2000, 3)), columns=list("abc"))
    labels = data["a"] * data["b"] + data["c"]
    data.loc[draw.random(2000) < 0.2, "b"] = np.nan
    booster = lightgbm.train({"verbose": -1, **shape}, lightgbm.Dataset(data, labels), 35)
    assert_as_lightgbm(booster.model_to_string(), rows)
