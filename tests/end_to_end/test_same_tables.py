"""The tables follow from the text alone."""

import gzip
import lzma
import sys

import pytest
import samples

import mwtsyn_spark
from mwtsyn_spark.store.runs import Run

TABLES = ["candidates", "queries", "terms", "cooccurrence", "vectors", "metrics"]


def rows(run, table):
    found = run.read(table).to_pylist()
    for example in (example for row in found for example in row.get("examples", [])):
        del example["source"]
    return sorted(found, key=repr)


def assert_same(run, other):
    for table in TABLES:
        assert rows(run, table) == rows(other, table), table


def test_whatever_the_partitions_the_files_and_their_order(
    spark, english_run, english_references, tmp_path
):
    sentences = samples.english()[::-1]
    files = [tmp_path / "z.txt.gz", tmp_path / "m.xz", tmp_path / "a"]
    shares = sentences[:1], sentences[1:2900], sentences[2900:]
    for file, pack, share in zip(files, (gzip.compress, lzma.compress, bytes), shares, strict=True):
        file.write_bytes(pack("\r\n".join(share).encode()))
    other = mwtsyn_spark.run(
        files,
        tmp_path / "out",
        references=english_references,
        methods="full-comp-sg",
        settings=samples.QUICK | {"spark.partitions": 5},
        spark=spark,
    )
    assert_same(other, english_run)


def test_through_spark_submit_with_no_locale_and_awkward_names(
    spark_submit, english_run, english_references, tmp_path
):
    corpus, output = tmp_path / "my texts [2024]", tmp_path / "my tables [new] 100% {a}"
    names = ["éolienne.txt", "_first.txt", "~draft", "sous-dossier/12:30 #1?.txt"]
    (corpus / "sous-dossier").mkdir(parents=True)
    for number, name in enumerate(names):
        (corpus / name).write_text("\n".join(samples.english()[number::4]), "utf-8")
    (corpus / "logo.txt").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 8)
    settings = [f"--set={key}={value}" for key, value in samples.QUICK.items()]
    lists = "--references", english_references, "--methods", "full-comp-sg"

    done = spark_submit("run", corpus, "--output", output, *lists, *settings)

    assert done.returncode == 0, done.stderr
    run = Run.open(output)
    assert_same(run, english_run)
    assert run.manifest["counts"]["dropped"] == {"binary file": 1}
    for expected in ("5 files, 3,000 sentences", "binary file: 1", "MAP", f"{output}/latest/"):
        assert expected in done.stdout
    assert "terms: done in" in done.stdout + done.stderr
    assert (done.stdout + done.stderr).count(" INFO ") < 5, done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="Java keeps accents there in any locale")
def test_an_output_path_that_spark_submit_has_garbled_is_refused(
    spark_submit, english_corpus, tmp_path
):
    done = spark_submit("run", english_corpus, "--output", tmp_path / "résultats")
    assert done.returncode == 2
    assert "LC_ALL=C.UTF-8" in done.stdout + done.stderr
    assert not list(tmp_path.iterdir())
