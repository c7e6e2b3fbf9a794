"""Listed queries, and what `lookup` says of any term."""

import math
import shutil
import subprocess
import sys

import pytest
import samples

import mwtsyn_spark
from mwtsyn_spark.io.errors import InputError

STATUSES = {
    "Wind-Farms": "answered",
    "windfarm": "answered",
    "angle of the attack": "answered",
    "AIDS": "answered",
    "battery’s noise": "answered",  # not in the corpus, though its words are
    "ROOF RACK": "answered",
    "quantum farm": "a word is not in the corpus",
    "lightning rod": "a word is too rare in the corpus",
    "of the": "no content word, or over 12 words",
    "???": "no content word, or over 12 words",
    "wind " * 12 + "farm": "no content word, or over 12 words",
}


@pytest.fixture(scope="module")
def run(spark, english_corpus, english_run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("queries")
    (folder / "queries.txt").write_text("\r\n".join(["Term", *STATUSES]), "cp1252")
    return mwtsyn_spark.run(
        english_corpus,
        shutil.copytree(english_run.output, folder / "out", symlinks=True),
        queries=folder / "queries.txt",
        methods="full-comp-sg,semi-comp-sg",
        top=5,
        settings=samples.QUICK | {"terms.min_frequency": 2},
        spark=spark,
    )


def test_each_query_is_answered_or_gets_its_reason(run):
    assert {row["query"]: row["status"] for row in run.read("queries").to_pylist()} == STATUSES
    answered = {query for query, status in STATUSES.items() if status == "answered"}
    assert set(run.read("candidates")["query"].to_pylist()) == answered


def test_rankings_are_ordered_finite_and_without_the_query(run):
    rankings = {}
    for row in run.read("candidates").sort_by("rank").to_pylist():
        assert math.isfinite(row["score"])
        assert row["candidate_id"] != row["query_id"]
        rankings.setdefault((row["method"], row["query"]), []).append(row)
    for rows in rankings.values():
        assert [row["rank"] for row in rows] == [1, 2, 3, 4, 5][: len(rows)]
        assert [row["score"] for row in rows] == sorted((r["score"] for r in rows), reverse=True)
    for method in ("full-comp-sg", "semi-comp-sg"):
        spaced, solid = (
            [row["candidate"] for row in rankings[method, query]]
            for query in ("Wind-Farms", "windfarm")
        )
        assert spaced == solid
        assert "wind park" in spaced


@pytest.mark.parametrize(
    ("typed", "term", "status"),
    [
        ("WIND FARMS", "wind farm", "answered"),
        ("the Wind-farm", "wind farm", "answered"),
        ("angles of attack", "angle of attack", "answered"),
        ("aids", "AIDS", "answered"),
        ("aid", "aid", "not queried"),
        ("who", "WHO", "not queried"),
        ("Vitamin a", "vitamin A", "not queried"),
        ("roof racks", "roof racks", "answered"),
        ("Quantum Farms", "Quantum Farms", "a word is not in the corpus"),
        ("tail", "tail", "under the frequency floor"),
        ("solar panel", "solar panel", "not in the corpus"),
    ],
)
def test_lookup_statuses(run, typed, term, status):
    [entry] = mwtsyn_spark.lookup(run.output, typed)
    assert (entry.term, entry.status) == (term, status)
    assert bool(entry.candidates) == (status == "answered")


def test_lookup_in_french_needs_no_accents(french_run):
    typed = ["EOLIENNES A AXE VERTICAL", "l’angle d’attaque", "systemes de controle", "côtés"]
    assert [entry.term for entry in mwtsyn_spark.lookup(french_run.output, typed)] == [
        "éolienne à axe vertical",
        "angle d'attaque",
        "système de contrôle",
        "côté",
    ]


def test_lookup_finds_a_term_that_is_only_a_candidate(run):
    [entry] = mwtsyn_spark.lookup(run.output, "wind parks")
    assert entry.status == "not queried"
    assert "windfarm" in {row["query"] for row in entry.candidate_of}


def test_lookup_suggests_near_terms(run):
    assert mwtsyn_spark.lookup(run.output, "rotor blaed")[0].suggestions[0] == "rotor blade"


def test_lookup_needs_a_finished_run(tmp_path):
    with pytest.raises(InputError, match="no finished run"):
        mwtsyn_spark.lookup(tmp_path, "wind farm")


def test_the_lookup_command_needs_no_java_and_no_locale(french_run):
    done = subprocess.run(
        [sys.executable, "-m", "mwtsyn_spark", "lookup", french_run.output, "Parcs Éoliens"],
        env={"PATH": "", "PYTHONPATH": ":".join(sys.path)},
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("parc éolien")
