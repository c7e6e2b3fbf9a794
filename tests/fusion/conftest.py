import random

import pytest
import samples

import mwtsyn_spark
from mwtsyn_spark.config import load
from mwtsyn_spark.stages.jobs import open_stages

FRAMES = [
    "The {} was inspected in {} by the operator.",
    "A {} needs a permit, as it did in {}.",
    "We modelled the {} with the data of {}.",
    "Engineers rebuilt the {} after the storm of {}.",
]
NAMES = [
    "doubly fed induction generator",
    "DFIG",
    "onshore substation",
    "offshore substation",
    "horizontal shaft",
    "vertical shaft",
    "nacelle housing",
    "machine cabin",
]
FACTS = [
    "The doubly fed induction generator (DFIG) feeds the grid.",
    "Most machines use a doubly fed induction generator (DFIG), which is cheap.",
    "A nacelle housing, also called the machine cabin, sits on the tower.",
    "Cables link onshore and offshore sites.",
    "Costs differ between onshore and offshore projects.",
    "We compare the onshore substation and the offshore substation.",
    "Both horizontal and vertical loads matter.",
    "The rig measures horizontal and vertical forces.",
]


@pytest.fixture(scope="package")
def corpus(tmp_path_factory):
    draw = random.Random(0)
    uses = [
        frame.format(name, draw.randrange(1990, 2025)) for name in NAMES for frame in FRAMES * 2
    ]
    return samples.write_corpus(tmp_path_factory.mktemp("corpus"), samples.english() + uses + FACTS)


@pytest.fixture(scope="package")
def queries(tmp_path_factory):
    file = tmp_path_factory.mktemp("lists") / "queries.txt"
    asked = [
        *NAMES,
        *(term for term, _ in samples.ENGLISH_SYNONYMS),
        "wind site",
        "wind plantation",
        "zzz qqq",
        "of the",
    ]
    file.write_text("\n".join(asked))
    return file


@pytest.fixture(scope="package")
def fused(spark, corpus, queries, tmp_path_factory):
    output = tmp_path_factory.mktemp("fused")
    return mwtsyn_spark.run(corpus, output, queries=queries, settings=samples.QUICK, spark=spark)


@pytest.fixture(scope="package")
def stages(spark, corpus, fused):
    with open_stages(corpus, fused.output, "latest", load(None, samples.QUICK), spark) as opened:
        yield opened
