import numpy as np
import pytest
from rapidfuzz.distance import Indel

from mwtsyn_spark.pipeline import fusion
from mwtsyn_spark.ranking.fusion.knowledge import Space
from mwtsyn_spark.ranking.fusion.residuals import residual_evidence, split


def test_word_alignment_equals_nested_loops(stages):
    space = Space(stages.terms(), fusion.knowledge(stages, stages.terms()))
    left, right = np.random.default_rng(0).integers(400, size=(2, 300))
    ours, theirs = space.pool.words[left], space.pool.words[right]
    evidence = residual_evidence(space, split(ours, theirs))
    vectors, spelling = space.words.vectors, space.words.spelling
    measures = {
        "vector": lambda a, b: vectors[a] @ vectors[b],
        "spelling": lambda a, b: Indel.normalized_similarity(spelling[a], spelling[b]),
    }
    assert 0 < (evidence["shared"] > 0).sum() < len(ours)
    for pair, (query, candidate) in enumerate(zip(ours.tolist(), theirs.tolist(), strict=True)):
        lost = [word for word in query if word and word not in candidate]
        gained = [word for word in candidate if word and word not in query]
        assert (evidence["lost"][pair], evidence["gained"][pair]) == (len(lost), len(gained))
        for name, measure in measures.items():
            found = [
                evidence[key][pair]
                for key in (f"lost_worst_{name}", f"gained_worst_{name}", f"swap_{name}")
            ]
            if not lost or not gained:
                assert np.isnan(found).all()
                continue
            grid = np.array([[measure(a, b) for b in gained] for a in lost])
            assert found == pytest.approx(
                [grid.max(1).min(), grid.max(0).min(), grid.max()], abs=1e-5
            )
