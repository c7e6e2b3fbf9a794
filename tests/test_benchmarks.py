import runpy
from pathlib import Path

import samples

from mwtsyn_spark.config import load
from mwtsyn_spark.stages.jobs import open_stages

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"


def test_the_stages_give_the_answers_of_their_baselines(
    spark, english_corpus, english_run, monkeypatch
):
    monkeypatch.syspath_prepend(BENCHMARKS)
    bench = runpy.run_path(str(BENCHMARKS / "stages.py"))
    config = load(None, samples.QUICK)
    with open_stages(english_corpus, english_run.output, "latest", config, spark) as stages:
        arrays = bench["plain"].prepare(stages.corpus(), stages.vocabulary())
        # Each raises if its two answers differ.
        bench["cooccurrence"](stages, arrays)
        bench["term_counts"](stages, arrays)
        bench["top_k"](stages)
