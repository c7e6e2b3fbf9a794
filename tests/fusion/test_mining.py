"""The two Spark passes, against plain loops over the same sentences."""

from collections import Counter

import numpy as np
import pytest
from chispa import assert_df_equality

from mwtsyn_spark.corpus.sentences import word_ids
from mwtsyn_spark.fusion.mining.patterns import CUES, find_patterns
from mwtsyn_spark.fusion.mining.profiles import find_profiles
from mwtsyn_spark.languages.language import Kind
from mwtsyn_spark.stages import fusion_stages


@pytest.fixture(scope="module")
def patterns(stages):
    text = stages.terms().text.to_pylist()
    rows = stages.store.read(fusion_stages.mined(stages, "patterns")).to_pylist()
    return {(text[row["left"]], list(CUES)[row["cue"]], text[row["right"]]): row for row in rows}


def test_cues_are_counted_with_their_padding(patterns):
    assert patterns["doubly fed induction generator", "bracket", "DFIG"]["count"] == 2
    assert patterns["onshore", "both", "offshore"]["count"] == 2
    assert patterns["onshore substation", "both", "offshore substation"]["count"] == 1
    called = patterns["nacelle housing", "alias", "machine cabin"]
    assert (
        called["sentence"] == "A nacelle housing, also called the machine cabin, sits on the tower."
    )


def test_a_term_that_is_only_the_end_of_a_phrase_is_not_clean(patterns):
    assert patterns["doubly fed induction generator", "bracket", "DFIG"]["clean"] == 2
    assert patterns["induction generator", "bracket", "DFIG"]["clean"] == 0


@pytest.mark.parametrize("term", ["machine cabin", "vertical shaft", "onshore substation"])
def test_a_profile_holds_the_content_words_around_the_term(stages, term):
    vocabulary, terms = stages.vocabulary(), stages.terms()
    row = terms.text.to_pylist().index(term)
    own = [word for word in terms.words[row].tolist() if word]
    table, near = stages.store.read(stages.sentences()), Counter()
    for number in range(len(table)):
        words = word_ids(table.slice(number, 1)).tolist()
        for at in (at for at in range(len(words)) if words[at : at + len(own)] == own):
            before, after = (
                [word for word in side if vocabulary.kind[word] == Kind.CONTENT]
                for side in (words[:at], words[at + len(own) :])
            )
            near.update(before[-4:] + after[:4])
    ids, counts = np.array(sorted(near.items())).T
    chance = (vocabulary.count[ids] + 20) / vocabulary.count.sum()
    expected = np.sqrt(counts) * np.log1p(counts / counts.sum() / chance)
    found = fusion_stages.knowledge(stages, terms).profiles["near"][[row]]
    assert found.indices.tolist() == ids.tolist()
    assert found.data == pytest.approx(expected / np.linalg.norm(expected), rel=1e-5)


def test_neither_pass_depends_on_the_partitions(stages):
    terms, vocabulary, scattered = (
        stages.terms(),
        stages.vocabulary(),
        stages.corpus().repartition(3),
    )
    again = {
        "patterns": find_patterns(scattered, terms, vocabulary, 5, 3),
        "profiles": find_profiles(scattered, terms, vocabulary, 5, 3),
    }
    for stage, frame in again.items():
        stored = stages.store.frame(fusion_stages.mined(stages, stage))
        assert_df_equality(frame, stored, ignore_row_order=True, ignore_nullable=True)
