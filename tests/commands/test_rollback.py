import json

import pytest
from made_runs import WIND, Pair, concepts, publish, write_decisions

from mwtsyn_spark import InputError, diff, export, lookup, report, rollback
from mwtsyn_spark.cli import main
from mwtsyn_spark.config import RetentionConfig
from mwtsyn_spark.store.retention import prune
from mwtsyn_spark.store.runs import Run, run_ids

BAD = [Pair("wind farm", "ant farm")]


def test_each_rollback_goes_one_run_further_back(tmp_path, capsys):
    first, second, _ = (publish(tmp_path, pairs) for pairs in (WIND[:1], WIND, BAD))
    assert main(["rollback", str(tmp_path)]) == 0
    assert f"Run {second.id} is the latest again" in capsys.readouterr().out
    assert json.loads((tmp_path / "latest.json").read_text())["run_id"] == second.id
    assert (tmp_path / "latest" / "terms").samefile(second.path("terms"))
    assert concepts(rollback(tmp_path)) == concepts(first)
    with pytest.raises(InputError, match="keeps no run before"):
        rollback(tmp_path)
    assert rollback(tmp_path, second.id[:-2]).id == second.id
    assert rollback(tmp_path, second.id).unchanged
    assert publish(tmp_path, WIND).unchanged


def test_a_rollback_loses_no_decision_and_no_id(tmp_path):
    out = tmp_path / "out"
    good = concepts(publish(out))
    rows = "rotor blade,rotor vane,reject", "mast,tower,accept"
    bad = concepts(publish(out, BAD, decisions=write_decisions(tmp_path / "d.csv", *rows)))
    rollback(out)
    assert concepts(Run.open(out)) == {
        **{name: terms for name, terms in good.items() if "rotor blade" not in terms},
        **{name: terms for name, terms in bad.items() if "mast" in terms},
    }
    assert lookup(out, "rotor blade")[0].synonyms == []


def test_retention_spares_the_restored_run(tmp_path):
    good = publish(tmp_path)
    bad = publish(tmp_path, BAD)
    rollback(tmp_path)
    prune(str(tmp_path), RetentionConfig(runs=1, grace_hours=0))
    assert good.id in run_ids(str(tmp_path))
    assert bad.id not in run_ids(str(tmp_path))
    publish(tmp_path, WIND[:1])
    prune(str(tmp_path), RetentionConfig(runs=2, grace_hours=0))
    assert lookup(tmp_path, "rotor blade", run=good.id)[0].synonyms == ["rotor vane"]
    assert concepts(rollback(tmp_path)) == concepts(good)


def test_a_job_under_way_does_not_undo_a_rollback(tmp_path):
    good = publish(tmp_path)
    publish(tmp_path, BAD)
    assert publish(tmp_path, BAD * 2, meanwhile=lambda: rollback(tmp_path)).overtaken
    assert Run.open(tmp_path).id == good.id


@pytest.mark.parametrize("damaged", ["{", '{"format_version": 1, "run_id": "x"}'])
def test_a_damaged_run_is_not_restored_but_can_be_left(tmp_path, damaged):
    first, second, third = (publish(tmp_path, pairs) for pairs in (WIND[:1], WIND, BAD))
    next((tmp_path / second.manifest["tables"]["terms"]).iterdir()).unlink()
    with pytest.raises(InputError, match="terms table.*damaged"):
        rollback(tmp_path, second.id)
    assert diff(tmp_path).old.id == first.id
    (tmp_path / "runs" / third.id / "manifest.json").write_text(damaged)
    assert rollback(tmp_path, first.id).id == Run.open(tmp_path).id == first.id


def test_readers_take_any_kept_run(tmp_path):
    out, rules = tmp_path / "out", tmp_path / "rules"
    good = publish(out).id
    publish(out, BAD)
    assert main(["export", str(out), "--run", good, "--format=solr", f"--to={rules}"]) == 0
    assert "wind park" in rules.read_text()
    assert report(out, tmp_path / "page", run=good).counts["pairs"] == len(WIND)
    with pytest.raises(InputError, match="No kept run is called 1999"):
        export(out, "solr", rules, run="1999")
