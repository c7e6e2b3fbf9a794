import openpyxl
import pytest
from made_runs import read_decisions, write_decisions

from mwtsyn_spark import InputError
from mwtsyn_spark.thesaurus.decision_files import holds_decisions

CLEAN = "term,candidate,decision\nparc éolien,site éolien,accept\npale,mât,reject\nmât,tour,\n"
EXPECTED = [("parc éolien", "site éolien", "accepted"), ("pale", "mât", "rejected")]


def read(file):
    return [(d.term, d.candidate, d.decision) for d in read_decisions(file, "fr")]


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", " , ").replace("\n", "\r\r").encode(),
        f"sep=,\nRevue, de mars, 2030\n,,\n{CLEAN},,\n".encode(),
        CLEAN.replace("accept", "OUI").replace("reject", "Rejeté").encode(),
        CLEAN.replace("term,candidate,decision", "Terme,Synonyme,Décision").encode(),
        CLEAN.replace("term,candidate,decision", "terme,candidat,décision")
        .replace(",", ";")
        .encode(),
        CLEAN.replace("decision", "Decision (Anna)").encode(),
        CLEAN.replace("\n", ",x,y\n").replace("x,y", "synonym,query", 1).encode(),
        CLEAN.replace("\n", ",accepted\n").replace("accepted", "status", 1).encode(),
        CLEAN.replace("pale", "query,decision tree,,synonym\npale").encode(),
        CLEAN.partition("\n")[2].replace("accept", "yes").encode(),
        'n,decision,candidate,term\n"a\nb",1,site éolien,parc éolien\n,0,mât,pale'.encode(),
        CLEAN.replace("pale", "term,candidate,decision\npale").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "d").write_bytes(data)
    assert read(tmp_path / "d") == EXPECTED
    assert holds_decisions(data)


def test_every_sheet_of_a_workbook_counts(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes", "for", "later"])
    for title, row in (("One", [*EXPECTED[0][:2], True]), ("Two", [*EXPECTED[1][:2], 0])):
        sheet = book.create_sheet(title)
        for cells in (["Review"], [], ["term", "candidate", "decision"], row):
            sheet.append(cells)
    book.save(tmp_path / "d.xlsx")
    assert read(tmp_path / "d.xlsx") == EXPECTED
    book["Two"].append(["site éolien", "parc éolien", "no"])
    book.save(tmp_path / "d.xlsx")
    with pytest.raises(InputError, match="accepted in row 4 of One, rejected in row 5 of Two"):
        read(tmp_path / "d.xlsx")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["pale,mât,accept", "", "Mâts,pales,reject"], "accepted in row 2, rejected in row 4"),
        (["pale,mât,maybe", "pale,tour,x"], "row 2: 'maybe' is no decision.*\n  row 3: 'x'"),
        (["pale,,accept"], "row 2: a decision needs two terms"),
        (['"pale,mât,accept', "pale,tour,reject"], "row 2: check its quotes"),
        (["term,candidate,decision,decided", "pale,mât,a,1/2/30"], "row 3: '1/2/30' is not a time"),
        (["term,candidate,decision,format_version", "pale,mât,a,2"], "format 2"),
    ],
)
def test_a_fault_names_its_rows(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        read(write_decisions(tmp_path / "d.csv", *rows))


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"", "no header"), (b"pale\tvane\n", "no header"), (b"PK\x03\x04 cut", "as a workbook")],
)
def test_another_kind_of_file_is_refused(tmp_path, data, message):
    (tmp_path / "d").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read(tmp_path / "d")


@pytest.mark.parametrize(
    ("columns", "cells", "message"),
    [
        ("decision,decision", "accept,", "row 1: more than one column is `decision`"),
        ("decision (A),decision (B)", "accept,", "more than one column is `decision`"),
        ("decision,Term", "accept,tour", "more than one column is `term`"),
        ("decision,status", ",reject", "row 2: a verdict in `status`"),
        ("decision,decision (Anna)", ",oui", "row 2: a verdict in `decision_.anna.`"),
        ("status", "accepted", "row 2: a verdict in `status`"),
    ],
)
def test_verdicts_in_unclear_columns_are_refused_and_kept(tmp_path, columns, cells, message):
    data = f"term,candidate,{columns}\npale,mât,{cells}\n".encode()
    (tmp_path / "d").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read(tmp_path / "d")
    assert holds_decisions(data)
