"""Runs that would replace the thesaurus with a stump."""

import shutil

import pytest
from made_runs import WIND, Pair, publish, write_decisions

from mwtsyn_spark import InputError, rollback
from mwtsyn_spark.config import load
from mwtsyn_spark.stages.losses import check_input, check_scope
from mwtsyn_spark.store.runs import Run
from mwtsyn_spark.thesaurus.wording import resolve


def scope(latest, asked, config):
    """Without a list, the default queries are taken to be just the first term."""
    terms = asked or ["wind farm"]
    return check_scope(latest, config, len(asked or ()), lambda run: resolve(run, terms).values())


def history(out, *sizes):
    return [publish(out, size=size) for size in sizes][-1]


@pytest.mark.parametrize(
    ("sizes", "least"),
    [
        ([1000], 670),
        ([1000, 900, 800, 700], 670),  # a slow leak
        ([500, 1000, 800], 670),
        ([1000, 400], 268),  # so great a loss was allowed
        ([1000, 800, 600, 550], 402),
    ],
)
def test_the_input_is_compared_with_the_largest_since_a_loss_was_allowed(tmp_path, sizes, least):
    latest = history(tmp_path, *sizes)
    assert check_input(latest, least + 1, load(None)) == pytest.approx(0.33, abs=0.005)
    with pytest.raises(InputError, match="lost 33%.*corpus.max_lost_share=1"):
        check_input(latest, least - 1, load(None))
    assert check_input(latest, 0, load(None, {"corpus.max_lost_share": 1})) == 1


def test_a_run_that_was_rolled_back_sets_no_bar(tmp_path):
    history(tmp_path, 1000, 5000)
    assert check_input(rollback(tmp_path), 1000, load(None)) == 0


@pytest.mark.parametrize(
    ("asked", "settings", "message"),
    [
        (["Wind parks", "VAWT"], {}, r"--queries.*1 of the 3 .*rotor (blade|vane) = rotor"),
        (None, {"ranking.methods": "full-comp-sg"}, "without fusion.*3 of the 3"),
        (None, {"ranking.max_queries": 1}, "max_queries=1.*2 of the 3"),
        (None, {"lang": "fr"}, "--lang fr.*3 of the 3"),
    ],
)
def test_a_narrower_run_is_refused_with_what_would_go(tmp_path, asked, settings, message):
    latest = publish(tmp_path)
    with pytest.raises(InputError, match=f"{message}.*thesaurus.allow_loss=true"):
        scope(latest, asked, load(None, settings))
    allowed = load(None, settings, {"thesaurus.allow_loss": True})
    assert "the thesaurus loses" in scope(latest, asked, allowed)


def test_a_run_that_loses_nothing_passes(tmp_path):
    rows = "rotor blade,rotor vane,accept", "VAWT,vertical axis turbine,reject"
    latest = publish(tmp_path / "out", decisions=write_decisions(tmp_path / "d.csv", *rows))
    both = load(None, {"ranking.methods": "full-comp-sg,fusion"})
    assert scope(latest, None, both) is None
    assert scope(latest, ["mast", "wind farms"], both) is None


def test_a_list_may_be_edited_but_not_swapped_for_a_stump(tmp_path):
    publish(tmp_path, [*WIND, Pair("mast", "tower")], lists={"queries": "all.txt"})
    latest = Run.open(tmp_path)
    assert "1 of the 4" in scope(latest, ["mast", "VAWT", "wind farm"], load(None))
    with pytest.raises(InputError, match="3 of the 4"):
        scope(latest, ["mast"], load(None))


def test_a_shorter_list_of_candidates_or_none_of_queries_is_narrower_too(tmp_path):
    latest = publish(tmp_path, [*WIND, Pair("wind farm", "wind site")], lists={"queries": "q.txt"})
    everything = [pair.query.partition("|")[0] for pair in WIND]
    with pytest.raises(InputError, match="--top 1.*1 of the 4 .*wind site"):
        scope(latest, everything, load(None, {"ranking.top": 1}))
    with pytest.raises(InputError, match="no --queries.*2 of the 4"):
        scope(latest, None, load(None))


def test_a_damaged_run_may_be_rebuilt_but_not_narrowed(tmp_path):
    shutil.rmtree(publish(tmp_path).path("candidates"))
    assert scope(Run.open(tmp_path), None, load(None)) is None
    with pytest.raises(InputError, match="cannot be counted"):
        scope(Run.open(tmp_path), ["mast"], load(None))


def test_a_damaged_run_of_a_list_may_be_rebuilt_but_not_from_a_stump_of_it(tmp_path):
    shutil.rmtree(publish(tmp_path, lists={"queries": "all.txt"}).path("candidates"))
    terms = ["wind farm", "rotor blade", "VAWT", "noise level"]
    assert scope(Run.open(tmp_path), terms, load(None)) is None
    with pytest.raises(InputError, match="cannot be counted"):
        scope(Run.open(tmp_path), terms[:1], load(None))


def test_a_lower_top_that_loses_nothing_does_not_forbid_an_edit(tmp_path):
    latest = publish(tmp_path, lists={"queries": "all.txt"})
    notice = scope(latest, ["wind farm", "VAWT"], load(None, {"ranking.top": 5}))
    assert notice.startswith("With --queries, the thesaurus loses 1 of the 3")


def test_the_gravest_option_is_named_and_a_lower_top_is_no_edit_of_a_damaged_run(tmp_path):
    latest = publish(tmp_path, lists={"queries": "all.txt"})
    terms = ["wind farm", "rotor blade", "VAWT", "noise level"]
    with pytest.raises(InputError, match="With --lang fr"):
        scope(latest, terms, load(None, {"lang": "fr", "ranking.top": 1}))
    shutil.rmtree(latest.path("candidates"))
    with pytest.raises(InputError, match="With --top 1"):
        scope(Run.open(tmp_path), terms, load(None, {"ranking.top": 1}))
