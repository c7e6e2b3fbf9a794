"""The `terms` table of whole runs."""

import naive
import pytest
import samples

from mwtsyn_spark.terms.counts import affordable_floor


def terms_of(run):
    return {row["term"]: row for row in run.read("terms").to_pylist()}


def forms_of(row):
    return {form["form"]: form["count"] for form in row["forms"]}


@pytest.mark.parametrize(
    ("name", "make"), [("english_run", samples.english), ("french_run", samples.french)]
)
def test_terms_and_spellings_equal_a_naive_count(request, name, make):
    run = request.getfixturevalue(name)
    assert not run.manifest["counts"]["dropped"]
    rows = run.read("terms").to_pylist()
    assert {row["term_id"]: forms_of(row) for row in rows} == naive.spellings(make(), run.lang)
    for row in rows:
        counts = forms_of(row)
        assert row["frequency"] == sum(counts.values())
        assert counts[row["term"]] == max(counts.values())
        assert 0 <= row["termhood"] <= 1


def test_english_spellings(english_run):
    terms = terms_of(english_run)
    assert forms_of(terms["wind farm"]).keys() == {
        "wind farm",
        "wind farms",
        "wind-farm",
        "windfarm",
    }
    assert forms_of(terms["carbon fibre"]).keys() == {"carbon fibre", "carbon fiber"}
    assert [terms[term]["frequency"] for term in ("WHO", "AIDS", "aid", "vitamin A")] == [2] * 4
    assert terms["angle of attack"]["length"] == 3


def test_french_spellings(french_run):
    terms = terms_of(french_run)
    assert forms_of(terms["éolienne à axe vertical"]).keys() == {
        "éolienne à axe vertical",
        "eolienne à axe vertical",
        "éoliennes à axe vertical",
    }
    assert (terms["côte"]["frequency"], terms["côté"]["frequency"]) == (2, 2)
    assert "rotor de Darrieus" in terms


def test_termhood_sinks_fragments(english_run):
    score = {term: row["termhood"] for term, row in terms_of(english_run).items()}
    whole = ["vertical axis turbine", "angle of attack", "wind farm"]
    fragments = ["axis turbine", "vertical axis", "wind farm borders", "Engineers say"]
    assert min(map(score.get, whole)) > max(map(score.get, fragments))


def test_examples_are_sentences_of_their_source(english_run, english_corpus):
    lines = {str(file): set(file.read_text().splitlines()) for file in english_corpus.iterdir()}
    for row in terms_of(english_run).values():
        assert 1 <= len(row["examples"]) <= 2
        for example in row["examples"]:
            assert example["sentence"] in lines[example["source"]]
            assert example["form"] in forms_of(row)


def test_the_floor_rises_until_the_terms_fit(spark):
    counts = spark.createDataFrame([(n,) for n in (1, 2, 2, 3, 3, 9)], "frequency long")
    assert [affordable_floor(counts, "frequency", 2, most) for most in (5, 4, 2)] == [2, 3, 4]
