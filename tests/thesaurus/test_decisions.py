import os
import re
import shutil
import time
from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from made_runs import WIND, Pair, concepts, publish, write_decisions
from validators import fill_in, together

from mwtsyn_spark import InputError, export, report
from mwtsyn_spark.cli import main
from mwtsyn_spark.io import web

DECIDED = ["wind farm,wind plant,accept", "wind park,wind farm,reject"]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def decide(tmp_path, out):
    def run(*rows, pairs=WIND, **options):
        return publish(out, pairs, decisions=write_decisions(tmp_path / "d.csv", *rows), **options)

    return run


def holding(run, term):
    return sorted(sorted(terms) for terms in concepts(run).values() if term in terms)


def test_later_runs_carry_decisions_whatever_the_corpus_comes_to_say(decide, out):
    decide(*DECIDED)
    names = ["Wind-Farms", "windpark", "wind site"]
    later = publish(out, [Pair(a, b, 0.99) for a in names for b in names if a != b])
    assert holding(later, "Wind-Farms") == [
        ["Wind-Farms", "wind plant"],
        ["Wind-Farms", "wind site"],
    ]
    assert later.read("decisions")["candidate"].to_pylist() == ["wind plant", "wind farm"]


def test_accepted_pairs_do_not_chain(decide, capsys):
    run = decide("wind farm,wind plant,accept", "wind plant,mill,accept", "wind farm,mill,reject")
    assert holding(run, "wind plant") == [["mill", "wind plant"], ["wind farm", "wind plant"]]
    assert "not in the corpus (1): mill" in capsys.readouterr().err


def test_a_decision_on_a_word_is_not_one_on_the_acronym(decide):
    pairs = [Pair("AIDS", "HIV disease"), Pair("aid", "HIV disease")]
    assert holding(decide("aids,HIV disease,reject", pairs=pairs), "HIV disease") == [
        ["AIDS", "HIV disease"]
    ]


def test_spellings_of_one_term_cannot_be_parted(decide, capsys):
    decide("wind farm,windfarms,reject")
    assert "spellings of one term (1)" in capsys.readouterr().err


def test_a_new_file_overturns_or_withdraws_and_says_so(decide, capsys):
    decide(*DECIDED)
    run = decide("wind plants,wind farm,reject", "wind farm,wind park,undecided")
    assert holding(run, "wind farm") == [["wind farm", "wind park"]]
    assert "Changed from an earlier decision (2)" in capsys.readouterr().err


def test_an_old_download_undoes_nothing_but_an_edited_one_does(decide, capsys, out, tmp_path):
    def download(verdict):
        file = tmp_path / "download.csv"
        row = f"wind farm,wind park,{verdict},2020-01-01T02:00:00+02:00"
        file.write_text(f"term,candidate,decision,decided\n{row}\n")
        return publish(out, decisions=file)

    assert holding(download("accepted"), "wind park")
    assert not holding(download("rejected"), "wind park")
    now = f"wind farm,wind park,accept,{datetime.now(UTC).isoformat()}"
    decide("term,candidate,decision,decided", now)
    run = download("rejected")
    assert holding(run, "wind park")
    assert "a later decision differs (1)" in capsys.readouterr().err


def test_an_unchanged_rerun_builds_nothing(decide, out):
    publish(out, WIND[:2])
    first = decide(*DECIDED)
    for again in (decide(*DECIDED), publish(out), publish(out)):
        assert (again.unchanged, again.id) == (True, first.id)
    assert len(list((out / "decisions").iterdir())) == 1


def test_overlapping_runs_lose_no_decision(decide, out, tmp_path):
    slow = decide(DECIDED[0], meanwhile=lambda: decide(DECIDED[1]))
    assert (slow.overtaken, len(slow.read("decisions"))) == (True, 2)
    export(out, "solr", tmp_path / "rules.txt")
    rules = (tmp_path / "rules.txt").read_text()
    assert "wind plant" in rules
    assert "wind park" not in rules
    assert holding(publish(out), "wind farm") == [["wind farm", "wind plant"]]


def test_decisions_outlive_the_tables_and_the_tables_their_folder(decide, out):
    decide(*DECIDED)
    shutil.rmtree(out / "tables")
    assert holding(publish(out), "wind farm") == [["wind farm", "wind plant"]]
    shutil.rmtree(out / "decisions")
    assert holding(publish(out), "wind farm") == [["wind farm", "wind plant"]]


def test_decisions_of_a_later_release_are_refused(decide, out):
    decide(*DECIDED)
    (file,) = (out / "decisions").iterdir()
    pq.write_table(pq.read_table(file).set_column(4, "format_version", pa.array([2, 2])), file)
    with pytest.raises(InputError, match="format 2.*Upgrade"):
        publish(out)


def dated(tmp_path, verdict, day):
    file = tmp_path / "download.csv"
    file.write_text(f"term,candidate,decision,decided\nwind farm,wind plant,{verdict},{day}\n")
    return file


@pytest.mark.parametrize("saved", [1e9, 4e9], ids=["long ago", "by a fast clock"])
def test_an_old_sheet_given_again_undoes_no_later_decision(decide, out, tmp_path, saved):
    sheet = write_decisions(tmp_path / "review.csv", DECIDED[0])
    os.utime(sheet, (saved, saved))
    assert holding(publish(out, decisions=sheet), "wind plant")
    decide("wind farm,wind plant,reject")
    assert not holding(publish(out, decisions=sheet), "wind plant")
    os.utime(sheet)
    assert not holding(publish(out, decisions=sheet), "wind plant"), "nor when it is saved again"


def test_the_message_says_how_to_change_ones_mind_back(decide, out, tmp_path, capsys):
    for verdict in ("accept", "reject", "accept"):
        run = decide(f"wind farm,wind plant,{verdict}")
    assert not holding(run, "wind plant")
    now = re.search(r"in a `decided` column: (\S+)", capsys.readouterr().err)[1]
    assert holding(publish(out, decisions=dated(tmp_path, "accept", now)), "wind plant")


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_a_new_sheet_changes_ones_mind_back_but_only_once(decide, out, tmp_path, format):
    for verdict in ("accept", "reject"):
        decide(f"wind farm,wind plant,{verdict}")
    export(out, format, sheet := tmp_path / f"sheet.{format}")
    fill_in(sheet, "accept")
    assert holding(publish(out, decisions=sheet), "wind plant")
    publish(out, decisions=dated(tmp_path, "reject", datetime.now(UTC).isoformat()))
    os.utime(sheet)
    assert not holding(publish(out, decisions=sheet), "wind plant")


def test_a_row_that_came_too_late_is_no_newer_for_being_copied(decide, out, tmp_path):
    decide("wind farm,wind plant,reject")
    sheet = write_decisions(tmp_path / "january.csv", DECIDED[0])
    for saved in ((1e9, 1e9), None):
        os.utime(sheet, saved)
        assert not holding(publish(out, decisions=sheet), "wind plant")


@pytest.mark.parametrize("agrees", [False, True], ids=["as news", "as it already stood"])
def test_a_row_from_a_fast_clock_is_not_applied_again_when_its_time_comes(out, tmp_path, agrees):
    if agrees:
        publish(out, decisions=write_decisions(tmp_path / "first.csv", DECIDED[0]))
    soon = datetime.now(UTC) + timedelta(seconds=1)
    publish(out, decisions=(fast := dated(tmp_path, "accept", soon.isoformat())))
    later = write_decisions(tmp_path / "later.csv", "wind farm,wind plant,reject")
    time.sleep(1)
    for files in ([fast, later], [fast]):
        assert not holding(publish(out, decisions=files), "wind plant")


def test_every_command_takes_several_files(out, tmp_path):
    files = [write_decisions(tmp_path / f"{at}.csv", row) for at, row in enumerate(DECIDED)]
    publish(out)
    flags = [f"--decisions={file}" for file in files]
    assert main(["export", str(out), "--format=solr", f"--to={tmp_path}/a.solr", *flags]) == 0
    assert together(tmp_path / "a.solr", "wind farm", "wind plant")
    assert not together(tmp_path / "a.solr", "wind farm", "wind park")
    assert "2 decisions, 2 new" in str(report(out, tmp_path / "page", decisions=files))
    assert holding(publish(out, decisions=files), "wind farm") == [["wind farm", "wind plant"]]


@pytest.mark.parametrize(("older_by", "stands"), [(-9, False), (0, False), (1, False), (9e4, True)])
def test_of_two_files_the_newer_stands_or_if_copied_together_the_last(
    out, tmp_path, older_by, stands
):
    files = [write_decisions(tmp_path / v, f"mast,tower,{v}") for v in ("accept", "reject")]
    for file, saved in zip(files, (1e9, 1e9 - older_by), strict=True):
        os.utime(file, (saved, saved))
    assert bool(holding(publish(out, decisions=files), "mast")) == stands


def test_a_status_is_refused_unless_a_decision_once_gave_it(decide, out, tmp_path):
    decide(*DECIDED)
    export(out, "csv", sheet := tmp_path / "sheet.csv")
    decide("wind farm,wind park,accept")
    export(out, "solr", tmp_path / "rules", decisions=sheet)
    sheet.write_text(sheet.read_text().replace("VAWT,,confident", "VAWT,,rejected"))
    with pytest.raises(InputError, match=r"row \d: no stored decision has rejected .* 'VAWT'"):
        export(out, "solr", tmp_path / "rules", decisions=sheet)


def test_a_sheet_on_the_web_is_not_applied_twice(decide, out, monkeypatch):
    monkeypatch.setattr(web, "read_file", lambda _: DECIDED[0].encode())
    assert holding(publish(out, decisions="https://a.test/d.csv"), "wind plant")
    decide("wind farm,wind plant,reject")
    assert not holding(publish(out, decisions="https://a.test/d.csv"), "wind plant")


def test_a_decision_made_again_outranks_one_made_in_between(out, tmp_path):
    for verdict, day in (("reject", 1), ("reject", 10), ("reject", 10), ("accept", 5)):
        run = publish(out, decisions=dated(tmp_path, verdict, f"2020-01-{day:02}"))
    assert not holding(run, "wind plant")
    assert len(list((out / "decisions").iterdir())) == 2
