import re
import runpy
from pathlib import Path

import pytest
import samples

from mwtsyn_spark.config import load
from mwtsyn_spark.fusion import features
from mwtsyn_spark.stages.jobs import open_stages
from mwtsyn_spark.thesaurus.decisions import pair

ROOT = Path(__file__).parents[1]


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return lambda name: runpy.run_path(str(ROOT / "benchmarks" / f"{name}.py"))


def test_the_stages_give_the_answers_of_their_baselines(spark, english_corpus, english_run, script):
    speed, config = script("speed"), load(None, samples.QUICK)
    with open_stages(english_corpus, english_run.output, "latest", config, spark) as stages:
        arrays = speed["explode"].prepare(stages.corpus(), stages.vocabulary())
        # Each raises if its two answers differ.
        speed["cooccurrence"](stages, arrays)
        speed["term_counts"](stages, arrays)
        speed["top_k"](stages)


def test_the_documented_commands_exist(script):
    text = "".join(file.read_text("utf-8") for file in [ROOT / "Makefile", *ROOT.glob("docs/*.md")])
    for name, command in re.findall(r"benchmarks/(\w+)\.py ?(\w*)", text):
        assert command in script(name), f"{name}.py {command}"


def test_each_word_of_an_ablation_names_a_feature(script):
    for pattern in script("quality")["ABLATIONS"].values():
        for word in re.split(r"\|(?!\w+\))", pattern):
            assert any(re.search(word, name) for name in features.names(True)), word


def test_precision_counts_the_labelled_pairs_that_still_share_a_concept(
    english_run, script, tmp_path
):
    precision, sheet = script("quality")["precision"], tmp_path / "verdicts.tsv"
    (first, *others) = english_run.read("terms", ["term", "term_id"]).to_pylist()[:7]
    together = {pair(first["term_id"], other["term_id"]) for other in others[:5]}
    assert precision(english_run, sheet, together) == {}

    verdicts = ["synonym", "same", "same", "different", "", "synonym"]
    rows = zip(others, verdicts, strict=True)
    sheet.write_text("".join(f"{first['term']}\t{other['term']}\t{v}\n" for other, v in rows))
    found = precision(english_run, sheet, together)
    assert found == {"Labelled": 4, "Same meaning": 75, "Precision": 25}

    sheet.write_text("wind farm\twind park\tmaybe\n")
    with pytest.raises(SystemExit, match="'maybe' is not synonym"):
        precision(english_run, sheet, together)
