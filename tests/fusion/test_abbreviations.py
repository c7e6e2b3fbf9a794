import pyarrow as pa
import pytest

from mwtsyn_spark.fusion.abbreviations import fit, has_own_short_form, holds_short_form


@pytest.mark.parametrize(
    ("short", "long", "lang"),
    [
        ("HAWT", "horizontal-axis wind turbine", "en"),
        ("HAWTs", "horizontal axis wind turbines", "en"),
        ("AoA", "angle of attack", "en"),
        ("COE", "cost of energy", "en"),
        ("PM generator", "permanent magnet generator", "en"),
        ("MADA", "machine asynchrone à double alimentation", "fr"),
        ("ENR", "énergie renouvelable", "fr"),
    ],
)
def test_letters_that_spell_out_a_term_fit_it(short, long, lang):
    assert fit(short, long, lang) >= 0.85


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("HAWT", "vertical axis wind turbine"),
        ("DFIG", "wind farm"),
        ("WT", "wind turbine blade root"),
    ],
)
def test_other_letters_do_not(short, long):
    assert fit(short, long, "en") < 0.6


def test_short_forms_are_told_from_names_and_headings():
    texts = pa.array(["DFIG", "PM generator", "NdFeB", "Betz limit", "wind farm", "INTRODUCTION"])
    assert holds_short_form(texts).tolist() == [True, True, True, False, False, False]


def test_a_short_form_that_both_terms_hold_abbreviates_nothing():
    assert has_own_short_form("PM generator", "permanent magnet generator")
    assert not has_own_short_form("PM motor", "PM machine")
