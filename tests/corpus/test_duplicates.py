import json
import random
import textwrap

import numpy as np
import pyarrow as pa
import pytest
import samples

from mwtsyn_spark.config import ReadingConfig
from mwtsyn_spark.corpus import analysis, duplicates, reading, sketches
from mwtsyn_spark.corpus.sources import list_files

SENTENCES = samples.english(1000)[10:]


def prose(number, sentences=20):
    return " ".join(SENTENCES[20 * number :][:sentences])


def test_similarity_follows_the_jaccard_index():
    draw = random.Random(0)
    for length, edits in ((60, 0), (60, 1), (300, 2), (300, 20), (5000, 30), (100, 100)):
        first = [str(draw.random()) for _ in range(length)]
        second = list(first)
        for at in draw.sample(range(length), edits):
            second[at] = str(draw.random())
        a, b = ({tuple(w[i : i + 5]) for i in range(length - 4)} for w in (first, second))
        runs = sketches.runs(pa.chunked_array([[" ".join(first), " ".join(second)]]))
        bins = sketches.unpack(sketches.sketch(*runs, np.ones(2, bool)))["bins"]
        estimate = sketches.similarity(bins[:1], bins[1:])[0]
        assert estimate == pytest.approx(len(a & b) / len(a | b), abs=0.08)


@pytest.fixture(scope="module", params=[0, 2], ids=["analysed where read", "spread"])
def outcome(request, spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("copies")
    pages = [
        {"url": "http://a.test/long", "text": f"Menu\n\n{prose(0)}\n\nShared line.\n\nThe end."},
        {"url": "http://a.test/near", "text": f"Menu\n\n{prose(0)}\n\nShared line."},
        {"url": "http://a.test/other", "text": f"Menu\n\nShared line.\n\n{prose(1)}"},
    ]
    files = {
        "pages.jsonl": "\n".join(map(json.dumps, pages)),
        "same-1": prose(2),
        "same-2": prose(2),
        "wrapped-1": prose(3) + " The end.",
        "wrapped-2": textwrap.fill(prose(3), 60, break_on_hyphens=False),
        "lines": "\n".join([prose(4), prose(5), prose(4), prose(5) + " More.", prose(4, 10)]),
        "dump-1": "\n".join(map(prose, range(10, 40))),
        "dump-2": "\n".join(map(prose, range(11, 41))),
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    shares = reading.share_out(list_files([folder], "/nowhere"), 3)
    rows = reading.read(spark, shares, "en", ReadingConfig(), request.param)
    rows = rows.localCheckpoint()
    rejected = duplicates.rejected(rows, 0.85, 3).localCheckpoint()
    kept = duplicates.kept(rows, rejected).toArrow()
    texts = [text.replace("\n", "") for text in kept["tokens"].to_pylist()]
    reasons = [(row.source.rpartition("/")[2], row.reason) for row in rejected.collect()]
    return analysis.plain_text(pa.array(texts)).to_pylist(), reasons


def test_one_copy_of_everything_stays(outcome):
    expected = [
        *("Menu", "Shared line.", "The end."),
        *map(prose, [0, 1, 2, 4, *range(10, 41)]),
        *(prose(3) + " The end.", prose(5) + " More.", prose(4, 10)),
    ]
    assert sorted(outcome[0]) == sorted(expected)


def test_each_copy_has_its_reason(outcome):
    def of(*names):
        return sorted(reason for name, reason in outcome[1] if name in names)

    assert of("same-1", "same-2") == ["duplicate document"]
    assert of("near") == of("wrapped-2") == ["near-duplicate document"]
    assert of("long", "other") == ["repeated line"] * 2
    assert of("lines") == ["near-duplicate line", "repeated line"]
    assert of("dump-1", "dump-2") == ["repeated line"] * 29
