import itertools
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_runs import WIND, Pair, concepts, publish

from mwtsyn_spark.thesaurus import concept_ids
from mwtsyn_spark.thesaurus.concepts import CERTAIN, group
from mwtsyn_spark.thesaurus.decisions import pair

LINKS = st.dictionaries(
    st.builds(pair, st.integers(0, 7), st.integers(0, 7)), st.sampled_from([0.8, 0.9, CERTAIN])
)


def identify(groups, previous):
    return concept_ids.identify(groups, list(previous.items()), previous.keys())


def pairs_in(groups):
    return {pair(*two) for some in groups for two in itertools.combinations(some, 2)}


@settings(derandomize=True, deadline=None)
@given(LINKS, st.integers(2, 4))
def test_groups_hold_every_link_and_no_other_pair(links, cap):
    groups = group(links, cap)
    assert pairs_in(groups) == {link for link in links if link[0] != link[1]}
    assert {term for some in groups for term in some} == {term for link in links for term in link}
    assert not any(set(a) <= set(b) for a, b in itertools.permutations(groups, 2))
    assert groups == group(dict(reversed(links.items())), cap)
    for some in groups:
        assert all(
            links[pair(some[a], b)] == CERTAIN for a in range(cap, len(some)) for b in some[:a]
        )


def test_the_cap_spares_accepted_pairs():
    everyone = list(itertools.combinations(range(6), 2))
    assert max(map(len, group(dict.fromkeys(everyone, 0.9), 4))) == 4
    assert list(map(len, group(dict.fromkeys(everyone, CERTAIN), 4))) == [6]


def test_an_id_follows_the_largest_overlap():
    ids = identify([[1, 2], [3, 4, 5]], {"old": [1, 2, 3, 4, 5]})
    assert ids[1] == "old" != ids[0]
    assert identify([[1, 2, 3, 4, 5]], {"small": [1, 2], "large": [3, 4, 5]}) == ["large"]


def test_one_shared_term_passes_no_id_on():
    assert "old" not in identify([[1, 3], [4, 2]], {"old": [1, 2]})


def test_a_new_id_is_never_one_in_use():
    (first,) = identify([[1, 2]], {})
    drifted, reborn = identify([[3, 4], [1, 2]], {first: [3, 4]})
    assert drifted == first != reborn


def test_only_confident_synonyms_and_acronyms_make_concepts(tmp_path):
    run = publish(tmp_path, [*WIND, Pair("noise level", "noise", 0.9, "broader")])
    assert list(concepts(run).values()) == [
        ["rotor blade", "rotor vane"],
        ["vertical axis turbine", "VAWT"],
        ["wind farm", "wind park"],
    ]


def test_an_ambiguous_acronym_is_in_two_concepts_and_preferred_in_none(tmp_path):
    names = ("mass spectrometry", "multiple sclerosis")
    run = publish(tmp_path, [Pair("MS", name, 0.9, "acronym") for name in names])
    assert list(concepts(run).values()) == [[name, "MS"] for name in names]


def test_an_id_survives_growth_and_a_new_commonest_spelling(tmp_path):
    (name,) = concepts(publish(tmp_path, [Pair("wind farm", "wind park")]))
    grown = [
        Pair(*two) for two in itertools.combinations(["windfarm", "wind park", "wind site"], 2)
    ]
    assert concepts(publish(tmp_path, grown)) == {name: ["windfarm", "wind park", "wind site"]}
    assert name not in concepts(publish(tmp_path / "afresh", grown))


def test_a_run_without_confidence_has_no_concepts(tmp_path):
    assert concepts(publish(tmp_path, method="full-comp-sg")) == {}


def family(*names):
    return [Pair(*two) for two in itertools.combinations(names, 2)]


@pytest.mark.parametrize(
    "lost", [(), ("latest", "latest.json"), ("runs", "tables"), ["concept-ids"]]
)
def test_an_id_outlasts_a_gap_and_the_loss_of_the_runs(tmp_path, lost):
    (name,) = concepts(publish(tmp_path, family("mast", "tower")))
    publish(tmp_path, family("mast", "tower", "pylon"))
    publish(tmp_path, family("hub", "boss"))
    for path in (tmp_path / part for part in lost):
        path.unlink() if path.is_symlink() else shutil.rmtree(path)
    assert list(concepts(publish(tmp_path, family("mast", "tower", "pylon")))) == [name]


def test_an_id_that_is_away_goes_to_no_other_concept(tmp_path):
    nights = ["mast tower", "mast tower pylon post", "pylon post", "hub boss"]
    (name,), *_ = [concepts(publish(tmp_path, family(*night.split()))) for night in nights]
    assert name not in concepts(
        publish(tmp_path, family("mast", "tower") + family("pylon", "cone"))
    )
    assert list(concepts(publish(tmp_path, family("pylon", "post")))) == [name]


def test_concepts_that_merge_and_part_take_their_own_ids_back(tmp_path):
    apart = family("mast", "tower") + family("pylon", "post")
    first = concepts(publish(tmp_path, apart))
    publish(tmp_path, family("mast", "tower", "pylon", "post"))
    assert concepts(publish(tmp_path, apart)) == first


@pytest.mark.parametrize("missing", range(3))
def test_a_concept_that_splits_for_a_night_comes_back_under_its_id(tmp_path, missing):
    whole = family("rotor blade", "rotor vane", "blade shell")
    first = concepts(publish(tmp_path, whole))
    publish(tmp_path, whole[:missing] + whole[missing + 1 :])
    assert concepts(publish(tmp_path, whole)) == first


def test_a_concept_that_returns_to_its_first_members_keeps_its_id(tmp_path):
    nights = ["mast tower", "mast tower pylon", "mast pylon", "mast tower"]
    assert len({id for n in nights for id in concepts(publish(tmp_path, family(*n.split())))}) == 1


def test_a_concept_that_returns_takes_no_id_from_one_that_stayed():
    history = [("c1", [1, 2]), ("c1", [1, 2, 3]), ("c1", [1, 3])]
    returned, stayed = concept_ids.identify([[1, 2], [1, 3, 4]], history, {"c1"})
    assert stayed == "c1" != returned
