"""One output folder, night after night."""

import os
import shutil
import threading
import time
from contextlib import contextmanager

import crawls
import pytest
import samples
from crawls import rankings

import mwtsyn_spark
from mwtsyn_spark.commands.summary import describe
from mwtsyn_spark.config import load
from mwtsyn_spark.corpus.sources import SourceFile
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.spark import session
from mwtsyn_spark.spark.progress import Progress
from mwtsyn_spark.stages import batches
from mwtsyn_spark.stages.jobs import open_stages


@contextmanager
def stages_of(corpus, spark):
    with open_stages(corpus, corpus / "out", "grid", load(None), spark) as stages:
        yield stages
        stages.store.publish("grid", {}, {})  # or what was read would be pruned


def test_a_growing_crawl(spark, english_corpus, english_references, english_run, tmp_path):
    corpus = shutil.copytree(english_corpus, tmp_path / "in")

    def run(**settings):
        return mwtsyn_spark.run(
            corpus,
            corpus / "out",
            references=english_references,
            methods="full-comp-sg",
            settings=samples.QUICK | settings,
            spark=spark,
        )

    def built(run):
        return set(run.manifest["timings"]) - {"total"}

    # The crawl holds a longer near-copy of part-0, so that is the copy which survives.
    lines = (corpus / "part-0.txt").read_text().splitlines()
    (corpus / "part-0.txt").write_text("\n\n".join(lines))
    pages = [crawls.page([*lines, "The wind farm is closed."]), crawls.page(samples.french(30))]
    records = [crawls.response(f"http://a.test/{n}", page) for n, page in enumerate(pages)]
    (corpus / "old.warc.gz").write_bytes(b"".join(records) + records[0][:300])
    shutil.move(corpus / "part-3.txt", tmp_path)
    changed = (corpus / "part-2.txt").read_text()
    (corpus / "part-2.txt").write_text("A draft.")
    with stages_of(corpus, spark) as stages:
        rejected = stages.store.read(stages.rejected()).to_pylist()
    reasons = {row["source"].removeprefix(f"{corpus}/"): row["reason"] for row in rejected}
    assert reasons["part-0.txt"] == "near-duplicate document"
    assert reasons["old.warc.gz"] == "damaged file"

    (corpus / "old.warc.gz").unlink()
    (corpus / "part-2.txt").write_text(changed)
    shutil.move(tmp_path / "part-3.txt", corpus)
    second = run()
    assert second.manifest["counts"]["files_read"] == 2
    assert rankings(second) == rankings(english_run)

    idle = run()
    assert idle.id == second.id
    assert describe(idle).startswith("Nothing has changed")

    os.utime(corpus / "part-1.txt")
    assert built(run()) == {"paragraphs"}
    assert built(run(**{"contexts.window": 2, "corpus.min_words": 9})) == {"cooccurrence"}

    latest = (corpus / "out" / "latest.json").read_text()
    (corpus / "junk.warc.gz").write_bytes(os.urandom(200_000))
    with pytest.raises(InputError, match="of the input is bad.*junk.warc.gz"):
        run()
    assert (corpus / "out" / "latest.json").read_text() == latest


def test_an_idle_run_starts_no_spark(english_run, english_corpus, english_references, tmp_path):
    output = shutil.copytree(english_run.output, tmp_path / "out", symlinks=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(session.Session, "spark", property(lambda _: pytest.fail("Spark was used")))
        run = mwtsyn_spark.run(
            english_corpus,
            output,
            references=english_references,
            methods="full-comp-sg",
            settings=samples.QUICK,
        )
    assert run.unchanged


def test_batches_are_merged_and_failures_tried_again(spark, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "MOST_BATCHES", 2)
    corpus, sentences = tmp_path / "in", samples.english(400)
    corpus.mkdir()
    # The last file keeps its size and date when it becomes readable, as one on the web does.
    late = SourceFile(str(tmp_path / "late.txt"))
    for night, expected in enumerate([2, 1, 2]):
        (corpus / f"{night}.txt").write_text("\n".join(sentences[night::4]))
        if night == 2:
            (tmp_path / "late.txt").write_text("\n".join(sentences[3::4]))
        with stages_of(corpus, spark) as stages:
            stages.files.append(late)
            found = stages.paragraphs()
        assert found.files_read == expected
    assert len(found.batches) == 2
    assert found.frame(stages.store).where("paragraph is not null").count() == 400


def test_a_failure_does_not_wait_for_training(spark):
    ours, outcome = session.Session(spark, Progress()), threading.Event()

    def train():
        ours.spark.sparkContext.parallelize([600], 1).foreach(time.sleep)
        outcome.set()

    with pytest.raises(KeyError), ours.beside([train]):
        raise KeyError
    ours.close()
    assert not outcome.is_set()
