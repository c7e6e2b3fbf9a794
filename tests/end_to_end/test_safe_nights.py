"""Nights on which something has gone wrong, through the whole job."""

import os
import shutil
import subprocess
import sys

import pyarrow.parquet as pq
import pytest
import samples
from crawls import rankings
from servers import send, serving

import mwtsyn_spark
from mwtsyn_spark import InputError
from mwtsyn_spark.corpus.sources import list_files, listed_bytes
from mwtsyn_spark.store.runs import Run

AT_ONCE = {"retention.runs": 1, "retention.grace_hours": 0}


def holding(output, word):
    parts = (part for part in output.rglob("*.parquet"))
    return [part for part in parts if word in str(pq.read_table(part).to_pydict())]


def test_a_corpus_loses_a_private_file_then_most_of_itself(spark, tmp_path):
    corpus, out = samples.write_corpus(tmp_path / "in", samples.english(400)), tmp_path / "out"

    def run(**settings):
        settings = samples.QUICK | AT_ONCE | settings
        return mwtsyn_spark.run(corpus, out, methods="full-comp-sg", settings=settings, spark=spark)

    (corpus / "private.txt").write_text("The quokka merger is known to ann.lee@example.org alone.")
    run()
    assert holding(out, "quokka")
    assert not holding(out, "ann.lee")

    (corpus / "private.txt").unlink()
    whole = run()
    assert whole.manifest["counts"]["files_read"] == 0
    assert not holding(out, "quokka")
    assert run().unchanged

    next((out / "latest" / "candidates").glob("*.parquet")).unlink()
    rebuilt = run()
    assert len(rankings(rebuilt)) == 20 * samples.QUICK["ranking.max_queries"]

    for number in (0, 1):
        (corpus / f"part-{number}.txt").unlink()
    with pytest.raises(InputError, match="lost (49|50|51)% of its bytes"):
        run()
    assert Run.open(out).id == rebuilt.id
    assert run(**{"corpus.max_lost_share": 1}).manifest["counts"]["sentences"] == 200
    assert run().manifest["counts"]["lost_share"] == 0


def test_an_input_on_the_web_is_measured_too():
    with serving(lambda handler, _: send(handler, b"Wind." * 7)) as (url, _):
        assert listed_bytes(list_files([f"{url}/a.txt"], "/nowhere")) == 35


def test_a_status_typed_into_a_sheet_stops_the_run_before_any_work(
    english_run, english_corpus, tmp_path
):
    out = shutil.copytree(english_run.output, tmp_path / "out", symlinks=True)
    (tmp_path / "d.csv").write_text("term,candidate,decision,status\nwind farm,coast,,rejected")
    with pytest.raises(InputError, match="row 2: no stored decision has rejected"):
        mwtsyn_spark.run(english_corpus, out, methods="full-comp-sg", decisions=tmp_path / "d.csv")


def test_onnx_runtime_is_told_to_send_nothing_before_it_is_imported():
    code = """
import os, sys

class Watch:
    def find_spec(self, name, *_):
        if name == "onnxruntime":
            sys.exit(os.environ.get("ORT_DISABLE_TELEMETRY", "on"))

sys.meta_path.insert(0, Watch())
from mwtsyn_spark.embeddings.encoder import Encoder
Encoder("as a worker unpickles it", b"", b"")(["wind farm"])
"""
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True)
    assert done.stderr == b"1\n"
