"""One clear message, exit 2, and the earlier output as it was."""

import shutil

import pytest
import samples

import mwtsyn_spark
from mwtsyn_spark.cli import main
from mwtsyn_spark.spark.session import Session

SHRINK = "--set=corpus.max_lost_share=1"


@pytest.fixture
def output(english_run, tmp_path):
    return shutil.copytree(english_run.output, tmp_path / "out", symlinks=True)


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing", "No such file or folder: missing"),
        ("good.txt missing/*.txt", "missing/*.txt"),
        ("nothing", "no files"),
        ("empty.txt", "too small"),
        ("tiny.txt", "too small"),
        ("image.txt", "binary file"),
        ("good.txt --set terms.min_frequncy=2", "Did you mean terms.min_frequency?"),
        ("good.txt --set contexts.window=0", "contexts.window cannot be '0'"),
        ("good.txt --top 0", "ranking.top cannot be 0"),
        ("good.txt --methods magic", "Unknown method 'magic'"),
        ("good.txt --config missing.toml", "No such file: missing.toml"),
        ("good.txt --queries empty.txt", "holds no terms"),
        ("good.txt --queries image.txt", "not a text file"),
        ("good.txt --queries nothing", "Cannot read nothing"),
        ("good.txt --references tiny.txt", "has no synonym"),
        ("good.txt --output good.txt", "Cannot write to"),
    ],
)
def test_refused_before_spark_starts(output, tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Session, "spark", property(lambda _: pytest.fail("Spark was needed")))
    (tmp_path / "nothing").mkdir()
    (tmp_path / "empty.txt").write_text("\n \n")
    (tmp_path / "tiny.txt").write_text("The wind farm is small.\n")
    (tmp_path / "good.txt").write_text("\n".join(samples.english(50)))
    (tmp_path / "image.txt").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 8)
    before = contents(output)

    status = main(
        ["run", "--output", "out", "--methods", "full-comp-sg", SHRINK, *arguments.split()]
    )

    printed = capsys.readouterr()
    assert (status, printed.out) == (2, "")
    assert message in printed.err
    assert printed.err.count("\n") == 1
    assert contents(output) == before


def test_a_corpus_without_terms_is_refused_once_that_is_known(spark, output, tmp_path, capsys):
    (tmp_path / "corpus.txt").write_text("\n".join(f"It is {n} or so." for n in range(30)))
    before = contents(output)
    arguments = [str(tmp_path / "corpus.txt"), "--output", str(output), "--methods", "full-comp-sg"]
    assert main(["run", *arguments, SHRINK]) == 2
    assert "no multi-word term" in capsys.readouterr().err
    assert contents(output).items() >= before.items()


def test_the_smallest_corpus_runs_on_more_partitions_than_it_has_words(spark, tmp_path):
    (tmp_path / "corpus.txt").write_text("Wind farm.")
    settings = {"corpus.min_words": 1, "spark.partitions": 4}
    run = mwtsyn_spark.run(
        tmp_path / "corpus.txt",
        tmp_path / "out",
        methods="full-comp-sg,semi-comp-sg",
        settings=settings,
        spark=spark,
    )
    assert sorted(run.read("terms")["term"].to_pylist()) == ["Wind", "Wind farm", "farm"]
    assert sorted(run.read("candidates")["candidate"].to_pylist()) == ["Wind", "farm"]
