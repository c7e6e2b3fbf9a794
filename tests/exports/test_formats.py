import csv
import os
import subprocess
import sys

import openpyxl
import pytest
from made_runs import (
    HOSTILE,
    WIND,
    Pair,
    concepts,
    publish,
    read_decisions,
    write_decisions,
    writers,
)
from validators import (
    fill_in,
    groups,
    lucene_search,
    sheet_rows,
    tbx_schemas,
    together,
    validate_tbx,
)

from mwtsyn_spark import InputError, export
from mwtsyn_spark.cli import main
from mwtsyn_spark.commands.export import FORMATS
from mwtsyn_spark.exports.formats import elasticsearch
from mwtsyn_spark.io import locations, web
from mwtsyn_spark.thesaurus.printing import printable

HOSTILE_PAIRS = [Pair(text, f"twin {at}", evidence=text) for at, text in enumerate(HOSTILE)]


@pytest.fixture
def out(tmp_path):
    return publish(tmp_path / "out").output


@pytest.fixture
def write(tmp_path):
    def written(out, format, **options):
        export(out, format, tmp_path / f"export.{format}", **options)
        return tmp_path / f"export.{format}"

    return written


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    text = " ".join(HOSTILE)
    folder = tmp_path_factory.mktemp("hostile")
    return publish(folder, HOSTILE_PAIRS, sentence=f"={text}", source=f"javascript:{text}").output


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_honours_confidence_and_decisions(out, write, tmp_path, format):
    file = write(out, format)
    assert together(file, "wind farm", "wind park")
    assert not together(file, "wind farm", "wind plant")
    rows = "wind farm,wind plant,accept", "wind park,wind farm,reject", "mast,pole tower,accept"
    decisions = write_decisions(tmp_path / "d.csv", *rows)
    file = write(out, format, decisions=decisions)
    assert together(file, "wind farm", "wind plant")
    assert together(file, "mast", "pole tower")
    assert not together(file, "wind farm", "wind park")
    assert len(groups(file)) == 4
    assert len(groups(write(out, format, decisions=decisions, accepted_only=True))) == 2
    assert together(write(out, format, min_confidence=0.7), "noise level", "sound level")
    assert together(write(out, format), "wind farm", "wind park"), "an export stores nothing"


@pytest.mark.parametrize("format", FORMATS)
def test_a_run_without_confidence_exports_accepted_pairs_only(tmp_path, write, format):
    out = publish(tmp_path / "out", method="full-comp-sg").output
    assert groups(write(out, format)) == []
    decisions = write_decisions(tmp_path / "d.csv", "rotor blade,rotor hub,accept")
    assert groups(write(out, format, decisions=decisions)) == [["rotor blade", "rotor hub"]]
    assert "only accepted pairs" in str(export(out, "solr", tmp_path / "rules"))


def test_the_command_says_how_many_and_how_to_get_more_without_spark(out, tmp_path):
    code = (
        "import sys; from mwtsyn_spark.cli import main; main(); assert 'pyspark' not in sys.modules"
    )
    arguments = ["export", out, "--format", "solr", "--to", tmp_path / "rules"]
    said = subprocess.check_output([sys.executable, "-c", code, *arguments], text=True)
    assert "Wrote 3 rules" in said
    assert "1 less sure pair with --min-confidence 0.6" in said
    assert (tmp_path / "rules").read_text().splitlines()[-1] == "wind farm, wind park, wind farms"


@pytest.mark.parametrize(
    "options",
    [["--min-confidence", "80"], ["--top", "3"], ["--base-iri", "a b"], ["--to", "."]],
)
def test_a_bad_option_is_one_message(out, tmp_path, capsys, options):
    capsys.readouterr()
    assert main(["export", out, "--format", "skos", "--to", str(tmp_path / "f"), *options]) == 2
    assert capsys.readouterr().err.count("\n") == 1


def test_concept_ids_are_the_runs_own(tmp_path, write):
    (name,) = concepts(publish(tmp_path / "out", WIND[:1]))
    grown = [WIND[0], Pair("wind farm", "wind site"), Pair("wind park", "wind site")]
    out = publish(tmp_path / "out", grown).output
    assert f'"id": "{name}"' in write(out, "elasticsearch").read_text()
    assert f'id="{name}"' in write(out, "tbx").read_text()
    assert f"<https://a.org/t/{name}>" in write(out, "skos", base_iri="https://a.org/t").read_text()


def test_lucene_finds_a_document_by_its_synonym_and_no_further(tmp_path, write):
    pairs = [
        *HOSTILE_PAIRS,
        Pair("angle d'attaque|angles d'attaque", "angle d'incidence"),
        Pair("cancer du sein", "carcinome de la glande mammaire"),
        Pair("imagerie par résonance magnétique", "IRM", 0.9, "acronym"),
        Pair("institut royal de météorologie", "IRM", 0.9, "acronym"),
        Pair("pour cent", "%"),
    ]
    rules = write(publish(tmp_path / "out", pairs, lang="fr").output, "solr")
    sides = [[printable(side.split("|")[-1]) for side in pair[:2]] for pair in pairs[:-1]]
    found = lucene_search(rules, sorted({side for both in sides for side in both}))
    for one, other in sides:
        assert other in found[one]
        assert one in found[other]
    assert found["imagerie par résonance magnétique"] == {
        "imagerie par résonance magnétique",
        "IRM",
    }
    assert found["gain => loss"] == {"gain => loss", "twin 5"}


@pytest.mark.parametrize("acronym", ["ALL", "AIDS", "POTS", "SOD"])
def test_an_acronym_spelled_like_a_word_needs_accepting(tmp_path, acronym):
    pairs = [Pair("long form", acronym, 0.99, "acronym")]
    out, file = publish(tmp_path / "out", pairs).output, tmp_path / "rules.solr"
    assert "ordinary word (accept one to include it): 1." in str(export(out, "solr", file))
    assert groups(file) == []
    row = f"{acronym},long form,accept"
    export(out, "solr", file, decisions=write_decisions(tmp_path / "d.csv", row))
    assert groups(file) == [["long form", acronym]]


def test_other_acronyms_and_words_stay_but_not_a_plural_that_is_a_word(tmp_path, write):
    pairs = [
        Pair("drug use", "DRU|DRUs", 0.9, "acronym"),
        Pair("care plan update", "CAMPU|CAMPUs", 0.9, "acronym"),
        Pair("radio detection and ranging", "radar", 0.9, "acronym"),
    ]
    assert groups(write(publish(tmp_path / "out", pairs).output, "solr")) == [
        ["care plan update", "CAMPU"],
        ["drug use", "DRU", "DRUs"],
        ["radio detection and ranging", "radar"],
    ]


def test_two_accepted_spellings_of_one_term_make_a_rule(out, write, tmp_path):
    decisions = write_decisions(tmp_path / "d.csv", "noise level,noise-levels,accept")
    assert together(write(out, "solr", decisions=decisions), "noise level", "noise-levels")


def test_too_many_rules_for_elasticsearch_are_refused(out, write, monkeypatch):
    monkeypatch.setattr(elasticsearch, "MAX_SET", 2)
    with pytest.raises(InputError, match="3 rules.*--format solr"):
        write(out, "elasticsearch")


def test_tbx_is_valid(out, hostile, tmp_path):
    files = [tmp_path / f"{name}.tbx" for name in ("plain", "empty", "hostile")]
    export(out, "tbx", files[0])
    export(out, "tbx", files[1], accepted_only=True)
    export(hostile, "tbx", files[2])
    validate_tbx(*files)


@pytest.mark.parametrize("format", [name for name in FORMATS if name != "csv"])
def test_corpus_text_comes_back_as_the_same_text(hostile, write, format):
    found = {frozenset(map(str.strip, terms)) for terms in groups(write(hostile, format))}
    assert found == {frozenset([printable(pair.query), pair.candidate]) for pair in HOSTILE_PAIRS}


def test_no_cell_is_a_formula_or_a_link(hostile, write):
    cells = [cell for row in openpyxl.load_workbook(write(hostile, "xlsx")).active for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert not any(cell.hyperlink for cell in cells)
    lines = write(hostile, "csv").read_text("utf-8-sig").splitlines()
    assert len(lines) == len(HOSTILE) + 1
    for delimiter in ",;":
        cells = [cell for row in csv.reader(lines, delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_an_edited_sheet_is_a_decisions_file(hostile, write, format):
    file = write(hostile, format)
    assert read_decisions(file, "en") == []
    fill_in(file, "accept")
    assert {d.term for d in read_decisions(file, "en")} == set(map(printable, HOSTILE))


def test_a_sheet_has_each_pair_once_and_the_surest_term_first(tmp_path, write):
    out = publish(
        tmp_path / "out", [*WIND[3:], WIND[1], WIND[0], WIND[2], Pair("wind park", "wind farm")]
    ).output
    rows = sheet_rows(write(out, "xlsx", top=2))
    assert [row["candidate"] for row in rows] == [
        *("wind park", "wind plant", "VAWT"),
        *("rotor vane", "rotor hub", "sound level"),
    ]
    assert rows[0]["confidence"] == 0.95
    assert rows[0]["evidence"] == WIND[0].evidence


@pytest.mark.parametrize("format", ["csv", "xlsx"])
@pytest.mark.parametrize("word", ["reject", "ask Monday"])
def test_no_command_overwrites_decisions(out, write, format, word):
    write(out, format)
    file = write(out, format)
    fill_in(file, word)
    before = file.read_bytes()
    for command in writers(out, file):
        with pytest.raises(InputError, match="holds decisions"):
            command()
    assert file.read_bytes() == before


def test_stored_decisions_are_not_overwritten_but_old_exports_are(tmp_path, write):
    decisions = write_decisions(tmp_path / "d.csv", "nitric oxide,NO,accept")
    names = ["nitric oxide", "nitrogen monoxide", "NO"]
    pairs = [Pair(names[0], names[1]), Pair(names[1], names[2])]
    out = publish(tmp_path / "out", pairs, decisions=decisions).output
    for format in FORMATS:
        write(out, format)
        assert together(write(out, format), "nitric oxide", "NO")
    with pytest.raises(InputError, match="left alone"):
        export(out, "csv", next((tmp_path / "out" / "decisions").iterdir()))


def test_a_workbook_that_cannot_be_read_is_not_overwritten(out, tmp_path):
    (tmp_path / "locked.xlsx").write_bytes(b"\xd0\xcf\x11\xe0 with a password")
    with pytest.raises(InputError, match="left alone"):
        export(out, "xlsx", tmp_path / "locked.xlsx")


def test_a_link_is_written_through_and_a_pipe_is_refused(out, tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real.solr")
    export(out, "solr", tmp_path / "link")
    assert together(tmp_path / "real.solr", "wind farm", "wind park")
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="not a plain file"):
        export(out, "solr", tmp_path / "pipe")


@pytest.mark.parametrize(
    "data", [b"PAR1", b"a b,c d,accept\na b,e,maybe", b"{}", b'{"format_version": 99}']
)
def test_no_message_shows_a_password_or_a_signature(out, tmp_path, monkeypatch, data):
    def refuse(*_):
        raise OSError("read-only")

    place, read = "https://me:secret@a.test/f?sig=secret", locations.read
    monkeypatch.setattr(locations, "read", lambda at: data if "a.test" in str(at) else read(at))
    monkeypatch.setattr(web, "read_file", lambda _: data)
    monkeypatch.setattr(locations, "write", refuse)
    for command in (
        lambda: export(out, "solr", place),
        lambda: export(out, "solr", tmp_path / "f", decisions=place),
        lambda: export(place, "solr", tmp_path / "f"),
    ):
        with pytest.raises(InputError, match="a.test/f") as caught:
            command()
        assert "secret" not in str(caught.value)


def test_the_environment_names_the_folder_of_tbx_schemas(tmp_path, monkeypatch):
    monkeypatch.setenv("MWTSYN_TBX_SCHEMAS", str(tmp_path))
    assert tbx_schemas() == tmp_path
