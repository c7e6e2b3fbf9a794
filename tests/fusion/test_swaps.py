import numpy as np
import pytest
from rapidfuzz.distance import Indel

from mwtsyn_spark.fusion.features import CATALOGUE
from mwtsyn_spark.fusion.features.pairs import Pairs
from mwtsyn_spark.fusion.knowledge import Space
from mwtsyn_spark.fusion.retrieval import Shortlist
from mwtsyn_spark.stages import fusion_stages


def test_word_alignment_equals_nested_loops(stages):
    space = Space(stages.terms(), fusion_stages.knowledge(stages, stages.terms()))
    left, right = np.random.default_rng(0).integers(400, size=(2, 300))
    ours, theirs = space.pool.words[left], space.pool.words[right]
    evidence = Pairs(space, space.pool, Shortlist(left, right, None, None, None), CATALOGUE)
    vectors, spelling = space.words.vectors, space.words.spelling
    measures = {
        "vector": lambda a, b: vectors[a] @ vectors[b],
        "spelling": lambda a, b: Indel.normalized_similarity(spelling[a], spelling[b]),
    }
    assert 0 < (evidence["shared_words"] > 0).sum() < len(ours)
    for pair, (query, candidate) in enumerate(zip(ours.tolist(), theirs.tolist(), strict=True)):
        lost = [word for word in query if word and word not in candidate]
        gained = [word for word in candidate if word and word not in query]
        assert (evidence["lost_words"][pair], evidence["gained_words"][pair]) == (
            len(lost),
            len(gained),
        )
        for name, measure in measures.items():
            found = [
                evidence[key][pair]
                for key in (
                    f"worst_lost_by_{name}",
                    f"worst_gained_by_{name}",
                    f"best_swap_by_{name}",
                )
            ]
            if not lost or not gained:
                assert np.isnan(found).all()
                continue
            grid = np.array([[measure(a, b) for b in gained] for a in lost])
            assert found == pytest.approx(
                [grid.max(1).min(), grid.max(0).min(), grid.max()], abs=1e-5
            )
