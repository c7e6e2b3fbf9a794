"""What lies in a corpus's folder and must not be read."""

import os

import pytest
from made_runs import publish, write_decisions

from mwtsyn_spark import InputError, export, report
from mwtsyn_spark.commands.export import FORMATS
from mwtsyn_spark.config import ReadingConfig
from mwtsyn_spark.corpus.reading import FileReader
from mwtsyn_spark.corpus.sources import list_files, listed_bytes

TEXT = "The rotor turns."


def write(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(TEXT)


def reasons(folder, *inputs, lists=()):
    found = {}
    for file in list_files(inputs or [folder], "/nowhere", lists=lists):
        *_, [row] = FileReader(file, "en", ReadingConfig())
        found[file.name.removeprefix(f"{folder}/")] = row.reason
    return found


def test_hidden_files_backups_and_bookkeeping_are_skipped_and_counted(tmp_path):
    expected = {
        **dict.fromkeys([".env", "a/.aws"], "hidden file or folder"),
        **dict.fromkeys(["x.bak", "x~", "#x#", "~$x.docx"], "backup file"),
        **dict.fromkeys(["_SUCCESS", "_temporary", ".x.crc"], "bookkeeping file or folder"),
        **dict.fromkeys(["_notes.txt", "a/#1", "bak"]),
    }
    names = [
        *(expected.keys() - {"a/.aws", "_temporary"}),
        "a/.aws/1",
        "a/.aws/2",
        "_temporary/0/p",
    ]
    write(tmp_path, *names)
    for source in (tmp_path, f"{tmp_path}/*", f"{tmp_path}/**"):
        assert reasons(tmp_path, source) == expected
        assert listed_bytes(list_files([source], "/nowhere")) == len(TEXT) * len(names)


def test_what_the_user_names_is_read(tmp_path):
    write(tmp_path, ".env", ".notes/a", ".notes/.b", "x.bak", "d/.c.txt")
    assert reasons(tmp_path, tmp_path / ".env", tmp_path)[".env"] is None
    assert reasons(tmp_path, tmp_path / ".notes") == {
        ".notes/a": None,
        ".notes/.b": "hidden file or folder",
    }
    assert reasons(tmp_path, f"{tmp_path}/*.bak") == {"x.bak": None}
    assert reasons(tmp_path, f"{tmp_path}/*/.c.txt") == {"d/.c.txt": None}
    assert reasons(tmp_path, f"{tmp_path}/*/*.txt") == {"d/.c.txt": "hidden file or folder"}


def test_a_visible_link_to_a_hidden_folder_is_read(tmp_path):
    write(tmp_path, "..data/docs/a")
    (tmp_path / "docs").symlink_to("..data/docs")
    assert reasons(tmp_path) == {"docs/a": None}


def test_a_change_in_a_hidden_file_is_no_change_in_the_corpus(tmp_path):
    write(tmp_path, ".index")
    before = list_files([tmp_path], "/nowhere")[0].version
    (tmp_path / ".index").write_text("more")
    assert list_files([tmp_path], "/nowhere")[0].version == before


@pytest.mark.parametrize(
    ("marker", "kind"),
    [
        ("_delta_log/0.json", "Delta"),
        (".hoodie/h", "Hudi"),
        ("metadata/1.metadata.json", "Iceberg"),
    ],
)
@pytest.mark.parametrize("source", ["", "t", "t/day=1", "t/*/*.parquet", "t/day=1/part-0.parquet"])
def test_a_table_that_keeps_its_deleted_rows_is_refused_by_name(tmp_path, marker, kind, source):
    write(tmp_path / "t", marker, "day=1/part-0.parquet")
    with pytest.raises(InputError, match=f"/t is a table of {kind}"):
        list_files([tmp_path / source], "/nowhere")


def test_nothing_that_we_wrote_is_corpus(tmp_path):
    decisions = write_decisions(tmp_path / "decisions.csv", "wind farm,wind plant,accept")
    out = publish(tmp_path / "other", decisions=decisions).output
    report(out, tmp_path / "report")
    for format in FORMATS:
        export(out, format, tmp_path / format)
    with (tmp_path / "solr").open("a") as rules:
        rules.write("mast, tower\n")
    write(tmp_path, "other/notes.txt", "tables/1.txt", "runs/1.txt")
    (tmp_path / "about.txt").write_text("The report says: Synonyms found by mwtsyn.")
    found = reasons(tmp_path)
    read = ["about.txt", "other/notes.txt", "runs/1.txt", "tables/1.txt"]
    assert [name for name, reason in found.items() if not reason] == read
    assert set(found.values()) == {None, "written by mwtsyn", "binary file"}


def test_the_jobs_own_lists_are_not_corpus_unless_named_as_such(tmp_path, monkeypatch):
    write(tmp_path, "a.txt", "synonyms.tsv")
    monkeypatch.chdir(tmp_path)
    assert reasons(tmp_path, lists=["synonyms.tsv"]) == {
        "a.txt": None,
        "synonyms.tsv": "list or settings of this job",
    }
    assert reasons(tmp_path, "a.txt", lists=[os.path.abspath("a.txt")]) == {"a.txt": None}
