"""What `lookup` says of confidence, evidence and decisions."""

import subprocess
import sys

import pytest
from made_runs import publish, write_decisions

from mwtsyn_spark import lookup
from mwtsyn_spark.commands.lookup import describe


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lookup")
    rows = "rotor vanes,rotor blade,reject", "wind farm,wind plant,accept"
    decisions = write_decisions(folder / "d.csv", *rows)
    return publish(folder / "out", decisions=decisions, source="/home/me/a\x1b.txt").output


def test_the_command_shows_relation_confidence_reasons_and_evidence(out):
    command = [sys.executable, "-m", "mwtsyn_spark", "lookup", out, "Wind Farms"]
    lines = subprocess.check_output(command, text=True).splitlines()
    assert [" ".join(line.split()) for line in lines] == [
        "wind farm (30 occurrences)",
        "Synonyms: wind park; wind plant",
        "1 wind park synonym 95%",
        "similar contexts; same head",
        '"A wind farm, or wind park, is big." (a .txt)',
        "2 wind plant [accepted] synonym 50%",
        "similar contexts; same head",
        "3 offshore wind farm narrower 10%",
        "similar contexts; same head",
    ]


@pytest.mark.parametrize("term", ["noise level", "rotor blade"])
def test_weak_or_rejected_candidates_are_no_confident_synonym(out, term):
    (entry,) = lookup(out, term)
    assert describe([entry]).splitlines()[0].endswith(": no confident synonym.")
    assert entry.candidates


def test_a_term_that_is_only_a_candidate_has_its_synonyms_and_decisions(out):
    acronym, rejected = lookup(out, ["vawt", "rotor vane"])
    assert (acronym.status, acronym.synonyms) == ("not queried", ["vertical axis turbine"])
    assert "rotor blade [rejected]" in describe([rejected])
